"""GSEA of a ranking (Subramanian et al. 2005), against random sets of each size.

A running sum rises at each gene of the set by its share of the set's |scores|, and falls evenly at
all others. So its extremes lie at the set's genes, and only their ranks need to be drawn.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from ppi.core.runtime import Runtime
from ppi.enrichment.options import GeneTableOptions
from ppi.enrichment.set_tests.base import RANKING_CAUTION, Query, SetTest

_RANKS_AT_ONCE = 1 << 17
# A p value that rests on fewer random sets than this is drawn for again, as far as q needs it.
_ENOUGH_AS_EXTREME = 10
_SMALL_Q = 0.01
# No p is under this over the draws. Below it, p would order the best sets by chance alone.
_FLOOR = 4
_ROUNDING = 1e-12


class GseaTest(SetTest):
    def __init__(
        self, query: Query, scores: np.ndarray, options: GeneTableOptions, runtime: Runtime
    ) -> None:
        super().__init__(query, query.as_universe)
        scores = query.scores(scores)
        self._permutations, self._runtime = options.permutations, runtime
        self._random = np.random.default_rng(options.seed)
        # A file's own order, by name or by chromosome, would put a set's tied genes side by side.
        shuffled = pd.util.hash_array(np.array(query.located.labels, dtype=object))
        self._by_rank = np.lexsort((shuffled, -scores))
        # The least weight keeps a set whose scores are all 0 from having no walk.
        self._weights = np.abs(scores[self._by_rank]) + 1e-300
        self._ranks = query.members[:, self._by_rank]
        self._ranks.sort_indices()
        self._es, self._nes = np.zeros((2, len(query.overlap)))
        self._peak = np.zeros(len(query.overlap), dtype=np.int64)
        self.notes.append(RANKING_CAUTION)
        if 2 * len(np.unique(scores)) < len(scores):
            self.notes.append("Most scores are tied, which weakens GSEA. Tied genes were shuffled.")

    def log_p(self, sets: np.ndarray) -> np.ndarray:
        for size, rows in self._by_size(sets):
            ranks = self._ranks[sets[rows]].indices.reshape(-1, size)
            self._es[sets[rows]], self._peak[sets[rows]] = self._walk(ranks)
        draws = self._permutations
        same_sign, as_extreme, total = self._compare(sets, draws)
        mean = np.divide(total, same_sign, out=np.full(len(sets), np.nan), where=total > 0)
        self._nes[sets] = self._es[sets] / mean
        while len(rare := np.flatnonzero(as_extreme < _ENOUGH_AS_EXTREME)):
            at_floor = max(int(np.count_nonzero(as_extreme == 0)), 1)
            needed = round(_FLOOR * len(sets) / at_floor / _SMALL_Q)
            if needed <= draws:
                break
            more = min(2 * draws, max(needed - draws, draws // 2))
            further = self._compare(sets[rare], more)
            same_sign[rare] += further[0]
            as_extreme[rare] += further[1]
            draws += more
        return np.log(np.maximum((as_extreme + 1) / (same_sign + 1), _FLOOR / draws))

    def order(self, sets: np.ndarray, log_p: np.ndarray) -> np.ndarray:
        return np.lexsort((-np.abs(self._nes[sets]), log_p))

    def effects(self, sets: np.ndarray) -> dict[str, np.ndarray]:
        leading = np.diff(self.genes(sets).indptr).astype(np.int64)
        return {"es": self._es[sets], "nes": self._nes[sets], "leading_edge_size": leading}

    def genes(self, sets: np.ndarray) -> sparse.csr_array:
        """The leading edge: the set's genes from its end of the ranking up to the peak."""
        ranks = self._ranks[sets].tocoo()
        rows, inwards = ranks.row, np.where(self._es[sets] < 0, -1, 1)[ranks.row]
        edge = np.flatnonzero(inwards * ranks.col <= inwards * self._peak[sets][rows])
        edge = edge[np.lexsort(((inwards * ranks.col)[edge], rows[edge]))]
        starts = np.searchsorted(rows[edge], np.arange(len(sets) + 1))
        genes = self._by_rank[ranks.col[edge]]
        return sparse.csr_array((ranks.data[edge], genes, starts), ranks.shape)

    def _walk(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of ascending ranks, its enrichment score and the rank that reaches it."""
        rows, size = np.arange(len(ranks)), ranks.shape[1]
        steps = self._weights.take(ranks)
        steps /= steps.sum(axis=1, keepdims=True)
        height = np.cumsum(steps, axis=1)
        height -= (ranks - np.arange(size, dtype=np.int32)) / max(len(self._weights) - size, 1)
        top = height.argmax(axis=1)
        highest = height[rows, top]
        height -= steps  # just before each gene
        bottom = height.argmin(axis=1)
        up = highest > -height[rows, bottom]
        return np.where(up, highest, height[rows, bottom]), ranks[rows, np.where(up, top, bottom)]

    def _compare(self, sets: np.ndarray, draws: int) -> np.ndarray:
        """Of random sets of each set's size and sign: their count, the as extreme, their Σ|es|."""
        found, groups = np.zeros((3, len(sets))), list(self._by_size(sets))
        largest = self.query.overlap[sets].max(initial=1)
        batch = max(_RANKS_AT_ONCE // largest, 1)
        for done in range(0, draws if groups else 0, batch):
            self._runtime.step("drawing random sets", done, draws)
            drawn = self._random_ranks(min(batch, draws - done), largest)
            for size, rows in groups:
                null = self._walk(np.sort(drawn[:, :size]))[0]
                es = self._es[sets[rows], None]
                alike = (null < 0) == (es < 0)
                extreme = alike & (np.abs(null) >= np.abs(es) - _ROUNDING)
                found[:, rows] += alike.sum(axis=1), extreme.sum(axis=1), alike @ np.abs(null)
        return found

    def _random_ranks(self, rows: int, size: int) -> np.ndarray:
        """Rows of distinct ranks. One shuffle of the ranking is cut into as many as it holds."""
        count = len(self._weights)
        each = count // size
        ranks = np.tile(np.arange(count, dtype=np.int32), (-(-rows // each), 1))
        return self._random.permuted(ranks, axis=1)[:, : each * size].reshape(-1, size)[:rows]

    def _by_size(self, sets: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        sizes = self.query.overlap[sets]
        return ((size, np.flatnonzero(sizes == size)) for size in np.unique(sizes).tolist())
