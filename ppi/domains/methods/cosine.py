"""The cosine score of PPIDM (Alborzi et al. 2021).

I_d / √(t_a t_b), where t_a counts the interactions in which a protein has domain a.
"""

import numpy as np

from ppi.core.options import Options
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats
from ppi.domains.methods.fit import Fit
from ppi.domains.network.problem import Problem


def fit(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    return Fit(probability=None, score=scores(problem))


def scores(problem: Problem) -> Floats:
    interactions, candidates = problem.listed[problem.positive], problem.candidates
    in_either = problem.incidence[interactions.first] + problem.incidence[interactions.second]
    totals = np.bincount(in_either.indices, minlength=candidates.domain_count)
    return problem.interacting / np.sqrt(totals[candidates.first] * totals[candidates.second])
