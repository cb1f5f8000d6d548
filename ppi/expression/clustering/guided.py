"""Clusters and annotations: clustering guided by an ontology, and agreement with one.

An `annotation` here is a library whose genes are the profiles, row for row.
"""

from typing import Any

import numpy as np
from scipy import sparse

from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.enrichment.library import Library
from ppi.enrichment.ontology import closure, links
from ppi.expression.clustering.methods import Clusters
from ppi.expression.clustering.profiles import Profiles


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
    profiles: Profiles, options: GuidedOptions, runtime: Runtime, annotation: Library
) -> Clusters:
    """Takes the most general GO terms, or any gene sets, whose genes behave alike.

    A term's spread is the mean distance between its genes over that between all genes. From the
    roots down, each path stops at its first term with `min_genes` and a spread within `max_spread`.
    Largest first, those become clusters unless an earlier one holds over `max_overlap` of them.
    Source: Fang et al. 2006.
    """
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
    return Clusters(profiles, rows, clusters, labels=labels, summary=summary)


def _spread(profiles: Profiles, members: sparse.csr_array, runtime: Runtime) -> np.ndarray:
    """The mean distance within each set, as a share of the mean over all pairs."""
    weights = sparse.hstack([members, np.ones((len(profiles), 1))], format="csr", dtype=np.float64)
    sizes, sums = weights.sum(axis=0), 0
    for top, strip in profiles.strips(runtime):
        sums += (weights[top : top + len(strip)] * (strip @ weights[top:])).sum(axis=0)
    means = sums / (sizes * (sizes - 1) / 2)
    return means[:-1] / means[-1] if means[-1] > 0 else np.ones(members.shape[1])


def _first_coherent(parents: sparse.csr_array, coherent: np.ndarray) -> np.ndarray:
    """Walk down from the top, going on to a term's children only if it is not coherent."""
    roots = sparse.csr_array([np.diff(parents.indptr) == 0])
    reached = closure(roots, (parents * ~coherent).T.tocsr()).toarray()[0]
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


def agreement(found: Clusters, annotation: Library) -> dict[str, Any]:
    """The mean similarity of a gene to the others of its cluster, and to all other genes.

    Similarity is the cosine between two genes' sets, each set weighted by −ln of the share of genes
    that it holds, so that rare sets count most. Random clusters have a `ratio` of about 1.
    """
    members = annotation.members.astype(np.float64)
    sizes = np.maximum(members.sum(axis=0), 1)
    genes = max(np.count_nonzero(np.diff(members.indptr)), 1)
    vectors = members @ sparse.diags_array(np.log(genes / sizes))
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    vectors = sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ vectors
    clustered = lengths[found.rows] > 0
    within = _mean_cosine(vectors, found.rows[clustered], found.numbers[clustered])
    annotated = np.flatnonzero(lengths)
    overall = _mean_cosine(vectors, annotated, np.zeros_like(annotated))
    ratio = within / overall if within is not None and overall else None
    return {"within_clusters": within, "overall": overall, "ratio": ratio}


def _mean_cosine(vectors: sparse.csr_array, rows: np.ndarray, groups: np.ndarray) -> float | None:
    sizes = np.bincount(groups)
    several = sizes > 1
    if not several.any():
        return None
    grouping = links(groups, rows, (len(sizes), vectors.shape[0]))
    # The squared length of a sum of unit vectors is their number plus all their cosines.
    cosines = (grouping @ vectors).power(2).sum(axis=1) - sizes
    return max(float((cosines[several] / (sizes[several] - 1)).sum() / sizes[several].sum()), 0.0)
