"""Maximum likelihood by expectation–maximisation."""

import math
from collections import deque
from functools import partial

import numpy as np

from ppi.core.errors import LimitError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Mask, sum_by
from ppi.domains.methods.em.likelihood import (
    HIGHEST_ODDS,
    LOWEST_ODDS,
    ErrorRates,
    Likelihood,
    improve,
    within_bounds,
)
from ppi.domains.methods.em.screening import Screening
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.stopping import OUT_OF_TIME, Stopping, StoppingOptions
from ppi.domains.model.prediction import CERTAIN_RATE, to_probability, to_rate
from ppi.domains.network.problem import Problem
from ppi.domains.network.rows import Rows
from ppi_solvers.blocks import find_blocks

# Convergence is judged by the gain over this many iterations.
_WINDOW = 10
_REVIVED_ODDS, _CERTAIN_ODDS = 1e-7, math.expm1(CERTAIN_RATE)
# Finished blocks are cut out of the matrices once the rest is under this share of the work, in
# which a column counts as so many entries.
_SHRINK_AT, _WORK_OF_A_COLUMN = 0.6, 20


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
    """Maximum likelihood, allowing for missed and false interactions.

    Two proteins interact with probability p = 1 − Π(1 − λ_d), and are observed to with p(1 − fn) +
    (1 − p)fp, for the `false_negative_rate` fn and `false_positive_rate` fp. A plain step
    multiplies λ_d by the mean over its protein pairs of P(observation | they interact) /
    P(observation).
    `start` is a probability for each candidate; by default, the association method's.
    Score: the probability.
    Source: Deng et al. 2002.
    """
    stopping = Stopping(options)
    unstarted = start is None
    if start is None:
        start = problem.interacting / problem.pairs
    rates = np.log1p(within_bounds(np.expm1(to_rate(start[problem.representatives]))))
    # The problem's runtime fails at the time limit, which is right only while there is no answer.
    building = problem.runtime if unstarted else runtime
    climb = partial(_accelerated, building=building) if options.accelerate else _plain
    rates, value = climb(problem, options, rates, stopping, runtime)
    if unstarted and stopping.reason == "time limit" and not stopping.iterations:
        raise LimitError(OUT_OF_TIME)
    probability = to_probability(rates)[problem.groups]
    return Fit(
        probability=probability,
        score=probability,
        objective=value,
        converged=stopping.converged,
        summary=stopping.summary,
    )


def _still_gaining(history: deque[Floats], values: Floats, tolerance: float) -> Mask:
    """Record the blocks' log-likelihoods after one more iteration, and give those that go on."""
    history.append(values)
    enough = tolerance * np.maximum(1, np.abs(values))
    return (values - history[0] >= enough) | (len(history) <= _WINDOW)


def _of_bare_pairs(problem: Problem, rows: Rows, errors: ErrorRates) -> float:
    """The log-likelihood of the pairs that are in no row."""
    observed = problem.positive.sum() - rows.positive.sum()
    unobserved, spurious = problem.bare_pairs(rows) - observed, errors.false_positive_rate
    with np.errstate(divide="ignore"):
        return (observed and observed * np.log(spurious)) + unobserved * math.log1p(-spurious)


def _plain(
    problem: Problem, options: EmOptions, rates: Floats, stopping: Stopping, runtime: Runtime
) -> tuple[Floats, float]:
    """The published steps, on all blocks alike: exactly `max_iterations` of them, if it is set."""
    likelihood = Likelihood(problem.rows, options, find_blocks(problem.rows.matrix).of_column)
    pairs = problem.pairs[problem.representatives]
    history = deque[Floats](maxlen=_WINDOW + 1)
    while True:
        totals = np.minimum(rates * problem.multiplicity, CERTAIN_RATE)
        values, gains, costs = likelihood.evaluate(totals)
        settled = not _still_gaining(history, values, options.tolerance).any()
        if stopping.ends(settled and options.max_iterations in (None, stopping.iterations)):
            return rates, values.sum() + _of_bare_pairs(problem, problem.rows, options)
        runtime.step("EM steps", stopping.iterations, options.max_iterations or 0)
        rates = to_rate(np.clip(to_probability(rates) * (1 + (gains - costs) / pairs), 0, 1))


def _accelerated(
    problem: Problem,
    options: EmOptions,
    rates: Floats,
    stopping: Stopping,
    runtime: Runtime,
    building: Runtime,
) -> tuple[Floats, float]:
    """On the columns that pass a screening, and again if one that was left at 0 would rise."""
    screening, totals = Screening(problem, options), rates * problem.multiplicity
    odds = screening.screened(within_bounds(np.expm1(np.minimum(totals, CERTAIN_RATE))))
    kept = odds > 0
    while True:
        rows = problem.rows_with(np.flatnonzero(kept), building)
        odds[kept], value = _climb(rows, odds[kept], options, stopping, runtime)
        value += _of_bare_pairs(problem, rows, options)
        gains = screening.missed_gains(odds, np.flatnonzero(~kept))
        if not stopping.converged or gains.sum() < options.tolerance * max(1, -value):
            break
        kept, building = kept | (gains > 0), runtime
        odds[gains > 0] = _REVIVED_ODDS
    totals = np.log1p(odds)
    return np.where(odds < _CERTAIN_ODDS, totals / problem.multiplicity, CERTAIN_RATE), value


def _climb(
    rows: Rows, start: Floats, options: EmOptions, stopping: Stopping, runtime: Runtime
) -> tuple[Floats, float]:
    """Sure steps with Nesterov's momentum. A block that overshoots goes back and starts anew."""
    blocks = find_blocks(rows.matrix)
    likelihood = whole = Likelihood(rows, options, blocks.of_column)
    work = sum_by(blocks.of_row, np.diff(rows.matrix.indptr))
    work += _WORK_OF_A_COLUMN * np.bincount(blocks.of_column)
    best = trial = sure = within_bounds(start)
    odds, columns = best.copy(), np.arange(len(start))
    best_values, streak = np.full(blocks.total, -np.inf), np.zeros(blocks.total)
    active = np.ones(blocks.total, dtype=bool)
    history = deque[Floats](maxlen=_WINDOW + 1)
    while True:
        block = likelihood.block_of_column
        values, gains, costs = likelihood.evaluate(np.log1p(trial))
        better = active & (values >= best_values)
        best_values = np.where(better, values, best_values)
        best = np.where(better[block], trial, best)
        active &= _still_gaining(history, best_values, options.tolerance)
        if stopping.ends(not active.any()):
            odds[columns] = best
            return _release_bounds(whole, odds)
        runtime.step("EM: blocks converged", blocks.total - int(active.sum()), blocks.total)

        # A trial without momentum can fall short only by rounding or by the bounds.
        streak = np.where(better | (streak <= 1), streak + 1, 0)
        stepped = improve(likelihood.observed, trial, gains, costs)
        stepped = np.where((streak > 0)[block], stepped, sure)
        # Along the log odds, in which the approach to 0 and to 1 is a straight line.
        momentum = np.maximum(streak - 1, 0) / (streak + 2)
        trial, sure = within_bounds(stepped * (stepped / sure) ** momentum[block]), stepped
        if work[active].sum() < _SHRINK_AT * work.sum():
            odds[columns], kept = best, active[block]
            rows = rows.take(kept[rows.first_columns], kept)
            likelihood = Likelihood(rows, options, active.cumsum()[block[kept]] - 1)
            columns, best, trial, sure = columns[kept], best[kept], trial[kept], sure[kept]
            history = deque((earlier[active] for earlier in history), history.maxlen)
            work, best_values, streak = work[active], best_values[active], streak[active]
            active = active[active]


def _release_bounds(likelihood: Likelihood, odds: Floats) -> tuple[Floats, float]:
    """With the odds at a bound set to 0 or to certainty, where the block loses nothing by it."""
    at_bounds = [odds <= LOWEST_ODDS, odds >= HIGHEST_ODDS]
    exact = np.select(at_bounds, [0, _CERTAIN_ODDS], odds)
    with np.errstate(divide="ignore"):
        values, exact_values = (likelihood.evaluate(np.log1p(each))[0] for each in (odds, exact))
    released = exact_values >= values - 1e-9 * np.abs(values)
    value = np.where(released, exact_values, values).sum()
    return np.where(released[likelihood.block_of_column], exact, odds), value
