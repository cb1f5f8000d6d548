"""Maximum likelihood by expectation–maximisation (Deng et al. 2002).

Two proteins interact with probability p = 1 − Π(1 − λ_d), and are observed to with p(1 − fn) +
(1 − p)fp, for the `false_negative_rate` fn and `false_positive_rate` fp. A plain step multiplies
λ_d by the mean over its protein pairs of P(observation | they interact) / P(observation).
"""

import math
from collections import deque

import numpy as np

from ppi.core.errors import InputError, LimitError
from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Mask
from ppi.domains.methods.em.likelihood import Likelihood
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.stopping import OUT_OF_TIME, Stopping, StoppingOptions
from ppi.domains.model.prediction import CERTAIN_RATE, to_probability, to_rate
from ppi.domains.network.problem import Problem

# EM cannot leave 0 or 1, so rates are kept between these while it runs.
_LOWEST_RATE = 1e-12
_HIGHEST_RATE = -math.log(1e-6)
# Convergence is judged by the gain over this many iterations.
_WINDOW = 10
# Steps on the few observed rows for each pass over all rows.
_INNER_STEPS = 3
# Finished blocks are cut out of the matrices once the rest is under this share of them.
_SHRINK_AT = 0.7


class ErrorRates(Options):
    false_negative_rate: float = option(
        0.8, "The probability that a true interaction is not observed.", at_least=0, below=1
    )
    false_positive_rate: float = option(
        2.5e-4, "The probability that any other pair is observed to interact.", at_least=0, below=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.false_negative_rate + self.false_positive_rate >= 1:
            raise InputError(
                "`false_negative_rate` and `false_positive_rate` must add up to less than 1, "
                "or an observation is no evidence of an interaction."
            )


class EmOptions(StoppingOptions, ErrorRates):
    tolerance: float = option(
        1e-6,
        "A block has converged when ten iterations gain under this share of its log-likelihood.",
        above=0,
    )
    accelerate: bool = option(
        True, "Take accelerated steps. Otherwise each iteration is one plain EM step."
    )


def fit(problem: Problem, options: EmOptions, runtime: Runtime, start: Floats | None = None) -> Fit:
    """`start` is a probability for each candidate; by default, the association method's."""
    stopping = Stopping(options)
    unstarted = start is None
    if start is None:
        start = problem.interacting / problem.pairs
    rates = np.clip(to_rate(start[problem.representatives]), _LOWEST_RATE, _HIGHEST_RATE)
    climb = _accelerated if options.accelerate else _plain
    rates, values = climb(problem, options, rates, stopping, runtime)
    if unstarted and stopping.reason == "time limit" and not stopping.iterations:
        raise LimitError(OUT_OF_TIME)
    probability = to_probability(rates)[problem.groups]
    return Fit(
        probability=probability,
        score=probability,
        objective=values.sum() + problem.bare_pairs * math.log1p(-options.false_positive_rate),
        converged=stopping.converged,
        summary={**stopping.summary, "blocks": problem.blocks.total},
    )


def _still_gaining(history: deque[Floats], values: Floats, tolerance: float) -> Mask:
    """Record the blocks' log-likelihoods after one more iteration, and give those that go on."""
    history.append(values)
    enough = tolerance * np.maximum(1, np.abs(values))
    return (values - history[0] >= enough) | (len(history) <= _WINDOW)


def _likelihood(problem: Problem, options: EmOptions, blocks: Mask | None = None) -> Likelihood:
    chosen = np.ones(problem.blocks.total, dtype=bool) if blocks is None else blocks
    errors = options.false_negative_rate, options.false_positive_rate
    return Likelihood(problem.rows, problem.blocks, chosen, *errors)


def _plain(
    problem: Problem, options: EmOptions, rates: Floats, stopping: Stopping, runtime: Runtime
) -> tuple[Floats, Floats]:
    """The published steps, on all blocks alike: exactly `max_iterations` of them, if it is set."""
    likelihood, pairs = _likelihood(problem, options), problem.pairs[problem.representatives]
    history = deque[Floats](maxlen=_WINDOW + 1)
    while True:
        totals = np.minimum(rates * problem.multiplicity, CERTAIN_RATE)
        values, costs = likelihood.evaluate(totals)
        settled = not _still_gaining(history, values, options.tolerance).any()
        if stopping.ends(settled and options.max_iterations in (None, stopping.iterations)):
            return rates, values
        runtime.step("EM steps", stopping.iterations, options.max_iterations or 0)
        stepped = to_probability(rates) * (1 + (likelihood.gains(totals) - costs) / pairs)
        rates = to_rate(np.clip(stepped, 0, 1))


def _accelerated(
    problem: Problem, options: EmOptions, rates: Floats, stopping: Stopping, runtime: Runtime
) -> tuple[Floats, Floats]:
    """Sure steps with Nesterov's momentum. A block that overshoots goes back and starts anew."""
    blocks = problem.blocks
    sizes = np.bincount(blocks.of_row, np.diff(problem.rows.matrix.indptr))
    best = np.minimum(rates * problem.multiplicity, CERTAIN_RATE)
    trial, sure = best.copy(), best.copy()
    best_values = np.full(blocks.total, -np.inf)
    streak = np.zeros(blocks.total)
    active = np.ones(blocks.total, dtype=bool)
    likelihood, size = _likelihood(problem, options), sizes.sum()
    history = deque[Floats](maxlen=_WINDOW + 1)
    while True:
        columns, block = likelihood.columns, likelihood.block_of_column
        stepped = trial[columns]
        values, costs = likelihood.evaluate(stepped)
        better = active & (values >= best_values)
        best_values = np.where(better, values, best_values)
        best[columns] = np.where(better[block], stepped, best[columns])
        active &= _still_gaining(history, best_values, options.tolerance)
        if stopping.ends(not active.any()):
            break
        runtime.step("EM: blocks converged", blocks.total - int(active.sum()), blocks.total)

        for _ in range(_INNER_STEPS):
            stepped = _within_bounds(likelihood.improve(stepped, costs))
        # A trial without momentum can fall short only by rounding or by the bounds.
        streak = np.where(better | (streak <= 1), streak + 1, 0)
        stepped = np.where(streak[block] > 0, stepped, sure[columns])
        momentum = np.maximum(streak - 1, 0) / (streak + 2)
        trial[columns] = _extrapolate(sure[columns], stepped, momentum[block])
        sure[columns] = stepped
        if (remaining := sizes[active].sum()) < _SHRINK_AT * size:
            likelihood, size = _likelihood(problem, options, active), remaining
    del likelihood
    return _release_bounds(problem, options, best, best_values)


def _within_bounds(rates: Floats) -> Floats:
    return np.clip(rates, _LOWEST_RATE, _HIGHEST_RATE)


def _extrapolate(before: Floats, after: Floats, momentum: Floats) -> Floats:
    """Along the log odds, in which the approach to 0 and to 1 is a straight line."""
    odds = np.expm1(after)
    return _within_bounds(np.log1p(odds * (odds / np.expm1(before)) ** momentum))


def _release_bounds(
    problem: Problem, options: EmOptions, totals: Floats, values: Floats
) -> tuple[Floats, Floats]:
    """Each candidate's rate, with those at a bound set to 0 or 1 where the block loses nothing."""
    at_bounds = [totals <= _LOWEST_RATE, totals >= _HIGHEST_RATE]
    exact = np.select(at_bounds, [0, CERTAIN_RATE], totals)
    with np.errstate(divide="ignore"):
        exact_values = _likelihood(problem, options).evaluate(exact)[0]
    released = exact_values >= values - 1e-9 * np.abs(values)
    totals = np.where(released[problem.blocks.of_column], exact, totals)
    rates = np.where(totals < CERTAIN_RATE, totals / problem.multiplicity, CERTAIN_RATE)
    return rates, np.where(released, exact_values, values)
