"""What the Tab key offers in a shell, beyond commands, flags and files."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from ppi.core.errors import PpiError

Completer = Callable[[Any, Any, str], list[str]]


def among(choices: Iterable[str]) -> Completer:
    return lambda context, parameter, typed: [name for name in choices if name.startswith(typed)]


def saved_names(catalogue: str) -> Completer:
    """The names of the "models" or "datasets" in PPI_HOME."""

    def complete(context: Any, parameter: Any, typed: str) -> list[str]:
        from ppi.operations.workspace.local import LocalWorkspace

        with suppress(PpiError):
            items = getattr(getattr(LocalWorkspace(), f"list_{catalogue}")(), catalogue)
            return [item.name for item in items if item.name.startswith(typed)]
        return []

    return complete
