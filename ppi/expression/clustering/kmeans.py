"""k-means. Missing values take no part in a centre or in the distance to one."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.expression.clustering.distances.table import DISTANCES
from ppi.expression.clustering.partition import (
    Annotation,
    CountOptions,
    Partition,
    numbered_by_first_row,
)
from ppi.expression.clustering.profiles import Profiles


@dataclass(frozen=True)
class KMeansOptions(CountOptions):
    starts: int = option(10, "Random starts, of which the best is kept.", at_least=1, at_most=1000)
    max_iterations: int = option(300, "Most steps from one start.", at_least=1)
    seed: int = option(0, "Seed of the starts.", at_least=0)


@dataclass(frozen=True)
class _Fit:
    labels: np.ndarray
    squares: np.ndarray  # each row's squared distance to its centre
    converged: bool


def kmeans(
    profiles: Profiles, options: KMeansOptions, _: Annotation | None, runtime: Runtime
) -> Partition:
    if profiles.distance.as_points is None:
        usable = ", ".join(row.name for row in DISTANCES if row.as_points)
        raise InputError(
            f"Rows have no mean under the {profiles.distance.name} distance. Use hierarchical "
            f"clustering, or one of these distances: {usable}."
        )
    points = profiles.distance.as_points(profiles.values)
    points = points[:, np.isfinite(points).any(axis=0)]
    present = np.isfinite(points)
    # Centred, so that the 0 in a missing value's place is its column's mean.
    points = np.nan_to_num(points - np.nanmean(points, axis=0))
    count = options.count(len(points))
    fits: list[_Fit] = []
    for seed in np.random.SeedSequence(options.seed).generate_state(options.starts):
        runtime.step("k-means starts", len(fits), options.starts)
        centres = _centres_of_filled_points(points, count, options.max_iterations, seed)
        fits.append(_refined(points, present, centres, options.max_iterations))
    best = min(fits, key=lambda fit: fit.squares.sum())
    clusters = numbered_by_first_row(best.labels)
    order = np.lexsort((best.squares, clusters))
    summary = {"within_sum_of_squares": float(best.squares.sum()), "converged": best.converged}
    return Partition(order, clusters[order], summary=summary)


def _centres_of_filled_points(points: np.ndarray, count: int, steps: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        # Fewer distinct rows than clusters: the result shows how many clusters there are.
        warnings.simplefilter("ignore", ConvergenceWarning)
        fitted = KMeans(count, n_init=1, max_iter=steps, random_state=seed)
        return fitted.fit(points.astype(np.float32)).cluster_centers_.astype(np.float64)


def _refined(points: np.ndarray, present: np.ndarray, centres: np.ndarray, steps: int) -> _Fit:
    """Lloyd's steps over the values that are present, until no row moves."""
    weights, rows = present.astype(float), np.arange(len(points))
    labels, converged = np.full(len(points), -1), False
    for _ in range(steps):
        nearest = (weights @ centres.T**2 - points @ (2 * centres.T)).argmin(axis=1)
        if converged := np.array_equal(nearest, labels):
            break
        labels = nearest
        members = sparse.csr_array((np.ones(len(rows)), (labels, rows)), (len(centres), len(rows)))
        centres = (members @ points) / np.maximum(members @ weights, 1)
    return _Fit(labels, (weights * (points - centres[labels]) ** 2).sum(axis=1), converged)
