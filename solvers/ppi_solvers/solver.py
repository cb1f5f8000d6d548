"""The adapter: a program in, a checked solution out, by the solver that was asked for."""

import copy
import importlib
import time
from dataclasses import replace
from typing import Any, Self

from ppi_solvers.arrays import Floats
from ppi_solvers.backends.table import installed_backend
from ppi_solvers.child import Child, ChildDiedError
from ppi_solvers.deadline import Deadline
from ppi_solvers.errors import SolverError
from ppi_solvers.program import LinearProgram
from ppi_solvers.solution import (
    Solution,
    Status,
    checked,
    proves_optimality,
    solved_without_entries,
)
from ppi_solvers.standard_form import Answer, StandardForm

# PIQP cannot be interrupted, and past this many entries it may take over a second.
QUICK_LEAST_NORM = 25_000
# How long after its deadline a solver may take to hand back what it has.
_GRACE_SECONDS = 1.5


class Solver:
    """One back end under one deadline. Threads may share it; closing it ends its children.

    `used` names everything that has run.
    """

    def __init__(self, name: str, deadline: Deadline | None = None) -> None:
        self.backend = installed_backend(name)
        self.deadline = deadline or Deadline()
        self.used: set[str] = set()
        self._idle_children: list[Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        while self._idle_children:
            self._idle_children.pop().close()

    def within(self, seconds: float) -> Self:
        """The same solver, for work that must end sooner than the rest."""
        hurried = copy.copy(self)
        sooner = min(self.deadline.at, time.monotonic() + seconds)
        hurried.deadline = replace(self.deadline, at=sooner)
        return hurried

    def solve(self, program: LinearProgram) -> Solution:
        """Optimal only if the solver says so and its values and duals prove it."""
        if not program.matrix.nnz:
            return solved_without_entries(program)
        answer = self._answer(program)
        if answer.status is Status.OPTIMAL and answer.duals is None:
            of_dual = self._answer(program.dual())
            status = Status.STOPPED if of_dual.status is Status.STOPPED else Status.OPTIMAL
            answer = replace(answer, status=status, duals=of_dual.values)
        if answer.status is None:
            raise SolverError(f"Solver {self.backend.name} gave no answer ({answer.message}).")
        if answer.status is Status.NO_OPTIMUM:
            return Solution(answer.status)
        solution = checked(program, answer.status, answer.values, answer.duals)
        if answer.status is Status.OPTIMAL and not proves_optimality(program, solution):
            raise SolverError(
                f"Solver {self.backend.name} called an answer optimal that is not: its objective"
                f" is {solution.objective:.9g} and its duals prove {solution.bound:.9g}."
            )
        return solution

    def least_norm(self, constraints: LinearProgram, weights: Floats) -> Floats | None:
        """The feasible point of least `weights @ x**2`, or None if time ran out or PIQP failed."""
        if self.deadline.expired():
            return None
        self.used.add("piqp")
        in_child = constraints.matrix.nnz > QUICK_LEAST_NORM
        try:
            return self._call("ppi_solvers.least_norm", (constraints, weights), in_child)
        except TimeoutError:
            return None

    def _answer(self, program: LinearProgram) -> Answer:
        if self.deadline.expired():
            return Answer(Status.STOPPED)
        backend, form = self.backend, StandardForm(program)
        self.used.add(backend.name)
        deadline = self.deadline if backend.interruptible else Deadline(self.deadline.at)
        arguments = (form, deadline, *backend.arguments)
        try:
            answer = self._call(backend.module, arguments, in_child=not backend.interruptible)
        except TimeoutError:
            answer = Answer(Status.STOPPED)
        self.deadline.expired()  # raises if the solve ended because it was cancelled
        return form.translated_back(answer)

    def _call(self, module: str, arguments: tuple[Any, ...], in_child: bool) -> Any:
        if not in_child:
            return importlib.import_module(module).solve(*arguments)
        try:
            child = self._idle_children.pop()
        except IndexError:
            child = Child(environment={"OPENBLAS_NUM_THREADS": "1"})
        try:
            return child.call(f"{module}:solve", *arguments, watch=self._stop_if_overdue)
        except ChildDiedError as error:
            raise SolverError("The solver failed: its process died.") from error
        except Exception as error:
            if not child.is_idle:  # the call was abandoned here
                raise
            raise SolverError(f"The solver failed: {type(error).__name__}: {error}.") from error
        finally:
            if child.is_idle:
                self._idle_children.append(child)
            else:
                child.close()

    def _stop_if_overdue(self) -> None:
        if self.deadline.expired() and self.deadline.seconds_left() < -_GRACE_SECONDS:
            raise TimeoutError
