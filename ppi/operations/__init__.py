"""What a user can ask for. Each request type, such as `InferRequest`, can be imported from here."""

from typing import Any

from ppi.operations.table import REQUEST_TYPES


def __getattr__(name: str) -> Any:
    if name not in REQUEST_TYPES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return REQUEST_TYPES[name].request
