"""What a labels file says of each sample: a plain table, a CLS file or a GEO series matrix."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import pandas as pd

from ppi.formats.expression import geo
from ppi.formats.tables.header import columns_of, has_columns, plain_name, with_row_names
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table

# Usual names over `plain_name`s, the likeliest first.
SAMPLE_NAMES = (r"samples?(id|name)?", r"geoaccession|gsm|array|id|name")
LABEL_NAMES = (
    r"(class|sample)?labels?",
    r"class(es|name)?",
    r"group|condition|phenotype|diagnosis|outcome|status|target|(cancer|disease|sub)?type|cancer",
)
_HEADER_WORD = re.compile(
    "|".join([*SAMPLE_NAMES, *LABEL_NAMES, "(patient|subject|donor|individual)(id)?"])
)
_MOST_SAMPLES = 1_000_000


@dataclass(frozen=True)
class Sheet:
    """Text cells, indexed by line. `candidates` are the columns that may be the labels.

    A `positional` sheet names no samples, and follows the order of the matrix.
    """

    cells: pd.DataFrame
    format: str
    candidates: Sequence[str]
    positional: bool = False


def has_labels(table: Table) -> bool:
    choice = table.choice("label")
    return has_columns(
        table, re.escape(plain_name(choice.name)) if choice else "|".join(LABEL_NAMES)
    )


def read_sheet(table: Table) -> Sheet:
    """The column that the user names as `sample` is called so, and `label` is the one candidate."""
    sheet = _any_sheet(table)
    names = list(sheet.cells.columns)
    chosen = columns_of(table, names, {"sample": [], "label": []})
    if "sample" in chosen:
        names = [
            f"{name} (unused)" if re.fullmatch(SAMPLE_NAMES[0], plain_name(name)) else name
            for name in names
        ]
        names[chosen["sample"]] = "sample"
    candidates = [names[chosen["label"]]] if "label" in chosen else sheet.candidates
    cells = sheet.cells.set_axis(names, axis=1)
    return replace(sheet, cells=cells, candidates=[name for name in candidates if name in names])


def _any_sheet(table: Table) -> Sheet:
    if geo.is_series(table.head):
        fields, characteristics = geo.sample_fields(table.rows())
        return Sheet(pd.DataFrame(fields).rename(index=lambda _: 0), "geo", characteristics)
    if table.head[0].cells[0].lower() == "#numeric":
        raise table.error("This CLS file holds continuous values, and classes are needed.")
    if _is_cls(table.head):
        return _cls_sheet(table)
    return _plain_sheet(table)


def _words(row: Row) -> list[str]:
    return " ".join(row.cells).split()


def _is_cls(rows: Sequence[Row]) -> bool:
    counts = _words(rows[0])
    declares = len(counts) == 3 and all(map(str.isdecimal, counts)) and counts[2] == "1"
    return declares and len(rows) > 1 and (rows[1].is_comment or len(rows) == 2)


def _cls_sheet(table: Table) -> Sheet:
    first, *rows = table.rows()
    samples, classes, _ = map(int, _words(first))
    names = " ".join(rows[0].cells).lstrip("#").split() if rows[0].is_comment else []
    labels = [word for row in rows if not row.is_comment for word in _words(row)]
    used = list(dict.fromkeys(labels))
    if len(labels) != samples or len(used) > classes or (names and len(names) != classes):
        raise table.error(
            f"It declares {samples} samples in {classes} classes, but has {len(labels)} labels of "
            f"{len(used)} kinds, and {len(names)} class names.",
            first.line,
        )
    if names and not set(used) <= set(names):
        # Numbers count from 0, as in GenePattern; other codes go by first use, as in GSEA.
        numbers = [str(number) for number in range(classes)]
        meaning = dict(zip(numbers if set(used) <= set(numbers) else used, names, strict=False))
        table.note(f"Its codes were read as {meaning}.")
        labels = [meaning[label] for label in labels]
    cells = pd.DataFrame({"label": labels}, index=[rows[-1].line] * samples)
    return Sheet(cells, "cls", ["label"], positional=True)


def _plain_sheet(table: Table) -> Sheet:
    header = _header_row(table)
    rows: list[Row] = []
    table.is_headed = header is not None
    for row in table.rows(header.line if header else 0):
        if table.skip_comment(row):
            continue
        if header is None and not rows and len(row.cells) < 2:
            table.leave_out(row, "a title")
        elif header is None or row.cells != header.cells:
            rows.append(row)
        if len(rows) > _MOST_SAMPLES:
            raise table.error(f"It has more than {_MOST_SAMPLES:,} rows. Is it a labels file?")
    width = max((len(row.cells) for row in rows), default=0)
    if width < 2:
        raise table.error("Expected a column of sample ids and a column of labels.")
    names = header.cells if header else [f"column {place + 1}" for place in range(width)]
    names = with_row_names(names, rows)
    found = table.batch_of(rows, {str(at): at for at in range(len(names))}, len(names))
    cells = found.frame().set_axis(found.lines).set_axis(names, axis=1)
    cells = cells.loc[:, ~cells.columns.duplicated() & (cells != "").any().to_numpy()]
    return Sheet(cells, "table", list(cells.columns))


def _header_row(table: Table) -> Row | None:
    """The row with most of the usual names, or else a first row unlike those below it."""
    if table.has_column_names:
        return table.head[0]
    wide = [row for row in table.head if len(row.cells) > 1]
    leading = list(takewhile(lambda row: not _shares_a_cell(row, wide), wide[:20]))
    if not leading:
        return None
    width = len(wide[-1].cells)
    choices = filter(None, map(table.choice, ("sample", "label")))
    chosen = {plain_name(choice.name) for choice in choices if not choice.name.isdecimal()}

    def fit(row: Row) -> tuple[bool, int, bool]:
        names = map(plain_name, row.cells)
        usual_names = sum(name in chosen or bool(_HEADER_WORD.fullmatch(name)) for name in names)
        return (
            abs(len(row.cells) - width) <= 1 or not row.is_comment,
            usual_names,
            not row.is_comment,
        )

    best = max(leading, key=fit)
    if fit(best)[1]:
        return best
    # With none of the usual names, a row like `S1 tumor` is data, though its class be rare.
    data = [row for row in leading if not row.is_comment]
    has_digit = data and any(character.isdigit() for character in data[0].cells[0])
    return None if not data or has_digit or any(map(is_number, data[0].cells)) else data[0]


def _shares_a_cell(row: Row, rows: Sequence[Row]) -> bool:
    """Data rows have their label in common with other rows."""
    others = [other for other in rows if other.line > row.line and other.cells != row.cells]
    return any(
        cell and other.cell(at) == cell for at, cell in enumerate(row.cells) for other in others
    )
