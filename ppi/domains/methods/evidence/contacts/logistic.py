"""Logistic regression over named features, kept as plain numbers."""

from collections.abc import Mapping
from typing import Any, Self, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from ppi.domains.arrays import Floats, Mask

Features: TypeAlias = Mapping[str, NDArray[Any]]

_MOST_STEPS = 50
_LONGEST_STEP = 2.0
_SETTLED = 1e-4


def chance_of(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds))


class Logistic(msgspec.Struct, frozen=True):
    intercept: float
    weights: dict[str, float]

    def log_odds(self, features: Features, precision: Any = np.float64) -> Floats:
        total = precision(self.intercept)
        for name, weight in self.weights.items():
            total += np.multiply(features[name], weight, dtype=precision)
        return total

    def chance(self, features: Features, precision: Any = np.float64) -> Any:
        return chance_of(self.log_odds(features, precision))

    def refitted(self, features: Features, truth: Mask, counts: Floats, ridge: float) -> Self:
        """By Newton's method. Each example stands for `counts` of them, and `ridge` draws the
        weights, but not the intercept, towards their present values."""
        design = np.array([np.ones(len(truth)), *(features[name] for name in self.weights)])
        prior = values = np.array([self.intercept, *self.weights.values()])
        penalty = np.diag([1e-6, *[ridge] * len(self.weights)])
        for _ in range(_MOST_STEPS):
            chance = chance_of(values @ design)
            slope = design @ (counts * (truth - chance)) - penalty @ (values - prior)
            curvature = (design * (counts * chance * (1 - chance))) @ design.T + penalty
            step = np.linalg.solve(curvature, slope)
            values = values + step / max(1, np.abs(step).max() / _LONGEST_STEP)
            if np.abs(step).max() < _SETTLED:
                break
        return type(self)(
            float(values[0]), dict(zip(self.weights, values[1:].tolist(), strict=True))
        )
