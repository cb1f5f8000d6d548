"""The type stubs through which editors and mypy see the operations' functions."""

import inspect
import re
import sys
import textwrap
import types
import typing
from inspect import Parameter
from typing import Any

from ppi.domains.model.model import Model
from ppi.operations.framework.fields import fields_of
from ppi.operations.framework.keywords import RUNTIME, all_keywords
from ppi.operations.framework.request import Request
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS
from ppi.operations.workspace import functions
from ppi.operations.workspace.base import Workspace
from ppi.operations.workspace.batch import batch

_HEADER = """\
# Generated from the request types by `make api`. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

from ppi.core.runtime import Runtime
from ppi.operations.framework.inputs import Input"""
_INDENT = " " * 4


def calls_stub() -> str:
    """A workspace's methods."""
    methods = []
    for name, operation in OPERATIONS.items():
        request = operation.request
        parameters, returns = ["self", *_parameters(request)], request.response_type().__name__
        methods.append(_function(name, parameters, returns, inspect.getdoc(request), _INDENT))
    return _stub([], "\n".join(["class Calls:", *methods]))


def functions_stub() -> str:
    """The functions of `ppi`: a workspace's methods, but for `infer` and `batch`."""
    names = _wrapped(f"__all__ = {['batch', *functions.NAMES]}", "")
    bound = [f"{name} = _local.{name}" for name in functions.NAMES if name != "infer"]
    return _stub(
        [Request, Workspace],
        f"{names}\nNAMES: list[str]\nINFER_HELP: str",
        "\n".join(["_local: Workspace", *bound]),
        _function("infer", _parameters(InferRequest), "Model", functions.INFER_HELP),
        *map(_batch_overload, sorted(JOB_OPERATIONS)),
    )


def _stub(imported: list[type], *blocks: str) -> str:
    """It also imports the responses' types, and those that can go in place of a saved name."""
    for request in (operation.request for operation in OPERATIONS.values()):
        imported.append(request.response_type())
        stored = {info.name for info in fields_of(request, "stored")}
        text = " ".join(_type(k.annotation) for k in all_keywords(request) if k.name in stored)
        # A lookup names `Model` without importing it.
        modules = [{"Model": Model}, *(vars(sys.modules[b.__module__]) for b in request.__mro__)]
        for name in set(re.findall(r"\b[A-Z]\w+", text)) - {"None"}:
            imported.append(next(module[name] for module in modules if name in module))
    imports = sorted({f"from {kind.__module__} import {kind.__name__}" for kind in imported})
    return "\n\n".join(["\n".join([_HEADER, *imports]), *blocks]) + "\n"


def _batch_overload(name: str) -> str:
    """In a batch every argument is a keyword, and any may be in `each` instead."""
    keywords = all_keywords(OPERATIONS[name].request)
    parameters = [f"operation: Literal[{name!r}]", "each: Mapping[str, Sequence[Any]]", "*"]
    parameters += [f"{k.name}: {_type(k.annotation)} = ..." for k in keywords]
    about = inspect.getdoc(batch)
    return "@overload\n" + _function("batch", parameters, "list[Request[Result]]", about)


def _function(name: str, parameters: list[str], returns: str, about: Any, indent: str = "") -> str:
    head = _wrapped(f"def {name}({', '.join(parameters)}) -> {returns}:", indent)
    return head + "\n" + textwrap.indent(f'"""{about}"""', indent + _INDENT)


def _parameters(request: type[Request[Any]]) -> list[str]:
    keywords, parameters = [*all_keywords(request), RUNTIME], []
    for k in keywords:
        default = "..." if k.default is ... else repr(k.default)
        ending = "" if k.default is Parameter.empty else f" = {default}"
        parameters.append(f"{k.name}: {_type(k.annotation)}{ending}")
    parameters.insert(sum(k.positional for k in keywords), "*")
    return parameters


def _wrapped(line: str, indent: str) -> str:
    """Broken only after commas."""
    joined = re.sub(r"(?<!,) ", "\0", line)
    indents: dict[str, Any] = {"initial_indent": indent, "subsequent_indent": indent + 2 * _INDENT}
    lines = textwrap.fill(joined, 100, break_long_words=False, break_on_hyphens=False, **indents)
    return lines.replace("\0", " ")


def _type(annotation: Any) -> str:
    """An annotation as source text."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if isinstance(annotation, str):
        return annotation
    if origin in (typing.Union, types.UnionType):
        return " | ".join(map(_type, arguments))
    if origin is typing.Literal:
        return f"Literal[{', '.join(map(repr, arguments))}]"
    if origin:
        return f"{origin.__name__}[{', '.join(map(_type, arguments))}]"
    return "None" if annotation is types.NoneType else annotation.__name__
