"""The association probabilistic method (Chen et al. 2006).

λ_d is the mean of 1 − (1 − ρ)^(1/k) over the protein pairs that hold d, where k counts a protein
pair's domain pairs.
"""

import numpy as np

from ppi.core.options import Options
from ppi.core.runtime import Runtime
from ppi.domains.methods.fit import Fit
from ppi.domains.network.problem import Problem


def fit(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    # All domain pairs of a pair with any strength are candidates; at ρ = 0, k does not matter.
    domain_pairs = np.maximum(np.diff(problem.held.indptr), 1)
    parts = 1 - (1 - problem.listed.strength) ** (1 / domain_pairs)
    probability = problem.held.T @ parts / problem.pairs
    return Fit(probability=probability, score=probability)
