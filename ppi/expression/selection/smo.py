"""The dual of the soft-margin SVM, solved from a warm start, which libsvm cannot do.

Between two steps of an elimination the optimum hardly moves, so a few updates reach it.
"""

import numpy as np

from ppi_solvers.compiling import compiled

_MOST_UPDATES = 1_000_000


@compiled()
def solve_dual(
    gram: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    coefficients: np.ndarray,
    residuals: np.ndarray,
    tolerance: float,
) -> float:
    """Improve `coefficients` (yα, within `lower` and `upper`) in place, and return the intercept.

    `residuals` holds y − gram @ coefficients, and is kept so. Pairs are chosen by second-order
    gain (Fan, Chen and Lin 2005), and `tolerance` means what it does in libsvm.
    """
    samples = len(coefficients)
    highest = lowest = 0.0
    for _ in range(_MOST_UPDATES):
        rising, highest = 0, -np.inf
        for sample in range(samples):
            if coefficients[sample] < upper[sample] and residuals[sample] > highest:
                rising, highest = sample, residuals[sample]
        falling, lowest, best_gain, step = 0, np.inf, 0.0, 0.0
        for sample in range(samples):
            if coefficients[sample] > lower[sample]:
                lowest = min(lowest, residuals[sample])
                gap = highest - residuals[sample]
                curvature = gram[rising, rising] + gram[sample, sample] - 2 * gram[rising, sample]
                curvature = max(curvature, 1e-12)
                if gap > 0 and gap * gap > best_gain * curvature:
                    falling, best_gain, step = sample, gap * gap / curvature, gap / curvature
        if highest - lowest < tolerance:
            break
        room_up = upper[rising] - coefficients[rising]
        room_down = coefficients[falling] - lower[falling]
        step = min(step, room_up, room_down)
        coefficients[rising] = upper[rising] if step == room_up else coefficients[rising] + step
        coefficients[falling] = (
            lower[falling] if step == room_down else coefficients[falling] - step
        )
        for sample in range(samples):
            residuals[sample] -= step * (gram[rising, sample] - gram[falling, sample])
    return (highest + lowest) / 2
