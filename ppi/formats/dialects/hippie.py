"""HIPPIE's table, with its current header or in the older form without one."""

from collections.abc import Iterator

import pyarrow.compute as pc

from ppi.formats.dialects.dialect import CELL, NUMBER, Headless
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import first_ids
from ppi.formats.tables.header import find_header, has_columns
from ppi.formats.tables.table import Table

_COLUMNS = {
    **{f"protein_{side}": [f"uniprotaccession{side}"] for side in "ab"},
    **{f"entrez_{side}": [f"entrez{side}"] for side in "ab"},
    "strength": ["score"],
    "method": ["info"],
}
_OLD = Headless("HIPPIE", rf"(?:{CELL}[\d.eE+]*\t){{2}}{NUMBER}(?:experiments|pmids|sources):")
_OLD_COLUMNS = dict(zip(_COLUMNS, (0, 2, 1, 3, 4, 5), strict=True))


def recognises(table: Table) -> bool:
    return has_columns(table, "uniprotaccessiona", "entreza", "info") or _OLD.recognises(table)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    """A protein is its first accession, or in the older form entry name, or else its Entrez id."""
    header = find_header(table, _COLUMNS, ["protein_a", "protein_b", "method"])
    for batch in (header or _OLD.header(table, 6, **_OLD_COLUMNS)).batches(table):
        ends = {f"protein_{s}": first_ids(batch, f"protein_{s}", f"entrez_{s}") for s in "ab"}
        methods = pc.replace_substring_regex(batch.text("method"), "(?:pmids|sources):[^;]*", "")
        yield batch.with_columns(**ends, method=methods)
