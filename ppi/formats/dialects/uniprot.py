"""A table exported from UniProt, with the headers of before or after 2022."""

from collections.abc import Iterator

from ppi.formats.options import ReadOptions
from ppi.formats.proteins import PROTEIN_COLUMNS
from ppi.formats.tables import Batch, Table, find_header

# A list is `PF1;PF2;`, or with full cross-references `"PF1; name; 1.";"PF2; name; 2.";`.
_BETWEEN_ACCESSIONS = r'; [^"]*?\.(?:"|;|$)|[;"]'
_DATABASE_COLUMNS = {"ncbifam": "ncbifam|tigrfams", "superfamily": "supfam"}


def recognises(table: Table) -> bool:
    plain = table.has_columns("entry", "domain(id)?") or "domain" in table.choices
    return table.has_columns("entry") and not plain


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    """A row a protein, with its list of domains, any sequence, and `PROTEIN_COLUMNS`."""
    databases = [options.domain_database] if options.domain_database else ["pfam", "interpro"]
    names = [f"(crossreference|xref)?({_DATABASE_COLUMNS.get(name, name)})" for name in databases]
    wanted = {**PROTEIN_COLUMNS, "protein": ["entry"], "domain": names, "sequence": ["sequence"]}
    if (header := find_header(table, wanted, ["protein"])) is None:
        raise table.missing_columns("a UniProt export, with its Entry column")
    if "domain" not in header.columns:
        raise table.error(
            f"This UniProt export has no {databases[0]} column. On uniprot.org, add it under "
            "Customize columns > External Resources > Family and domain databases; in the REST "
            f"API, add xref_{databases[0]} to the fields.",
            header.line,
        )
    return (batch.with_ids("protein") for batch in header.batches(table))


def domains_of(entries: Batch) -> Batch:
    listed = entries.select("protein", "domain").with_ids("domain", reason="no domain")
    return listed.one_item_a_row("domain", _BETWEEN_ACCESSIONS)
