"""Association (Sprinzak and Margalit 2001).

λ_d = I_d / N_d, the share of the protein pairs holding domain pair d that interact.
"""

from ppi.core.options import Options
from ppi.core.runtime import Runtime
from ppi.domains.methods.fit import Fit
from ppi.domains.network.problem import Problem


def fit(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    probability = problem.interacting / problem.pairs
    return Fit(probability=probability, score=probability)
