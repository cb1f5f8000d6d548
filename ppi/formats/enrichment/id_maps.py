"""Id maps: any table whose columns hold different ids of the same gene."""

from functools import partial

import pyarrow.compute as pc

from ppi.formats import Read, Source
from ppi.formats.enrichment.gene_sets import GENE_COLUMN
from ppi.formats.tables import Header, find_header, open_table
from ppi.formats.tables.cells import matches

# What array makers, R and spreadsheets write where a probe has no gene; and garbled text.
_NO_GENE = "^(?:-{1,3}|NA|#?N/A)$|\ufffd"
# Longer cells are descriptions or sequences, which array annotations are full of.
_TOO_LONG = r"^[^|]{41}"
_ENDS = {"from": GENE_COLUMN, "to": []}
_header = partial(find_header, wanted=_ENDS, required=["from"])


def read_id_map(source: Source) -> Read:
    """Every column that may hold ids, as text. Which are used is decided by the ids at hand."""
    with open_table(source, "id map", _header) as table:
        rows = [row for row in table.sample if len(row.cells) > 1]
        if not rows:
            raise table.missing_columns("at least two columns, such as probe and gene")
        # An unrecognised header does no harm as a row: no id will match it.
        header = _header(table) or Header(rows[0].line - 1, {})
        width = max([len(header.names), *(len(r.cells) for r in rows if r.line > header.line)])
        names = [*header.names, *[""] * (width - len(header.names))]
        if ("from" in table.choices) != ("to" in table.choices):
            raise table.error("In `columns`, name both of an id map's columns: from and to.")
        chosen = table.columns_of(names, _ENDS).values() if "to" in table.choices else ()
        columns = {
            name if name and names.index(name) == at else f"column {at + 1}": at
            for at, name in enumerate(names)
            if at in chosen or not chosen
        }
        cells = table.gather(table.batches(columns, header.line))
        texts = {key: cells.text(key) for key in columns}
        ids = {
            key: pc.if_else(matches(text, _NO_GENE), "", text)
            for key, text in texts.items()
            if 2 * matches(text, _TOO_LONG).sum() <= len(text)
        }
        table.record_columns(names, {"ids": [columns[key] for key in ids]})
        return table.result(cells.select().with_columns(**ids), "table")
