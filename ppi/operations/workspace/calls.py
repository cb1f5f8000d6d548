"""A method for each row of the table of operations. Type checkers read calls.pyi instead."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from ppi.core.runtime import Runtime
from ppi.operations.framework.keywords import docstring_of, signature_of
from ppi.operations.table import OPERATIONS, Operation


class Calls:
    """Has every operation as a method, which builds the request and gives it to `run`."""


class _LazyMethod:
    """Imports its request on first use, so that a program pays only for what it calls."""

    def __init__(self, operation: Operation) -> None:
        self._operation = operation

    def __get__(self, workspace: Any, owner: type) -> Callable[..., Any]:
        return self._function.__get__(workspace, owner)

    @cached_property
    def _function(self) -> Any:
        name, request = self._operation.name, self._operation.request

        def call(self: Any, *arguments: Any, runtime: Runtime | None = None, **options: Any) -> Any:
            return self.run(request.from_flat(*arguments, **options), runtime)

        call.__signature__ = signature_of(request, request.response_type(), "self")
        call.__name__, call.__qualname__ = name, f"Calls.{name}"
        call.__doc__ = docstring_of(request)
        return call


for _name, _operation in OPERATIONS.items():
    setattr(Calls, _name, _LazyMethod(_operation))
