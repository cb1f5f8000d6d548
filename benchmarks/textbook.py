"""The linear programs as the papers state them: a row for each protein pair, nothing reduced.

They are built from the tables with pandas and share no code with `ppi`, so tests use them too.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

PROTEINS, DOMAINS = ["protein_a", "protein_b"], ["domain_a", "domain_b"]


@dataclass(frozen=True)
class Pairs:
    """Protein pairs × candidates. Pairs that hold no candidate cost nothing and are left out."""

    matrix: sparse.csr_array
    candidates: pd.MultiIndex
    # NaN for a pair that is not listed.
    strength: np.ndarray

    @property
    def listed(self) -> np.ndarray:
        return ~np.isnan(self.strength)


@dataclass(frozen=True)
class Textbook:
    """Minimise `cost @ x` for `matrix @ x >= target`. The candidates' rates come first in x."""

    cost: np.ndarray
    matrix: sparse.csr_array
    target: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


def list_pairs(interactions: pd.DataFrame, domains: pd.DataFrame) -> Pairs:
    if "strength" not in interactions:
        interactions = interactions.assign(strength=1.0)
    usable = interactions[interactions[PROTEINS].isin(set(domains.protein)).all(axis=1)]
    strengths = _unordered(usable, PROTEINS).groupby(PROTEINS).strength.max()
    domains = domains.loc[
        domains.protein.isin(set(usable[PROTEINS].stack())), ["protein", "domain"]
    ]
    first, second = (domains.drop_duplicates().add_suffix(end) for end in ("_a", "_b"))
    found = strengths[strengths > 0].reset_index().merge(first).merge(second)
    candidates = _unordered(found, DOMAINS)[DOMAINS].drop_duplicates()
    held = _unordered(candidates.merge(first).merge(second), PROTEINS).drop_duplicates()
    if (usable.protein_a != usable.protein_b).all():
        held = held[held.protein_a != held.protein_b]
    rows, pairs = pd.MultiIndex.from_frame(held[PROTEINS]).factorize()
    columns, names = pd.MultiIndex.from_frame(held[DOMAINS]).factorize()
    matrix = sparse.csr_array((np.ones(len(held)), (rows, columns)))
    return Pairs(matrix, names, strengths.reindex(pairs).to_numpy())


def lpbn(pairs, threshold=None, margin=0.01, negative_weight=1.0, lower=0.0, upper=np.inf):
    """The rates, then b, then a slack for each pair."""
    count, width = pairs.matrix.shape
    positive = pairs.strength > 0
    sign = np.where(positive, 1.0, -1.0)
    signed = sparse.diags_array(sign) @ sparse.hstack([pairs.matrix, -np.ones((count, 1))])
    levels = (margin, np.inf) if threshold is None else (-np.log1p(-threshold),) * 2
    return Textbook(
        np.r_[np.zeros(width + 1), np.where(positive, 1.0, negative_weight)],
        sparse.hstack([signed, sparse.eye_array(count)], format="csr"),
        np.full(count, margin),
        np.r_[np.broadcast_to(lower, width), levels[0], np.zeros(count)],
        np.r_[np.broadcast_to(upper, width), levels[1], np.full(count, np.inf)],
    )


def lpnm(pairs):
    """The rates, then an error for each listed pair."""
    matrix = pairs.matrix[pairs.listed]
    count, width = matrix.shape
    rates = -np.log1p(-np.minimum(pairs.strength[pairs.listed], 0.999))
    errors = sparse.eye_array(count)
    return Textbook(
        np.r_[np.zeros(width), np.ones(count)],
        sparse.block_array([[matrix, errors], [-matrix, errors]], format="csr"),
        np.r_[rates, -rates],
        np.zeros(width + count),
        np.full(width + count, np.inf),
    )


def parsimony(pairs):
    """With every interaction kept."""
    matrix = pairs.matrix[pairs.strength > 0]
    ones = np.ones(matrix.shape[1])
    return Textbook(ones, matrix, np.ones(matrix.shape[0]), 0 * ones, ones)


def _unordered(table: pd.DataFrame, ends: list[str]) -> pd.DataFrame:
    first, second = table[ends[0]], table[ends[1]]
    in_order = first <= second
    return table.assign(
        **{ends[0]: first.where(in_order, second), ends[1]: second.where(in_order, first)}
    )
