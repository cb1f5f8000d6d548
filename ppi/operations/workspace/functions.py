"""The functions of `ppi`, which work under $PPI_HOME. Type checkers read functions.pyi instead."""

import functools
from collections.abc import Callable
from typing import Any

from ppi.operations.workspace.base import Workspace
from ppi.operations.workspace.local import LocalWorkspace

NAMES = [name for name in dir(Workspace) if not name.startswith("_")]
INFER_HELP = """Infer which domain pairs interact, from a network and each protein's domains.

Returns the `Model`, whose `domain_pairs` holds every candidate, best score first."""


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in NAMES:
        raise AttributeError(f"module 'ppi' has no attribute {name!r}")
    return _infer_function() if name == "infer" else getattr(LocalWorkspace(), name)


@functools.cache
def _infer_function() -> Callable[..., Any]:
    """Here, unlike on a server, the model itself can be handed over."""
    from ppi.domains.model.model import Model
    from ppi.operations.framework.keywords import docstring_of, signature_of
    from ppi.operations.requests.domains.inference import InferRequest

    def infer(*arguments: Any, **options: Any) -> Model:
        return LocalWorkspace().infer(*arguments, **options).product.value

    infer.__signature__ = signature_of(InferRequest, Model)
    infer.__doc__ = docstring_of(InferRequest, INFER_HELP)
    infer.__module__, infer.__qualname__ = "ppi", "infer"
    return infer
