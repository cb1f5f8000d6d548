"""The likelihood of an observed network, and the steps that raise it.

A pair whose columns' rates add up to s is observed with probability q = fp + B(1 − e^−s), where
B = 1 − fn − fp. A column's rate is the total θ of the candidates that it stands for.
"""

import numpy as np
from scipy.sparse import csr_array

from ppi.domains.arrays import PRODUCT_BATCH, Floats, Ints, Mask, batches, map_on_cores, sum_by
from ppi.domains.model.prediction import to_probability
from ppi.domains.network.rows import Rows
from ppi_solvers.blocks import Blocks


class _Side:
    """Rows of one outcome: how many pairs each stands for, and its block."""

    def __init__(self, matrix: csr_array, pairs: Floats, block: Ints) -> None:
        self.matrix, self.transposed, self.pairs, self.block = matrix, matrix.T, pairs, block
        # Where each stretch of rows of one block starts. Most rows are of the largest block.
        self.runs = np.flatnonzero(np.diff(block, prepend=-1))


class Likelihood:
    """Of some blocks only. Rates are given for `columns`; results by block cover all blocks."""

    def __init__(
        self, rows: Rows, blocks: Blocks, chosen: Mask, missed: float, spurious: float
    ) -> None:
        self.columns = np.flatnonzero(chosen[blocks.of_column])
        self.block_of_column = blocks.of_column[self.columns]
        self._block_count = blocks.total
        self._missed, self._spurious, self._signal = missed, spurious, 1 - missed - spurious

        def side(pairs: Floats, taken: Ints) -> _Side:
            matrix = rows.matrix[taken] if chosen.all() else rows.matrix[taken][:, self.columns]
            return _Side(matrix, pairs[taken], blocks.of_row[taken])

        live = rows.shortest_first[chosen[blocks.of_row[rows.shortest_first]]]
        self._observed = side(rows.positive, live[rows.positive[live] > 0])
        unobserved = live[rows.negative[live] > 0]
        parts = batches(np.diff(rows.matrix.indptr)[unobserved], PRODUCT_BATCH)
        self._unobserved = [side(rows.negative, unobserved[part]) for part in parts]
        self._interacting = self._observed.transposed @ self._observed.pairs

    def evaluate(self, rates: Floats) -> tuple[Floats, Floats]:
        """Each block's log-likelihood, and each column's cost: the slope at which the unobserved
        pairs lose log-likelihood as its rate grows."""

        def unobserved(side: _Side) -> tuple[Floats, Floats]:
            absent = side.matrix @ -rates
            np.exp(absent, out=absent)
            absent *= self._signal
            outcome = self._missed + absent
            absent *= side.pairs
            absent /= outcome
            return self._by_block(side, outcome), side.transposed @ absent

        values, costs = zip(*map_on_cores(unobserved, self._unobserved), strict=True)
        outcome = self._spurious + self._signal * to_probability(self._observed.matrix @ rates)
        return sum(values, self._by_block(self._observed, outcome)), np.sum(costs, axis=0)

    def gains(self, rates: Floats) -> Floats:
        """The slope at which the observed pairs gain log-likelihood as each rate grows."""
        side = self._observed
        present = to_probability(side.matrix @ rates)
        slopes = self._signal * (1 - present) / (self._spurious + self._signal * present)
        return side.transposed @ (side.pairs * slopes)

    def improve(self, rates: Floats, costs: Floats) -> Floats:
        """An EM step on the observed pairs alone, the others being stood in for by `costs`.

        The unobserved pairs' log-likelihood is convex in the rates, so its tangent is a lower
        bound, and any number of these steps from where the costs were taken loses nothing.
        """
        gains, probability = self.gains(rates), to_probability(rates)
        successes = probability * (self._interacting + gains)
        failures = costs + (1 - probability) * self._interacting - probability * gains
        return np.log1p(successes / np.maximum(failures, 1e-100))

    def _by_block(self, side: _Side, outcome: Floats) -> Floats:
        terms = np.log(outcome)
        terms *= side.pairs
        return sum_by(side.block[side.runs], np.add.reduceat(terms, side.runs), self._block_count)
