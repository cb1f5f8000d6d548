"""The program of LPBN and EMLP: interacting pairs belong above a level, and others below it."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints
from ppi.domains.methods.lp.options import MarginOptions
from ppi.domains.methods.lp.running import check_program_fits
from ppi.domains.network.rows import Rows
from ppi_solvers.program import LinearProgram
from ppi_solvers.zero_one.optimum import ProvedAnswer


class Margins:
    """A row for each set of interacting pairs and each set of others. The level is b."""

    def __init__(self, rows: Rows, options: MarginOptions, runtime: Runtime) -> None:
        check_program_fits(rows.matrix, runtime)
        order = rows.shortest_first
        positive, negative = order[rows.positive[order] > 0], order[rows.negative[order] > 0]
        self.margin = options.margin
        self.matrix = rows.matrix[np.concatenate([positive, negative])]
        self.multiplicity = rows.multiplicity
        # What each column of `program_within` counts for in the norm.
        self.weights_within = np.append(1 / self.multiplicity, 0)
        self.positive = np.arange(self.matrix.shape[0]) < len(positive)
        negative_weights = rows.negative[negative] * options.negative_weight
        self._dual_lower = np.concatenate([np.zeros(len(positive)), -negative_weights])
        self._dual_upper = np.concatenate([rows.positive[positive], np.zeros(len(negative))])

    @cached_property
    def lone_negatives(self) -> tuple[Ints, Ints]:
        """The non-interacting rows that have one column, and those columns, each at most once."""
        rows = np.flatnonzero(~self.positive & (np.diff(self.matrix.indptr) == 1))
        held = self.matrix.indices[self.matrix.indptr[rows]]
        columns, firsts = np.unique(held, return_index=True)
        return rows[firsts], columns

    def program(self, level: float, lower: Floats, upper: Floats, unit: float = 1) -> LinearProgram:
        """At a fixed level, in a unit that suits the solvers' absolute tolerances."""
        return LinearProgram(
            cost=np.zeros(len(lower)),
            lower=lower / unit,
            upper=upper / unit,
            matrix=self.matrix,
            target=np.where(self.positive, level + self.margin, level - self.margin) / unit,
            dual_lower=self._dual_lower,
            dual_upper=self._dual_upper,
        )

    def program_within(
        self, levels: tuple[float, float], lower: Floats, upper: Floats, unit: float
    ) -> LinearProgram:
        """The level's distance below the highest adds to every row: one more column of ones."""
        lowest, highest = levels
        program = self.program(highest, lower, upper, unit)
        ones = sparse.csr_array(np.ones((self.matrix.shape[0], 1)))
        return replace(
            program,
            cost=np.append(program.cost, 0),
            lower=np.append(program.lower, 0),
            upper=np.append(program.upper, (highest - lowest) / unit),
            matrix=sparse.hstack([self.matrix, ones], format="csr"),
        )

    def at_best_level(
        self, answer: ProvedAnswer, levels: tuple[float, float]
    ) -> tuple[ProvedAnswer, float]:
        """An answer to `program_within` as rates alone, and their lowest best level."""
        rates = answer.values[:-1]
        level = float(np.clip(self.best_level(rates), *levels))
        objective = self.program(level, rates, rates).objective(rates)
        return replace(answer, values=rates, objective=objective), level

    def best_level(self, rates: Floats) -> float:
        """The lowest level at which these rates cost least: a weighted quantile of the kinks."""
        if self.positive.all():
            return self.margin
        kinks = self.matrix @ rates - np.where(self.positive, self.margin, -self.margin)
        order = np.argsort(kinks)
        slopes = self._dual_lower.sum() + np.cumsum((self._dual_upper - self._dual_lower)[order])
        return max(float(kinks[order[np.argmax(slopes > -1e-6)]]), self.margin)
