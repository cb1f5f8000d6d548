"""LPEM: EM, started from LPBN's λ or else `start_floor`."""

import time
from dataclasses import replace

import numpy as np

from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.domains.methods import lpbn
from ppi.domains.methods.em import method as em
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.lp.options import MarginOptions
from ppi.domains.network.problem import Problem

# EM grows a difference in the last digits, so solvers must give it the very same start.
_START_DECIMALS = 6
_AN_INSTANT = 1e-9


class LpemOptions(MarginOptions, em.EmOptions):
    start_floor: float = option(
        1e-4,
        "The least probability that EM starts from, since it cannot leave 0.",
        above=0,
        below=1,
    )


def fit(problem: Problem, options: LpemOptions, runtime: Runtime) -> Fit:
    """EM, started from the result of lpbn.

    Score: the probability.
    Source: Hayashida, Ueda and Akutsu 2003.
    """
    started = time.monotonic()
    first = lpbn.fit(problem, options, runtime)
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
