"""Clustering guided by an ontology: the most general terms whose genes are expressed alike."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.expression.clustering.partition import Annotation, Partition
from ppi.expression.clustering.profiles import Profiles, Tile


@dataclass(frozen=True)
class GuidedOptions(Options):
    max_spread: float = option(
        0.6,
        "A term is coherent if the mean distance between its genes is at most this share of that "
        "between all genes.",
        above=0,
        below=1,
    )
    min_genes: int = option(5, "Fewest measured genes that make a cluster.", at_least=2)
    max_overlap: float = option(
        0.5,
        "Pass over a term if a larger cluster already holds more than this share of its genes.",
        at_least=0,
        at_most=1,
    )


def guided(
    profiles: Profiles, options: GuidedOptions, annotation: Annotation | None, runtime: Runtime
) -> Partition:
    if annotation is None:
        raise InputError("Guided clustering needs an ontology with annotations, or gene sets.")
    sizes = annotation.members.sum(axis=0)
    # A parent holds all that its child does, so these terms keep every path to the top.
    large = np.flatnonzero(sizes >= options.min_genes)
    members, sizes = annotation.members[:, large], sizes[large]
    spread = _spread(profiles, members, runtime)
    found = _first_coherent(annotation.parents[large][:, large], spread <= options.max_spread)
    found = found[np.lexsort((spread[found], -sizes[found]))]
    genes_of = members.T.tocsr().astype(np.int32)
    kept = found[_distinct(genes_of[found], options.max_overlap)]
    clusters, rows = genes_of[kept].tocoo().coords
    labels = annotation.sets.iloc[large[kept]][["term", "name"]].assign(spread=spread[kept])
    summary = {
        "terms_large_enough": len(large),
        "coherent_terms": len(found),
        "terms_passed_over_for_overlap": len(found) - len(kept),
        "genes_in_no_cluster": len(profiles) - len(np.unique(rows)),
    }
    return Partition(rows, clusters, labels=labels.reset_index(drop=True), summary=summary)


def _spread(profiles: Profiles, members: sparse.csr_array, runtime: Runtime) -> np.ndarray:
    """The mean distance within each set, as a share of the mean over all pairs."""
    everything = np.ones((len(profiles), 1))
    weights = sparse.hstack([members, everything], format="csr", dtype=np.float64)

    def sums_within(tile: Tile) -> np.ndarray:
        to_set = weights[tile.rows].T @ tile.distances
        genes, sets = weights[tile.columns].tocoo().coords
        return np.bincount(sets, to_set[sets, genes], minlength=weights.shape[1])

    sizes = weights.sum(axis=0)
    means = sum(profiles.map_tiles(sums_within, runtime)) / (sizes * (sizes - 1) / 2)
    return means[:-1] / means[-1] if means[-1] > 0 else np.ones(members.shape[1])


def _first_coherent(parents: sparse.csr_array, coherent: np.ndarray) -> np.ndarray:
    """Walk down from the top, going on to a term's children only if it is not coherent."""
    reached = frontier = np.diff(parents.indptr) == 0
    while frontier.any():
        frontier = (parents @ (frontier & ~coherent)) & ~reached
        reached = reached | frontier
    return np.flatnonzero(reached & coherent)


def _distinct(genes_of: sparse.csr_array, max_overlap: float) -> np.ndarray:
    """Which sets, taken in order, are not mostly inside one that was kept before them."""
    shared = genes_of @ genes_of.T
    sizes = shared.diagonal()
    kept = np.zeros(len(sizes), dtype=bool)
    for row, size in enumerate(sizes):
        span = slice(shared.indptr[row], shared.indptr[row + 1])
        covering = shared.indices[span][shared.data[span] > max_overlap * size]
        kept[row] = not kept[covering].any()
    return kept
