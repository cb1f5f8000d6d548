"""What an operation takes, from its request type.

Signatures, docstrings, flags, type stubs and the reference page are all made from this.
"""

import functools
import inspect
import operator
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from inspect import Parameter
from typing import Any, Literal

from ppi.core.methods import Method, options_by_name
from ppi.core.options import OptionInfo, Options, describe
from ppi.core.runtime import Runtime
from ppi.operations.framework.request import Request, TableChoices

RUNTIME = OptionInfo(
    "Hears of progress, and can cancel the work.", name="runtime", annotation=Runtime | None
)


def own_keywords(request: type[Request[Any]]) -> list[OptionInfo]:
    """The request's own fields, first those that can go by position."""
    choosers = {i.chosen_by: i.subject.names for i in describe(request, "method_options")}
    infos = describe(request, "option", "text", "source", "stored", "attachment", "method_options")
    own = (_explained(i, choosers.get(i.name, ())) if i.role == "option" else i for i in infos)
    return sorted(own, key=lambda info: info.kw_only)


def group_keywords(options: type[Options], section: str = "Options") -> list[OptionInfo]:
    return [replace(_explained(info), section=section, kw_only=True) for info in describe(options)]


def method_keywords(methods: Iterable[Method[Any]]) -> list[OptionInfo]:
    """One keyword for each name, however many methods declare it."""
    return list(map(_method_keyword, options_by_name(methods).values()))


def all_keywords(request: type[Request[Any]]) -> list[OptionInfo]:
    """Each name once. One that a request shares with its methods is the request's."""
    shared = own_keywords(request)
    for info in describe(request, "group"):
        shared += group_keywords(info.subject, info.name.replace("_", " ").capitalize())
    keywords = {keyword.name: keyword for keyword in shared}
    for name, by_method in request.method_options_offered().items():
        if own := keywords.get(name):
            help = f"{own.help} It also holds for: {', '.join(by_method)}."
            keywords[name] = replace(own, help=help)
        else:
            keywords[name] = _method_keyword(by_method)
    return list(keywords.values())


def signature_of(request: type[Request[Any]], returns: type, *first: str) -> inspect.Signature:
    parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in first]
    for k in (*all_keywords(request), RUNTIME):
        kind = Parameter.KEYWORD_ONLY if k.kw_only else Parameter.POSITIONAL_OR_KEYWORD
        default = Parameter.empty if k.required else k.default
        parameters.append(Parameter(k.name, kind, default=default, annotation=k.annotation))
    return inspect.Signature(parameters, return_annotation=returns)


def docstring_of(request: type[Request[Any]], about: str | None = None) -> str:
    """`about` takes the place of the request's own docstring."""
    sections = [about or inspect.getdoc(request) or ""]
    keywords = {keyword.name: keyword.meaning for keyword in (*all_keywords(request), RUNTIME)}
    for title, helps in {"Args:": keywords, "Further tables:": request.extra_tables}.items():
        entries = [
            textwrap.fill(f"{name}: {help}", 96, initial_indent=" " * 4, subsequent_indent=" " * 8)
            for name, help in helps.items()
        ]
        sections += ["\n".join([title, *entries])] if entries else []
    return "\n\n".join(sections)


def _explained(info: OptionInfo, methods: tuple[str, ...] = ()) -> OptionInfo:
    """Its help also says what it may be, and what it is by default."""
    sentences = [info.help]
    if choices := methods or info.choices:
        sentences.append(f"{'Any' if info.repeated else 'One'} of: {', '.join(choices)}.")
    if info.limits:
        sentences.append(f"{info.range.capitalize()}.")
    if info.stated_default:
        sentences.append(f"Default: {info.stated_default}.")
    return replace(info, help=" ".join(sentences), annotation=_annotation(info), choices=choices)


def _method_keyword(by_method: Mapping[str, OptionInfo]) -> OptionInfo:
    """Its help is what each method says, with those that say the same named together."""
    owners: dict[str, list[str]] = {}
    for method, info in by_method.items():
        owners.setdefault(_explained(info).help, []).append(method)
    infos = by_method.values()
    return replace(
        info,
        help=" ".join(f"{', '.join(methods)}: {said}" for said, methods in owners.items()),
        # Where they differ the method decides, and converts a flag's text for itself.
        default=info.default if all(other.default == info.default for other in infos) else ...,
        kind=info.kind if all(other.kind == info.kind for other in infos) else str,
        annotation=_union(map(_annotation, infos)),
        section="Options of single methods",
        kw_only=True,
    )


def _annotation(info: OptionInfo) -> Any:
    """What a caller may give: for a list any sequence, or one item alone."""
    if info.name == "columns" and info in describe(TableChoices):
        return str | Sequence[str] | Mapping[str, str | int]
    if not info.repeated:
        return info.annotation
    item: Any = Literal[info.choices] if info.choices else info.kind
    return _union([item, Sequence[item], *([None] if info.default is None else [])])


def _union(annotations: Iterable[Any]) -> Any:
    return functools.reduce(operator.or_, annotations)
