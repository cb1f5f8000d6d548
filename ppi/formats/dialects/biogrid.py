"""BioGRID's TAB3, and its older TAB2, which has no accessions."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats.dialects.interaction_table import with_score_column
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import extract, matches
from ppi.formats.tables.header import find_header, missing_columns
from ppi.formats.tables.table import Table

# The first of these that a row has is its protein's id.
_IDS = ("swissprotaccessions", "tremblaccessions", "systematicname", "officialsymbol")
_COLUMNS = {
    **{f"{kind}_{side}": [f"{kind}interactor{side}"] for kind in reversed(_IDS) for side in "ab"},
    "kind": ["experimentalsystemtype"],
    "method": ["experimentalsystem"],
    "taxon_a": ["organism(id)?interactora"],
    "taxon_b": ["organism(id)?interactorb"],
}
_REQUIRED = ("officialsymbol_a", "officialsymbol_b", "kind")
_RNA_NOTE = (
    "Some of BioGRID's physical rows join a protein to the other gene's RNA. "
    "Choose experiments to leave them out."
)


def recognises(table: Table) -> bool:
    return find_header(table, _COLUMNS, _REQUIRED) is not None


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = find_header(table, _COLUMNS, _REQUIRED)
    if header is None:
        raise missing_columns(table, "BioGRID's official symbols and Experimental System Type")
    # BioGRID's own Score is on each study's own scale, so it is read only on request.
    for batch in with_score_column(table, header, options).batches(table):
        batch = batch.drop(matches(batch.text("kind"), "(?i)^genetic$"), "a genetic interaction")
        batch = batch.keep(matches(batch.text("kind"), "(?i)^physical$"), "not called physical")
        if "method" in batch and matches(batch.text("method"), "RNA$").any():
            table.note(_RNA_NOTE)
        yield batch.with_columns(protein_a=_ids(batch, "a"), protein_b=_ids(batch, "b"))


def _ids(batch: Batch, side: str) -> pa.Array:
    columns = [batch.text(key) for kind in _IDS if (key := f"{kind}_{side}") in batch]
    return pc.coalesce(*(extract(column, r"^(?P<found>[^|-][^|]*)") for column in columns))
