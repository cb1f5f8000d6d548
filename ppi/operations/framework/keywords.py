"""What an operation's Python function takes, from its request type.

Signatures, docstrings, type stubs and the reference page are all made from this.
"""

import dataclasses
import functools
import inspect
import operator
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any, Literal

from ppi.core.methods import Method, options_by_name
from ppi.core.options import OptionInfo, describe
from ppi.core.runtime import Runtime
from ppi.operations.framework.fields import FieldInfo, fields_of
from ppi.operations.framework.request import Request
from ppi.operations.framework.table_choices import TableChoices


@dataclass(frozen=True)
class Keyword:
    """`default` is `Parameter.empty` if it is required, and `...` if the method decides."""

    name: str
    annotation: Any
    default: Any
    help: str
    positional: bool = False

    @property
    def meaning(self) -> str:
        """The help, for places that show no signature."""
        return f"Required. {self.help}" if self.default is Parameter.empty else self.help


RUNTIME = Keyword("runtime", Runtime | None, None, "Hears of progress, and can cancel the work.")


def own_keywords(request: type[Request[Any]]) -> list[Keyword]:
    """The request's own fields, first those that can go by position."""
    options = {info.name: info for info in describe(request)}
    keywords, positional = [], True
    for field in sorted(dataclasses.fields(request), key=lambda field: field.kw_only is True):
        info = field.metadata.get("info")
        holds_options = info is not None and info.role in ("group", "method_options")
        positional = positional and not (field.kw_only or holds_options)
        if info is None:
            keyword = option_keyword(options[field.name], request.method_names(field.name))
        elif info.role != "group":
            keyword = _field_keyword(field, info)
        else:
            continue
        keywords.append(dataclasses.replace(keyword, positional=positional))
    return keywords


def group_keywords(options: type) -> list[Keyword]:
    return [option_keyword(info) for info in describe(options)]


def method_keywords(methods: Iterable[Method[Any]]) -> list[Keyword]:
    """One keyword for each name, however many methods declare it."""
    return [
        Keyword(
            name,
            _union(map(_annotation, declared.values())),
            _common_default(info.default for info in declared.values()),
            help_by_method({method: explained(info) for method, info in declared.items()}),
        )
        for name, declared in options_by_name(methods).items()
    ]


def all_keywords(request: type[Request[Any]]) -> list[Keyword]:
    """Each name once. One that a request shares with its methods is the request's."""
    keywords = {keyword.name: keyword for keyword in own_keywords(request)}
    for info in fields_of(request, "group"):
        keywords |= {keyword.name: keyword for keyword in group_keywords(info.subject)}
    methods = (row for info in fields_of(request, "method_options") for row in info.subject)
    return [*keywords.values(), *(k for k in method_keywords(methods) if k.name not in keywords)]


def signature_of(request: type[Request[Any]], returns: type) -> inspect.Signature:
    parameters = [
        Parameter(
            keyword.name,
            Parameter.POSITIONAL_OR_KEYWORD if keyword.positional else Parameter.KEYWORD_ONLY,
            default=keyword.default,
            annotation=keyword.annotation,
        )
        for keyword in (*all_keywords(request), RUNTIME)
    ]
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


def option_keyword(info: OptionInfo, methods: Sequence[str] = ()) -> Keyword:
    return Keyword(info.name, _annotation(info), info.default, explained(info, methods))


def explained(info: OptionInfo, methods: Sequence[str] = ()) -> str:
    """An option's help, with what it may be and what it is by default."""
    sentences = [info.help]
    if choices := methods or info.choices:
        sentences.append(f"{'Any' if info.repeated else 'One'} of: {', '.join(choices)}.")
    if info.limits:
        sentences.append(f"{info.range.capitalize()}.")
    if info.stated_default:
        sentences.append(f"Default: {info.stated_default}.")
    return " ".join(sentences)


def help_by_method(helps: Mapping[str, str]) -> str:
    """What each method says of an option, with those that say the same named together."""
    owners: dict[str, list[str]] = {}
    for method, help in helps.items():
        owners.setdefault(help, []).append(method)
    return " ".join(f"{', '.join(methods)}: {help}" for help, methods in owners.items())


def _field_keyword(field: dataclasses.Field[Any], info: FieldInfo) -> Keyword:
    default = Parameter.empty if field.default is dataclasses.MISSING else field.default
    if info.role == "method_options":
        help = f"The own options of what `{info.chosen_by}` names. They may also go as keywords."
        return Keyword(field.name, Mapping[str, Any], {}, help)
    if info.role == "attachment":
        help = f"{info.help} Give its format: {' or '.join(info.subject)}."
        return Keyword(field.name, Literal[info.subject] | None, None, help)
    if info.role != "source":
        return Keyword(field.name, field.type, default, info.help)
    # As text, since a source may be a DataFrame and not every operation imports pandas.
    annotation, help = "Input", info.help
    if info.parts:
        annotation = f"tuple[{', '.join(['Input'] * len(info.parts))}]"
        help += f" Give {' and '.join(info.parts)} together."
    if info.repeated:
        annotation, help = f"{annotation} | Sequence[{annotation}]", f"{help} It may be a list."
    return Keyword(field.name, annotation + " | None" * (default is None), default, help)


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


def _common_default(defaults: Iterable[Any]) -> Any:
    distinct = set(defaults)
    return distinct.pop() if len(distinct) == 1 else ...
