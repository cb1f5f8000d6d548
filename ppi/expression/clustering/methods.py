"""Hierarchical clustering and k-means, and what every clustering method returns."""

import math
import warnings
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.expression.clustering.distances import DISTANCES
from ppi.expression.clustering.profiles import Profiles


@dataclass(frozen=True)
class Clusters:
    """Profile `rows[i]` is in cluster `numbers[i]`; both are in the order in which to draw them.

    Clusters count from 0. A method whose clusters may overlap lists a profile once for each.
    """

    profiles: Profiles
    rows: np.ndarray
    numbers: np.ndarray
    tree: np.ndarray | None = None  # scipy's linkage matrix
    labels: pd.DataFrame | None = None  # more columns, with a row for each cluster
    summary: dict[str, Any] = field(default_factory=dict)

    @property
    def table(self) -> pd.DataFrame:
        """In the matrix's order: the id, its cluster, and its place in the tree or heat map."""
        places, axis = np.argsort(self.rows, kind="stable"), self.profiles.axis
        names, numbers = self.profiles.names[self.rows[places]], self.numbers[places]
        table = pd.DataFrame({axis: names, "cluster": numbers + 1, "order": places + 1})
        if self.labels is None:
            return table
        return table.join(self.labels.iloc[numbers].reset_index(drop=True))

    @property
    def merges(self) -> pd.DataFrame | None:
        """The tree as R's `hclust` gives it: −i is row i of `table`, and j what step j made."""
        if (tree := self.tree) is None:
            return None
        nodes, leaves = tree[:, :2].astype(np.int64), len(tree) + 1
        left, right = np.where(nodes < leaves, -nodes - 1, nodes - leaves + 1).T
        steps = {"step": np.arange(1, leaves), "left": left, "right": right}
        return pd.DataFrame(steps | {"height": tree[:, 2], "size": tree[:, 3].astype(np.int64)})


class CountOptions(Options):
    clusters: int | None = option(
        None, "How many clusters; by default the square root of half the rows.", at_least=1
    )

    def count(self, rows: int) -> int:
        if self.clusters and self.clusters > rows:
            raise InputError(f"{rows:,} rows cannot make {self.clusters:,} clusters.")
        return self.clusters or max(2, round(math.sqrt(rows / 2)))


class HierarchicalOptions(CountOptions):
    linkage: Literal["average", "complete", "single", "ward"] = option(
        "average", "The distance between two clusters; ward is R's ward.D2."
    )
    height: float | None = option(
        None, "Cut the tree at this distance instead of into a number of clusters.", at_least=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.clusters is not None and self.height is not None:
            raise InputError("Give either `clusters` or `height`, not both.")


def hierarchical(profiles: Profiles, options: HierarchicalOptions, runtime: Runtime) -> Clusters:
    """Joins the two closest clusters again and again, and cuts the tree.

    Closeness is by `linkage`, and the cut into `clusters` or at `height`, as R's `hclust` and
    `cutree` make them.
    Source: Eisen et al. 1998.
    """
    from scipy.cluster.hierarchy import fcluster, leaves_list, linkage

    size = len(profiles)
    merges = size - options.count(size)
    profiles.require_room_for_square(runtime)  # half of it here, and half for scipy's copy
    condensed, end = np.empty(size * (size - 1) // 2), 0
    for _, strip in profiles.strips(runtime):
        for row, distances in enumerate(strip, 1):
            start, end = end, end + len(distances) - row
            condensed[start:end] = distances[row:]
    runtime.step("joining clusters")
    tree = linkage(condensed, options.linkage)
    if options.height is not None:
        merges = int(np.count_nonzero(tree[:, 2] <= options.height))
    # Steps in place of heights, so that tied heights still give the number of clusters asked for.
    by_step = np.column_stack([tree[:, :2], np.arange(1, size), tree[:, 3]])
    clusters, order = pd.factorize(fcluster(by_step, merges, "distance"))[0], leaves_list(tree)
    return Clusters(profiles, order.astype(np.int64), clusters[order], tree)


class KMeansOptions(CountOptions):
    starts: int = option(10, "Random starts, of which the best is kept.", at_least=1, at_most=1000)
    max_iterations: int = option(300, "Most steps from one start.", at_least=1)
    seed: int = option(0, "Seed of the starts.", at_least=0)


def kmeans(profiles: Profiles, options: KMeansOptions, runtime: Runtime) -> Clusters:
    """Moves a fixed number of centres to the means of their nearest rows.

    It minimises Σ (x − its centre)² over the values that are present. scikit-learn makes `starts`
    fits with each gap at its column's mean. The best then goes on by Lloyd's steps in which gaps
    take no part, until no row moves or for `max_iterations`.
    Source: Lloyd 1982.
    """
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    if profiles.distance.as_points is None:
        usable = ", ".join(row.name for row in DISTANCES if row.as_points)
        raise InputError(
            f"Rows have no mean under the {profiles.distance.name} distance. Use hierarchical "
            f"clustering, or one of these distances: {usable}."
        )
    points = pd.DataFrame(profiles.distance.as_points(profiles.values))
    points -= points.mean()
    present, filled = points.notna().to_numpy(float), points.fillna(0).to_numpy()
    count, fits = options.count(len(points)), []
    for done, seed in enumerate(
        np.random.SeedSequence(options.seed).generate_state(options.starts)
    ):
        runtime.step("k-means starts", done, options.starts)
        start = KMeans(count, n_init=1, max_iter=options.max_iterations, random_state=seed)
        # Fewer distinct rows than clusters: the result shows how many clusters there are.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fits.append(start.fit(filled.astype(np.float32)))
    labels = min(fits, key=lambda fit: fit.inertia_).labels_
    for _ in range(options.max_iterations):
        before = pd.factorize(labels)[0]
        centres = points.groupby(before).mean().fillna(0).to_numpy()
        labels = (present @ centres.T**2 - 2 * filled @ centres.T).argmin(axis=1)
        if converged := np.array_equal(labels, before):
            break
    squares = (present * (filled - centres[labels]) ** 2).sum(axis=1)
    clusters = pd.factorize(labels)[0]
    order = np.lexsort((squares, clusters))
    summary = {"within_sum_of_squares": float(squares.sum()), "converged": converged}
    return Clusters(profiles, order, clusters[order], summary=summary)
