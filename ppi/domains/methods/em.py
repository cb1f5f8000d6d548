"""Maximum likelihood with experimental errors, by expectation–maximisation."""

from dataclasses import dataclass

import numpy as np

from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats
from ppi.domains.methods.fit import Fit
from ppi.domains.prediction import to_rate
from ppi.domains.problem import Problem


@dataclass(frozen=True)
class ErrorRates(Options):
    false_negative_rate: float = option(
        0.8, "The chance that a true interaction is not observed.", at_least=0, below=1
    )
    false_positive_rate: float = option(
        2.5e-4, "The chance that another pair is observed to interact.", at_least=0, below=1
    )


@dataclass(frozen=True)
class EmOptions(ErrorRates):
    max_iterations: int | None = option(None, "Stop after this many steps.", at_least=0)
    accelerate: bool = option(True, "Extrapolate. Without it every step is a plain EM step.")
    time_limit: float | None = option(None, "Seconds, after which the best so far.", above=0)


def fit(problem: Problem, options: EmOptions, runtime: Runtime, start: Floats | None = None) -> Fit:
    rows, fn, fp = problem.rows, options.false_negative_rate, options.false_positive_rate
    if start is None:
        start = problem.interacting / problem.pairs
    lam = np.minimum(start[problem.representatives], 1 - 1e-6)
    for _ in range(options.max_iterations or 50):
        q = 1 - fn - (1 - fn - fp) * np.exp(-(rows.matrix @ (to_rate(lam) * rows.multiplicity)))
        gain = rows.positive * (1 - fn) / q + rows.negative * fn / (1 - q)
        lam = np.minimum(lam * (rows.matrix.T @ gain) / problem.pairs[problem.representatives], 1)
    return Fit(probability=lam[problem.groups], score=lam[problem.groups], converged=False)
