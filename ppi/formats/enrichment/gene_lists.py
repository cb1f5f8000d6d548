"""Gene lists: ids one after another, a column of a larger table, or a list in each column."""

import re
from dataclasses import replace

import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.enrichment.id_map import numbers_rows
from ppi.formats.enrichment.gene_statistics import statistic_columns, with_statistics
from ppi.formats.enrichment.grids import GENE_COLUMN, are_id_columns, is_told, stacked_columns
from ppi.formats.enrichment.typed_ids import bare, below_title, typed_ids, without_footer
from ppi.formats.expression.cells import holds_words
from ppi.formats.expression.layout import ROW_NAMES, known_layout
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.header import (
    Header,
    columns_of,
    find_header,
    match_columns,
    missing_columns,
    plain_name,
    usual_width,
    with_row_names,
)
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table

_COLUMNS = {
    "gene": [*GENE_COLUMN, "names?"],
    "list": ["list(id|name)?", "(cluster|module)(id|name|number)?", "group"],
}
_LIST_NAME = re.compile(r"(up|down)(regulated)?|(list|set|cluster|module|group)(\d+|[a-z])")
_SEVERAL_COLUMNS = (
    "Several columns hold ids. If each is a list under its name, give `columns='list=header'`. If "
    "all cells are one list, give `columns='gene=all'`. Or choose one, as in `columns='gene=2'`."
)


def read_gene_lists(
    source: Source,
    *,
    scores: bool = False,
    statistics: bool = False,
    role: str = "genes",
    runtime: Runtime | None = None,
) -> Read:
    """The column gene, with `list` if the file names several.

    `statistics` adds what a table of results has beside its genes; `scores` also demands a score.
    """
    with open_table(source, runtime, role, _named_columns) as table:
        if role == "background" and (layout := known_layout(table, source)):
            header = Header(layout.after, {"gene": layout.id_column}, layout.names)
            return table.result(_of_table(table, header, False, False), layout.format, "gene")
        if not (rows := below_title(table, usual_width(table.sample))):
            raise table.nothing_left()
        in_columns, one_list = is_told(table, "list", "header"), is_told(table, "gene", "all")
        named = None if in_columns or one_list else _named_columns(table)
        if not (named or scores or one_list or table.choice("gene")):
            names = map(plain_name, filter(None, rows[0].cells))
            side_by_side = _has_columns(table, rows) and are_id_columns(rows[1:])
            if side_by_side and role != "background":
                in_columns |= table.has_column_names or all(map(_LIST_NAME.fullmatch, names))
            if in_columns:
                genes = stacked_columns(table, rows[0], rows[0].line, "list")
                return table.result(without_footer(genes), "a list in each column", "gene")
            if side_by_side and not _counts_rows(rows[1:], 0):
                raise table.error(_SEVERAL_COLUMNS, rows[0].line)
        if not one_list and (named or scores or table.choice("gene") or _has_columns(table, rows)):
            header = named or _unnamed_columns(table, rows, is_matrix=role == "background")
            return table.result(_of_table(table, header, scores, statistics), "table")
        table.leave_out_above(rows[0].line)
        genes = table.batch_of(typed_ids(table, rows[0].line - 1), {"gene": 0})
        return table.result(without_footer(genes), "list", "gene")


def _named_columns(table: Table) -> Header | None:
    """Below several bare words, a word such as ID is one more gene and not a header."""
    header = find_header(table, _COLUMNS, required=["gene"])
    above = [row for row in table.sample if header and row.line < header.line]
    if header is None or sum(" " not in " ".join(row.cells) for row in above) > 1:
        return None
    below = table.sample_below(header.line)
    if header.width == len(header.names) > 1 and any(is_number(row.cells[-1]) for row in below):
        names = with_row_names(header.names, below)
        return Header(header.line, columns_of(table, names, _COLUMNS), names)
    return header


def _has_columns(table: Table, rows: list[Row]) -> bool:
    """Whether it is a table, and not ids that were typed with spaces or bullets between them."""
    wide = [row for row in rows if len(row.cells) > 1 and " " in bare(row)]
    typed = table.delimiter == " " and not any(is_number(row.cells[-1]) for row in wide)
    return table.has_column_names or (not typed and 2 * len(wide) > len(rows) > 1)


def _unnamed_columns(table: Table, rows: list[Row], is_matrix: bool) -> Header:
    """The genes are the row names under a header, and the first column where there is none."""
    width = usual_width(rows[1:] or rows)
    top, *data = [row for row in rows if len(row.cells) >= max(width - 1, min(width, 2))] or rows
    top = table.head[0] if table.has_column_names else top
    names = with_row_names(top.cells, data)
    if len(names) > len(top.cells) and _holds_decimals(data, 0):
        names = [*top.cells, ""]  # The row names were moved to the end.
    # A header has a word above a column of numbers, or an empty corner as R and pandas leave.
    numeric = [at for at in range(len(names)) if any(is_number(row.cell(at)) for row in data)]
    numeric = [at for at in numeric if at or _holds_decimals(data, 0)]
    over_numbers = any(holds_words([Row(0, names)], at) for at in numeric)
    headed = over_numbers and not re.search(r"^[A-Z]+\d", names[0])
    if not (table.has_column_names or headed or names in (["", "x"], ["", "0"])):
        names, data = [], [top, *data]
    columns = columns_of(table, names or [""] * width, _COLUMNS)
    if "gene" not in columns:
        places = [at for at in range(len(names) or width) if any(row.cell(at) for row in data)]
        places = [at for at in places if not (_counts_rows(data, at) or _holds_decimals(data, at))]
        if len(names) > 1:
            # R and pandas call a vector x and 0.
            nameless = [at for at in places if names[at] in ("x", "0", "rn", "X")]
            nameless += [at for at in places if plain_name(names[at]) in ROW_NAMES]
            places = places if is_matrix or _counts_rows(data, 0) else nameless
        if not places or places[0] in columns.values():
            raise missing_columns(table, "a column called gene", "gene")
        columns = {"gene": places[0]} | columns
    table.leave_out_above(top.line)
    return Header(top.line if names else top.line - 1, columns, names)


def _counts_rows(rows: list[Row], position: int) -> bool:
    cells = [row.cell(position).rstrip(".)") for row in rows]
    return numbers_rows(cells) or numbers_rows(["1", *cells])  # The top row may be the first.


def _holds_decimals(rows: list[Row], position: int) -> bool:
    cells = [row.cell(position) for row in rows]
    return 2 * sum(is_number(cell) and not cell.isalnum() for cell in cells) > len(cells)


def _of_table(table: Table, header: Header, scores: bool, statistics: bool) -> Batch:
    columns = header.columns
    if scores or statistics:
        columns = statistic_columns(table, header, scores) | columns
    # Cuffdiff and others give a symbol where there is one, and always an id.
    free = ["" if at in columns.values() else name for at, name in enumerate(header.names)]
    spare = {} if table.choice("gene") else match_columns(free, {"spare": GENE_COLUMN[2:3]})
    header = replace(header, columns=header.columns | columns | spare, width=None)
    genes = table.gather(header.batches(table))
    if spare and (lacking := matches(genes.text("gene"), "^-?$")).any():
        ids = pc.if_else(lacking, genes.text("spare"), genes.text("gene"))
        genes = genes.with_columns(gene=ids)
        table.columns_read["gene"] += table.columns_read.pop("spare")
        table.note(f"{lacking.sum():,} rows go by {free[spare['spare']]}, for want of a name.")
    elif spare:
        del table.columns_read["spare"]
    genes = without_footer(genes)
    if "list" in genes:
        genes = genes.with_ids("list", reason="in no list")
    return with_statistics(genes, header, scores)
