"""Fisher's exact test and the conditional odds ratio, of thousands of 2 × 2 tables at once.

scipy.stats gives the same answers, but for one list against GO its tails take 0.2 s and its odds
ratios 1 s, where the whole analysis takes 0.01 s here.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, Self

import numpy as np
import pandas as pd

_REACH = 8  # standard deviations, past which a probability is too small to matter
# As in R: tables whose probabilities differ by rounding alone count as equally extreme.
_TIE_MARGIN = 1e-7
_TOLERANCE = 1e-5  # on Newton's last step, which leaves an error of about its square
_MAX_STEPS = 60


@dataclass(frozen=True)
class Tables:
    """`overlap` of a query's genes fall in a set of `set_size`; one entry for each set."""

    overlap: np.ndarray
    set_size: np.ndarray
    query_size: int
    universe_size: int

    def __getitem__(self, rows: np.ndarray) -> Self:
        return replace(self, overlap=self.overlap[rows], set_size=self.set_size[rows])

    @property
    def least(self) -> np.ndarray:
        return np.maximum(self.set_size + self.query_size - self.universe_size, 0)

    @property
    def most(self) -> np.ndarray:
        return np.minimum(self.set_size, self.query_size)

    @property
    def expected(self) -> np.ndarray:
        return self.set_size * self.query_size / self.universe_size

    @property
    def cells(self) -> tuple[np.ndarray, ...]:
        """In both, in the set alone, in the query alone, in neither."""
        set_only = self.set_size - self.overlap
        neither = self.universe_size - self.query_size - set_only
        return self.overlap, set_only, self.query_size - self.overlap, neither

    def distinct(self) -> tuple[Self, np.ndarray]:
        """The different tables, often a tenth of all, and which of them each entry is."""
        base = self.query_size + 1
        which, keys = pd.factorize(self.set_size * base + self.overlap)
        return replace(self, overlap=keys % base, set_size=keys // base), which


class _Overlaps:
    """For each table, the possible overlaps from `down` under its own to `up` over it, end to end.

    `offset` is each one less the observed, and `log_ratio` is ln P(X = it) / P(X = observed).
    """

    def __init__(self, tables: Tables, down: np.ndarray, up: np.ndarray) -> None:
        down = np.minimum(down, tables.overlap - tables.least).astype(np.int64)
        self._lengths = down + np.minimum(up, tables.most - tables.overlap).astype(np.int64) + 1
        self.starts = np.cumsum(self._lengths) - self._lengths
        self.offset = np.arange(self._lengths.sum()) - self.repeat(self.starts + down)
        log_factorial = _log_factorials(tables.universe_size.bit_length())
        # The margins are the same for all of a table's overlaps, so only its cells matter.
        moves = zip(tables.cells, (np.add, np.subtract, np.subtract, np.add), strict=True)
        cells: Any = sum(
            log_factorial[move(self.repeat(cell), self.offset)] for cell, move in moves
        )
        self.log_ratio = self.repeat(cells[self.starts + down]) - cells

    def repeat(self, values: np.ndarray) -> np.ndarray:
        return np.repeat(values, self._lengths)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)


def log_probability(tables: Tables) -> np.ndarray:
    """ln P(X = overlap), under the hypergeometric distribution."""
    total, drawn = tables.universe_size, tables.query_size
    log_factorial = _log_factorials(total.bit_length())
    margins = log_factorial[tables.set_size] + log_factorial[total - tables.set_size]
    margins += log_factorial[drawn] + log_factorial[total - drawn] - log_factorial[total]
    return margins - sum(log_factorial[cell] for cell in tables.cells)


def as_extreme(offset: np.ndarray, log_ratio: np.ndarray, test: str) -> np.ndarray:
    """Which overlaps count towards p. Two-sided, those no likelier than the observed one."""
    if test == "two-sided":
        return log_ratio <= _TIE_MARGIN
    return offset >= 0 if test == "enrichment" else offset <= 0


def fisher_log_p(tables: Tables, test: str) -> np.ndarray:
    """ln p of Fisher's exact test, as a logarithm so that no tail is too small.

    p is P(X ≥ overlap) for the `test` enrichment, and P(X ≤ overlap) for depletion.
    """
    tables, which = tables.distinct()
    excess = tables.overlap - tables.expected
    reach = _REACH * (np.sqrt(tables.expected) + 1.5)
    # A skewed distribution's other tail gets as thin within twice the distance from its mean.
    across = 3 if test == "two-sided" else 1
    down = (reach + across * np.maximum(excess, 0)) * (test != "enrichment")
    up = (reach + across * np.maximum(-excess, 0)) * (test != "depletion")
    overlaps = _Overlaps(tables, down, up)
    counted = as_extreme(overlaps.offset, overlaps.log_ratio, test)
    terms = np.where(counted, overlaps.log_ratio, -np.inf)
    largest = np.maximum.reduceat(terms, overlaps.starts)
    total = overlaps.sum(np.exp(terms - overlaps.repeat(largest)))
    log_p = log_probability(tables) + largest + np.log(total)
    return np.where(log_p < -1e-10, log_p, 0)[which]  # Nearer to 1, p differs by rounding alone.


def overlap_effects(tables: Tables, confidence: float = 0) -> dict[str, np.ndarray]:
    """The fold enrichment and the odds ratio; with a `confidence`, also its exact interval."""
    tables, which = tables.distinct()
    with np.errstate(invalid="ignore"):  # an empty list
        effects = {"fold_enrichment": tables.overlap / tables.expected}
    effects["odds_ratio"] = odds_ratio(tables)
    if confidence:
        effects["odds_ratio_low"], effects["odds_ratio_high"] = interval(tables, confidence)
    return {name: values[which] for name, values in effects.items()}


def odds_ratio(tables: Tables) -> np.ndarray:
    """The conditional maximum-likelihood estimate, as R's `fisher.test` gives it.

    With fixed margins and an odds ratio ψ, an overlap x has a probability proportional to
    P(X = x)·ψˣ. The estimate makes the observed overlap the mean. It is 0 or infinity for an
    overlap at the end of its range, and NaN where there is no range.
    """

    def newton_step(overlaps: _Overlaps, weights: np.ndarray) -> np.ndarray:
        total, moment = overlaps.sum(weights), weights * overlaps.offset
        mean = overlaps.sum(moment) / total
        return -mean / (overlaps.sum(moment * overlaps.offset) / total - mean**2)

    rising, falling = tables.overlap < tables.most, tables.overlap > tables.least
    ratio = np.select([rising, falling], [0.0, np.inf], np.nan)
    ratio[rising & falling] = _solve(tables[rising & falling], newton_step)
    return ratio


def interval(tables: Tables, confidence: float) -> tuple[np.ndarray, np.ndarray]:
    """The odds ratios under which the observed overlap cuts off each tail."""
    tail = (1 - confidence) / 2

    def newton_step(overlaps: _Overlaps, weights: np.ndarray) -> np.ndarray:
        total, moment = overlaps.sum(weights), weights * overlaps.offset
        upper = overlaps.sum(weights * (overlaps.offset >= 0))
        slope = overlaps.sum(np.maximum(moment, 0)) / upper - overlaps.sum(moment) / total
        return np.log(tail * total / upper) / slope

    def lower_limit(tables: Tables) -> np.ndarray:
        limit, positive = np.zeros(len(tables.overlap)), tables.overlap > tables.least
        limit[positive] = _solve(tables[positive], newton_step, -NormalDist().inv_cdf(tail))
        return limit

    # Seen from the genes outside each set, the odds ratio is the inverse.
    *_, query_only, neither = tables.cells
    outside = replace(tables, overlap=query_only, set_size=query_only + neither)
    with np.errstate(divide="ignore"):
        return lower_limit(tables), 1 / lower_limit(outside)


def _solve(
    tables: Tables, newton_step: Callable[[_Overlaps, np.ndarray], np.ndarray], below: float = 0
) -> np.ndarray:
    """ψ by Newton's steps in ln ψ, from where the mean is `below` deviations under the observed."""
    both, set_only, query_only, neither = (cell + 0.5 for cell in tables.cells)
    deviation = (1 / both + 1 / set_only + 1 / query_only + 1 / neither) ** -0.5
    log_odds = np.log(both * neither / (set_only * query_only)) - below / deviation
    overlaps = _Overlaps(tables, (_REACH + below) * (deviation + 1), _REACH * (deviation + 1))
    for _ in range(_MAX_STEPS):
        weights = np.exp(overlaps.repeat(log_odds) * overlaps.offset + overlaps.log_ratio)
        step = newton_step(overlaps, weights)
        log_odds += np.clip(step, -1, 1)
        if np.abs(step).max(initial=0) < _TOLERANCE:
            break
    return np.exp(log_odds)


@functools.cache
def _log_factorials(bits: int) -> np.ndarray:
    from scipy.special import gammaln

    return gammaln(np.arange(1, 2**bits + 1))
