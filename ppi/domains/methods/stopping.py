"""The limits on an iterative method, and why it stopped."""

import math
import time

from ppi.core.options import Options, option

OUT_OF_TIME = "The time limit was reached before there was any answer. Raise `time_limit`."


class StoppingOptions(Options):
    max_iterations: int | None = option(
        None, "Stop after this many iterations, converged or not.", at_least=0
    )
    time_limit: float | None = option(
        None, "Seconds after which the best answer so far is returned.", above=0
    )


class Stopping:
    """The clock starts when this is made."""

    def __init__(self, limits: StoppingOptions) -> None:
        self._max_iterations = limits.max_iterations
        self._deadline = time.monotonic() + (limits.time_limit or math.inf)
        self.iterations = 0
        self.reason = ""

    def ends(self, converged: bool) -> bool:
        """Asked before each iteration; counts it if it is to be made."""
        if converged:
            self.reason = "converged"
        elif self.iterations == self._max_iterations:
            self.reason = "iteration limit"
        elif time.monotonic() > self._deadline:
            self.reason = "time limit"
        else:
            self.iterations += 1
        return bool(self.reason)

    @property
    def converged(self) -> bool:
        return self.reason == "converged"

    @property
    def summary(self) -> dict[str, object]:
        note = f"Not converged: stopped at the {self.reason}, after {self.iterations:,} iterations."
        notes = [] if self.converged else [note]
        return {"iterations": self.iterations, "stopped": self.reason, "notes": notes}
