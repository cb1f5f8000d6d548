"""A program as solvers take it."""

import numpy as np
from scipy import sparse

from ppi_solvers.program import LinearProgram
from ppi_solvers.solution import Solution


class StandardForm:
    """Minimise `cost @ x` for `lower <= x <= upper` and `matrix @ x >= target`.

    The `equal` rows hold with equality. A row with finite penalties gets a slack column.
    """

    def __init__(self, program: LinearProgram) -> None:
        no_excess, no_shortfall = np.isinf(program.dual_lower), np.isinf(program.dual_upper)
        at_most = no_excess & ~no_shortfall
        self.equal = no_excess & no_shortfall
        self._sign = np.where(at_most, -1.0, 1.0)
        self._dual_at_rest = np.select(
            [self.equal, at_most], [0.0, program.dual_upper], program.dual_lower
        )
        self._column_count = len(program.cost)

        soft = np.flatnonzero(~no_excess & ~no_shortfall)
        slacks = sparse.eye_array(len(program.target), format="csr")[:, soft]
        signed = program.matrix.copy()
        signed.data *= np.repeat(self._sign, np.diff(signed.indptr))
        self.matrix = sparse.hstack([signed, slacks], format="csr")
        self.target = self._sign * program.target
        slack_cost = program.dual_upper[soft] - program.dual_lower[soft]
        self.cost = np.concatenate([program.reduced_costs(self._dual_at_rest), slack_cost])
        self.lower = np.concatenate([program.lower, np.zeros(len(soft))])
        self.upper = np.concatenate([program.upper, np.full(len(soft), np.inf)])

    def translated_back(self, answer: Solution) -> Solution:
        """The answer in terms of the program that this form was made from."""
        values = None if answer.values is None else answer.values[: self._column_count]
        duals = None if answer.duals is None else self._dual_at_rest + self._sign * answer.duals
        return Solution(answer.status, values, duals)
