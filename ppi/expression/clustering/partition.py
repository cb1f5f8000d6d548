"""What a clustering method is given and what it returns."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppi.core.errors import InputError
from ppi.core.options import Options, option


@dataclass(frozen=True)
class CountOptions(Options):
    clusters: int | None = option(
        None, "How many clusters; by default the square root of half the rows.", at_least=1
    )

    def count(self, rows: int) -> int:
        if self.clusters is None:
            return max(2, round(math.sqrt(rows / 2)))
        if self.clusters > rows:
            raise InputError(f"{rows:,} rows cannot make {self.clusters:,} clusters.")
        return self.clusters


@dataclass(frozen=True)
class Annotation:
    """`members` is profiles × sets, and `parents` sets × sets, true from a child to its parent."""

    sets: pd.DataFrame
    members: sparse.csr_array
    parents: sparse.csr_array


@dataclass(frozen=True)
class Partition:
    """Profile `rows[i]` is in cluster `clusters[i]`; both are in the order in which to draw them.

    Clusters count from 0. A method whose clusters may overlap lists a profile once for each.
    """

    rows: np.ndarray
    clusters: np.ndarray
    tree: np.ndarray | None = None  # scipy's linkage matrix
    labels: pd.DataFrame | None = None  # more columns, with a row for each cluster
    summary: dict[str, Any] = field(default_factory=dict)


def numbered_by_first_row(labels: np.ndarray) -> np.ndarray:
    """As R's `cutree` numbers its clusters."""
    return pd.factorize(labels)[0]
