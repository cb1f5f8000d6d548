"""A short view as aligned text that fits a window."""

import io
import textwrap
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ppi.core.results.layout import Summary
from ppi.core.results.notes import notes, printable
from ppi.core.results.view import FIRST_ROWS, Shown, short_view

_GAP = 2
# Text is not cut to less than this, and a longer heading takes several lines.
_NARROWEST = 12
_NARROWEST_UNCUT = 32


def print_table(
    table: pd.DataFrame, summary: Summary, rows: int | None, advice: str, to: Console | None = None
) -> None:
    """Its short view. `advice` says how to get what is left out."""
    view, console = short_view(table, summary, rows or FIRST_ROWS), to or Console()
    print_lines(view.sentences, console)
    columns = [_padded(column) for column in view.columns]
    widths = _widths(columns, console.width)
    grid = Table(box=None, padding=(0, _GAP, 0, 0), pad_edge=False)
    for column, width in zip(columns, widths, strict=False):
        grid.add_column(
            Text(column.name, justify="right" if column.numeric else "left"),
            width=width,
            no_wrap=not column.uncut,
            overflow="fold" if column.uncut else "ellipsis",
        )
    for row in zip(*(column.cells for column in columns[: len(widths)]), strict=True):
        grid.add_row(*map(Text, row))
    if widths:
        console.print(grid, new_line_start=bool(view.sentences))
    print_lines(view.footer(len(widths), advice), console, "dim")


def as_text(table: pd.DataFrame, summary: Summary) -> str:
    """The short view and the notes, for Python's prompt."""
    console = Console(file=(text := io.StringIO()), force_jupyter=False, color_system=None)
    print_table(table, summary, None, "The whole table is .table.", console)
    print_lines(notes(summary), console)
    return text.getvalue().rstrip()


def print_lines(lines: Iterable[str], to: Console | None = None, style: str = "") -> None:
    console = to or Console(stderr=True)
    for line in lines:
        console.print(Text(printable(line), style))


def _padded(column: Shown) -> Shown:
    """A long heading is broken into lines, and numbers line up at their decimal points."""
    lines, cells = [column.name], column.cells
    if len(column.name) > max(_NARROWEST, *map(len, cells)):
        lines = textwrap.wrap(column.name.replace("_", " "), _NARROWEST)
    if column.numeric:
        parts = [cell.partition(".") for cell in cells]
        decimals = max(len(point + after) for _, point, after in parts)
        cells = [whole + (point + after).ljust(decimals) for whole, point, after in parts]
        width = max(map(len, [*lines, *cells]))
        cells = [cell.rjust(width) for cell in cells]
    return replace(column, name=printable("\n".join(lines)), cells=cells)


def _widths(columns: list[Shown], window: int) -> list[int]:
    """Of the leading columns that fit. What room is left goes to the first that want it."""
    least, wanted, room = [], [], window + _GAP
    for column in columns:
        heading, whole = (max(map(cell_len, t)) for t in (column.name.split("\n"), column.cells))
        cut = whole if column.numeric else _NARROWEST_UNCUT if column.uncut else _NARROWEST
        width = min(max(heading, min(whole, cut)), window)
        if width + _GAP > room:
            break
        room -= width + _GAP
        least.append(width)
        wanted.append(max(whole - width, 0))
    extra = np.diff(np.minimum(np.cumsum([0, *wanted]), room))
    return (least + extra).tolist()
