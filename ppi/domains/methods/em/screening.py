"""Finding the columns whose rates end at 0, before any row of unobserved pairs is built.

Those of common domains mostly do, and they make most of the rows. A rate rises while its column
gains more than it costs. An unobserved pair costs at least B(1 − Σλ), the sum being over its
columns, and the total of that needs no rows. The constants were set on DIP, HuRI and mentha.
"""

import numpy as np

from ppi.domains.arrays import Floats, Ints
from ppi.domains.methods.em.likelihood import ErrorRates, Pairs, improve
from ppi.domains.network.problem import Problem

_ROUGH_ITERATIONS = 2
# A column stays if it gains this share of its cost, or has so few pairs for each interaction that
# it adds few rows.
_KEPT_SHARE, _FEW_PAIRS = 0.7, 30


class Screening:
    def __init__(self, problem: Problem, errors: ErrorRates) -> None:
        self._problem, self._errors = problem, errors
        interactions = problem.listed_columns[problem.positive]
        self._observed = Pairs(interactions, np.ones(interactions.shape[0]), True, errors)
        self._interacting = problem.interacting[problem.representatives]
        self._unobserved = problem.pairs[problem.representatives] - self._interacting

    def screened(self, start: Floats) -> Floats:
        """The odds to start from, with 0 for the columns that are left out."""
        signal, missed = self._errors.signal, self._errors.false_negative_rate
        odds, unobserved = start, self._unobserved
        for _ in range(_ROUGH_ITERATIONS):  # as if no unobserved pair held two columns
            costs = unobserved * signal / (signal + missed * (1 + odds))
            odds = improve(self._observed, odds, self._gains(odds), costs)
        probability = odds / (1 + odds)
        covered = self._problem.negative_sums_bound(probability, np.arange(len(odds)))
        kept = self._gains(odds) >= _KEPT_SHARE * signal * (unobserved - covered)
        kept |= unobserved <= _FEW_PAIRS * self._interacting
        kept[odds.argmax()] = True  # so that there is something to fit
        # Of two rivals, the one whose pairs hold more of other columns is the cheaper. It gets as a
        # head start what those that are left out would have given it.
        return kept * start * (1 + np.clip(covered / unobserved.clip(1) - probability, 0, 1))

    def missed_gains(self, odds: Floats, left_out: Ints) -> Floats:
        """For each column, about the most log-likelihood that was lost by leaving it out.

        The likelihood is concave in one λ, so the loss is under the slope at 0. It is less still,
        since an observed pair's gain falls as its probability rises.
        """
        covered = self._problem.negative_sums_bound(odds / (1 + odds), left_out)
        costs = (self._errors.signal * (self._unobserved[left_out] - covered)).clip(1e-100)
        gains = np.maximum(self._gains(odds)[left_out], costs)
        of_one_pair, missed = np.log(gains / costs) + costs / gains - 1, np.zeros(len(odds))
        missed[left_out] = np.minimum(self._interacting[left_out] * of_one_pair, gains - costs)
        return missed

    @np.errstate(divide="ignore")
    def _gains(self, odds: Floats) -> Floats:
        return self._observed.at(np.log1p(odds))[1]
