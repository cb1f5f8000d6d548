"""Gene set enrichment analysis (GSEA) of a ranking."""

import numpy as np
import pandas as pd
from scipy import sparse

from ppi.core.runtime import Runtime
from ppi.enrichment.options import GeneTableOptions
from ppi.enrichment.set_tests import RANKING_CAUTION, Tested

_RANKS_AT_ONCE = 1 << 17
# A p value that rests on fewer random sets than this is drawn for again, as far as q needs it.
_ENOUGH_AS_EXTREME = 10
_SMALL_Q = 0.01
# No p is under this over the draws. Below it, p would order the best sets by chance alone.
_FLOOR = 4
_ROUNDING = 1e-12


def gsea(
    members: sparse.csr_array,
    scores: np.ndarray,
    names: list[str],
    options: GeneTableOptions,
    runtime: Runtime,
) -> Tested:
    """Preranked GSEA (Subramanian et al. 2005), against `permutations` random sets of each size.

    A running sum rises at each gene of the set by its share of the set's |scores|, and falls evenly
    at all others. ES is its furthest point from 0, and NES that over the mean |ES| of the random
    sets of the same sign. If b of those m score as far out, p = (b + 1) / (m + 1). The table names
    the leading edge.
    """
    # A file's own order, by name or by chromosome, would put a set's tied genes side by side.
    by_rank = np.lexsort((pd.util.hash_array(np.array(names, dtype=object)), -scores))
    # The least weight keeps a set whose scores are all 0 from having no walk.
    weights, ranks = np.abs(scores[by_rank]) + 1e-300, members[:, by_rank].sorted_indices()
    sizes, es, edges = np.diff(ranks.indptr), np.zeros(ranks.shape[0]), []
    for row, own in enumerate(np.split(ranks.indices, ranks.indptr[1:])[:-1]):
        (es[row],), (peak,) = _enrichment_scores(weights, own[None])
        edges.append(by_rank[own[peak:][::-1] if es[row] < 0 else own[: peak + 1]])
    random, draws = np.random.default_rng(options.seed), options.permutations
    same_sign, as_extreme, total = _against_random_sets(weights, es, sizes, draws, random, runtime)
    nes = es / np.divide(total, same_sign, out=np.full(len(es), np.nan), where=total > 0)
    while (rare := as_extreme < _ENOUGH_AS_EXTREME).any():
        needed = round(_FLOOR * len(es) / max(int((as_extreme == 0).sum()), 1) / _SMALL_Q)
        if needed <= draws:
            break
        more = min(2 * draws, max(needed - draws, draws // 2))
        further = _against_random_sets(weights, es[rare], sizes[rare], more, random, runtime)
        same_sign[rare] += further[0]
        as_extreme[rare] += further[1]
        draws += more
    log_p = np.log(np.maximum((as_extreme + 1) / (same_sign + 1), _FLOOR / draws))
    ends, genes = np.cumsum([0, *map(len, edges)]), np.concatenate([by_rank[:0], *edges])
    leading = sparse.csr_array((np.ones(len(genes), dtype=bool), genes, ends), ranks.shape)
    notes = [RANKING_CAUTION]
    if 2 * len(np.unique(scores)) < len(scores):
        notes.append("Most scores are tied, which weakens GSEA. Tied genes were shuffled.")
    return Tested(log_p, leading, {"es": es, "nes": nes, "leading_edge_size": np.diff(ends)}, notes)


def _enrichment_scores(weights: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row of ascending ranks, its ES and the column that reaches it.

    The running sum's extremes lie at the set's genes, so only their ranks are needed.
    """
    rows, size = np.arange(len(ranks)), ranks.shape[1]
    steps = weights.take(ranks)
    steps /= steps.sum(axis=1, keepdims=True)
    height = np.cumsum(steps, axis=1)
    height -= (ranks - np.arange(size, dtype=np.int32)) / max(len(weights) - size, 1)
    top = height.argmax(axis=1)
    highest = height[rows, top]
    height -= steps  # just before each gene
    bottom = height.argmin(axis=1)
    up = highest > -height[rows, bottom]
    return np.where(up, highest, height[rows, bottom]), np.where(up, top, bottom)


def _against_random_sets(
    weights: np.ndarray,
    es: np.ndarray,
    sizes: np.ndarray,
    draws: int,
    random: np.random.Generator,
    runtime: Runtime,
) -> np.ndarray:
    """Of random sets of each set's size and sign: their count, the as extreme, and their Σ|ES|."""
    found, largest = np.zeros((3, len(es))), sizes.max(initial=1)
    batch, each = max(_RANKS_AT_ONCE // largest, 1), len(weights) // largest
    for done in range(0, draws if len(es) else 0, batch):
        runtime.step(f"drawing {draws:,} random sets", done, draws)
        # One shuffle of the ranking is cut into as many sets as it holds.
        count = min(batch, draws - done)
        ranks = np.tile(np.arange(len(weights), dtype=np.int32), (-(-count // each), 1))
        drawn = random.permuted(ranks, axis=1)[:, : each * largest].reshape(-1, largest)[:count]
        for size in np.unique(sizes):
            rows, null = sizes == size, _enrichment_scores(weights, np.sort(drawn[:, :size]))[0]
            alike = (null < 0) == (es[rows, None] < 0)
            extreme = alike & (np.abs(null) >= np.abs(es[rows, None]) - _ROUNDING)
            found[:, rows] += alike.sum(axis=1), extreme.sum(axis=1), alike @ np.abs(null)
    return found
