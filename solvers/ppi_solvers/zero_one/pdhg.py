"""PDHG, a restarted primal–dual method, for programs on which simplex would not finish.

It is the reflected Halpern form of the primal–dual hybrid gradient, with diagonal step sizes.
Each round is a restart, on the rows and columns that have lately been in play, which near an
optimum are a small share of a large program. HiGHS's own method of this kind takes as many
iterations, but on the whole matrix, and loses its progress when restarted on a part.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ppi_solvers.arrays import Floats, Ints, Mask
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.loops import Side, StepShares, by_length, pdhg_steps

# The first round's iterations, their growth from round to round, and their most.
_FIRST_ROUND, _GROWTH, _LONGEST_ROUND = 50, 1.2, 4000
# A row or column leaves the working set after this many rounds at rest on a bound. It stays longer
# each time that it comes back, or the rounds could go in a circle.
_PATIENCE, _MORE_PATIENCE, _MOST_PATIENCE = 3, 3, 100
# A round takes in at most this many rows for each column, the costliest first.
_NEW_ROWS = 0.4
# The first round has the rows that push columns up, and those of up to this many columns.
_SHORT_ROW = 2
# Rounds longer than this also take the rows nearest their targets, this many for each binding one.
# Otherwise the values, which wander among the optima, would break one after another, a round each.
_LONG_ROUND, _NEAR_ROWS = 200, 0.25
_ITERATIONS_PER_CHECK = 40
_STEP_SIZE, _LONE_STEP = 0.998, 1e9
# The most that a restart changes the balance of the steps. Once one side has converged it would run
# away, and the other side's long steps would cross rows that are not in the working set.
_WEIGHT_CHANGE = 3
# Duals are only read to a tolerance, so they may be this many times less exact than values.
_COARSER_DUALS = 100


@dataclass(frozen=True, eq=False)
class Iterate:
    """Feasible values and duals on the way to an optimum, which is in [bound, objective]."""

    values: Floats
    duals: Floats
    objective: float
    bound: float
    # The furthest that any row or column is from where its partner's value would have it.
    error: float
    # How many rows rest on their kinks.
    binding: int


def iterates(program: LinearProgram, solver: Solver) -> Iterator[Iterate]:
    """Points that tend to an optimum, until time is up. Bounds and penalties must be finite."""
    values, duals = program.lower.copy(), np.clip(0.0, program.dual_lower, program.dual_upper)
    lengths = np.diff(program.matrix.indptr)
    row_set = _WorkingSet((program.dual_upper > 0) | (lengths <= _SHORT_ROW))
    column_set = _WorkingSet(np.ones(len(values), bool))
    row_shares, column_shares = StepShares(len(duals)), StepShares(len(values))
    weight, iterations = 1.0, float(_FIRST_ROUND)
    while not solver.expired():
        rows, columns = row_set.members, column_set.members
        part = program.restricted(rows, columns, values, duals)
        part_values, part_duals = values[columns], duals[rows]
        # What the part links to nothing just follows its pull. Most of its columns are such.
        values[columns] = (part_values - _LONE_STEP * part.cost).clip(part.lower, part.upper)
        duals[rows] = (part_duals + _LONE_STEP * part.target).clip(part.dual_lower, part.dual_upper)
        part, linked_rows, linked = by_length(part)
        rows, columns = rows[linked_rows], columns[linked]
        start = part_values[linked], part_duals[linked_rows]
        shares = column_shares.of(columns), row_shares.of(rows)
        values[columns], duals[rows], weight = _round(
            part, start, shares, weight, int(iterations), solver
        )
        column_shares.record(columns, values[columns] - start[0])
        row_shares.record(rows, duals[rows] - start[1])
        del part
        shortfalls = program.shortfalls(values)
        latest, live, row_gaps, column_gaps = assess(program, values, duals, shortfalls)
        yield latest
        inside = (program.dual_lower < duals) & (duals < program.dual_upper)
        if iterations > _LONG_ROUND:
            room = np.where(inside, np.inf, np.abs(shortfalls))
            nearest = min(int(_NEAR_ROWS * latest.binding), len(room) - 1)
            inside |= room < np.partition(room, nearest)[nearest]
        row_set.renew(inside, live, row_gaps, math.ceil(_NEW_ROWS * len(values)))
        # With more free duals than columns, the duals would drift past any column that was let go.
        drifting = latest.binding > len(values)
        inside = (program.lower < values) & (values < program.upper)
        column_set.renew(inside | drifting, np.arange(len(values)), column_gaps, len(values))
        iterations = min(iterations * _GROWTH, _LONGEST_ROUND)


def assess(
    program: LinearProgram, values: Floats, duals: Floats, shortfalls: Floats
) -> tuple[Iterate, Ints, Floats, Floats]:
    """Also the few rows that cost or pull anything, their gaps, and the gaps of all columns."""
    short = (shortfalls > 0) & (program.dual_upper > 0)
    over = (shortfalls < 0) & (program.dual_lower < 0)
    live = np.flatnonzero((duals != 0) | short | over)
    part, own, pull = program.of_rows(live), duals[live], shortfalls[live]
    gains, least, most = -part.reduced_costs(own), part.dual_lower, part.dual_upper
    row_gaps = _gaps(own, pull, least, most)
    column_gaps = _gaps(values, gains, program.lower, program.upper)
    middle = program.offset + float(program.cost @ values + own @ pull)
    objective, bound = middle + row_gaps.sum(), middle - column_gaps.sum()
    row_errors = np.clip(pull, least - own, most - own)
    gains /= _COARSER_DUALS * (1 + part.dual_sizes(own))
    column_errors = np.clip(gains, program.lower - values, program.upper - values)
    error = max(np.abs(row_errors).max(initial=0), np.abs(column_errors).max())
    count = int(np.count_nonzero((least < own) & (own < most)))
    latest = Iterate(values.copy(), duals.copy(), objective, bound, error, count)
    return latest, live, row_gaps, column_gaps


def _gaps(point: Floats, pull: Floats, lower: Floats, upper: Floats) -> Floats:
    """Each row's or column's share of the gap: what it would gain by following its pull."""
    return (np.where(pull > 0, upper, lower) - point) * pull


class _WorkingSet:
    """The rows, or the columns, that the rounds iterate on."""

    def __init__(self, first: Mask) -> None:
        self._credit = first.astype(np.int8)
        self._patience = np.zeros(len(first), np.int8)

    @property
    def members(self) -> NDArray[np.intp]:
        return np.flatnonzero(self._credit > 0)

    def renew(self, inside: Mask, live: Ints, gaps: Floats, most_new: int) -> None:
        """The `gaps` are those of the `live`, and no other has one."""
        in_play = inside.copy()
        in_play[live[gaps > 0]] = True
        is_new = in_play[live] & (self._credit[live] == 0)
        new = live[is_new]
        if len(new) > most_new:
            order = np.argpartition(-gaps[is_new], most_new)
            in_play[new[order[most_new:]]] = False
            new = new[order[:most_new]]
        longer = self._patience[new].astype(int) * _MORE_PATIENCE
        self._patience[new] = np.clip(longer, _PATIENCE, _MOST_PATIENCE)
        self._credit -= self._credit > 0
        playing = np.flatnonzero(in_play)
        self._credit[playing] = np.maximum(self._patience[playing], _PATIENCE)


def _round(
    program: LinearProgram,
    start: tuple[Floats, Floats],
    shares: tuple[Floats, Floats],
    weight: float,
    iterations: int,
    solver: Solver,
) -> tuple[Floats, Floats, float]:
    """Each pair is of the values and the duals. `weight` balances their steps."""
    matrix, transposed = program.matrix, program.matrix.T.tocsr()
    column_scale = transposed @ shares[1] / shares[0] / _STEP_SIZE
    row_scale = matrix @ shares[0] / shares[1] / _STEP_SIZE
    rows = Side.of(matrix, program.target, program.dual_lower, program.dual_upper, 1 / row_scale)
    columns = Side.of(transposed, program.cost, program.lower, program.upper, 1 / column_scale)
    primal, dual = (np.tile(point, (4, 1)) for point in start)
    # The first rounds start far from an optimum, and gain from soon leaving that anchor behind.
    first = _ITERATIONS_PER_CHECK if iterations <= _LONG_ROUND else 0
    for length in filter(None, (first, iterations - first)):
        for done in range(0, length, _ITERATIONS_PER_CHECK):
            count = min(_ITERATIONS_PER_CHECK, length - done)
            pdhg_steps(columns, rows, primal, dual, weight, done, count)
            if solver.expired():
                break
        moved, dual_moved = _restart(primal, column_scale), _restart(dual, row_scale)
        if min(moved, dual_moved) > 1e-12:
            change = math.sqrt(dual_moved / moved / weight)
            weight *= min(max(change, 1 / _WEIGHT_CHANGE), _WEIGHT_CHANGE)
    return primal[2], dual[2], weight


def _restart(state: Floats, scale: Floats) -> float:
    """Start again from the latest projection, and give the distance from the last start."""
    distance = math.sqrt(scale @ (state[2] - state[1]) ** 2)
    state[:2] = state[2]
    return distance
