"""Blocks too large for simplex as they stand.

The primal–dual method comes near an optimum. Within a small box around its values and duals most
rows and columns are decided, and simplex solves the rest exactly. If the box holds an optimum in
its interior, that answer is optimal for the whole, which the duals then prove; if not, the box
grows where it was in the way.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ppi.domains.arrays import Floats
from ppi.domains.lp.parts import Point, better, solve_directly, starting_point
from ppi.domains.lp.session import Session
from ppi_solvers.program import LinearProgram
from ppi_solvers.solution import Solution

# Simplex takes over once the gap has shrunk to this share of what it was after the first round,
# or after this many rounds.
_NEAR, _MOST_ROUNDS = 2e-4, 30
# In entries of the matrix: a box that leaves more is not tried, unless no gap is allowed.
_LARGEST_BOX = 400_000
# The box is as wide as the points have moved in this many rounds, but no narrower than these.
_ROUNDS_COMPARED, _LEAST_VALUE_RADIUS, _LEAST_DUAL_RADIUS = 3, 1e-5, 0.02
_SLACK = 1e-7


def solve_large(program: LinearProgram, session: Session) -> Point:
    """Exact if simplex can take what is left; else within the session's gap, or the time limit."""
    progress = _Approach(program, session)
    first_gap = progress.gap if progress.advance() else 0
    while (
        progress.gap > _NEAR * first_gap and progress.rounds < _MOST_ROUNDS and progress.advance()
    ):
        pass
    if not session.expired():
        for point in _solve_in_boxes(program, progress.recent, session):
            if point.exact:
                return point
            progress.best = better(program, progress.best, point)
    while progress.gap > session.gap * abs(progress.objective) and progress.advance():
        pass
    return progress.best


class _Approach:
    """The primal–dual method's rounds, and the best of them."""

    def __init__(self, program: LinearProgram, session: Session) -> None:
        self._session, self._points = session, session.solver.approach(program)
        self.recent: deque[Solution] = deque(maxlen=_ROUNDS_COMPARED + 1)
        self.best, self.rounds = starting_point(program), 0
        self.objective = program.objective(self.best.values)
        self._bound = program.bound(self.best.duals)

    @property
    def gap(self) -> float:
        return self.objective - self._bound

    def advance(self) -> bool:
        """One more round, unless time is up."""
        latest = next(self._points, None)
        if latest is None:
            return False
        self.rounds += 1
        self.recent.append(latest)
        if latest.objective < self.objective:
            self.objective, self.best = latest.objective, replace(self.best, values=latest.values)
        if latest.bound > self._bound:
            self._bound, self.best = latest.bound, replace(self.best, duals=latest.duals)
        return True


def _solve_in_boxes(
    program: LinearProgram, recent: deque[Solution], session: Session
) -> Iterator[Point]:
    values, duals = recent[-1].values, recent[-1].duals
    value_radii = _radii(values - recent[0].values, _LEAST_VALUE_RADIUS)
    dual_radii = _radii(duals - recent[0].duals, _LEAST_DUAL_RADIUS)
    while not session.expired():
        box = _decided(
            replace(
                program,
                lower=np.maximum(program.lower, values - value_radii),
                upper=np.minimum(program.upper, values + value_radii),
                dual_lower=np.maximum(program.dual_lower, duals - dual_radii),
                dual_upper=np.minimum(program.dual_upper, duals + dual_radii),
            )
        )
        rows, columns = box.dual_lower < box.dual_upper, box.lower < box.upper
        inside = box.restricted(rows, columns, box.lower, box.dual_lower)
        if session.gap and inside.matrix.nnz > _LARGEST_BOX:
            return
        found = solve_directly(inside, session.solver)
        point = Point(box.lower.copy(), box.dual_lower.copy(), exact=False)
        point.values[columns], point.duals[rows] = found.values, found.duals
        pull = program.shortfalls(point.values)
        held_rows = _held_back(
            pull, program.dual_lower, program.dual_upper, box.dual_lower, box.dual_upper
        )
        pull = -program.reduced_costs(point.duals)
        held_columns = _held_back(pull, program.lower, program.upper, box.lower, box.upper)
        yield replace(point, exact=found.exact and not (held_rows.any() or held_columns.any()))
        value_radii *= np.where(held_columns, 16, 2 if held_columns.any() else 1)
        dual_radii *= np.where(held_rows, 16, 2 if held_rows.any() else 1)


def _radii(moves: Floats, least: float) -> Floats:
    typical = np.sqrt(moves @ moves / max(np.count_nonzero(moves), 1))
    return 4 * np.abs(moves) + max(typical, least)


def _decided(box: LinearProgram) -> LinearProgram:
    """Each range shrunk to one end if nothing in the box could pull it from there."""
    for _ in range(4):
        over, short = box.shortfalls(box.lower) < 0, box.shortfalls(box.upper) > 0
        box = replace(
            box,
            dual_lower=np.where(short, box.dual_upper, box.dual_lower),
            dual_upper=np.where(over, box.dual_lower, box.dual_upper),
        )
        costly, gainful = (
            box.reduced_costs(box.dual_upper) > 0,
            box.reduced_costs(box.dual_lower) < 0,
        )
        box = replace(
            box,
            lower=np.where(gainful, box.upper, box.lower),
            upper=np.where(costly, box.lower, box.upper),
        )
    return box


def _held_back(
    pull: Floats, lower: Floats, upper: Floats, box_lower: Floats, box_upper: Floats
) -> Floats:
    """Where the box, and not a true bound, is what resists the pull."""
    return ((pull > _SLACK) & (box_upper < upper)) | ((pull < -_SLACK) & (box_lower > lower))
