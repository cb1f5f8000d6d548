"""The short view of a table: the few rows and columns that answer the question, as text."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from ppi.core.results.layout import Layout, Summary, matching
from ppi.core.results.notes import printable
from ppi.core.results.table import layout_of

FIRST_ROWS = 20
# More than any window holds.
_MOST_COLUMNS = 24


@dataclass(frozen=True)
class Shown:
    """One column of a short view."""

    name: str
    cells: list[str]
    numeric: bool
    uncut: bool
    # A line of the legend, for a column whose name does not say enough.
    legend: str


@dataclass(frozen=True)
class ShortView:
    # What stands above the table. A result that is an answer in sentences shows no table.
    sentences: list[str]
    columns: list[Shown]
    # The rows and columns of the whole table.
    shape: tuple[int, int]

    def footer(self, columns: int, advice: str) -> list[str]:
        """The legend, and what a reader does not see and how to get it, if so many columns fit."""
        lines = [column.legend for column in self.columns[:columns] if column.legend]
        seen = len(self.columns[0].cells) if self.columns else 0, columns
        counts = zip(seen, self.shape, ("rows", "columns"), strict=True)
        parts = [f"{part:,} of {whole:,} {what}" for part, whole, what in counts if part < whole]
        return [*lines, f"{' and '.join(parts)}. {advice}"] if parts and columns else lines


def short_view(table: pd.DataFrame, summary: Summary, rows: int = FIRST_ROWS) -> ShortView:
    if answer := summary.get("answer"):
        return ShortView(list(map(printable, answer)), [], table.shape)
    layout = layout_of(table.columns)
    sentences: list[str] = []
    with suppress(LookupError, TypeError, ValueError):  # the summary of another kind of result
        sentences += filter(None, [printable(layout.headline(summary))])
    if table.empty:
        return ShortView([*sentences, "There are no rows."], [], table.shape)
    first = _first_rows(table, layout, rows).rename(columns=str)
    first = first.loc[:, ~first.columns.duplicated()]
    names = matching(layout.short, first.columns)[:_MOST_COLUMNS]
    columns = [_shown(first, name, layout) for name in names]
    return ShortView(sentences, [column for column in columns if any(column.cells)], table.shape)


def rounded(value: float) -> str:
    """Two significant digits, and three from the point where two would round up to 1."""
    size = abs(value)
    if size == 0 or size >= 99.95:
        return f"{value:,.0f}" if size < 1e9 else f"{value:.1e}"
    return f"{value:.1e}" if size < 0.001 else f"{value:#.{2 if size < 0.995 else 3}g}"


def _first_rows(table: pd.DataFrame, layout: Layout, rows: int) -> pd.DataFrame:
    """Where the table holds several answers, the first rows of each."""
    if layout.parts in table.columns:
        places = table.groupby(layout.parts, dropna=False).cumcount()
    elif layout.best_by:
        places = table[layout.best_by]
    else:
        return table.head(rows)
    return table.iloc[sorted(places.to_numpy().argsort(kind="stable")[:rows])]


def _shown(table: pd.DataFrame, name: str, layout: Layout) -> Shown:
    cells = list(map(cell, table[name].tolist()))
    if (names := layout.names.get(name)) in table.columns:
        named = list(zip(map(cell, table[names]), cells, strict=True))
        # Two ids of one name would look like one row twice.
        shared = pd.DataFrame(set(named))[0].value_counts().loc[lambda count: count > 1]
        cells = [f"{text} ({id})" if text in shared and text else text or id for text, id in named]
    numeric = table[name].infer_objects().dtype.kind in "iuf"
    explained = name in layout.explained and name in layout.columns
    legend = f"{name}: {layout.columns[name][1]}" if explained else ""
    return Shown(
        name,
        cells,
        numeric,
        name in layout.uncut or (name == table.columns[0] and name not in layout.names),
        legend,
    )


def cell(value: object) -> str:
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else rounded(value)
    return printable(" ".join(str(value).split()))
