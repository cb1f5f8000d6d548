"""Parsimony: the fewest domain pairs that explain the interactions."""

import numpy as np

from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Mask
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.lp.options import SolverOptions
from ppi.domains.network.problem import Problem


class ParsimonyOptions(SolverOptions):
    reliability: float = option(
        0.5,
        "The probability that a sample keeps an interaction as real.",
        above=0,
        at_most=1,
    )
    samples: int = option(100, "How many samples are solved.", at_least=1, at_most=10_000)
    seed: int = option(0, "The seed of the samples.", at_least=0)


def fit(problem: Problem, options: ParsimonyOptions, runtime: Runtime) -> Fit:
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
