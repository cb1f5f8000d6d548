"""The type stubs through which editors and mypy see the operations' functions."""

import inspect
import re
import textwrap
from typing import Any

from ppi.operations.framework.keywords import signature_of
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS
from ppi.operations.workspace import functions
from ppi.operations.workspace.batch import batch

# Requests name the last two as text, so that a command need not import them.
_HEADER = """\
# Generated from the request types by `make api`. Do not edit.
# ruff: noqa
# fmt: off
from typing import Any, Literal, Optional, Union, overload
from ppi.domains.model.model import Model
from ppi.operations.framework.inputs import Input"""
_QUALIFIED = re.compile(r"\b((?:ppi|collections|typing)[a-z_.]*)\.([A-Z]\w+)")


def calls_stub() -> str:
    """A workspace's methods."""
    methods = []
    for name, operation in OPERATIONS.items():
        signature = signature_of(operation.request, operation.request.response_type(), "self")
        methods.append(_function(name, signature, inspect.getdoc(operation.request)))
    return _stub("class Calls:", textwrap.indent("\n".join(methods), "    "))


def functions_stub() -> str:
    """The functions of `ppi`: a workspace's methods, but for `infer`, `update` and `batch`."""
    fits = functions.FITS
    return _stub(
        textwrap.fill(f"__all__ = {['batch', *functions.NAMES]}", 100),
        "NAMES: list[str]\nFITS: dict[str, str]\n_local: ppi.operations.workspace.base.Workspace",
        *(f"{name} = _local.{name}" for name in functions.NAMES if name not in fits),
        *(_function(n, inspect.signature(getattr(functions, n)), fits[n]) for n in fits),
        *map(_batch_overload, sorted(JOB_OPERATIONS)),
    )


def _stub(*blocks: str) -> str:
    """Types are called by their own names, and imported."""
    text = "\n".join(blocks)
    imports = {f"from {module} import {name}" for module, name in _QUALIFIED.findall(text)}
    return "\n".join([_HEADER, *sorted(imports), "", _QUALIFIED.sub(r"\2", text), ""])


def _batch_overload(name: str) -> str:
    """In a batch every argument is a keyword, and any may be in `each` instead."""
    operation, each, _ = (signature := inspect.signature(batch)).parameters.values()
    *own, _ = signature_of(OPERATIONS[name].request, list).parameters.values()  # without `runtime`
    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY, default=...) for parameter in own]
    parameters = [operation.replace(annotation=f"Literal[{name!r}]"), each, *keywords]
    about = inspect.getdoc(batch)
    return "@overload\n" + _function("batch", signature.replace(parameters=parameters), about)


def _function(name: str, signature: inspect.Signature, about: Any) -> str:
    """With a line for each parameter."""
    source = str(signature).replace("Ellipsis", "...").replace("NoneType", "None")
    head = re.sub(r", (?=\w+: |\*)", ",\n        ", f"def {name}{source}:")
    return head + "\n" + textwrap.indent(f'"""{about}"""', "    ")
