"""How well a clustering agrees with an annotation."""

from typing import Any

import numpy as np
from scipy import sparse

from ppi.expression.clustering.partition import Annotation, Partition


def agreement(partition: Partition, annotation: Annotation) -> dict[str, Any]:
    """The mean likeness of a gene to the others of its cluster, and to all other genes.

    Likeness is the cosine between two genes' sets, each set weighted by −ln of the share of genes
    that it holds, so that rare sets count most. Random clusters have a `ratio` of about 1.
    """
    members = annotation.members.astype(np.float64)
    sizes = np.maximum(members.sum(axis=0), 1)
    genes = max(np.count_nonzero(np.diff(members.indptr)), 1)
    vectors = members @ sparse.diags_array(np.log(genes / sizes))
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    vectors = sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ vectors
    clustered = lengths[partition.rows] > 0
    within = _mean_likeness(vectors, partition.rows[clustered], partition.clusters[clustered])
    annotated = np.flatnonzero(lengths)
    overall = _mean_likeness(vectors, annotated, np.zeros_like(annotated))
    ratio = within / overall if within is not None and overall else None
    return {"within_clusters": within, "overall": overall, "ratio": ratio}


def _mean_likeness(vectors: sparse.csr_array, rows: np.ndarray, groups: np.ndarray) -> float | None:
    sizes = np.bincount(groups)
    several = sizes > 1
    if not several.any():
        return None
    grouping = sparse.csr_array(
        (np.ones(len(rows)), (groups, rows)), (len(sizes), vectors.shape[0])
    )
    # The squared length of a sum of unit vectors is their number plus all their cosines.
    cosines = (grouping @ vectors).power(2).sum(axis=1) - sizes
    return max(float((cosines[several] / (sizes[several] - 1)).sum() / sizes[several].sum()), 0.0)
