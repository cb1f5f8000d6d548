"""Local regression for many responses at once.

Responses that share their x share its neighbourhood weights, so all their local fits are one
matrix product. statsmodels' lowess takes a response at a time.
"""

import numpy as np

from ppi.expression.arrays import ratio

ROBUST_PASSES = 4
# As in R's lowess: fit at points a hundredth of the range apart, and join them with lines.
_ANCHOR_GAP = 0.01
# A neighbourhood narrower than this share of the range gets a level, not a slope.
_NARROW = 0.001


class Lowess:
    """Cleveland's robust local lines over one x, with the results of R's `lowess`."""

    def __init__(self, x: np.ndarray, span: float) -> None:
        self._order = np.argsort(x)
        ordered = x[self._order]
        self._x = ordered - ordered[len(x) // 2]
        self._anchor_rows = _anchor_rows(ordered)
        self._anchors = self._x[self._anchor_rows]
        self._weights = tricube_weights(self._x, self._anchors, span)

    def fit(self, responses: np.ndarray) -> np.ndarray:
        """The fitted values of each row, in the order of the x that was given."""
        y = responses.take(self._order, axis=1)
        fitted = self._fit_once(y, np.ones_like(y))
        for _ in range(ROBUST_PASSES - 1):
            residuals = np.abs(y - fitted)
            # Where most points are met exactly, there is no scale to call the others outliers by.
            exact = 6 * _median(residuals) <= 1e-7 * residuals.mean(axis=1, keepdims=True)
            fitted = np.where(exact, fitted, self._fit_once(y, bisquare_weights(residuals)))
        y[:, self._order] = fitted
        return y

    def _fit_once(self, y: np.ndarray, robustness: np.ndarray) -> np.ndarray:
        terms = np.empty((5, *y.shape))
        terms[0] = robustness
        np.multiply(robustness, self._x, out=terms[1])
        np.multiply(terms[1], self._x, out=terms[2])
        np.multiply(terms[:2], y, out=terms[3:])
        sums = (terms.reshape(-1, y.shape[1]) @ self._weights.T).reshape(5, len(y), -1)
        mean_x, mean_xx, mean_y, mean_xy = ratio(sums[1:], sums[0])
        variance = mean_xx - mean_x**2
        variance[variance <= (_NARROW * (self._x[-1] - self._x[0])) ** 2] = 0
        levels = mean_y + ratio(mean_xy - mean_x * mean_y, variance) * (self._anchors - mean_x)
        levels = np.where(sums[0] > 0, levels, y[:, self._anchor_rows])
        return np.array([np.interp(self._x, self._anchors, row) for row in levels])


def _anchor_rows(ordered: np.ndarray) -> list[int]:
    """From each anchor, the furthest point within the gap, or else the next one."""
    gap = _ANCHOR_GAP * (ordered[-1] - ordered[0])
    rows = [0]
    while (here := ordered[rows[-1]]) < ordered[-1]:
        furthest = int(ordered.searchsorted(here + gap, side="right")) - 1
        rows.append(furthest if ordered[furthest] > here else furthest + 1)
    return rows


def tricube_weights(ordered: np.ndarray, anchors: np.ndarray, span: float) -> np.ndarray:
    """Anchors by points: (1 − d³)³, where d is 1 at the edge of the nearest `span` of points."""
    size = min(len(ordered), max(2, int(span * len(ordered) + 1e-7)))
    first = np.searchsorted(ordered[: len(ordered) - size] + ordered[size:], 2 * anchors)
    radii = np.maximum(anchors - ordered[first], ordered[first + size - 1] - anchors)
    starts = np.searchsorted(ordered, anchors - radii)
    stops = np.searchsorted(ordered, anchors + radii, side="right")
    weights = np.zeros((len(anchors), len(ordered)))
    for row, anchor, radius, start, stop in zip(
        weights, anchors, radii, starts, stops, strict=True
    ):
        distance = np.abs(ordered[start:stop] - anchor)
        distance *= 1 / radius if radius else 0
        closeness = 1 - distance * distance * distance
        np.multiply(closeness * closeness, closeness, out=row[start:stop])
    return weights


def bisquare_weights(sizes: np.ndarray) -> np.ndarray:
    """Robustness weights from the sizes of residuals, along the last axis."""
    scaled = sizes * ratio(1, 6 * _median(sizes))
    weights = (1 - scaled * scaled) ** 2
    weights[scaled <= 0.001] = 1
    weights[scaled > 0.999] = 0
    return weights


def _median(rows: np.ndarray) -> np.ndarray:
    """`np.median` along the last axis, with one partition where it makes three."""
    middle = rows.shape[-1] // 2
    parted = np.partition(rows, middle, axis=-1)
    upper = parted[..., middle : middle + 1]
    if rows.shape[-1] % 2:
        return upper
    return (upper + parted[..., :middle].max(axis=-1, keepdims=True)) / 2


def local_parabolas(
    ordered: np.ndarray, anchors: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Two operators, anchors by points, that give a response's local level and local slope."""
    offsets = ordered - anchors[:, None]
    powers = [weights]
    for _ in range(2):
        powers.append(powers[-1] * offsets)
    moments = [power.sum(axis=1) for power in powers]
    moments += [np.einsum("ij,ij->i", powers[2], offsets)]
    moments += [np.einsum("ij,ij,ij->i", powers[2], offsets, offsets)]
    normal = np.stack([np.stack(moments[row : row + 3], axis=-1) for row in range(3)], axis=1)
    inverse = np.linalg.pinv(normal, hermitian=True)
    level, slope = (
        sum(inverse[:, row, term, None] * powers[term] for term in range(3)) for row in range(2)
    )
    return np.asarray(level), np.asarray(slope)
