"""Trained classifiers, as plain numbers. Each scores every class, and the highest is its call."""

import math
from typing import Literal, TypeAlias

import msgspec
import numpy as np

from ppi.expression.arrays import unit_rows

Kernel = Literal["linear", "polynomial", "rbf", "sigmoid"]


class LinearRule(msgspec.Struct, frozen=True, tag=True):
    """The class of the highest score. If `correlate`, scores are correlations with `weights`."""

    weights: np.ndarray
    intercepts: np.ndarray
    correlate: bool = False

    def scores(self, features: np.ndarray) -> np.ndarray:
        rows = unit_rows(features) if self.correlate else features
        return rows @ self.weights.T + self.intercepts


class NeighbourRule(msgspec.Struct, frozen=True, tag=True):
    """The commonest class among the nearest samples; of tied classes, that of the nearest.

    `membership` is samples by classes, with a 1 in each row.
    """

    samples: np.ndarray
    membership: np.ndarray
    neighbours: int

    def scores(self, features: np.ndarray) -> np.ndarray:
        from sklearn.metrics import euclidean_distances

        distances = euclidean_distances(features, self.samples)
        nearest = self.membership[np.argsort(distances, kind="stable")[:, : self.neighbours]]
        tie_breaks = 0.5 ** np.arange(1, nearest.shape[1] + 1)
        return (1 + tie_breaks) @ nearest


class KernelRule(msgspec.Struct, frozen=True, tag=True):
    """A vote of one SVM for every two classes. A row of `coefficients` is one of those SVMs."""

    samples: np.ndarray
    coefficients: np.ndarray
    intercepts: np.ndarray
    kernel: Kernel
    gamma: float
    degree: int
    cost: float

    def scores(self, features: np.ndarray) -> np.ndarray:
        similarities = kernel_matrix(features, self.samples, self.kernel, self.gamma, self.degree)
        margins = similarities @ self.coefficients.T + self.intercepts
        if len(self.coefficients) == 1:
            return np.hstack([margins, -margins])
        classes = np.eye(math.isqrt(2 * len(self.coefficients)) + 1)
        first, second = np.triu_indices(len(classes), 1)
        return (margins > 0) @ classes[first] + (margins <= 0) @ classes[second]


Rule: TypeAlias = LinearRule | NeighbourRule | KernelRule


def kernel_matrix(
    left: np.ndarray, right: np.ndarray, kernel: Kernel, gamma: float, degree: int
) -> np.ndarray:
    """Unlike scikit-learn's own, the linear kernel is scaled by γ too."""
    from sklearn.metrics import pairwise_kernels

    settings = {"gamma": gamma, "degree": degree, "coef0": int(kernel == "polynomial")}
    matrix = pairwise_kernels(left, right, kernel, filter_params=True, **settings)
    return gamma * matrix if kernel == "linear" else matrix
