"""The likelihood of an observed network, and the steps that raise it.

A pair whose columns' rates add up to s is observed with probability q = fp + B(1 − e^−s), where
B = 1 − fn − fp. A column's rate is the total θ of the candidates that it stands for, and its odds
are e^θ − 1.
"""

from functools import cached_property, reduce

import numpy as np
from scipy.sparse import csr_array

from ppi.core.errors import InputError
from ppi.core.options import Options, option
from ppi.core.runtime import thread_map
from ppi.domains.arrays import Floats, Ints, batches, sum_by
from ppi.domains.model.prediction import to_probability
from ppi.domains.network.rows import Rows

# EM cannot leave 0 or 1, so odds are kept between these while it runs.
LOWEST_ODDS, HIGHEST_ODDS = 1e-12, 1e6
# Steps on the few observed rows for each pass over all rows.
_INNER_STEPS = 3
# Entries that a thread multiplies at a time. Fixed, so that no sum depends on the workers.
_BATCH = 400_000


class ErrorRates(Options):
    false_negative_rate: float = option(
        0.8, "The probability that a true interaction is not observed.", at_least=0, below=1
    )
    false_positive_rate: float = option(
        2.5e-4, "The probability that any other pair is observed to interact.", at_least=0, below=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.false_negative_rate + self.false_positive_rate >= 1:
            raise InputError(
                "`false_negative_rate` and `false_positive_rate` must add up to less than 1, "
                "or an observation is no evidence of an interaction."
            )

    @property
    def signal(self) -> float:
        return 1 - self.false_negative_rate - self.false_positive_rate


class Pairs:
    """Rows of protein pairs that were all observed, or all not. Each stands for some `count`."""

    def __init__(self, matrix: csr_array, count: Floats, seen: bool, errors: ErrorRates) -> None:
        self.matrix, self.count, self._seen, self._errors = matrix, count, seen, errors
        self._transposed, self._weights = matrix.T, count * errors.signal

    def at(self, rates: Floats) -> tuple[Floats, Floats]:
        """The probability of each row's outcome, and how steeply each rate moves the
        log-likelihood: its gain from observed pairs, or its cost in the others."""
        errors, sums = self._errors, self.matrix @ rates
        if self._seen:
            present = to_probability(sums)
            absent, outcome = 1 - present, errors.false_positive_rate + errors.signal * present
        else:
            absent = np.exp(np.negative(sums, out=sums), out=sums)
            outcome = errors.false_negative_rate + errors.signal * absent
        absent *= self._weights
        absent /= outcome
        return outcome, self._transposed @ absent

    @cached_property
    def by_column(self) -> Floats:
        return self._transposed @ self.count


def improve(observed: Pairs, odds: Floats, gains: Floats, costs: Floats) -> Floats:
    """EM steps on the observed pairs alone, the others being stood in for by their `costs`.

    The unobserved pairs' log-likelihood is convex in the rates, so its tangent is a lower bound,
    and any number of these steps from where the costs were taken loses nothing.
    """
    for step in range(_INNER_STEPS):
        gains = observed.at(np.log1p(odds))[1] if step else gains
        failures = observed.by_column + costs + odds * (costs - gains)
        odds = within_bounds(odds * (observed.by_column + gains) / failures.clip(1e-100))
    return odds


def within_bounds(odds: Floats) -> Floats:
    return odds.clip(LOWEST_ODDS, HIGHEST_ODDS)


class Likelihood:
    """Of some rows, summed over each block: a set of columns that shares no row with the rest."""

    def __init__(self, rows: Rows, errors: ErrorRates, block_of_column: Ints) -> None:
        self.block_of_column, order = block_of_column, rows.shortest_first
        seen, unseen = order[rows.positive[order] > 0], order[rows.negative[order] > 0]
        self.observed = Pairs(rows.matrix[seen], rows.positive[seen], True, errors)
        parts = [unseen[part] for part in batches(np.diff(rows.matrix.indptr)[unseen], _BATCH)]
        self._parts = [self.observed]
        self._parts += [Pairs(rows.matrix[p], rows.negative[p], False, errors) for p in parts]
        blocks = [block_of_column[rows.first_columns[part]] for part in (seen, *parts)]
        # Where each stretch of rows of one block starts. Most rows are of the largest block.
        self._runs = [np.flatnonzero(np.diff(block, prepend=-1)) for block in blocks]
        self._block_of_run = np.concatenate(list(map(np.take, blocks, self._runs)))

    def evaluate(self, rates: Floats) -> tuple[Floats, Floats, Floats]:
        """Each block's log-likelihood, and each column's gain and cost."""

        def of_part(part: int) -> tuple[Floats, Floats]:
            outcome, slopes = self._parts[part].at(rates)
            terms = np.log(outcome, out=outcome)
            terms *= self._parts[part].count
            return np.add.reduceat(terms, self._runs[part]), slopes

        # To start threads for the observed pairs alone would cost more than it saves.
        mapping = thread_map if len(self._parts) > 2 else map
        values, (gains, *costs) = zip(*mapping(of_part, range(len(self._parts))), strict=True)
        return sum_by(self._block_of_run, np.concatenate(values)), gains, reduce(np.add, costs)
