"""Domain pair exclusion analysis."""

import numpy as np

from ppi.core.options import Options, option
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, batches, map_batches
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.stopping import Stopping, StoppingOptions
from ppi.domains.model.prediction import to_probability, to_rate
from ppi.domains.network.problem import Problem
from ppi.domains.network.rows import Rows

# Roughly the row entries that one batch of refits visits in a sweep.
_BATCH = 200_000


class DpeaOptions(Options):
    floor: float = option(
        0.001,
        "The probability of an excluded domain pair, and the least that an interaction is given.",
        above=0,
        below=1,
    )
    tolerance: float = option(
        1e-7, "Stop when a sweep moves no rate by more than this share of it.", at_least=1e-12
    )


def fit(problem: Problem, options: DpeaOptions, runtime: Runtime) -> Fit:
    """How much worse the interactions are explained without a domain pair.

    The score is the log-likelihood that is lost when a domain pair is held at `floor`. The
    probabilities are the fixed point of λ_d ← (λ_d Σ 1/p + 1) / (N_d + 2), the sum being over the
    interactions that hold d. It maximises a strictly concave function of the rates, so it is
    unique, and is found here one rate at a time by Newton's method. No non-interacting pair is ever
    listed.
    Score: the log-likelihood lost by excluding the domain pair.
    Source: Riley et al. 2005.
    """
    from ppi.domains.methods.dpea.loops import MOST_SWEEPS, Evidence, exclusion_scores, sweep

    held = problem.listed_columns[problem.positive]
    ones = np.ones(held.shape[0])
    rows = Rows(held, ones, 0 * ones, problem.multiplicity, np.nan * ones).merged()
    by_row, by_column = rows.matrix, rows.matrix.tocsc()
    interacting = problem.interacting[problem.representatives]
    pairs = problem.pairs[problem.representatives]
    compressed = by_row.indptr, by_row.indices, by_column.indptr, by_column.indices
    indices = (part.astype(np.int64) for part in compressed)  # one type, so compiled once
    evidence = Evidence._make([*indices, rows.positive, pairs - interacting + 1.0])
    copies, columns = rows.multiplicity.astype(np.float64), np.arange(len(pairs))
    rates = to_rate((interacting + 1) / (pairs + 2))
    sums = by_row @ (rates * copies)
    stopping, moved = Stopping(StoppingOptions(max_iterations=MOST_SWEEPS)), np.inf
    while not stopping.ends(moved <= options.tolerance):
        runtime.step("DPEA sweeps", stopping.iterations)
        moved = sweep(evidence, columns, copies, rates, sums)

    def score(batch: slice) -> Floats:
        return exclusion_scores(
            evidence, columns[batch], copies, rates, sums, options.floor, options.tolerance
        )

    work = batches(by_column.T @ (by_row @ np.diff(by_column.indptr)), _BATCH)
    scores = np.concatenate(list(map_batches("Excluding domain pairs", score, work, runtime)))
    return Fit(
        probability=to_probability(rates)[problem.groups],
        score=scores[problem.groups],
        converged=stopping.converged,
        summary=stopping.summary,
    )
