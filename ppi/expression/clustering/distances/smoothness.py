"""Random series that are as smooth as a matrix's rows, for a null that smoothness cannot beat."""

import numpy as np

from ppi.expression.clustering.distances.spearman import rank_rows

MOST_SMOOTH = 0.99
_CANDIDATES = (*(step / 20 for step in range(20)), MOST_SMOOTH)
_SERIES_TRIED = 500


def smooth_series(noise: np.ndarray, smoothness: float) -> np.ndarray:
    """From standard normal noise, series in which neighbouring times correlate by `smoothness`."""
    series = noise.copy()
    series[..., 1:] *= np.sqrt(1 - smoothness**2)
    for time in range(1, series.shape[-1]):
        series[..., time] += smoothness * series[..., time - 1]
    return series


def estimate_smoothness(values: np.ndarray) -> float:
    """By simulation, since a short series' own autocorrelation is far too low."""
    noise = np.random.default_rng(0).normal(size=(_SERIES_TRIED, values.shape[1]))
    observed = _rank_autocorrelation(values)
    return min(
        _CANDIDATES,
        key=lambda tried: abs(_rank_autocorrelation(smooth_series(noise, tried)) - observed),
    )


def _rank_autocorrelation(values: np.ndarray) -> float:
    ranks = rank_rows(values)
    centred = ranks - np.nanmean(ranks, axis=1, keepdims=True)
    neighbours = centred[:, 1:] * centred[:, :-1]
    if np.isnan(neighbours).all():
        return 0.0
    return float(np.nanmean(neighbours) / np.nanmean(centred**2))
