"""A plain table of proteins and their domains, one or a list of them to a row."""

import re
from collections.abc import Iterator

from ppi.formats.dialects.dialect import mostly
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches, one_item_a_row
from ppi.formats.tables.pairs import find_id_columns
from ppi.formats.tables.table import Table

PROTEIN_NAMES = [
    "protein(id|ac|acc|accession)?",
    "uniprot(kb)?(id|ac|acc|accession)?|entry|accession",
    "(seq|sequence|query)(id|name)|query|orf|id",
    "(gene|protein)(stableid|id|name|symbol)?",
]
_ACCESSION = re.compile(r"PF\d{5}(\.\d+)?|IPR\d{6}")
_DOMAIN = "(id|ids|ac|acc|accession|accessions|s)?"


def recognises(table: Table) -> bool:
    return True


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    databases = [options.domain_database or "pfam", "domain", "pfam|interpro|ipr"]
    if options.domain_database is None:
        databases.insert(0, "domain")
    names = [f"({database}){_DOMAIN}" for database in databases]
    columns = {
        "protein": PROTEIN_NAMES,
        "domain": [*names, f"(hmm|family|signature){_DOMAIN}", "(domain|pfam|hmm)name"],
        "start": ["(domain|seq|pfam|interpro)?(start|from|begin)", *_positions("start|from")],
        "end": ["(domain|seq|pfam|interpro)?(end|to|stop)", *_positions("end|to")],
    }
    header = find_id_columns(table, columns, unnamed=("start", "end"))
    if not header.names and mostly(table, lambda row: _ACCESSION.fullmatch(row.cells[0])):
        header.columns.update(protein=1, domain=0)
    for batch in header.batches(table):
        batch = batch.with_ids("protein").with_ids("domain", reason="no domain")
        # Only accessions are surely a list: a domain's name may hold a comma or a space.
        if matches(batch.text("domain"), r"[;|]|^(?:PF|IPR)[\d.]+[,\s]+(?:PF|IPR)\d").any():
            listed = matches(batch.text("domain"), r"^(?:(?:PF|IPR)[\d.]+[,;|\s]*)+$")
            batch = one_item_a_row(batch, "domain", r"[,;|\s]" if listed.all() else "[;|]")
        yield batch


def _positions(names: str) -> list[str]:
    return [f"ali(gnment)?({names})", f"env(elope)?({names})"]
