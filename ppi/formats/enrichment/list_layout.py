"""Where a table holds its genes and their lists."""

import re

from ppi.enrichment.id_map import numbers_rows
from ppi.formats.enrichment.columns import GENE_COLUMN, count_rows_above
from ppi.formats.enrichment.typed_ids import is_prose
from ppi.formats.tables.header import (
    Header,
    columns_of,
    find_header,
    missing_columns,
    plain_name,
    usual_width,
    with_row_names,
)
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table

LIST_COLUMNS = {
    "gene": [*GENE_COLUMN, "names?"],
    "list": ["list(id|name)?", "(cluster|module)(id|name|number)?", "group"],
}
# A number, however oddly written, or what stands for a missing one.
_VALUE = re.compile(r"(?i)[\W\d]*(e[\W\d]+)?|n[/.]?[ad]\.?|nan|null|none|[+-]?inf(inity)?|#.*[!?A]")
# What R and pandas call the column of row names, once it has been read and written again.
_ROW_NAMES = ("", "x", "rn", "unnamed0", "index")
_SURELY_AN_ID = re.compile(r"[A-Z]+\d[A-Z\d.-]*|\d+(_\w+)?")


def named_columns(table: Table) -> Header | None:
    """Below several bare words, a word such as ID is one more gene and not a header."""
    if table.head[0].cells[0].startswith("!Series"):  # GEO's table is far below its description.
        starts = (row for row in table.head if row.cells[0] == "ID_REF")
        if (start := next(starts, None)) is None:
            raise table.error("This GEO series has no table of genes near its top.")
        return Header(start.line, {"gene": 0})
    header = find_header(table, LIST_COLUMNS, required=["gene"])
    above = [row for row in table.sample if header and row.line < header.line]
    if header is None or sum(" " not in " ".join(row.cells) for row in above) > 1:
        return None
    below = table.sample_below(header.line)
    if header.width == len(header.names) > 1 and any(is_number(row.cells[-1]) for row in below):
        names = with_row_names(header.names, below)
        header = Header(header.line, columns_of(table, names, LIST_COLUMNS), names)
    return _below_sample_rows(table, header)


def _below_sample_rows(table: Table, header: Header) -> Header:
    """A matrix serves as a background, and in PCL, CDT and RES its first rows are no genes."""
    ends = [
        row.line
        for row in table.sample_below(header.line)[:3]
        if ("GWEIGHT" in header.names and row.cells[0] in ("AID", "EWEIGHT"))
        or (header.names[0] == "Description" and len(row.cells) == 1 and row.cells[0].isdigit())
    ]
    return Header(ends[-1], header.columns) if ends else header


def beside_row_numbers(table: Table, rows: list[Row]) -> Header | None:
    """The second column, where the first counts the rows as R, pandas and people do."""
    vector = rows and rows[0].cells in (["", "x"], ["", "0"])  # as R and pandas write one
    if vector and all(row.cells[0].isdigit() and _may_be_an_id(row.cell(1)) for row in rows[1:]):
        return Header(rows[0].line, {"gene": 1})
    for start in (0, 1):
        data = rows[start:]
        numbers = [row.cells[0].rstrip(".)") for row in data if _may_be_an_id(row.cell(1))]
        if len(numbers) == len(data) and numbers_rows(numbers):
            count_rows_above(table, rows[0].line)
            table.note("The first column numbers the rows, so the second was taken.")
            names = with_row_names(rows[0].cells, data) if start else []
            lists = columns_of(table, ["", "", *names[2:]], LIST_COLUMNS)
            return Header(data[0].line - 1, lists | {"gene": 1}, names if len(names) > 2 else ())
    return None


def _may_be_an_id(cell: str) -> bool:
    return bool(cell) and not (is_number(cell) and ("." in cell or "," in cell))


def unnamed_columns(table: Table, rows: list[Row], is_matrix: bool) -> Header:
    """The column that the user numbers, or that has no name, is the only one or starts a matrix."""
    width = usual_width(rows[1:] or rows)
    wide = [row for row in rows if len(row.cells) >= max(width - 1, min(width, 2))] or rows
    top = table.head[0] if table.has_column_names else wide[0]
    names = _names(top, wide[1:], table.has_column_names)
    columns = columns_of(table, names or [""] * width, LIST_COLUMNS)
    if "gene" not in columns:
        nameless = [at for at, name in enumerate(names) if plain_name(name) in _ROW_NAMES]
        first = is_matrix or len(names) < 2 or names[0].isdecimal()
        places = (at for at in [0] * first + nameless if _may_be_ids(wide[1:], at))
        if (gene := next(places, None)) is None or gene in columns.values():
            raise missing_columns(table, "a column called gene", "gene")
        table.note(f"No column is called gene, so column {gene + 1} was taken.")
        columns = {"gene": gene} | columns
    count_rows_above(table, (top if names else rows[0]).line)
    return Header(top.line if names else rows[0].line - 1, columns, names)


def _names(top: Row, data: list[Row], is_header: bool) -> list[str]:
    """Empty if the top row is data too. A header has a word above a column of numbers."""
    names = with_row_names(top.cells, data)
    ids_first = 2 * sum(_may_be_an_id(row.cells[0]) for row in data) >= len(data)
    if len(names) > len(top.cells) and not ids_first:
        names = [*top.cells, ""]  # The row names were moved to the end.
    worded = [at for at, name in enumerate(names) if at and not _VALUE.fullmatch(name)]
    above_numbers = any(is_number(row.cell(at)) for at in worded for row in data)
    return names if is_header or (above_numbers and not _SURELY_AN_ID.fullmatch(names[0])) else []


def _may_be_ids(rows: list[Row], position: int) -> bool:
    cells = [row.cell(position) for row in rows]
    numbers = list(filter(str.isdigit, cells))
    return 2 * sum(map(_may_be_an_id, cells)) >= len(cells) and not numbers_rows(numbers)


def below_title(table: Table) -> list[Row]:
    """The sample without the lines of prose at its top."""
    rows = table.sample
    spaced = [" " in row.cells[0] for row in rows[len(rows) // 2 :]]
    if table.has_column_names or len(rows) < 2 or all(spaced):
        return rows
    width = usual_width(rows)
    for index, row in enumerate(rows[:10]):
        if not (is_prose(row) and (width == 1 or len(row.cells) == 1)):
            return rows[index:]
    return rows


def is_table(table: Table, rows: list[Row]) -> bool:
    """Whether the cells beside the first say something about it, as numbers and prose do."""
    if len(rows) < 2 or 2 * sum(len(row.cells) > 1 for row in rows) <= len(rows):
        return False
    if all(re.fullmatch(r"\W+", row.cells[0]) for row in rows):  # bullets
        return False
    return table.delimiter == "\t" or any(
        " " in cell or (is_number(cell) and not (cell.isdigit() and row.cells[0].isdigit()))
        for row in rows[-5:]
        for cell in row.cells[1:]
    )
