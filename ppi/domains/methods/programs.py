"""The methods that solve a linear program. The solvers are imported only when one runs."""

import math
import time
from dataclasses import replace

import numpy as np

from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Mask
from ppi.domains.methods.em import method as em
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.lp.options import MarginOptions, SolverOptions
from ppi.domains.model.prediction import to_rate
from ppi.domains.network.problem import Problem

# EM grows a difference in the last digits, so solvers must give it the very same start.
_START_DECIMALS = 6
_AN_INSTANT = 1e-9


def lpbn(problem: Problem, options: MarginOptions, runtime: Runtime) -> Fit:
    """A linear program that puts only the interacting pairs above a threshold.

    Minimise Σ ξ, where a protein pair's rates add up to at least b + c − ξ if it interacts, and to
    at most b − c + ξ if not. c is the `margin`, and b = −ln(1 − `threshold`) is fitted unless it is
    given.
    Score: the probability, which means something only against the threshold.
    Source: Hayashida, Ueda and Akutsu 2003.
    """
    from ppi.domains.methods.lp.level import Probe, solve_free
    from ppi.domains.methods.lp.margins import Margins
    from ppi.domains.methods.lp.running import as_fit, open_solver

    with open_solver(options, runtime) as solver:
        margins = Margins(problem.rows, options, runtime)
        if options.level is None:
            answer, level = solve_free(margins, solver)
            return as_fit(answer, problem, solver, -math.expm1(-level))
        answer = Probe(margins, options.level, solver).answer()
        return as_fit(answer, problem, solver, options.threshold)


class LpemOptions(MarginOptions, em.EmOptions):
    start_floor: float = option(
        1e-4,
        "The least probability that EM starts from, since it cannot leave 0.",
        above=0,
        below=1,
    )


def lpem(problem: Problem, options: LpemOptions, runtime: Runtime) -> Fit:
    """EM, started from the result of lpbn.

    It starts from LPBN's λ, or else from `start_floor`.
    Score: the probability.
    Source: Hayashida, Ueda and Akutsu 2003.
    """
    started = time.monotonic()
    first = lpbn(problem, options, runtime)
    if options.time_limit is not None:
        left = options.time_limit - (time.monotonic() - started)
        options = replace(options, time_limit=max(left, _AN_INSTANT))
    start = np.maximum(first.score.round(_START_DECIMALS), options.start_floor)
    second = em.fit(problem, options, runtime, start)
    of_lpbn = {"objective": first.objective, "threshold": first.threshold, **first.summary}
    notes = second.summary["notes"] + [f"LPBN, the start: {note}" for note in of_lpbn.pop("notes")]
    return replace(
        second,
        converged=second.converged and of_lpbn["stopped"] != "time limit",
        summary={**second.summary, "lpbn": of_lpbn, "notes": notes},
    )


class EmlpOptions(MarginOptions, em.ErrorRates):
    max_iterations: int = option(50, "How many plain EM steps give the rates.", at_least=0)
    leeway: float = option(
        0.05, "How far a rate may move from EM's, as a share of it.", at_least=0, at_most=1
    )
    probability_cap: float = option(
        0.999, "Probabilities are cut to this, so that rates are finite.", above=0, below=1
    )


def emlp(problem: Problem, options: EmlpOptions, runtime: Runtime) -> Fit:
    """As lpbn, with each rate kept near the one that EM finds.

    The bounds are (1 ± `leeway`) θ_d, for the rates θ after `max_iterations` plain EM steps.
    Score: the probability.
    Source: Hayashida, Ueda and Akutsu 2003.
    """
    from ppi.domains.methods.lp.margins import Margins
    from ppi.domains.methods.lp.running import as_fit, open_solver
    from ppi_solvers.zero_one.optimum import Optimum

    steps = em.EmOptions(
        false_negative_rate=options.false_negative_rate,
        false_positive_rate=options.false_positive_rate,
        max_iterations=options.max_iterations,
        time_limit=options.time_limit,
        accelerate=False,
    )
    with open_solver(options, runtime) as solver:
        margins = Margins(problem.rows, options, runtime)
        first = em.fit(problem, steps, runtime)
        capped = np.minimum(first.score[problem.representatives], options.probability_cap)
        rates = to_rate(capped) * problem.multiplicity
        lower, upper = rates * (1 - options.leeway), rates * (1 + options.leeway)
        if options.level is None:
            # The best level rises with the rates, so the bounds on those bound it too.
            levels = margins.best_level(lower), margins.best_level(upper)
        else:
            levels = options.level, options.level
        optimum = Optimum(margins.program_within(levels, lower, upper, 1), solver)
        answer, level = margins.at_best_level(optimum.of_least_norm(margins.weights_within), levels)
        if first.summary["iterations"] != options.max_iterations:
            answer = replace(answer, least_norm=False)  # time ran out before the bounds were set
        return as_fit(answer, problem, solver, options.threshold or -math.expm1(-level))


class LpnmOptions(SolverOptions):
    probability_cap: float = option(
        0.999, "Probabilities are cut to this, so that rates are finite.", above=0, below=1
    )


def lpnm(problem: Problem, options: LpnmOptions, runtime: Runtime) -> Fit:
    """A linear program that fits the strengths with the least total error.

    Minimise Σ |s + ln(1 − ρ)| over the listed pairs, where s is the sum of a pair's rates and ρ its
    strength, cut to `probability_cap`.
    Score: the probability.
    Source: Hayashida, Ueda and Akutsu 2003.
    """
    from ppi.domains.methods.lp.running import as_fit, check_program_fits, open_solver
    from ppi_solvers.program import LinearProgram
    from ppi_solvers.zero_one.optimum import Optimum

    with open_solver(options, runtime) as solver:
        rows = problem.rows
        check_program_fits(rows.matrix, runtime)
        target = to_rate(np.minimum(rows.strength, options.probability_cap))
        zeros = np.zeros(len(rows.multiplicity))
        program = LinearProgram(
            cost=zeros,
            lower=zeros,
            upper=zeros + target.max(),
            matrix=rows.matrix,
            target=target,
            dual_lower=-rows.weight,
            dual_upper=rows.weight,
        )
        answer = Optimum(program, solver).of_least_norm(1 / rows.multiplicity)
        return as_fit(answer, problem, solver)


class ParsimonyOptions(SolverOptions):
    reliability: float = option(
        0.5,
        "The probability that a sample keeps an interaction as real.",
        above=0,
        at_most=1,
    )
    samples: int = option(100, "How many samples are solved.", at_least=1, at_most=10_000)
    seed: int = option(0, "The seed of the samples.", at_least=0)


def parsimony(problem: Problem, options: ParsimonyOptions, runtime: Runtime) -> Fit:
    """The fewest domain pairs that explain random samples of the interactions.

    Minimise Σ x_d over 0 ≤ x ≤ 1, such that the domain pairs of each interaction add up to at least
    1. The score is the mean x_d over `samples` draws, which keep an interaction with `reliability`.
    Score: the domain pair's mean share in those explanations.
    Source: Guimarães et al. 2006.
    """
    from ppi.domains.methods.lp.cover import mean_cover
    from ppi.domains.methods.lp.running import as_ranking, check_program_fits, open_solver

    sizes = np.bincount(problem.screen_of[problem.positive]).tolist()

    def sample(number: int) -> Mask:
        """Each screen has its own stream of draws, so that another screen changes none of them."""
        streams = ((np.random.PCG64(options.seed).advance(number * size), size) for size in sizes)
        draws = [np.random.Generator(stream).random(size) for stream, size in streams]
        return np.concatenate(draws) < options.reliability

    with open_solver(options, runtime) as solver:
        held = problem.held[problem.positive]
        check_program_fits(held, runtime)
        answer, solved = mean_cover(held, sample, options.samples, solver)
        return as_ranking(answer, solver, samples_solved=solved)
