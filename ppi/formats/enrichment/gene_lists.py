"""Gene lists: an id a line, ids typed in a row, or a column of a larger table."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.runtime import Runtime
from ppi.formats.enrichment.columns import GENE_COLUMN, count_rows_above
from ppi.formats.result import Read
from ppi.formats.source import File, Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.header import (
    Header,
    find_header,
    match_columns,
    missing_columns,
    usual_width,
)
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table

_COLUMNS = {
    "gene": [*GENE_COLUMN, "names?"],
    "list": ["list(id|name)?", "(cluster|module)(id|name|number)?", "group"],
    "score": [
        "scores?",
        "stat(istic)?|[tz](score|stat|value)?",
        "log2?(fc|foldchange|ratio)",
        "value",
    ],
}
_NO_VALUE = re.compile(r"|n/?a|nan|null|none|[+-]?inf(inity)?|#.*[!?A]|[-.]", re.IGNORECASE)
_PLAIN_LINES = re.compile(rb'(?:\w[^\0- ;"\x7f-\xff]*+(?<!,)\n?)++')
_BETWEEN_IDS = re.compile(r",?[\s;]+|,$")  # A comma alone may be part of an id, as in ADE5,7.


def read_gene_lists(
    source: Source, *, scores: bool = False, role: str = "genes", runtime: Runtime | None = None
) -> Read:
    """The column gene, with `list` if the file names several, and with `score` if asked for."""
    if not scores and isinstance(source, File) and (ids := _plain_ids(source.content)):
        return Read(pd.DataFrame({"gene": ids}), Account(taken=len(ids)), "list", source.name)
    with open_table(source, runtime, role) as table:
        header = _named_columns(table) or _unnamed_columns(table)
        if scores:
            header = _with_scores(table, header)
        elif header is None:
            return table.result(_every_cell(table).with_ids("gene"), "list")
        columns = {key: at for key, at in header.columns.items() if scores or key != "score"}
        header = Header(header.line, columns, header.names)
        genes = table.gather(header.batches(table)).with_ids("gene")
        if "list" in genes:
            genes = genes.with_ids("list", reason="in no list")
        if scores:
            values = genes.numbers("score")
            genes = genes.with_columns(score=values).drop(np.isnan(values), "no score")
        return table.result(genes, "table")


def _plain_ids(content: Path | bytes) -> list[str] | None:
    """A bare id on each line, as programs send them: looking for a table would take longer than
    the test that follows."""
    if not isinstance(content, bytes) or not _PLAIN_LINES.fullmatch(content):
        return None
    ids = content.decode().split()
    may_be_csv = 10 * content.count(b",") > len(ids)
    return None if may_be_csv or "gene" in match_columns(ids[:2], _COLUMNS) else ids


def _named_columns(table: Table) -> Header | None:
    """Below several bare words, a word such as ID is one more gene and not a header."""
    header = find_header(table, _COLUMNS, required=["gene"])
    above = [row for row in table.sample if header and row.line < header.line]
    return header if sum(" " not in " ".join(row.cells) for row in above) <= 1 else None


def _unnamed_columns(table: Table) -> Header | None:
    """The first column, if this is a table at all and not just ids one after another."""
    rows = _below_title(table)
    if not rows or not (table.has_column_names or _is_table(table, rows)):
        return None
    first, last = rows[0], rows[-1]
    has_header = table.has_column_names or any(
        is_number(below) and not is_number(above) and not _NO_VALUE.fullmatch(above)
        for above, below in zip(first.cells[1:], last.cells[1:], strict=False)
    )
    # R writes no name above its row names.
    names = [""] * (len(last.cells) == len(first.cells) + 1) + first.cells if has_header else []
    columns = match_columns(names, _COLUMNS)
    if 0 in columns.values():
        raise missing_columns(table, "a column called gene")
    start = first.line + has_header
    count_rows_above(table, first.line)
    table.notes.append(f"No column is called gene, so the first was taken, from line {start}.")
    return Header(start - 1, columns | {"gene": 0}, names)


def _below_title(table: Table) -> list[Row]:
    """The sample without the lines of prose at its top."""
    rows = table.sample
    if table.has_column_names or len(rows) < 2 or " " in rows[-1].cells[0]:
        return rows
    width = usual_width(rows)
    for index, row in enumerate(rows[:10]):
        is_prose = " " in " ".join(row.cells) and (width == 1 or len(row.cells) == 1)
        if not is_prose:
            return rows[index:]
    return rows


def _is_table(table: Table, rows: list[Row]) -> bool:
    """Whether the cells beside the first say something about it, as numbers and prose do."""
    if len(rows) < 2 or 2 * sum(len(row.cells) > 1 for row in rows) <= len(rows):
        return False
    return table.delimiter == "\t" or any(
        " " in cell or (is_number(cell) and not (cell.isdigit() and row.cells[0].isdigit()))
        for row in rows[-5:]
        for cell in row.cells[1:]
    )


def _with_scores(table: Table, header: Header | None) -> Header:
    """With the column called score, or else the only one that holds numbers."""
    if header is not None and "score" in header.columns:
        return header
    if header is not None:
        rows = [row for row in table.sample if row.line > header.line]
        numeric = {at for row in rows for at, cell in enumerate(row.cells) if is_number(cell)}
        if len(numeric := numeric - set(header.columns.values())) == 1:
            return Header(header.line, header.columns | {"score": numeric.pop()}, header.names)
    raise table.error("A z test needs a score for each gene. Call that column score.")


def _every_cell(table: Table) -> Batch:
    rows = _below_title(table)
    start = rows[0].line if rows else 1
    count_rows_above(table, start)
    if len(rows) > 1 and len(rows[0].cells) > 1:
        table.notes.append("There is no header, so every cell was taken for a gene of one list.")
    return table.batch_of(_single_ids(table, start), {"gene": 0})


def _single_ids(table: Table, start: int) -> Iterator[Row]:
    for row in table.rows(after=start - 1):
        if row.is_comment:
            table.skip_comment(row)
        else:
            ids = (part for cell in row.cells for part in _BETWEEN_IDS.split(cell) if part)
            yield from (Row(row.line, [given]) for given in ids)
