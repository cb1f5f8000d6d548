"""Measures of a ranking and of calibration, for weighted examples, and their intervals."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ppi.domains.arrays import Floats, Ints, Mask, random_hashes, sum_by

Figures = dict[str, float]
CALIBRATION_BINS = 10
_GROUPS = 20
# Student's 97.5% point for `_GROUPS` − 1 degrees of freedom.
_SPREAD = 2.093
_CURVE_POINTS = 200


@dataclass
class Scores:
    """What one test found: some columns of each method's row, and tables of details."""

    rows: dict[str, dict[str, Any]] = field(default_factory=dict)
    # By the table's name, then by method.
    tables: dict[str, dict[str, pd.DataFrame]] = field(default_factory=lambda: defaultdict(dict))
    summary: dict[str, Any] = field(default_factory=dict)
    unconverged: list[str] = field(default_factory=list)


class RankedExamples:
    """Examples by falling score. Equal scores are one step, as in scikit-learn.

    Its metrics would sort a million examples again for each of the jackknife's 21 weightings.
    """

    def __init__(self, scores: Floats, positive: Mask) -> None:
        # Measures change only at positives, so the negatives between two of them are one step too.
        levels = np.unique(-scores[positive])
        above = np.searchsorted(levels, -scores)
        step = 2 * above + (np.append(levels, np.nan)[above] == -scores)
        self._cell, self._steps = 2 * (step + 1) + positive, 2 * len(levels) + 1

    def reached(self, weights: Floats) -> tuple[Floats, Floats]:
        """The weight of the positives and of the negatives down to each step, from 0."""
        cells = sum_by(self._cell, weights, 2 * self._steps + 2).reshape(-1, 2).cumsum(axis=0)
        return cells[:, 1], cells[:, 0]

    def measures(self, weights: Floats, kept: Mask | bool = True) -> Figures:
        """NaN where there are no positives, or for the area no negatives."""
        true, false = self.reached(weights * kept)
        precision = true / (true + false).clip(1e-300)
        with np.errstate(invalid="ignore"):
            return {
                "average_precision": (np.diff(true) * precision[1:]).sum() / true[-1],
                "roc_auc": np.trapezoid(true, false) / (true[-1] * false[-1]),
            }

    def curve(self, weights: Floats) -> pd.DataFrame:
        """Points of the ROC and precision–recall curves, evenly spread over recall."""
        true, false = self.reached(weights)
        marks = np.searchsorted(true, np.linspace(0, true[-1], _CURVE_POINTS + 1)[1:])
        # Each with the step before it, so that a block of ties shows as the straight line it is.
        points = np.unique([*(marks - 1), *marks, len(true) - 1])
        true, false = true[points], false[points]
        with np.errstate(invalid="ignore"):
            rates = {"recall": true / true[-1], "false_positive_rate": false / false[-1]}
            return pd.DataFrame({**rates, "precision": true / (true + false)})


def precision_at(scores: Floats, positive: Mask, rank: int) -> float:
    """The share of positives among the best, with ties at the cut taken at their own share."""
    if rank > len(scores):
        return np.nan
    cut = np.partition(scores, -rank)[-rank]
    above = scores > cut
    tied = (rank - above.sum()) * positive[scores == cut].mean()
    return float(positive[above].sum() + tied) / rank


def jackknife(first: Ints, second: Ints, measure: Callable[[Mask], Figures]) -> Figures:
    """Measures of pairs, which lie in [0, 1], each with the `_low` and `_high` of a 95% interval.

    Pairs are dependent where they share a member. So the members (proteins or domains) are dealt
    into groups, and each group is left out in turn with all its pairs.
    """
    members = max(first.max(initial=0), second.max(initial=0)) + 1
    group = (np.argsort(random_hashes(members, seed=3)) % _GROUPS).astype(np.int8)
    ours, theirs = group[first], group[second]
    parts = pd.DataFrame(measure((ours != out) & (theirs != out)) for out in range(_GROUPS))
    columns: Figures = {}
    for name, value in measure(np.ones(len(first), dtype=bool)).items():
        margin = _SPREAD * parts[name].std(ddof=0, skipna=False) * np.sqrt(_GROUPS - 1)
        low, high = np.clip([value - margin, value + margin], 0, 1)
        columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return columns


def calibration(probabilities: Floats, positive: Mask, weights: Floats) -> pd.DataFrame:
    """Expected and observed interactions in bins of equal predicted mass, lowest first.

    Equal predictions share a bin, so there can be fewer.
    """
    levels, level = np.unique(probabilities, return_inverse=True)
    mass = sum_by(level, probabilities * weights)
    middle = (np.cumsum(mass) - mass / 2) / max(mass.sum(), 1e-300)
    bins = np.minimum(middle * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    totals = {"pairs": weights, "expected": probabilities * weights, "observed": positive * weights}
    by_level = {name: sum_by(level, values) for name, values in totals.items()}
    grouped = pd.DataFrame({"bin": bins + 1, "level": levels, **by_level}).groupby("bin")
    limits = grouped["level"].agg(lowest="min", highest="max")
    return limits.join(grouped[list(by_level)].sum()).reset_index()
