"""What a labels file says of each sample: a plain table, a CLS file or a GEO series matrix."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ppi.formats.expression import geo
from ppi.formats.tables import Header, Row, Table
from ppi.formats.tables.header import with_row_names
from ppi.formats.tables.names import ROW_NAMES, plain_name

# Usual names over `plain_name`s, the likeliest first.
_SAMPLE_NAMES = (r"samples?(id|name)?", r"geoaccession|gsm|array|id|name")
LABEL_NAMES = (
    r"(class|sample)?labels?",
    r"class(es|name)?",
    r"group|condition|phenotype|diagnosis|outcome|status|target|(cancer|disease|sub)?type|cancer",
    r"disease(state)?",
)
_HEADER_WORD = re.compile(
    "|".join([*_SAMPLE_NAMES, *LABEL_NAMES, "(patient|subject|donor|individual)(id)?"])
)


@dataclass(frozen=True)
class Sheet:
    """Text cells, indexed by line. Without a column of ids, it follows the order of the matrix."""

    table: Table
    cells: pd.DataFrame
    format: str
    id_column: str | None = None
    # The column that the user or the format gives as the labels.
    label_column: str | None = None


def has_labels(table: Table) -> bool:
    choice = table.choices.get("label")
    return table.has_columns(plain_name(choice.name) if choice else "|".join(LABEL_NAMES))


def read_sheet(table: Table) -> Sheet:
    if table.head[0].cells[0].lower() == "#numeric":
        raise table.error("This CLS file holds continuous values, and classes are needed.")
    if _is_cls(table.head):
        return _cls_sheet(table)
    if is_geo := geo.is_geo(table.head):
        cells = pd.DataFrame(geo.sample_fields(table.rows())).rename(index=lambda _: 0)
    else:
        cells = _plain_cells(table)
    if cells.empty:
        raise table.error("It describes no samples.")
    names = list(cells)
    found = table.columns_of(names, {"sample": _SAMPLE_NAMES, "label": []})
    # R's row names are the ids, but its row numbers are not.
    numbered = plain_name(names[0]) in ROW_NAMES and cells.iloc[:, 0].str.isdigit().all()
    ids = names[found.get("sample", int(numbered and len(names) > 2 and cells[names[1]].is_unique))]
    label = names[found["label"]] if "label" in found else None
    return Sheet(table, cells, "geo" if is_geo else "table", ids, label)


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
    return Sheet(table, cells, "cls", label_column="label")


def _plain_cells(table: Table) -> pd.DataFrame:
    width = max(table.width - 1, 2)
    wide = [row for row in table.head if len(row.cells) >= width]
    if all(row.is_comment for row in wide):
        raise table.error("Expected a column of sample ids and a column of labels.")
    if top := table.head[0] if table.has_column_names else _header_row(table, wide):
        after, names = top.line, with_row_names(top.cells, table.sample_below(top.line))
    else:
        after = next(row.line for row in wide if not row.is_comment) - 1
        names = [f"column {at + 1}" for at in range(max(len(row.cells) for row in wide))]
    columns = {str(at): at for at in range(len(names))}
    rows = table.gather(Header(after, columns, names, len(names)).batches(table))
    cells = pd.DataFrame({key: rows.strings(key) for key in columns}, rows.lines)
    cells = cells.set_axis(names, axis=1)
    return cells.loc[:, ~cells.columns.duplicated() & (cells != "").any().to_numpy()]


def _header_row(table: Table, rows: list[Row]) -> Row | None:
    """The row with most of the usual names, or else a first row unlike those below it."""
    chosen = {plain_name(each.name) for each in map(table.choices.get, ("sample", "label")) if each}

    def fit(row: Row) -> tuple[int, bool]:
        names = [plain_name(cell) for cell in row.cells if not cell.isdecimal()]
        known = [name for name in names if name in chosen or _HEADER_WORD.fullmatch(name)]
        return len(known), not row.is_comment

    best = max(rows[:20], key=fit)
    # A row of data shares its label with other rows, or has an id such as S1.
    others = {pair for row in rows if row.cells != best.cells for pair in enumerate(row.cells)}
    if any(cell and (at, cell) in others for at, cell in enumerate(best.cells)):
        return None
    return best if fit(best)[0] or not re.search(r"\d", best.cells[0]) else None
