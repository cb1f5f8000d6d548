"""Association for numerical data (Hayashida, Ueda and Akutsu 2003).

λ_d is the mean strength of the listed protein pairs that hold domain pair d.
"""

from ppi.core.options import Options
from ppi.core.runtime import Runtime
from ppi.domains.methods.fit import Fit
from ppi.domains.network.problem import Problem


def fit(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    probability = problem.held.T @ problem.listed.strength / problem.pairs
    return Fit(probability=probability, score=probability)
