"""What an operation takes, from its request type.

Signatures, docstrings, flags, type stubs and the reference page are all made from this.
"""

import dataclasses
import functools
import inspect
import operator
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import Parameter
from typing import Any, Literal, get_args

from ppi.core.methods import Method, options_by_name
from ppi.core.options import OptionInfo, describe
from ppi.core.runtime import Runtime
from ppi.operations.framework.fields import FieldInfo, Role, fields_of
from ppi.operations.framework.request import Request, TableChoices


@dataclass(frozen=True)
class Keyword:
    """`default` is `Parameter.empty` if it is required, and `...` if the method decides."""

    name: str
    annotation: Any
    default: Any
    help: str
    # The OptionInfo or FieldInfo that declares it, and its heading in a command's help.
    info: Any = None
    section: str = "Options"
    positional: bool = False

    @property
    def meaning(self) -> str:
        """The help, for places that show no signature."""
        return f"Required. {self.help}" if self.default is Parameter.empty else self.help


RUNTIME = Keyword("runtime", Runtime | None, None, "Hears of progress, and can cancel the work.")


def own_keywords(request: type[Request[Any]]) -> list[Keyword]:
    """The request's own fields, first those that can go by position."""
    declared: tuple[Any, ...] = (*describe(request), *fields_of(request, *get_args(Role)))
    infos = {info.name: info for info in declared}
    choosers = {i.chosen_by: i.subject.names for i in fields_of(request, "method_options")}
    keywords, positional = [], True
    for field in sorted(dataclasses.fields(request), key=lambda field: field.kw_only is True):
        if isinstance(info := infos[field.name], OptionInfo):
            keyword = option_keyword(info, choosers.get(field.name, ()))
        else:
            positional &= info.role not in ("group", "method_options")
            if info.role == "group":
                continue
            keyword = _field_keyword(field, info)
        keywords.append(replace(keyword, positional=positional and not field.kw_only))
    return keywords


def group_keywords(options: type, section: str = "Options") -> list[Keyword]:
    return [replace(option_keyword(info), section=section) for info in describe(options)]


def method_keywords(methods: Iterable[Method[Any]]) -> list[Keyword]:
    """One keyword for each name, however many methods declare it."""
    return list(map(_method_keyword, options_by_name(methods).values()))


def all_keywords(request: type[Request[Any]]) -> list[Keyword]:
    """Each name once. One that a request shares with its methods is the request's."""
    shared = own_keywords(request)
    for info in fields_of(request, "group"):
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
        kind = Parameter.POSITIONAL_OR_KEYWORD if k.positional else Parameter.KEYWORD_ONLY
        parameters.append(Parameter(k.name, kind, default=k.default, annotation=k.annotation))
    return inspect.Signature(parameters, return_annotation=returns)


def docstring_of(request: type[Request[Any]], about: str | None = None) -> str:
    """`about` takes the place of the request's own docstring."""
    sections = [about or inspect.getdoc(request) or ""]
    keywords = {keyword.name: keyword.help for keyword in (*all_keywords(request), RUNTIME)}
    for title, helps in {"Args:": keywords, "Further tables:": request.extra_tables}.items():
        entries = [
            textwrap.fill(f"{name}: {help}", 96, initial_indent=" " * 4, subsequent_indent=" " * 8)
            for name, help in helps.items()
        ]
        sections += ["\n".join([title, *entries])] if entries else []
    return "\n\n".join(sections)


def option_keyword(info: OptionInfo, methods: tuple[str, ...] = ()) -> Keyword:
    """Its help also says what it may be, and what it is by default."""
    sentences = [info.help]
    if choices := methods or info.choices:
        sentences.append(f"{'Any' if info.repeated else 'One'} of: {', '.join(choices)}.")
    if info.limits:
        sentences.append(f"{info.range.capitalize()}.")
    if info.stated_default:
        sentences.append(f"Default: {info.stated_default}.")
    help = " ".join(sentences)
    return Keyword(info.name, _annotation(info), info.default, help, replace(info, choices=choices))


def _method_keyword(by_method: Mapping[str, OptionInfo]) -> Keyword:
    """Its help is what each method says, with those that say the same named together."""
    owners: dict[str, list[str]] = {}
    for method, info in by_method.items():
        owners.setdefault(option_keyword(info).help, []).append(method)
    help = " ".join(f"{', '.join(methods)}: {said}" for said, methods in owners.items())
    infos = by_method.values()
    default = info.default if all(other.default == info.default for other in infos) else ...
    if any(other.kind != info.kind for other in infos):
        info = replace(info, kind=str)  # so that each method converts a flag's text for itself
    annotation = _union(map(_annotation, infos))
    return Keyword(info.name, annotation, default, help, info, "Options of single methods")


def _field_keyword(field: dataclasses.Field[Any], info: FieldInfo) -> Keyword:
    default = Parameter.empty if field.default is dataclasses.MISSING else field.default
    if info.role == "method_options":
        help = f"The own options of what `{info.chosen_by}` names. They may also go as keywords."
        return Keyword(field.name, Mapping[str, Any], {}, help, info)
    if info.role == "attachment":
        help = f"{info.help} Give its format: {' or '.join(info.subject)}."
        return Keyword(field.name, Literal[info.subject] | None, None, help, info)
    if info.role != "source":
        return Keyword(field.name, field.type, default, info.help, info)
    # As text, since a source may be a DataFrame and not every operation imports pandas.
    annotation, help = "Input", info.help
    if info.parts:
        annotation = f"tuple[{', '.join(['Input'] * len(info.parts))}]"
        help += f" Give {' and '.join(info.parts)} together."
    if info.repeated:
        annotation, help = f"{annotation} | Sequence[{annotation}]", f"{help} It may be a list."
    return Keyword(field.name, annotation + " | None" * (default is None), default, help, info)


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
