"""The options that the linear programming methods share."""

import math

from ppi.core.errors import InputError, unknown_name
from ppi.core.options import Options, option
from ppi_solvers.backends.table import Backend, all_backends, find_backend


class SolverOptions(Options):
    solver: str = option(
        "highs", "The LP solver: highs, scipy, cbc, glpk, or another that PuLP finds."
    )
    time_limit: float | None = option(
        1800.0, "Seconds after which the best answer so far is returned.", above=0
    )
    gap: float = option(
        2e-4,
        "The proved relative gap at which a program too large to solve exactly is left. "
        "With 0 it is solved exactly, however large.",
        at_least=0,
        below=1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.backend()

    def backend(self) -> Backend:
        if (found := find_backend(self.solver)) is None:
            raise unknown_name("solver", self.solver, (row.name for row in all_backends()))
        return found


class MarginOptions(SolverOptions):
    threshold: float | None = option(
        None,
        "The probability that separates interacting pairs from others. By default it is fitted.",
        above=0,
        below=1,
    )
    margin: float = option(
        0.01,
        "How far from the threshold a pair must be to cost nothing, in units of −ln(1 − p).",
        at_least=1e-4,
        at_most=1,
    )
    negative_weight: float = option(
        1.0,
        "The cost of a non-interacting pair's error, against an interacting pair's.",
        at_least=1e-4,
        at_most=1e4,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.level is not None and self.level < self.margin * (1 - 1e-9):
            raise InputError(
                f"`threshold` must be at least {-math.expm1(-self.margin):.9g} with a margin "
                f"of {self.margin:g}, or no pair could be that far below it."
            )

    @property
    def level(self) -> float | None:
        """b, the threshold as a rate."""
        return None if self.threshold is None else -math.log1p(-self.threshold)
