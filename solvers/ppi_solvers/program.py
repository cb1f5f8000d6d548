"""The one type of linear program."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ppi_solvers.arrays import Floats, Ints, Mask

Selection = Mask | Ints


@dataclass(frozen=True, kw_only=True)
class LinearProgram:
    """Minimise `offset + cost @ x`, plus the rows' penalties, for `lower <= x <= upper`.

    A row whose `matrix @ x` falls short of its `target` costs `dual_upper` for each unit, and
    one that exceeds it costs `-dual_lower`: the two are the range of the row's dual value. An
    infinite penalty makes an ordinary constraint: (0, inf) is ≥, (-inf, 0) is ≤, (-inf, inf) is =.

    Written so, a program needs no slack columns and has the same shape as its dual.
    """

    cost: Floats
    lower: Floats
    upper: Floats
    matrix: sparse.csr_array
    target: Floats
    dual_lower: Floats
    dual_upper: Floats
    offset: float = 0.0

    def dual(self) -> "LinearProgram":
        """The program whose values are this one's duals, and whose optimum is minus this one's."""
        transposed = self.matrix.T.tocsr()
        transposed.data *= -1
        return LinearProgram(
            cost=-self.target,
            lower=self.dual_lower,
            upper=self.dual_upper,
            matrix=transposed,
            target=-self.cost,
            dual_lower=self.lower,
            dual_upper=self.upper,
            offset=-self.offset,
        )

    def shortfalls(self, values: Floats) -> Floats:
        return self.target - self.matrix @ values

    def reduced_costs(self, duals: Floats) -> Floats:
        return self.cost - duals @ self.matrix if duals.any() else self.cost.copy()

    def dual_sizes(self, duals: Floats) -> Floats:
        """The size of the terms in each reduced cost, with which its rounding grows."""
        return np.abs(duals) @ self.matrix

    def objective(self, values: Floats, tolerance: float = 0.0) -> float:
        """The cost of values within their bounds; inf if they break a constraint."""
        rows = _penalty(self.shortfalls(values), self.dual_lower, self.dual_upper, tolerance)
        return self.offset + float(self.cost @ values) + rows

    def bound(self, duals: Floats, tolerance: float = 0.0) -> float:
        """What duals within their ranges prove: no objective is lower."""
        columns = _penalty(-self.reduced_costs(duals), self.lower, self.upper, tolerance)
        return self.offset + float(self.target @ duals) - columns

    def of_rows(self, rows: Selection) -> "LinearProgram":
        """Without the other rows."""
        names = "matrix", "target", "dual_lower", "dual_upper"
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def of_columns(self, columns: Selection) -> "LinearProgram":
        """Without the other columns."""
        own = {name: getattr(self, name)[columns] for name in ("cost", "lower", "upper")}
        return replace(self, matrix=self.matrix[:, columns], **own)

    def restricted(
        self, rows: Selection, columns: Selection, values: Floats, duals: Floats
    ) -> "LinearProgram":
        """These rows and columns, with the other columns held at `values` and rows at `duals`."""
        held_values, held_duals = values.copy(), duals.copy()
        held_values[columns] = held_duals[rows] = 0
        cost, taken = self.reduced_costs(held_duals), self.of_rows(rows)
        offset = self.offset + float(self.target @ held_duals + cost @ held_values)
        taken = replace(taken, cost=cost, target=taken.shortfalls(held_values), offset=offset)
        return taken.of_columns(columns)


def _penalty(amounts: Floats, low: Floats, high: Floats, tolerance: float) -> float:
    """The largest `prices @ amounts` for prices in a range, forgiving amounts within tolerance."""
    prices = np.where(amounts > 0, high, low)
    unlimited = np.isinf(prices)
    if (np.abs(amounts[unlimited]) > tolerance).any():
        return np.inf
    prices[unlimited] = 0
    return float(prices @ amounts)
