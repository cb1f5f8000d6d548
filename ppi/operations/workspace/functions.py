"""The functions of `ppi`, which work under $PPI_HOME. Type checkers read functions.pyi instead."""

import functools
from collections.abc import Callable
from typing import Any

from ppi.operations.table import OPERATIONS
from ppi.operations.workspace.base import Workspace
from ppi.operations.workspace.local import LocalWorkspace

NAMES = [name for name in dir(Workspace) if not name.startswith("_")]
# The functions that return a model, and their help.
FITS = {
    "infer": """Infer which domain pairs interact, from a network and each protein's domains.

Returns the `Model`, whose `domain_pairs` holds every candidate, best score first.""",
    "update": "Add structures, a screen or other tables to a model. Returns the new `Model`.",
}


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in NAMES:
        raise AttributeError(f"module 'ppi' has no attribute {name!r}")
    return _returning_model(name) if name in FITS else getattr(LocalWorkspace(), name)


@functools.cache
def _returning_model(name: str) -> Callable[..., Any]:
    """Here, unlike on a server, the model itself can be handed over."""
    from ppi.domains.model.model import Model
    from ppi.operations.framework.keywords import docstring_of, signature_of

    def fit(*arguments: Any, **options: Any) -> Model:
        return getattr(LocalWorkspace(), name)(*arguments, **options).product.value

    fit.__signature__ = signature_of(OPERATIONS[name].request, Model)
    fit.__doc__ = docstring_of(OPERATIONS[name].request, FITS[name])
    fit.__module__, fit.__name__, fit.__qualname__ = "ppi", name, name
    return fit
