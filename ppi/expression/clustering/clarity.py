"""CLARITY: the best local, time-shifted rank correlation (Balasubramaniyan et al. 2005).

For each window length, the best Spearman correlation over all placements of the two windows becomes
a p value through a simulated null. The length with the smallest p wins, and that p is in turn set
against the null's own best, which corrects for the choice of length. Autocorrelated (smooth) series
match by chance far more often than rough ones, so each pair has the null of its own smoothness.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppi.core.blas import one_blas_thread
from ppi.core.errors import InputError, LimitError
from ppi.core.options import Options, option
from ppi.expression.arrays import ratio
from ppi.expression.clustering.correlation import rank_rows

SHORTEST_WINDOW = 4
MOST_TIMES = 120
_LEVELS = 4096  # correlations from 0 to 1 are looked up on a grid of this many steps
_SIMULATED_GRADES = 5  # of smoothness; the nulls between them are interpolated
_GRADES = 25
_EVIDENCE_STEPS = 64  # to a unit of evidence, in the tables that correct it
_TRUSTED_COUNT = 50  # a tail with fewer simulated pairs than this is extrapolated
_CANDIDATES = 25  # random series, for each one that a grade's null takes


class ClarityOptions(Options):
    min_window: int | None = option(
        None,
        "Shortest window, in time points; by default half the series.",
        at_least=SHORTEST_WINDOW,
    )
    max_shift: int | None = option(
        None, "Largest shift, in time points; by default any that the window allows.", at_least=0
    )
    null_series: int = option(
        600, "The null sets this many random series against as many.", at_least=100, at_most=3000
    )
    smoothness: float | None = option(
        None,
        "Correlation of neighbouring times in the null; by default each row's own.",
        at_least=0,
        at_most=0.99,
    )
    seed: int = option(0, "Seed of the simulated null.", at_least=0)


def clarity_distance(left: np.ndarray, right: np.ndarray, options: ClarityOptions) -> np.ndarray:
    """1 − the correlation of whole, unshifted series that would be as significant."""
    null = _null(left.shape[1], options)
    grades = null.grades(_row_smoothness(left)[:, None], _row_smoothness(right))
    best, starts = np.zeros(grades.shape, dtype=np.float32), grades * (_LEVELS + 1)
    for length, evidence in null.evidence.items():
        correlation = _best_correlation(_windows(left, length), _windows(right, length), options)
        np.maximum(best, evidence.take(starts + _level(correlation)), out=best)
    equivalent = _single_window_evidence(left.shape[1])
    return np.interp(null.corrected(best, grades), equivalent, np.linspace(1, 0, _LEVELS + 1))


def clarity_details(left: np.ndarray, right: np.ndarray, options: ClarityOptions) -> pd.DataFrame:
    """Where row i of `left` best matches row i of `right`. A positive shift means `right` lags."""
    null = _null(left.shape[1], options)
    grades = null.grades(_row_smoothness(left), _row_smoothness(right))
    best = np.full((5, len(left)), -1.0)
    for length, evidence in reversed(null.evidence.items()):
        ours, theirs = _windows(left, length), _windows(right, length)
        for start in range(len(ours)):
            reach = _within_reach(start, len(theirs), options)
            products = np.einsum("pt,spt->sp", ours[start], theirs[reach])
            rho, shift = products.max(axis=0), products.argmax(axis=0) + reach.start - start
            found = np.broadcast_arrays(
                evidence[grades, _level(rho)], rho, shift, start + 1, length
            )
            best = np.where(found[0] > best[0], found, best)
    p_value = np.exp(-null.corrected(best[0], grades))
    table = pd.DataFrame(best[2:].T, columns=["shift", "start", "window"]).astype(np.int64)
    table.insert(0, "correlation", best[1])
    return table.assign(p_value=p_value)


@dataclass(frozen=True)
class _Null:
    """Evidence is −ln p. Each table has a row for each grade of smoothness.

    `evidence` holds it by length and level, and `final` turns the best of all lengths into the
    pair's. The last grade is that of `most_inflation`.
    """

    evidence: dict[int, np.ndarray]
    final: np.ndarray
    most_inflation: float

    def grades(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        shares = np.minimum(_inflation(left, right) / self.most_inflation, 1)
        return (shares * (len(self.final) - 1) + 0.5).astype(np.intp)

    def corrected(self, best: np.ndarray, grades: np.ndarray) -> np.ndarray:
        steps = best * _EVIDENCE_STEPS
        places = steps.astype(np.intp)
        below, above = self.final[grades, places], self.final[grades, places + 1]
        return below + (steps - places) * (above - below)


@functools.lru_cache(maxsize=4)
@one_blas_thread()
def _null(times: int, options: ClarityOptions) -> _Null:
    lengths, random = _lengths(times, options), np.random.default_rng(options.seed)
    count, most = 2 * options.null_series, np.inf
    if options.smoothness is None:
        smoothness, series = _graded_series(count, times, random)
        most = float(_inflation(smoothness[-1], smoothness[-1]))
    else:
        smoothness = np.array([options.smoothness])
        series = smooth_series(random.normal(size=(1, count, times)), options.smoothness)
    nulls = [_simulated(*each, options) for each in zip(series, smoothness, strict=True)]
    places = np.linspace(0, len(nulls) - 1, _GRADES)[:, None]
    blend = np.maximum(1 - np.abs(places - np.arange(len(nulls))), 0).astype(np.float32)
    evidence = blend @ np.stack([evidence for evidence, _ in nulls], axis=1)
    final = blend @ np.array([final for _, final in nulls])
    return _Null(dict(zip(lengths, evidence, strict=True)), final, most)


def _simulated(
    series: np.ndarray, smoothness: float, options: ClarityOptions
) -> tuple[np.ndarray, np.ndarray]:
    """One grade's evidence, lengths by levels, and its correction."""
    ours, theirs = np.split(series, 2)
    times = series.shape[1]
    evidence, best = [], np.zeros(len(ours) ** 2, dtype=np.float32)
    for length in _lengths(times, options):
        simulated = _best_correlation(_windows(ours, length), _windows(theirs, length), options)
        levels = _level(simulated).ravel()
        at_least = np.cumsum(np.bincount(levels, minlength=_LEVELS + 1)[::-1])[::-1]
        shape = _single_window_evidence(length, smoothness)
        evidence.append(_extended(at_least, shape).astype(np.float32))
        np.maximum(best, evidence[-1][levels], out=best)
    # No evidence exceeds that of one order in all, on top of what the simulation can count.
    grid = np.arange(0, math.lgamma(times + 1) + math.log(len(best)) + 1, 1 / _EVIDENCE_STEPS)
    at_least = len(best) - np.searchsorted(np.sort(best), grid - 0.5 / _EVIDENCE_STEPS)
    return np.array(evidence), _extended(at_least, grid)


def _lengths(times: int, options: ClarityOptions) -> range:
    shortest = options.min_window or max(SHORTEST_WINDOW, math.ceil(times / 2))
    if times < shortest:
        raise InputError(f"CLARITY's shortest window is {shortest}, but there are {times} times.")
    if times > MOST_TIMES:
        raise LimitError(f"CLARITY takes series of at most {MOST_TIMES} times, not {times}.")
    return range(shortest, times + 1)


def _extended(at_least: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """−ln of a simulated tail, which goes on parallel to `shape` where the simulation runs out."""
    last = np.count_nonzero(at_least >= _TRUSTED_COUNT) - 1
    trusted = np.log(at_least[0] / at_least[: last + 1])
    return np.concatenate([trusted, trusted[-1] + shape[last + 1 :] - shape[last]])


def _single_window_evidence(length: int, smoothness: float = 0) -> np.ndarray:
    """−ln P(ρ ≥ level) for one placement: Student's approximation, never below 1/length!."""
    from scipy.special import betainc

    # Past its first few, a smooth window's times count for less, by Bartlett's factor.
    worth = SHORTEST_WINDOW + (length - SHORTEST_WINDOW) * (1 - smoothness**2) / (1 + smoothness**2)
    shape = worth / 2 - 1
    tail = betainc(shape, shape, np.linspace(0.5, 0, _LEVELS + 1))
    return -np.log(tail + math.exp(-math.lgamma(length + 1)))


def _windows(values: np.ndarray, length: int) -> np.ndarray:
    """Starts × rows × times, such that the product of two windows is their ρ.

    Tied and missing values shorten a window's vector, so they can only weaken a match.
    """
    views = np.lib.stride_tricks.sliding_window_view(values, length, axis=1).swapaxes(0, 1)
    ranks = rank_rows(views.reshape(-1, length))
    present = np.isfinite(ranks).sum(axis=1, keepdims=True)
    centred = np.nan_to_num(ranks / (present + 1) - 0.5) * (length + 1)
    return (centred / math.sqrt((length**3 - length) / 12)).astype(np.float32).reshape(views.shape)


def _best_correlation(ours: np.ndarray, theirs: np.ndarray, options: ClarityOptions) -> np.ndarray:
    best = np.zeros((ours.shape[1], theirs.shape[1]), dtype=np.float32)
    product = np.empty_like(best)
    for start, window in enumerate(ours):
        for other in theirs[_within_reach(start, len(ours), options)]:
            np.maximum(best, np.matmul(window, other.T, product), out=best)
    return best


def _within_reach(start: int, starts: int, options: ClarityOptions) -> slice:
    shift = starts if options.max_shift is None else options.max_shift
    return slice(max(0, start - shift), start + shift + 1)


def _level(correlation: np.ndarray) -> np.ndarray:
    return (np.maximum(correlation, 0) * _LEVELS + 0.5).astype(np.intp)


def smooth_series(noise: np.ndarray, smoothness: float | np.ndarray) -> np.ndarray:
    """From standard normal noise, AR(1) series whose lag-1 autocorrelation is `smoothness`."""
    series = noise.copy()
    for time in range(1, series.shape[-1]):
        series[..., time] *= np.sqrt(1 - smoothness**2)
        series[..., time] += smoothness * series[..., time - 1]
    return series


def _row_smoothness(values: np.ndarray) -> np.ndarray:
    """Each row's lag-1 autocorrelation of ranks, which is about 0 for shuffled times."""
    ranks = rank_rows(values)
    present = np.isfinite(ranks)
    counts = present.sum(axis=1)
    centred = np.nan_to_num(ranks - (counts[:, None] + 1) / 2)
    neighbours = (present[:, 1:] & present[:, :-1]).sum(axis=1)
    products = ratio((centred[:, 1:] * centred[:, :-1]).sum(axis=1) * (counts - 1), neighbours)
    return np.clip(ratio(products, (centred**2).sum(axis=1)) + ratio(1, counts), -0.999, 0.999)


def _inflation(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Half the log of Bartlett's factor, by which smoothness widens chance correlations."""
    return np.arctanh(np.maximum(left * right, 0))


def _graded_series(count: int, times: int, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """The smoothness of each grade, and grades × `count` × times of series that show it.

    The grades are evenly spaced in `_inflation`, from none to that of the smoothest random walks.
    """
    candidates = _CANDIDATES * count
    chosen = 1.2 * np.sin(np.linspace(0, np.pi / 2, candidates)) - 0.2
    series = smooth_series(random.normal(size=(candidates, times)), np.minimum(chosen, 0.999))
    shown = _row_smoothness(series)
    highest = np.sort(shown)[-count // 2]
    wanted = np.sqrt(np.tanh(np.linspace(0, _inflation(highest, highest), _SIMULATED_GRADES)))
    nearest = np.argsort(np.abs(shown - wanted[:, None]), axis=1)[:, :count]
    return wanted, series[random.permuted(nearest, axis=1)]
