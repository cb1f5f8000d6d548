"""Domain interactions from protein networks, gene selection and enrichment.

Every command is a function here, with its flags as keywords: `ppi.infer`, `ppi.lookup`,
`ppi.classify`, `ppi.enrich` and so on. A `Client` has the same functions, done by a server.
"""

from __future__ import annotations

import pkgutil
from typing import TYPE_CHECKING

from ppi.core.version import __version__ as __version__

if TYPE_CHECKING:
    from ppi.core.errors import PpiError as PpiError
    from ppi.core.runtime import Runtime as Runtime
    from ppi.domains.model.model import Model as Model
    from ppi.formats.writing import write_table as write_table
    from ppi.operations.framework.fields import Dataset as Dataset
    from ppi.operations.framework.result import Result as Result
    from ppi.operations.requests.stored.example import example_path as example_path
    from ppi.operations.workspace.functions import *  # noqa: F403
    from ppi.operations.workspace.local import LocalWorkspace as LocalWorkspace
    from ppi.service.client import Client as Client

# Imported on first use, so that a program pays only for what it calls.
_FUNCTIONS = "ppi.operations.workspace.functions"
_HOMES = {
    "Client": "ppi.service.client",
    "Dataset": "ppi.operations.framework.fields",
    "LocalWorkspace": "ppi.operations.workspace.local",
    "Model": "ppi.domains.model.model",
    "PpiError": "ppi.core.errors",
    "Result": "ppi.operations.framework.result",
    "Runtime": "ppi.core.runtime",
    "batch": "ppi.operations.workspace.batch",
    "example_path": "ppi.operations.requests.stored.example",
    "write_table": "ppi.formats.writing",
}


def save_model(model: Model, name: str, overwrite: bool = False) -> None:
    """Save a model under $PPI_HOME, where the commands and a server find it by name."""
    from ppi.operations.framework.kinds import Product
    from ppi.operations.requests.domains.model_kind import MODEL
    from ppi.operations.workspace.local import LocalWorkspace

    LocalWorkspace().save(Product(MODEL, model), name, overwrite)


def load_model(name: str) -> Model:
    """A model that was saved under $PPI_HOME."""
    from ppi.operations.requests.domains.model_kind import MODEL
    from ppi.operations.workspace.local import LocalWorkspace

    return LocalWorkspace().load(MODEL, name)


def __dir__() -> list[str]:
    functions = pkgutil.resolve_name(f"{_FUNCTIONS}:NAMES")
    return sorted(["__version__", "load_model", "save_model", *_HOMES, *functions])


# Hidden from type checkers, which would otherwise let any misspelt name pass.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name.startswith("_"):
            raise AttributeError(f"module 'ppi' has no attribute {name!r}")
        return pkgutil.resolve_name(f"{_HOMES.get(name, _FUNCTIONS)}:{name}")
