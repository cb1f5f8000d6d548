"""LPNM: a linear program for numerical strengths."""

import numpy as np

from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.lp.options import SolverOptions
from ppi.domains.model.prediction import to_rate
from ppi.domains.network.problem import Problem


class LpnmOptions(SolverOptions):
    probability_cap: float = option(
        0.999, "Probabilities are cut to this, so that rates are finite.", above=0, below=1
    )


def fit(problem: Problem, options: LpnmOptions, runtime: Runtime) -> Fit:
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
