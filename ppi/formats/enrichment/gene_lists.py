"""Gene lists: ids one after another, a column of a larger table, or a list in each column."""

import re
from dataclasses import replace

import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.enrichment.id_map import numbers_rows
from ppi.formats.enrichment.gene_sets import GENE_COLUMN
from ppi.formats.enrichment.gene_statistics import statistic_columns, with_statistics
from ppi.formats.enrichment.typed_ids import bare, below_title, typed_ids, without_footer
from ppi.formats.expression.layout import known_layout
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.header import (
    ROW_NAMES,
    Header,
    columns_of,
    find_header,
    first_row,
    match_columns,
    missing_columns,
    plain_name,
    with_row_names,
)
from ppi.formats.tables.numbers import is_decimal, is_number
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table

_COLUMNS = {
    "gene": [*GENE_COLUMN, "names?"],
    "list": ["list(id|name)?", "(cluster|module)(id|name|number)?", "group|contrast"],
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
        if not (rows := below_title(table)):
            raise table.nothing_left()
        one_list, names = table.is_told("gene", "all"), [*filter(None, rows[0].cells)]
        are_lists = names[1:] and all(map(_LIST_NAME.fullmatch, map(plain_name, names)))
        if table.is_told("list", "header") or (are_lists and not table.choice("gene")):
            return table.result(_stacked(table, rows[0]), "a list in each column", "gene")
        named = None if one_list else _named_columns(table)
        if not one_list and (named or scores or table.choice("gene") or _has_columns(table, rows)):
            header = named or _unnamed_columns(table, rows, scores or role == "background")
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


def _unnamed_columns(table: Table, rows: list[Row], has_values: bool) -> Header:
    """The genes are the row names, or without a header the first column, after any row numbers."""
    header = first_row(table, _COLUMNS, rows)
    if "gene" in header.columns:
        return header
    names, data = header.names, [row for row in rows if row.line > header.line] or rows
    numbers = [row.cells[0].rstrip(".)") for row in data]
    # R and pandas call a vector x and 0.
    at = int(numbers_rows(numbers) or not any(numbers) or names in (["", "x"], ["", "0"]))
    first, beside = data[0].cell(at), data[0].cell(at + 1)
    are_row_names = bool(names) and plain_name("".join(names[at : at + 1])) in ROW_NAMES
    is_other = at in header.columns.values() or is_decimal(first)
    if is_other or (names[1:] and not (at or has_values or are_row_names)):
        raise missing_columns(table, "a column called gene", "gene")
    is_alike = first.isdigit() == beside.isdigit() == is_number(beside)
    if beside and " " not in beside and is_alike and not (has_values or are_row_names):
        raise table.error(_SEVERAL_COLUMNS, rows[0].line)
    return replace(header, columns={"gene": at} | header.columns)


def _stacked(table: Table, names: Row) -> Batch:
    """The cells below these names as `gene`, each with its column's name as `list`."""
    filled = [at for at, name in enumerate(names.cells) if name]
    if len({names.cells[at] for at in filled}) < len(filled):
        raise table.error("Two columns of genes have the same name.", names.line)
    table.leave_out_above(names.line)
    table.record_columns(names.cells, {"lists": filled})
    cells = (
        Row(row.line, [gene, names.cell(at)])
        for row in table.rows(names.line)
        if not table.skip_comment(row)
        for at, gene in enumerate(row.cells)
        if gene
    )
    genes = table.batch_of(cells, {"gene": 0, "list": 1})
    genes.refuse(matches(genes.text("list"), "^$"), "gene", "The column of {} has no name.")
    return without_footer(genes)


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
