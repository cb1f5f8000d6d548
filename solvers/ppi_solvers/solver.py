"""The adapter: a program in, a checked solution out, by the solver that was asked for."""

import importlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from ppi_solvers.arrays import Floats
from ppi_solvers.backends.table import Backend
from ppi_solvers.child import Child, ChildDiedError
from ppi_solvers.program import LinearProgram
from ppi_solvers.solution import Solution, SolverError, Status, checked, solved_without_entries
from ppi_solvers.standard_form import StandardForm

Item = TypeVar("Item")
Output = TypeVar("Output")

# PIQP cannot be interrupted, and past this many entries it may take over a second.
_QUICK_LEAST_NORM = 25_000
# How long after its deadline a solver may take to hand back what it has.
_GRACE_SECONDS = 1.5
_REPORT_SECONDS = 0.2
# Exact steps must end this long after the start. A later one gets a share of the time so far.
EXACT_SECONDS, LATE_SHARE = 135.0, 0.2
# Each thread may have a child process, and Python's share of the work does not spread further.
_MOST_THREADS = 8


@dataclass(eq=False)
class Solver:
    """One back end under one run's limits. Threads may share it; closing it ends its children."""

    backend: Backend
    # On the clock of time.monotonic. A solve then ends with its best answer, as when cancelled.
    deadline: float = math.inf
    cancelled: Callable[[], bool] = bool
    # The relative gap at which a program is left if it is too large to solve exactly.
    gap: float = 0.0
    threads: int = 1
    # Is told a stage, and how many of how many items are done. It may raise to stop the work.
    report: Callable[[str, int, int], None] = lambda stage, done, total: None
    # The name of everything that has run.
    used: set[str] = field(default_factory=set)
    _started: float = field(default_factory=time.monotonic)
    _abandoned: threading.Event = field(default_factory=threading.Event)
    _idle_children: list[Child] = field(default_factory=list)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        while self._idle_children:
            self._idle_children.pop().close()

    def expired(self, grace: float = 0.0) -> bool:
        late = time.monotonic() >= self.deadline + grace
        return late or self._abandoned.is_set() or self.cancelled()

    def is_late(self) -> bool:
        """Whether an answer within the gap is now better than to wait for an exact one."""
        return self.gap > 0 and time.monotonic() - self._started > EXACT_SECONDS

    def for_exact_step(self) -> Self:
        """For a step that, if it drags on, may give way to an answer within the gap."""
        allowed = max(EXACT_SECONDS, (1 + LATE_SHARE) * (time.monotonic() - self._started))
        sooner = min(self.deadline, self._started + allowed)
        return replace(self, deadline=sooner) if self.gap else self

    def for_item(self) -> Self:
        """For an item of `map`: one thread, no reports, and its own time for exact steps."""
        return replace(self, threads=1, report=lambda *_: None, _started=time.monotonic())

    def map(
        self, stage: str, function: Callable[[Item], Output], items: Sequence[Item]
    ) -> Iterator[Output]:
        """On threads, which an error or Ctrl-C in this one stops in the middle of a solve."""
        with ThreadPoolExecutor(min(self.threads, _MOST_THREADS)) as pool:
            try:
                futures = deque(pool.submit(function, item) for item in items)
                for done in range(len(items)):
                    self.report(stage, done, len(items))
                    while wait([futures[0]], _REPORT_SECONDS).not_done:
                        self.report(stage, done, len(items))
                    yield futures.popleft().result()
            except BaseException:
                self._abandoned.set()
                pool.shutdown(cancel_futures=True)
                raise

    def solve(self, program: LinearProgram) -> Solution:
        """Optimal only if the solver says so and its values and duals prove it."""
        if not program.matrix.nnz:
            return solved_without_entries(program)
        claim = self._claim(program)
        if claim.status is Status.OPTIMAL and claim.duals is None:
            of_dual = self._claim(program.dual())
            status = Status.STOPPED if of_dual.status is Status.STOPPED else Status.OPTIMAL
            claim = Solution(status, claim.values, of_dual.values)
        return checked(program, claim, self.backend.name)

    def least_norm(self, constraints: LinearProgram, weights: Floats) -> Floats | None:
        """The feasible point of least `weights @ x**2`, or None if time ran out or PIQP failed."""
        in_child = constraints.matrix.nnz > _QUICK_LEAST_NORM
        return self._call("piqp", "ppi_solvers.least_norm", (constraints, weights), in_child)

    def _claim(self, program: LinearProgram) -> Solution:
        backend, form = self.backend, StandardForm(program)
        arguments = (form, self.expired if backend.interruptible else self.deadline)
        claim = self._call(
            backend.name, backend.module, arguments + backend.arguments, not backend.interruptible
        )
        return form.translated_back(claim or Solution(Status.STOPPED))

    def _call(self, name: str, module: str, arguments: tuple[Any, ...], in_child: bool) -> Any:
        """The module's `solve`, or None if time ran out."""
        if self.expired():
            return None
        self.used.add(name)
        if not in_child:
            return importlib.import_module(module).solve(*arguments)
        try:
            child = self._idle_children.pop()
        except IndexError:
            child = Child(environment={"OPENBLAS_NUM_THREADS": "1"})
        try:
            return child.call(f"{module}:solve", *arguments, watch=self._stop_if_overdue)
        except TimeoutError:
            return None
        except Exception as error:
            cause = "its process died" if isinstance(error, ChildDiedError) else error
            raise SolverError(f"Solver {name} failed: {cause}.") from error
        finally:
            if child.is_idle:
                self._idle_children.append(child)
            else:
                child.close()

    def _stop_if_overdue(self) -> None:
        if self.expired(_GRACE_SECONDS):
            raise TimeoutError
