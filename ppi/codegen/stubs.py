"""The type stubs through which editors and mypy see the operations' functions."""

import inspect
import re
import sys
import textwrap
import types
import typing
from collections.abc import Iterable
from inspect import Parameter
from typing import Any

from ppi.domains.model.model import Model
from ppi.operations.framework.fields import fields_of
from ppi.operations.framework.keywords import (
    RUNTIME,
    Keyword,
    all_keywords,
    group_keywords,
    method_keywords,
    own_keywords,
)
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS, Operation
from ppi.operations.workspace import functions
from ppi.operations.workspace.batch import batch

_HEADER = """\
# Generated from the request types by `make api`. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack, overload

from ppi.core.runtime import Runtime
from ppi.operations.framework.inputs import Input"""
_INDENT = " " * 4


def calls_stub() -> str:
    """A TypedDict for each set of shared options and each operation, and the methods."""
    shared: dict[str, list[Keyword]] = {}
    own, methods = [], []
    for operation in OPERATIONS.values():
        if _rest(operation, ""):
            own.append(_keywords_class(operation, shared))
        returns = operation.request.response_type().__name__
        about = inspect.getdoc(operation.request) or ""
        methods.append(_function(operation, returns, about, _INDENT))
    classes = [_typed_dict(name, ["TypedDict"], keywords) for name, keywords in shared.items()]
    imports = _imports(OPERATIONS.values())
    return _stub(imports, *classes, *own, "\n".join(["class Calls:", *methods]))


def functions_stub() -> str:
    """The functions of `ppi`: a workspace's methods, but for `infer` and `batch`."""
    jobs = [operation for operation in OPERATIONS.values() if operation.name in JOB_OPERATIONS]
    imports = [
        *_imports(jobs),
        "from ppi.operations.workspace import calls",
        "from ppi.operations.framework.request import Request",
        "from ppi.operations.workspace.base import Workspace",
    ]
    names = _wrapped(f"__all__ = {['batch', *functions.NAMES]}", "")
    bound = [f"{name} = _local.{name}" for name in functions.NAMES if name != "infer"]
    infer = next(operation for operation in jobs if operation.request is InferRequest)
    return _stub(
        imports,
        f"{names}\nNAMES: list[str]\nINFER_HELP: str",
        "\n".join(["_local: Workspace", *bound]),
        _function(infer, "Model", functions.INFER_HELP, ""),
        "\n".join(_batch_overload(operation, operation is jobs[0]) for operation in jobs),
    )


def _stub(imports: list[str], *blocks: str) -> str:
    return "\n\n".join(["\n".join([_HEADER, *sorted(imports)]), *blocks]) + "\n"


def _imports(operations: Iterable[Operation]) -> list[str]:
    """The types of the responses, and of the saved things that can go in place of a name."""
    found = set()
    for request in (operation.request for operation in operations):
        found.add(request.response_type())
        stored = {info.name for info in fields_of(request, "stored")}
        text = " ".join(_type(k.annotation) for k in own_keywords(request) if k.name in stored)
        # A lookup names `Model` without importing it.
        modules = [{"Model": Model}, *(vars(sys.modules[b.__module__]) for b in request.__mro__)]
        for name in set(re.findall(r"\b[A-Z]\w+", text)) - {"None"}:
            found.add(next(module[name] for module in modules if name in module))
    return [f"from {kind.__module__} import {kind.__name__}" for kind in found]


def _keywords_class(operation: Operation, shared: dict[str, list[Keyword]]) -> str:
    """What goes by keyword only. The sets that it inherits are added to `shared`."""
    request = operation.request
    keywords = {k.name: k for k in all_keywords(request) if not k.positional}
    sets = {i.subject.__name__: group_keywords(i.subject) for i in fields_of(request, "group")}
    for info in fields_of(request, "method_options"):
        family = re.sub(r"\W", "", info.subject.family.title())
        sets[f"OptionsOf{family}"] = method_keywords(info.subject)
    types_here = {name: _type(keyword.annotation) for name, keyword in keywords.items()}
    bases = []
    for name, members in sets.items():
        # A TypedDict cannot change the type of a key that it inherits.
        fits = all(types_here.get(k.name) == _type(k.annotation) for k in members)
        if members and fits and shared.setdefault(name, members) == members:
            bases.append(name)
    inherited = {keyword.name for base in bases for keyword in shared[base]}
    rest = [keyword for name, keyword in keywords.items() if name not in inherited]
    return _typed_dict(f"{operation.stem}Keywords", bases or ["TypedDict"], rest)


def _typed_dict(name: str, bases: list[str], keywords: list[Keyword]) -> str:
    lines = [f"{_INDENT}{k.name}: {_type(k.annotation)}" for k in keywords] or [f"{_INDENT}..."]
    return "\n".join([_wrapped(f"class {name}({', '.join(bases)}, total=False):", ""), *lines])


def _function(operation: Operation, returns: str, about: str, indent: str) -> str:
    """A method if it is indented."""
    positional = [k for k in own_keywords(operation.request) if k.positional]
    parameters = [*map(_parameter, positional), "*", _parameter(RUNTIME)]
    parameters = ["self"] * bool(indent) + parameters + _rest(operation, "" if indent else "calls.")
    head = _wrapped(f"def {operation.name}({', '.join(parameters)}) -> {returns}:", indent)
    return f"{head}\n{_docstring(about, indent + _INDENT)}"


def _batch_overload(operation: Operation, documented: bool) -> str:
    """In a batch every argument is a keyword, and any may be in `each` instead."""
    parameters = [f"operation: Literal[{operation.name!r}]", "each: Mapping[str, Sequence[Any]]"]
    if positional := [k for k in own_keywords(operation.request) if k.positional]:
        parameters += ["*", *(f"{k.name}: {_type(k.annotation)} = ..." for k in positional)]
    parameters += _rest(operation, "calls.")
    head = _wrapped(f"def batch({', '.join(parameters)}) -> list[Request[Result]]:", "")
    body = f"\n{_docstring(inspect.getdoc(batch) or '', _INDENT)}" if documented else " ..."
    return f"@overload\n{head}{body}"


def _rest(operation: Operation, module: str) -> list[str]:
    """The parameter for all that goes by keyword only, if anything does."""
    if all(keyword.positional for keyword in all_keywords(operation.request)):
        return []
    return [f"**options: Unpack[{module}{operation.stem}Keywords]"]


def _parameter(keyword: Keyword) -> str:
    default = "" if keyword.default is Parameter.empty else f" = {keyword.default!r}"
    return f"{keyword.name}: {_type(keyword.annotation)}{default}"


def _docstring(text: str, indent: str) -> str:
    return textwrap.indent(f'"""{text}"""', indent)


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
