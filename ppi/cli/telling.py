"""What a command shows: aligned and short in a terminal, and plain and whole in a pipe."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

from ppi.cli.spelling import as_flags

if TYPE_CHECKING:
    import pandas as pd


def say(messages: Iterable[str], style: str = "") -> None:
    """On standard error, with options spelt as flags."""
    lines = [as_flags(message) for message in messages]
    if not sys.stderr.isatty():
        click.echo("".join(f"{line}\n" for line in lines), err=True, nl=False)
        return
    from rich.console import Console

    from ppi.core.results.terminal import print_lines

    print_lines(lines, Console(stderr=True), style)


def show_table(
    table: pd.DataFrame, summary: Mapping[str, Any], rows: int | None, advice: str
) -> None:
    from rich.console import Console

    from ppi.core.results.terminal import print_view
    from ppi.core.results.view import FIRST_ROWS, short_view

    print_view(short_view(table, summary, rows or FIRST_ROWS), Console(), advice)


def write_rows(
    rows: Iterable[Mapping[str, Any]], columns: Iterable[str], shown: int | None = sys.maxsize
) -> None:
    """A listing, on standard output."""
    import pandas as pd

    from ppi.formats.writing import write_table

    table = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    if sys.stdout.isatty():
        show_table(table, {}, shown, "A pipe, such as | less -S, gets all.")
    else:
        write_table(table)
