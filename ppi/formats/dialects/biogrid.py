"""BioGRID's TAB3, and its older TAB2, which has no accessions."""

from collections.abc import Iterator

from ppi.formats.dialects.non_interactions import RNA_METHOD
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import first_ids, matches
from ppi.formats.tables.header import find_header, has_columns, missing_columns
from ppi.formats.tables.table import Table

# The first of these that a row has is its protein's id.
_IDS = ("protein", "swissprotaccessions", "tremblaccessions", "systematicname", "officialsymbol")
_COLUMNS = {
    **{f"{kind}_{side}": [f"{kind}interactor{side}"] for kind in _IDS[::-1] for side in "ab"},
    "strength": [],  # Only on request, since BioGRID's Score is on each study's own scale.
    "kind": ["experimentalsystemtype"],
    "method": ["experimentalsystem"],
    **{f"taxon_{side}": [f"organism(id)?interactor{side}"] for side in "ab"},
}


def recognises(table: Table) -> bool:
    return has_columns(table, "officialsymbolinteractora", "experimentalsystemtype")


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = find_header(table, _COLUMNS, ["kind"]) if recognises(table) else None
    if header is None:
        raise missing_columns(table, "BioGRID's official symbols and Experimental System Type")
    ids = {f"protein_{side}": [f"{kind}_{side}" for kind in _IDS] for side in "ab"}
    batches = header.batches(table)
    for end, keys in ids.items():
        table.merge_roles(end, keys)
    for batch in batches:
        batch = batch.drop(matches(batch.text("kind"), "(?i)^genetic$"), "a genetic interaction")
        batch = batch.keep(matches(batch.text("kind"), "(?i)^physical$"), "not called physical")
        batch = batch.drop(matches(batch.text("method"), RNA_METHOD), "a protein with an RNA")
        yield batch.with_columns(**{end: first_ids(batch, *keys) for end, keys in ids.items()})
