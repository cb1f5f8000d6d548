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
from ppi.formats.enrichment.gene_statistics import with_statistic_columns, with_statistics
from ppi.formats.enrichment.list_layout import (
    below_title,
    beside_row_numbers,
    is_table,
    named_columns,
    unnamed_columns,
)
from ppi.formats.enrichment.plain_lists import read_plain
from ppi.formats.enrichment.typed_ids import (
    REMARK,
    REMARK_REASON,
    TOTAL_LINE,
    TOTAL_REASON,
    typed_ids,
)
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.header import Header, missing_columns, usual_width
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table

_AMBIGUOUS = (
    "Several columns hold ids, and no header says what they are. Write a name such as list_1 "
    "above each list, or choose one, as in `columns='gene=2'`."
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
    if not scores and (plain := read_plain(source, role)):
        return plain
    with open_table(source, runtime, role, named_columns) as table:
        header, rows = named_columns(table), below_title(table)
        if not header and rows and (choice := table.choice("gene")) and choice.name.isdecimal():
            header = unnamed_columns(table, rows, is_matrix=False)
        if header := header or beside_row_numbers(table, rows):
            return table.result(_of_table(table, header, scores, statistics), "table")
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
            header = unnamed_columns(table, rows, is_matrix=role == "background")
            return table.result(_of_table(table, header, scores, statistics), "table")
        return table.result(_every_cell(table, rows), "list")


def _of_table(table: Table, header: Header, scores: bool, statistics: bool) -> Batch:
    if scores or statistics:
        header = with_statistic_columns(table, header, needs_score=scores)
    genes = _without_footer(table.gather(replace(header, width=None).batches(table)))
    if "list" in genes:
        genes = genes.with_ids("list", reason="in no list")
    genes = with_statistics(genes, header, scores)
    if scores and "score" not in genes:
        raise missing_columns(table, "a score for each gene, which a z test needs", "score")
    return genes.drop(np.isnan(genes.columns["score"]), "no score") if scores else genes


def _without_footer(genes: Batch) -> Batch:
    genes = genes.with_ids("gene")
    genes = genes.drop(matches(genes.columns["gene"], TOTAL_LINE), TOTAL_REASON)
    return genes.drop(matches(genes.columns["gene"], REMARK), REMARK_REASON)


def _every_cell(table: Table, rows: list[Row]) -> Batch:
    start = rows[0].line if rows else 1
    count_rows_above(table, start)
    if len(rows) > 1 and len(rows[0].cells) > 1:
        table.note("There is no header, so every cell was taken for a gene of one list.")
    return table.batch_of(typed_ids(table, start - 1), {"gene": 0}).with_ids("gene")
