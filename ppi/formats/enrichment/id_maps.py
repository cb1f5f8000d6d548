"""Id maps: any table whose columns hold different ids of the same gene."""

from ppi.core.runtime import Runtime
from ppi.formats.enrichment.columns import GENE_COLUMN
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.header import Header, find_header, missing_columns
from ppi.formats.tables.opening import open_table

# What array makers, R and spreadsheets write where a probe has no gene.
_NO_GENE = ["-", "--", "---", "NA", "N/A", "#N/A"]
# Longer cells are descriptions or sequences, which array annotations are full of.
_LONGEST_ID = 40


def read_id_map(source: Source, *, runtime: Runtime | None = None) -> Read:
    """Every column that may hold ids, as text. Which are used is decided by the ids at hand."""
    with open_table(source, runtime, "id map") as table:
        rows = [row for row in table.sample if len(row.cells) > 1]
        if not rows:
            raise missing_columns(table, "at least two columns, such as probe and gene")
        # An unrecognised header does no harm as a row: no id will match it.
        header = find_header(table, {"gene": GENE_COLUMN}, ["gene"]) or Header(rows[0].line - 1, {})
        rows = [row for row in table.sample if row.line > header.line]
        columns: dict[str, int] = {}
        for position in range(max([len(header.names), *(len(row.cells) for row in rows)])):
            lengths = [len(row.cell(position).split("|")[0]) for row in rows]
            if 2 * sum(length > _LONGEST_ID for length in lengths) <= len(rows):
                name = header.names[position] if position < len(header.names) else ""
                columns[name if name and name not in columns else f"column {position + 1}"] = (
                    position
                )
        cells = table.gather(table.batches(columns, header.line))
        read = table.result(
            cells.with_columns(**{key: cells.text(key) for key in columns}), "table"
        )
        read.table.replace(_NO_GENE, "", inplace=True)
        return read
