"""Gene set enrichment analysis (GSEA) of a ranking."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.enrichment.options import GeneTableOptions
from ppi.enrichment.set_tests import RANKING_CAUTION, Tested

# The columns from which a running sum is drawn: the ranks of the set's genes, and their weights.
WALK = ["ranks", "weights"]
_RANKS_AT_ONCE = 1 << 17
# A p value that would rest on fewer random sets than this is extrapolated from there.
_ENOUGH_AS_EXTREME = 20
_SCORES = np.r_[np.linspace(0, 0.8, 21), 1 - np.geomspace(0.15, 1e-4, 12)]
_TILTS = np.geomspace(0.05, 100, 32)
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
    sets of the same sign. If b of those m score as far out, p = (b + 1) / (m + 1). Beyond the 20th
    furthest of them, p falls as Chernoff's bound does. The table names the leading edge.
    """
    # A file's own order, by name or by chromosome, would put a set's tied genes side by side.
    by_rank = np.lexsort((pd.util.hash_array(np.array(names, dtype=object)), -scores))
    # The least weight keeps a set whose scores are all 0 from having no walk.
    weights = np.abs(scores[by_rank]) + 1e-300
    ranks = members[:, by_rank].sorted_indices()
    sizes, es, edges = np.diff(ranks.indptr), np.zeros(ranks.shape[0]), []
    for row, own in enumerate(np.split(ranks.indices, ranks.indptr[1:])[:-1]):
        (es[row],), (peak,) = _enrichment_scores(weights, own[None])
        edges.append(by_rank[own[peak:][::-1] if es[row] < 0 else own[: peak + 1]])
    nes, log_p = np.full(len(es), np.nan), np.zeros(len(es))
    nulls = _random_scores(weights, np.unique(sizes), options, runtime)
    roots = cache(lambda sign: np.sqrt(_chernoff_rates(weights[::sign])))  # nearly linear in ES
    for (size, null), sign in product(nulls.items(), (1, -1)):
        rows = (sizes == size) & ((es < 0) == (sign < 0))
        own, alike = abs(es[rows]), np.sort(abs(null[(null < 0) == (sign < 0)]))
        nes[rows] = es[rows] / (alike.mean() if alike.any() else np.nan)
        as_extreme = len(alike) - alike.searchsorted(own - _ROUNDING)
        enough = min(_ENOUGH_AS_EXTREME, len(alike) // 10)
        found = np.log((np.maximum(as_extreme, enough) + 1) / (len(alike) + 1))
        if (rare := as_extreme < enough).any():
            # The set's own genes are no misses, and are drawn without replacement.
            rest = 1 - size / len(scores)
            rates = np.interp(rest * np.r_[alike[-enough], own[rare]], _SCORES, roots(sign)) ** 2
            found[rare] -= size * (rates[1:] - rates[0]) / rest
        log_p[rows] = found
    ends, genes = np.cumsum([0, *map(len, edges)]), np.concatenate([by_rank[:0], *edges])
    leading = sparse.csr_array((np.ones(len(genes), dtype=bool), genes, ends), ranks.shape)
    notes = [RANKING_CAUTION]
    if 2 * len(np.unique(scores)) < len(scores):
        notes.append("Most scores are tied, which weakens GSEA. Tied genes were shuffled.")
    columns = {"es": es, "nes": nes, "leading_edge_size": np.diff(ends)}
    for name, cells in zip(WALK, (ranks.indices, weights[ranks.indices]), strict=True):
        columns[name] = pa.LargeListArray.from_arrays(ranks.indptr, cells)
    return Tested(log_p, leading, columns, notes)


def _chernoff_rates(weights: np.ndarray) -> np.ndarray:
    """For each ES e of a grid, the I by which K random genes reach it with probability exp(−K I).

    The running sum is at least e after a share s of the ranking if Σ w ([within s] − e − s) ≥ 0,
    summed over the set. I is that sum's Chernoff exponent, at the likeliest s. Ranks are binned.
    """
    count = len(weights)
    edges = np.unique(np.r_[np.geomspace(1, count, 40), np.linspace(0, count, 50)].astype(int))
    shares = np.diff(edges) / count
    means = np.add.reduceat(weights, edges[:-1]) / (shares * weights.sum())
    steps, rates = np.tri(len(shares)) - edges[1:, None] / count, []
    for score in _SCORES:
        with np.errstate(over="ignore"):
            bounds = np.exp(_TILTS[:, None, None] * means * (steps - score)) @ shares
        rates.append(-np.log(np.clip(bounds.min(axis=0).max(), 1e-300, 1)))
    return np.array(rates)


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
    return np.where(up, highest, height[rows, bottom]).clip(-1, 1), np.where(up, top, bottom)


def _random_scores(
    weights: np.ndarray, sizes: np.ndarray, options: GeneTableOptions, runtime: Runtime
) -> dict[int, np.ndarray]:
    """For each size, the ES of `permutations` random sets."""
    random, draws = np.random.default_rng(options.seed), options.permutations
    if 8 * draws * len(sizes) > runtime.memory_limit:
        raise LimitError("So many `permutations` would not fit in memory.")
    nulls, largest = {size: np.empty(draws) for size in sizes}, sizes.max(initial=1)
    batch, each = max(_RANKS_AT_ONCE // largest, 1), len(weights) // largest
    for done in range(0, draws if nulls else 0, batch):
        runtime.step(f"drawing {draws:,} random sets", done, draws)
        # One shuffle of the ranking is cut into as many sets as it holds.
        count = min(batch, draws - done)
        ranks = np.tile(np.arange(len(weights), dtype=np.int32), (-(-count // each), 1))
        drawn = random.permuted(ranks, axis=1)[:, : each * largest].reshape(-1, largest)[:count]
        for size, null in nulls.items():
            null[done : done + count] = _enrichment_scores(weights, np.sort(drawn[:, :size]))[0]
    return nulls
