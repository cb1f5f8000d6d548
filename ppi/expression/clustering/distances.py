"""The distances, by name. Each gives a number, or NaN, to every pair of rows of two blocks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.methods import Method, MethodTable
from ppi.core.options import Options
from ppi.expression.clustering.clarity import ClarityOptions, clarity_details, clarity_distance
from ppi.expression.clustering.correlation import kendall, pearson, rank_rows, spearman, z_scores


@dataclass(frozen=True, kw_only=True)
class Distance(Method[Callable[[np.ndarray, np.ndarray, Any], np.ndarray]]):
    # Whether it is 1 − a correlation, so that a constant row has no distance to anything.
    of_shape: bool = True
    # Whether it reads the columns as times, and so cannot compare samples.
    of_series: bool = False
    # Rows as points whose squared Euclidean distance grows with this one, for k-means.
    as_points: Callable[[np.ndarray], np.ndarray] | None = None
    # More columns about row i of one block and row i of another, with their `p_value`.
    details: Callable[[np.ndarray, np.ndarray, Any], pd.DataFrame] | None = None


def euclidean(left: np.ndarray, right: np.ndarray, _: Options) -> np.ndarray:
    """√Σ (x − y)² over the values that both rows have, scaled up to a full row as by R's `dist`."""
    from scipy.spatial.distance import cdist

    if not (np.isnan(left).any() or np.isnan(right).any()):
        return cdist(left, right)
    from sklearn.metrics.pairwise import nan_euclidean_distances

    centre = np.nan_to_num(left).mean(axis=0)  # It expands the square, which loses digits.
    return nan_euclidean_distances(left - centre, right - centre)


DEFAULT_DISTANCE = "pearson"

DISTANCES = MethodTable(
    "distance",
    Distance(
        name="pearson",
        function=lambda left, right, _: 1 - pearson(left, right),
        description="Profiles of the same shape are close.",
        score="1 − Pearson's r",
        as_points=z_scores,
    ),
    Distance(
        name="absolute",
        function=lambda left, right, _: 1 - np.abs(pearson(left, right)),
        description="Profiles of the same or of opposite shape are close.",
        score="1 − |Pearson's r|",
    ),
    Distance(
        name="spearman",
        function=lambda left, right, _: 1 - spearman(left, right),
        description="Compares ranks, so that no single value dominates.",
        score="1 − Spearman's ρ",
        as_points=lambda values: z_scores(rank_rows(values)),
    ),
    Distance(
        name="kendall",
        function=lambda left, right, _: 1 - kendall(left, right),
        description="Compares the order of every two values.",
        score="1 − Kendall's τ-b",
    ),
    Distance(
        name="euclidean",
        function=euclidean,
        description="Profiles of the same shape, level and amplitude are close.",
        score="Euclidean distance",
        of_shape=False,
        as_points=np.asarray,
    ),
    Distance(
        name="clarity",
        function=clarity_distance,
        options=ClarityOptions,
        description="Time series that agree over a window, even with a delay, are close.",
        score="1 − the correlation of whole series that is as significant as the best local one",
        citation="Balasubramaniyan et al. 2005",
        of_series=True,
        details=clarity_details,
    ),
)
