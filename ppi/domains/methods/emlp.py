"""EMLP: LPBN, with each rate kept near the one that EM finds."""

import math
from dataclasses import replace

import numpy as np

from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.methods.em import method as em
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.lp.options import MarginOptions
from ppi.domains.model.prediction import to_rate
from ppi.domains.network.problem import Problem


class EmlpOptions(MarginOptions, em.ErrorRates):
    max_iterations: int = option(50, "How many plain EM steps give the rates.", at_least=0)
    leeway: float = option(
        0.05, "How far a rate may move from EM's, as a share of it.", at_least=0, at_most=1
    )
    probability_cap: float = option(
        0.999, "Probabilities are cut to this, so that rates are finite.", above=0, below=1
    )


def fit(problem: Problem, options: EmlpOptions, runtime: Runtime) -> Fit:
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
