"""LPBN at a fixed level, and the search for its best level.

Only the level ties the blocks together, and the optimum is convex in it. Any duals give a line
that lies under the optimum at every level, so two lines can prove a minimum. While the blocks are
small, a few likely levels are tried. Otherwise the level is solved for as one more column.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ppi.domains.arrays import Floats
from ppi.domains.methods.lp.margins import Margins
from ppi_solvers.program import LinearProgram
from ppi_solvers.solver import Solver
from ppi_solvers.zero_one.optimum import Optimum, ProvedAnswer, UnsolvedError, answer_from
from ppi_solvers.zero_one.parts import has_large_block

# In margins. Real networks have their best level at 1 or 3, and a level just beside proves it.
_LIKELY_LEVEL, _BESIDE = 3, np.array([1.004, 0.996])
# In margins: the first range of levels ends here. It grows by the factor while that is too low.
_FIRST_CEILING, _HIGHER = 8, 4
_SAME_LEVEL = 1e-6
_FLAT = 1e-4
_NO_GAP = 1e-9
# Rounds for which a gap is not accepted while they may yet prove the best probe.
ROUNDS_TO_PROVE = 10


@dataclass(frozen=True)
class _Line:
    """Under the optimum at every level."""

    intercept: float
    slope: float

    @classmethod
    def of(cls, margins: Margins, duals: Floats) -> "_Line":
        live = np.flatnonzero(duals)
        reduced_costs = -duals[live] @ margins.matrix[live]
        # No rate needs to pass level + margin, which limits what a negative reduced cost can gain.
        unmet = np.minimum(reduced_costs, 0).sum()
        # A non-interacting row of one column need push no harder than that column pulls.
        rows, columns = margins.lone_negatives
        spare = np.clip(reduced_costs[columns], 0, -duals[rows]).sum()
        intercept = margins.margin * (np.abs(duals).sum() - spare + unmet)
        return cls(float(intercept), float(duals.sum() + spare + unmet))

    def at(self, level: float) -> float:
        return self.intercept + self.slope * level


def _bound(lines: list[_Line], lowest: float) -> float:
    """The lowest point of the lines' upper envelope, from the lowest level up."""
    bounds = [0.0]
    for rising in (line for line in lines if line.slope >= 0):
        bounds.append(rising.at(lowest))
        for falling in (line for line in lines if line.slope < 0):
            crossing = (falling.intercept - rising.intercept) / (rising.slope - falling.slope)
            bounds.append(rising.at(max(crossing, lowest)))
    return max(bounds)


class Probe:
    """The optimum at one level."""

    def __init__(self, margins: Margins, level: float, solver: Solver) -> None:
        self.level, self._margins = level, margins
        # No rate needs to pass this unit. Bounds beyond it never bind, so the duals hold without.
        self._unit = level + margins.margin
        zeros = np.zeros(len(margins.multiplicity))
        program = margins.program(level, zeros, zeros + 2 * self._unit, self._unit)
        self.optimum = Optimum(program, solver, f"Threshold {-math.expm1(-level):.4g}")
        self.line = _Line.of(margins, self.optimum.duals)
        # Where the two are equal, a solver's rounding shows far less in the duals' figure.
        self.objective = (
            self.line.at(level) if self.optimum.exact else self.optimum.objective * self._unit
        )

    def answer(self) -> ProvedAnswer:
        found = self.optimum.of_least_norm(1 / self._margins.multiplicity)
        return replace(found.scaled(self._unit), bound=self.line.at(self.level))


def solve_free(margins: Margins, solver: Solver) -> tuple[ProvedAnswer, float]:
    """The least-norm optimum over all levels, and its level."""
    search = _Search(margins, solver)
    try:
        found = search.run()
    except UnsolvedError:
        found = None
    best = search.best
    if found is None or not (found[0].optimal or found[0].objective < best.objective):
        found = replace(best.answer(), optimal=search.is_proved()), best.level
    answer, level = found
    return (answer if answer.optimal else replace(answer, bound=search.bound)), level


class _Search:
    """The best level that has been tried alone, and the lines that all solves have given."""

    def __init__(self, margins: Margins, solver: Solver) -> None:
        self._margins, self._solver = margins, solver
        self.best = Probe(margins, margins.margin, solver)
        self._lines = [self.best.line]
        # Every best level is in this range.
        self._lowest, self._highest = margins.margin, math.inf

    @property
    def bound(self) -> float:
        return _bound(self._lines, self._margins.margin)

    def is_proved(self) -> bool:
        """Whether the best probe is optimal, and every other level is worse."""
        level, reached = self.best.level, self.best.objective * (1 - _NO_GAP)
        slopes = [line.slope for line in self._lines if line.at(level) >= reached]
        if not (self.best.optimum.exact and slopes):
            return False
        return max(slopes) > _FLAT and (level == self._margins.margin or min(slopes) < -_FLAT)

    def run(self) -> tuple[ProvedAnswer, float] | None:
        """The answer with the level as a column, or None if the best probe has to do."""
        margin = self._margins.margin
        if self.is_proved():
            return None
        large = has_large_block(self._margins.matrix)
        if not large:
            self._probe(_LIKELY_LEVEL * margin)
            for beside in self.best.level * _BESIDE:
                if self._lowest < beside < self._highest and not self.is_proved():
                    self._probe(float(beside))
        ceiling = _FIRST_CEILING * margin
        while not (self.is_proved() or self._solver.expired()):
            levels = self._lowest, min(ceiling, self._highest)
            # No rate needs to pass level + margin.
            zeros, unit = np.zeros(len(self._margins.multiplicity)), (levels[1] + margin) / 2
            program = self._margins.program_within(levels, zeros, zeros + 2 * unit, unit)
            if large:
                answer = self._solve_large(program, levels[1], unit)
            else:
                answer = Optimum(program, self._solver).of_least_norm(self._margins.weights_within)
            found = self._margins.at_best_level(answer.scaled(unit), levels) if answer else None
            # By convexity, what is best inside a range is best anywhere.
            if found and (found[1] < ceiling * (1 - _SAME_LEVEL) or not found[0].optimal):
                return found
            ceiling *= _HIGHER
        return None

    def _probe(self, level: float) -> None:
        probe = Probe(self._margins, level, self._solver)
        self._lines.append(probe.line)
        if probe.optimum.exact and probe.line.slope < -_FLAT:
            self._lowest = level
        if probe.optimum.exact and probe.line.slope > _FLAT:
            self._highest = level
        self.best = min(self.best, probe, key=lambda probe: probe.objective)

    def _solve_large(self, program: LinearProgram, top: float, unit: float) -> ProvedAnswer | None:
        """None as soon as the rounds prove the best probe, or show the range to be too low."""
        from ppi_solvers.zero_one.large import LargeSolve  # numba is slow to import

        margins, solver = self._margins, self._solver

        def finish(solve: LargeSolve) -> ProvedAnswer | None:
            rounds_within_gap = 0
            for iterate in solve.rounds():
                line, reached = _Line.of(margins, iterate.duals), solve.objective * unit
                self._lines.append(line)
                at_ceiling = iterate.values[-1] == 0 and line.at(top / 2) > reached + _FLAT
                if self.is_proved() or (at_ceiling and line.slope < 0):
                    return None
                rounds_within_gap += solve.is_within(solver.gap, self.bound / unit)
                provable = self.best.objective <= reached * (1 + _NO_GAP)
                if solve.may_stop and rounds_within_gap > ROUNDS_TO_PROVE * provable:
                    break
            return answer_from(program, solve.best, margins.weights_within, solver)

        (answer,) = solver.map("Fitting the threshold", finish, [LargeSolve(program, solver)])
        return answer
