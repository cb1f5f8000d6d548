"""The compiled inner loops of the first-order methods."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppi_solvers.arrays import Floats, Ints
from ppi_solvers.compiling import compiled
from ppi_solvers.program import LinearProgram

# Where the mean move earns a share of 1.
_SHARE_AT_REST = 0.4


class Side(NamedTuple):
    """A program's rows with their duals, or its columns with their values. The short come first."""

    # Of the matrix of ones. Unsigned indices spare the loops a test for negative ones.
    starts: NDArray[np.uint32]
    indices: NDArray[np.uint32]
    # The first row of at least 2, 3, 4 and 5 entries.
    firsts: Ints
    # The rows' targets, or the columns' costs.
    level: Floats
    lower: Floats
    upper: Floats
    step_size: Floats

    @classmethod
    def of(cls, matrix: sparse.csr_array, *vectors: Floats) -> "Side":
        starts, indices = (part.astype(np.uint32) for part in (matrix.indptr, matrix.indices))
        return cls(starts, indices, np.searchsorted(np.diff(starts), [2, 3, 4, 5]), *vectors)


class StepShares:
    """Rows that meet in a column share its step, and columns share their row's.

    Any positive shares give safe steps. Late in a solve few are still on the move, and giving
    those the most saves a third of the iterations.
    """

    def __init__(self, count: int) -> None:
        self._pace = np.zeros(count, np.float32)

    def of(self, members: Ints) -> Floats:
        shares = self._pace[members].astype(float) + _SHARE_AT_REST
        return shares / shares.mean() if len(members) else shares

    def record(self, members: Ints, moves: Floats) -> None:
        if moves.any():
            self._pace[members] = (self._pace[members] + abs(moves) / abs(moves).mean()) / 2


def by_length(program: LinearProgram) -> tuple[LinearProgram, Ints, Ints]:
    """Without empty rows and columns, and with the short ones first; and which those are."""
    matrix = program.matrix
    lengths = np.diff(matrix.indptr), np.bincount(matrix.indices, minlength=matrix.shape[1])
    rows, columns = (
        # Numpy sorts 16 bits by radix, and the order of the longest does not matter.
        np.argsort(side.clip(max=2**15).astype(np.uint16), kind="stable")[(side == 0).sum() :]
        for side in lengths
    )
    return program.of_rows(rows).of_columns(columns), rows, columns


@compiled(fastmath=True, inline="always")
def _short_sums(indices: Ints, length: int, vector: Floats, sums: Floats) -> None:
    for row in range(len(sums)):
        total = 0.0
        for entry in range(length):
            total += vector[indices[row * length + entry]]
        sums[row] = total


@compiled(fastmath=True)
def _sums(side: Side, vector: Floats, sums: Floats) -> None:
    starts, indices, (two, three, four, five) = side.starts, side.indices, side.firsts
    # Most rows are short, and a loop of a known length is unrolled.
    _short_sums(indices, 1, vector, sums[:two])
    _short_sums(indices[starts[two] :], 2, vector, sums[two:three])
    _short_sums(indices[starts[three] :], 3, vector, sums[three:four])
    _short_sums(indices[starts[four] :], 4, vector, sums[four:five])
    entry = starts[five]
    for row in range(five, len(sums)):
        total, end = 0.0, starts[row + 1]
        while entry < end:
            total += vector[indices[entry]]
            entry += np.uint32(1)
        sums[row] = total


@compiled(fastmath=True)
def _halpern_step(
    side: Side, state: Floats, other: Floats, weight: float, anchor_share: float
) -> None:
    point, anchor, projected, reflected = state[0], state[1], state[2], state[3]
    level, lower, upper, step_size = side.level, side.lower, side.upper, side.step_size
    _sums(side, other, reflected)
    for row in range(len(point)):
        moved = point[row] + weight * step_size[row] * (level[row] - reflected[row])
        projected[row] = min(max(moved, lower[row]), upper[row])
    for row in range(len(point)):
        mirrored = 2 * projected[row] - point[row]
        reflected[row] = mirrored
        point[row] = mirrored + anchor_share * (anchor[row] - mirrored)


@compiled(fastmath=True)
def pdhg_steps(
    columns: Side, rows: Side, values: Floats, duals: Floats, weight: float, age: int, count: int
) -> None:
    """`values` and `duals` each hold a point, its anchor, its projection and its reflection."""
    for step in range(age, age + count):
        _halpern_step(columns, values, duals[0], -1 / weight, 1 / (step + 2))
        _halpern_step(rows, duals, values[3], weight, 1 / (step + 2))


@compiled(fastmath=True)
def ascent_steps(
    columns: Side, rows: Side, duals: Floats, ahead: Floats, age: int, count: int
) -> int:
    """Nesterov's steps on the duals of a least norm. Gives the steps since the last restart."""
    target, lower, upper, step_size = rows.level, rows.lower, rows.upper, rows.step_size
    least, most, softness = columns.lower, columns.upper, columns.step_size
    values, moved, stiffness = np.empty(len(least)), np.empty(len(duals)), 1 / step_size
    for _ in range(count):
        _sums(columns, ahead, values)
        for column in range(len(values)):
            pushed = values[column] * softness[column]
            values[column] = min(max(pushed, least[column]), most[column])
        _sums(rows, values, moved)
        uphill = 0.0
        for row in range(len(duals)):
            pulled = ahead[row] + step_size[row] * (target[row] - moved[row])
            moved[row] = dual = min(max(pulled, lower[row]), upper[row])
            uphill += (dual - ahead[row]) * (dual - duals[row]) * stiffness[row]
        age = age + 1 if uphill >= 0 else 1
        momentum = (age - 1) / age
        for row in range(len(duals)):
            ahead[row] = moved[row] + momentum * (moved[row] - duals[row])
            duals[row] = moved[row]
    return age
