"""A plain table of proteins and their domains, one or a list of them to a row."""

from collections.abc import Iterator

from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches, one_item_a_row
from ppi.formats.tables.pairs import find_id_columns
from ppi.formats.tables.table import Table

PROTEIN_NAMES = [
    "protein(id|ac|acc|accession)?",
    "uniprot(kb)?(id|ac|acc|accession)?|entry|accession",
    "(seq|sequence|query)(id|name)|query|orf|id",
    "(gene|protein)(id|name|symbol)?",
]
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
        "start": ["(domain|seq)?(start|from|begin)", "(ali|alignment|env|envelope)(start|from)"],
        "end": ["(domain|seq)?(end|to|stop)", "(ali|alignment|env|envelope)(end|to)"],
    }
    for batch in find_id_columns(table, columns).batches(table):
        batch = batch.with_ids("protein").with_ids("domain", reason="no domain")
        # Only accessions are surely a list: a domain's name may hold a comma or a space.
        if matches(batch.text("domain"), r"[;|]|^(?:PF|IPR)[\d.]+[,\s]+(?:PF|IPR)\d").any():
            listed = matches(batch.text("domain"), r"^(?:(?:PF|IPR)[\d.]+[,;|\s]*)+$")
            batch = one_item_a_row(batch, "domain", r"[,;|\s]" if listed.all() else "[;|]")
        yield batch
