"""LPBN: a linear program for binary interactions."""

import math

from ppi.core.runtime import Runtime
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.lp.options import MarginOptions
from ppi.domains.network.problem import Problem


def fit(problem: Problem, options: MarginOptions, runtime: Runtime) -> Fit:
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
