"""Shrinking a program whose matrix is of ones, without losing its least-norm optimum.

Two rules take turns. A column's range is cut to where its cost can still change sign, whatever
the other columns do. A row that stays on one side of its target throughout the ranges is just a
cost on its columns. Between them they solve every block of one column in closed form, and remove
the columns and rows that others dominate.
"""

from dataclasses import replace

import numpy as np

from ppi_solvers.arrays import Floats, Ints
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver

# Values this close are the same, and a slope this small is none.
ROUNDING = 1e-11
_FLAT = 1e-7
# Another pass is made while the last one left less than this share of the entries.
_WORTH_ANOTHER_PASS = 0.9


class Presolve:
    """`program` is what is left; `restored` turns its answer into one for the original."""

    def __init__(self, original: LinearProgram, solver: Solver) -> None:
        self.program = self._original = original
        self.rows: Ints = np.arange(len(original.target), dtype=np.int32)
        self.columns: Ints = np.arange(len(original.cost), dtype=np.int32)
        self._values, self._duals = original.lower.copy(), original.dual_lower.copy()
        # The entries whose rows' kinks stopped their columns, from above (1) or below (-1).
        self._cuts: list[tuple[int, Ints, Ints]] = []
        size = np.inf
        while 0 < self.program.matrix.nnz < _WORTH_ANOTHER_PASS * size:
            size = self.program.matrix.nnz
            for side in 1, -1:
                if not solver.expired():
                    self._cut(side)
            self._drop_decided()

    def restored(self, values: Floats, duals: Floats) -> tuple[Floats, Floats]:
        """Duals that proved a bound within the cut ranges are moved until they prove it without."""
        original = self._original
        all_values, all_duals = self._values.copy(), self._duals.copy()
        all_values[self.columns], all_duals[self.rows] = values, duals
        for side, rows, columns in reversed(self._cuts):
            pressure = np.maximum(-side * original.reduced_costs(all_duals), 0)
            room = (original.dual_lower if side > 0 else original.dual_upper) - all_duals
            column_room = np.bincount(columns, np.abs(room[rows]), len(all_values))
            needed = np.minimum(pressure / np.maximum(column_room, ROUNDING), 1)
            shares = np.zeros(len(all_duals))
            np.maximum.at(shares, rows, needed[columns])
            all_duals += shares * room
        return all_values, all_duals

    def _cut(self, side: int) -> None:
        program = self.program
        # A column goes up only for a sure gain, but down for nothing, since that lowers the norm.
        if side > 0:
            start, slope = program.lower, program.reduced_costs(program.dual_upper) + _FLAT
        else:
            start, slope = program.upper, -program.reduced_costs(program.dual_lower) - _FLAT
        reach, rows, columns = _reach(program, side * program.shortfalls(start), slope)
        self._cuts.append((side, self.rows[rows], self.columns[columns]))
        if side > 0:
            self.program = replace(program, upper=program.lower + reach)
        else:
            self.program = replace(program, lower=program.upper - reach)

    def _drop_decided(self) -> None:
        program = self.program
        over = program.shortfalls(program.lower) <= ROUNDING
        short = program.shortfalls(program.upper) >= -ROUNDING
        duals = np.where(over, program.dual_lower, program.dual_upper)
        rows = ~(over | short)
        in_a_row = rows @ program.matrix > 0
        columns = in_a_row & (program.upper - program.lower > ROUNDING)
        gains = ~in_a_row & (program.reduced_costs(duals * ~rows) < -_FLAT)
        values = np.where(gains, program.upper, program.lower)
        self._values[self.columns], self._duals[self.rows] = values, duals
        self.program = program.restricted(rows, columns, values, duals)
        self.rows, self.columns = self.rows[rows], self.columns[columns]


def _reach(program: LinearProgram, kinks: Floats, slope: Floats) -> tuple[Floats, Ints, Ints]:
    """How far each column can move before its slope is sure to be positive, and what stops it.

    `slope` is the least that it can be at the start. It rises by a row's range of duals once the
    column alone has moved the distance to that row's kink.
    """
    reach = np.where(slope < 0, program.upper - program.lower, 0)
    near = np.flatnonzero(kinks < reach.max(initial=0) + ROUNDING).astype(np.int32)
    near = near[np.argsort(kinks[near], kind="stable")]
    by_column = program.matrix.astype(bool, copy=False)[near].tocsc()
    rows, firsts = near[by_column.indices], by_column.indptr[:-1]

    rises = np.zeros(len(rows) + 1)
    np.take(program.dual_upper - program.dual_lower, rows, out=rises[1:], mode="clip")
    np.cumsum(rises, out=rises)
    lasts = np.searchsorted(rises, rises[firsts] - slope) - 1
    stopped = np.flatnonzero((slope < 0) & (lasts >= firsts) & (lasts < by_column.indptr[1:]))
    stopped = stopped[kinks[rows[lasts[stopped]]] < reach[stopped]]
    reach[stopped] = np.maximum(kinks[rows[lasts[stopped]]], 0)

    counts = (lasts - firsts + 1)[stopped]
    entries = np.arange(counts.sum()) + np.repeat(lasts[stopped] + 1 - np.cumsum(counts), counts)
    return reach, rows[entries], np.repeat(stopped, counts)
