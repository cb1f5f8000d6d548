"""Gene lists: ids one after another, a column of a larger table, or a list in each column."""

from dataclasses import replace

import numpy as np

from ppi.core.runtime import Runtime
from ppi.formats.enrichment.columns import (
    are_id_columns,
    count_rows_above,
    names_columns,
    stacked_columns,
)
from ppi.formats.enrichment.list_layout import (
    below_title,
    beside_row_numbers,
    is_table,
    named_columns,
    unnamed_columns,
    with_scores,
)
from ppi.formats.enrichment.plain_lists import read_plain
from ppi.formats.enrichment.typed_ids import REMARK, REMARK_REASON, TOTAL, TOTAL_REASON, typed_ids
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.header import Header, usual_width
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table

_AMBIGUOUS = (
    "Several columns hold ids, and no header says what they are. Write gene above the one to use, "
    "or a name such as list_1 above each list."
)


def read_gene_lists(
    source: Source, *, scores: bool = False, role: str = "genes", runtime: Runtime | None = None
) -> Read:
    """The column gene, with `list` if the file names several, and with `score` if asked for."""
    if not scores and (plain := read_plain(source, role)):
        return plain
    with open_table(source, runtime, role) as table:
        if header := named_columns(table):
            return table.result(_of_table(table, header, scores), "table")
        rows = below_title(table)
        if header := beside_row_numbers(table, rows):
            return table.result(_of_table(table, header, scores), "table")
        if not scores and are_id_columns(rows[1:]):
            if role != "background" and (
                table.has_column_names or names_columns(rows[0], rows[1:])
            ):
                table.note(f"Each column was taken for a list: {', '.join(rows[0].cells[:8])}.")
                genes = stacked_columns(table, rows[0], rows[0].line, "list")
                return table.result(_without_footer(genes), "columns")
            # A long list may be wrapped into lines, but then those are not so narrow.
            if table.delimiter == "\t" or len(rows) > 5 * usual_width(rows):
                raise table.error(_AMBIGUOUS, rows[0].line)
        if rows and (scores or table.has_column_names or is_table(table, rows)):
            return table.result(_of_table(table, unnamed_columns(table, rows), scores), "table")
        return table.result(_every_cell(table, rows), "list")


def _of_table(table: Table, header: Header, scores: bool) -> Batch:
    if scores:
        header = with_scores(table, header)
    columns = {key: at for key, at in header.columns.items() if scores or key != "score"}
    batches = replace(header, columns=columns, width=None).batches(table)
    genes = _without_footer(table.gather(batches))
    if "list" in genes:
        genes = genes.with_ids("list", reason="in no list")
    if scores:
        values = genes.numbers("score")
        genes = genes.with_columns(score=values).drop(np.isnan(values), "no score")
    return genes


def _without_footer(genes: Batch) -> Batch:
    genes = genes.with_ids("gene")
    genes = genes.drop(matches(genes.columns["gene"], TOTAL), TOTAL_REASON)
    return genes.drop(matches(genes.columns["gene"], REMARK), REMARK_REASON)


def _every_cell(table: Table, rows: list[Row]) -> Batch:
    start = rows[0].line if rows else 1
    count_rows_above(table, start)
    if len(rows) > 1 and len(rows[0].cells) > 1:
        table.note("There is no header, so every cell was taken for a gene of one list.")
    return table.batch_of(typed_ids(table, start - 1), {"gene": 0}).with_ids("gene")
