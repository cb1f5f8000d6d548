"""Command-line parameters from a request's declared fields."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from ppi.cli.completion import among, saved_names
from ppi.cli.spelling import as_flags, flag_name, help_with_flags
from ppi.core.errors import PpiError
from ppi.core.methods import options_by_name
from ppi.core.options import OptionInfo, describe
from ppi.operations.framework.fields import FOLDER, FieldInfo, fields_of
from ppi.operations.framework.keywords import help_by_method
from ppi.operations.framework.request import Request


class _Dashed(click.ParamType):
    """A file's name, where `-` stands for a standard stream."""

    name = "file"

    def __init__(self, kind: type, stream: str) -> None:
        self._kind, self._stream = kind, stream

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._kind(self._stream if value == "-" else value)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Any:
        return [CompletionItem(incomplete, type="file")]


# An input stays a string, since it may be dataset:NAME.
INPUT_PATH, OUTPUT_PATH = _Dashed(str, "/dev/stdin"), _Dashed(Path, "/dev/stdout")


class Flag(click.Option):
    """An option that help shows under a heading, and that is None unless it was given."""

    def __init__(self, declarations: list[str], section: str = "Options", **settings: Any) -> None:
        super().__init__(declarations, default=None, **settings)
        self.section = section


class SectionedCommand(click.Command):
    """A command whose help has headings, and whose help and errors name its flags."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PpiError as error:
            error.args = (as_flags(str(error)),)
            raise

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                section = getattr(parameter, "section", "Options")
                sections.setdefault(section, []).append(
                    (row[0], help_with_flags(row[1], self.params))
                )
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def request_parameters(request: type[Request[Any]]) -> list[click.Parameter]:
    shared = [*_own_parameters(request), *_group_flags(request)]
    own = options_by_name(row for i in fields_of(request, "method_options") for row in i.subject)
    for flag in shared:
        if isinstance(flag, Flag) and (methods := own.pop(flag.name or "", None)):
            flag.help = f"{flag.help} It also holds for: {', '.join(methods)}."
    return [*shared, *map(_method_flag, own.values())]


def option_flag(info: OptionInfo, section: str = "Options", **settings: Any) -> Flag:
    settings.setdefault("help", _help(info))
    name = flag_name(info.name)
    if info.kind is bool:
        both = name if info.default is False else f"{name}/--no-{name[2:]}"
        return Flag([both, info.name], section, is_flag=True, **settings)
    if info.choices:
        settings.setdefault("metavar", "|".join(info.choices))
        settings["shell_complete"] = among(info.choices)
    if info.repeated:
        return Flag([name, info.name], section, multiple=True, callback=_split, **settings)
    return Flag([name, info.name], section, **{"type": info.kind, **settings})


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _own_parameters(request: type[Request[Any]]) -> Iterator[click.Parameter]:
    options = {info.name: info for info in describe(request)}
    others = {i.name: i for i in fields_of(request, "text", "source", "stored", "attachment")}
    for field in sorted(dataclasses.fields(request), key=lambda field: field.kw_only is True):
        name = field.name
        if name in request.optional_arguments:
            kind = INPUT_PATH if name in others and others[name].role == "source" else None
            count = -1 if name in others and others[name].repeated else 1
            yield click.Argument([name], type=kind, required=False, nargs=count)
        elif methods := request.method_names(name):
            help = f"{_help(options[name])} One of: {', '.join(methods)}."
            yield option_flag(
                options[name], help=help, metavar="NAME", shell_complete=among(methods)
            )
        elif name in options:
            yield option_flag(options[name])
        elif name in others:
            yield _field_parameter(others[name])


def _field_parameter(info: FieldInfo) -> click.Parameter:
    kind = INPUT_PATH if info.role == "source" else str
    complete = saved_names(info.subject.catalogue) if info.role == "stored" else None
    if info.required:
        return click.Argument([info.name], type=kind, shell_complete=complete)
    names = [flag_name(info.name), info.name]
    if info.role == "attachment":
        metavar = "DIR" if FOLDER in info.subject else "FILE." + "|".join(info.subject)
        return Flag(names, "Output", type=OUTPUT_PATH, metavar=metavar, help=info.help)
    metavar = " ".join(info.parts).upper() or ("NAME" if kind is str else "FILE")
    shape = {"nargs": len(info.parts) or 1, "multiple": info.repeated, "callback": _none_if_empty}
    help = info.help + (" May be repeated." if info.repeated else "")
    return Flag(
        names, "Options", type=kind, metavar=metavar, help=help, shell_complete=complete, **shape
    )


def _group_flags(request: type[Request[Any]]) -> Iterator[Flag]:
    for group in fields_of(request, "group"):
        for info in describe(group.subject):
            yield option_flag(info, group.name.replace("_", " ").capitalize())


def _method_flag(by_method: Mapping[str, OptionInfo]) -> Flag:
    """One flag for a name, however many methods declare it."""
    help = help_by_method({method: _help(info) for method, info in by_method.items()})
    # Where the methods disagree on the type, each converts the text for itself.
    *_, info = by_method.values()
    settings = {"type": str} if any(other.kind != info.kind for other in by_method.values()) else {}
    return option_flag(info, "Options of single methods", help=help, **settings)


def _help(info: OptionInfo) -> str:
    return f"{info.help} [default: {info.stated_default}]" if info.stated_default else info.help


def _none_if_empty(ctx: click.Context, flag: click.Parameter, value: Any) -> Any:
    return None if value == () else value


def _split(ctx: click.Context, flag: click.Parameter, values: Any) -> tuple[str, ...] | None:
    """A list is given by repeating its flag, or with commas, which in NAME=VALUE are left alone."""
    items = (item for text in values or () for item in ([text] if "=" in text else text.split(",")))
    return tuple(item.strip() for item in items) or None
