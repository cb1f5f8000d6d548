"""Novelty detection: finds new samples that are too far from the training samples to call."""

from dataclasses import dataclass

import numpy as np

from ppi.expression.arrays import ratio
from ppi.expression.study import Study

_TIMES_TYPICAL = 2.0
_TIMES_FURTHEST = 1.5
# A sample may overshoot its class by about this share of the way from the others.
_OVERSHOOT = 0.5


@dataclass(frozen=True)
class Neighbourhood:
    """Where training samples lie: within `radius` of a class's centre, or of a blend of `centres`.

    A distance is the mean absolute difference over the genes.
    """

    centres: np.ndarray
    radius: float

    @classmethod
    def around(cls, study: Study) -> "Neighbourhood":
        counts, means = study.class_means()
        centres = np.where(counts > 0, means, np.average(means, axis=0, weights=counts))
        # Each training sample is measured from the mean of the others, as a new one will be.
        sizes = study.class_sizes[study.classes]
        distances = _mean_absolute(study.values - centres[study.classes]) * sizes / (sizes - 1)
        radius = max(_TIMES_TYPICAL * np.median(distances), _TIMES_FURTHEST * distances.max())
        # Few samples show little of a class's variety, and few genes give an unsteady distance.
        samples, genes = study.values.shape
        return cls(centres, float(radius * (1 + 2 / samples) * (1 + 2 / genes)))

    def excludes(self, values: np.ndarray) -> np.ndarray:
        middle = self.centres.mean(axis=0)
        weights = np.nan_to_num(values - middle) @ np.linalg.pinv(self.centres - middle, 1e-9)
        weights = np.maximum(weights + 1 / len(self.centres), -_OVERSHOOT)
        blends = weights / weights.sum(axis=1, keepdims=True) @ self.centres
        distances = [_mean_absolute(values - place) for place in (blends, *self.centres)]
        return np.min(distances, axis=0) > self.radius


def _mean_absolute(differences: np.ndarray) -> np.ndarray:
    return ratio(np.nansum(np.abs(differences), axis=1), np.isfinite(differences).sum(axis=1))
