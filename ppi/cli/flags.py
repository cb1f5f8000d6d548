"""Command-line parameters from a request's declared fields."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import ppi
from ppi.cli.spelling import as_flags, flag_name, help_with_flags
from ppi.core.errors import PpiError
from ppi.core.options import OptionInfo
from ppi.operations.framework.fields import FOLDER
from ppi.operations.framework.keywords import all_keywords
from ppi.operations.framework.request import Request

Completer = Callable[[Any, Any, str], list[str]]


class _Dashed(click.Path):
    """A file's name, where `-` stands for a standard stream."""

    def __init__(self, kind: type, stream: str) -> None:
        super().__init__(readable=False, path_type=kind)
        self._stream = stream

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self.coerce_path_result(self._stream if value == "-" else value)


# An input stays a string, since it may be dataset:NAME.
INPUT_PATH, OUTPUT_PATH = _Dashed(str, "/dev/stdin"), _Dashed(Path, "/dev/stdout")


class Flag(click.Option):
    """An option that help shows under a heading, and that is None unless it was given."""

    def __init__(self, declarations: list[str], section: str = "Options", **settings: Any) -> None:
        super().__init__(declarations, default=None, **settings)
        self.section = section


class SectionedCommand(click.Command):
    """A command whose help has headings, and whose help and errors name its flags."""

    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        described: list[Any] = [self, *self.params]
        for each in described:
            each.help = each.help and help_with_flags(each.help, self.params)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Of a flag that is given twice, click would keep the last value in silence."""
        *_, order = self.make_parser(ctx).parse_args(list(args))
        for flag in (flag for flag in order if order.count(flag) > 1 and not flag.multiple):
            if not (ctx.resilient_parsing or getattr(flag, "is_flag", False)):
                raise click.UsageError(f"{flag.opts[0]} is given twice, and takes one value.", ctx)
        return super().parse_args(ctx, args)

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
                sections.setdefault(getattr(parameter, "section", "Options"), []).append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def request_parameters(request: type[Request[Any]]) -> list[click.Parameter]:
    keywords = (k for k in all_keywords(request) if k.role != "method_options")
    return [_parameter(k, k.name in request.optional_arguments) for k in keywords]


def option_flag(info: OptionInfo, **settings: Any) -> Flag:
    spelling = flag_name(info.name)
    if info.kind is bool:
        settings["is_flag"] = True
        spelling += "" if info.default is False else f"/--no-{spelling[2:]}"
    elif info.repeated:
        settings |= {"multiple": True, "callback": _split}
    else:
        settings["type"] = info.kind
    if info.choices:
        settings |= {"metavar": "NAME", "shell_complete": _completer(lambda: info.choices)}
    return Flag([spelling, info.name], info.section, help=info.help, **settings)


def output_flag(name: str, help: str, metavar: str = "FILE") -> Flag:
    return Flag([flag_name(name), name], "Output", type=OUTPUT_PATH, metavar=metavar, help=help)


def saved_names(catalogue: str) -> Completer:
    """Completes the names of the "models" or "datasets" in PPI_HOME."""

    def names() -> Iterator[str]:
        with suppress(PpiError):
            page = getattr(ppi, f"list_{catalogue}")()
            yield from (item.name for item in getattr(page, catalogue))

    return _completer(names)


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, ())}


def _parameter(info: OptionInfo, is_optional_argument: bool) -> click.Parameter:
    settings: dict[str, Any] = {"type": INPUT_PATH if info.role == "source" else str}
    if info.role == "stored":
        settings["shell_complete"] = saved_names(info.subject.catalogue)
    if info.required or is_optional_argument:
        nargs = -1 if info.repeated else 1
        return click.Argument([info.name], info.required, info.help, nargs=nargs, **settings)
    if info.role == "option":
        return option_flag(info)
    if info.role == "attachment":
        metavar = "DIR" if FOLDER in info.choices else "FILE." + "|".join(info.choices)
        return output_flag(info.name, info.help, metavar)
    metavar = " ".join(info.parts).upper() or ("FILE" if info.role == "source" else "NAME")
    settings |= {"nargs": len(info.parts) or 1, "multiple": info.repeated, "metavar": metavar}
    help = info.help + (" May be repeated." if info.repeated else "")
    return Flag([flag_name(info.name), info.name], help=help, **settings)


def _completer(names: Callable[[], Iterable[str]]) -> Completer:
    return lambda context, parameter, typed: [name for name in names() if name.startswith(typed)]


def _split(ctx: click.Context, flag: click.Parameter, values: Any) -> tuple[str, ...]:
    """A list is given by repeating its flag, or with commas, which in NAME=VALUE are left alone."""
    items = (item for text in values or () for item in ([text] if "=" in text else text.split(",")))
    return tuple(item.strip() for item in items)
