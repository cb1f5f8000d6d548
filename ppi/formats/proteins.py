"""Reading proteins' names, aliases and descriptions."""

import re

import pandas as pd

from ppi.core.ids import ALIAS_SEPARATOR
from ppi.formats import Read, Source
from ppi.formats.tables import Batch, read_named

PROTEIN_NAMES = [
    "protein(id|ac|acc|accession)?|stringproteinid",
    "uniprot(kb)?(swissprot)?(id|ac|acc|accession)?|entry|accession",
    "(seq|sequence|query)(id|name)|query|orf|id",
    "(ensembl)?(gene|protein|peptide)(stableid|id|name|symbol)?",
    "(hgnc|mgi)?symbol|externalgenename|entrezgene(id)?|locus(tag)?|uniprot(kb)?(sp)?trembl(id)?",
]
# UniProt's names, of before and after 2022, come first.
PROTEIN_COLUMNS = {
    "protein": ["entry", *PROTEIN_NAMES[:2], "id|to"],
    "name": [
        "genenamesprimary|name",
        "(gene|externalgene|preferred|standard)name|(gene|hgnc)?symbol",
        "gene",
    ],
    "genes": ["genenames"],
    "aliases": ["alias(es)?|from"],  # From is what the user gave to UniProt's ID mapping.
    "synonyms": ["(gene|genenames)?synonyms?"],
    "locus": ["(genenames)?(ordered)?locus(tag)?|systematicname"],
    "orf": ["genenamesorf|orfs?(name)?"],
    "entry_name": ["entryname"],
    "string": ["(crossreference)?string"],
    "description": ["proteinnames|description", "annotation|product|(protein|full)names?|function"],
    "length": ["(protein|sequence)?length|proteinsize"],
}
_ALIAS_COLUMNS = ("genes", "aliases", "synonyms", "locus", "orf", "entry_name", "string")
# UniProt and lists of ORFs part names by spaces. A plain table's alias may hold one.
_WORDS = re.compile(r"[\s;|]+|,\s")
_PHRASES = re.compile(r"\s*[;|]\s*")
_TAXON_PREFIX = re.compile(r"^\d+\.")


def read_proteins(source: Source) -> Read:
    """protein, name, aliases (joined by |), description, and length where known."""
    rows = read_named(source, "proteins", PROTEIN_COLUMNS, required=1)
    format = "uniprot" if rows.table.has_columns("entry") else "table"
    return rows.table.result(tidy_proteins(rows.without_totals("protein")), format)


def tidy_proteins(rows: Batch) -> pd.DataFrame:
    """A row a protein. One on several rows, as in a table of one alias a row, keeps all names."""
    column = rows.strings
    proteins = column("protein")
    called: dict[str, list[str]] = {protein: [] for protein in proteins}
    for protein, name, genes in zip(proteins, column("name"), column("genes"), strict=True):
        # Identical proteins of several genes have several names, of which the first leads.
        called[protein] += _PHRASES.split(name) if name else _WORDS.split(genes)[:1]
    for key in filter(rows.__contains__, _ALIAS_COLUMNS):
        for protein, cell in zip(proteins, column(key), strict=True):
            called[protein] += _aliases(key, cell)
    distinct = [list(dict.fromkeys(names)) for names in called.values()]
    frame = pd.DataFrame({"protein": proteins, "description": column("description")})
    if "length" in rows:
        frame["length"] = rows.whole_numbers("length").to_pandas().astype("Int64")
    frame = frame.drop_duplicates("protein", ignore_index=True)
    frame.insert(1, "name", [names[0] for names in distinct])
    frame.insert(2, "aliases", [ALIAS_SEPARATOR.join(filter(None, n[1:])) for n in distinct])
    return frame


def _aliases(key: str, cell: str) -> list[str]:
    if cell in ("", "-"):
        return []
    if key == "string":
        return [_TAXON_PREFIX.sub("", alias) for alias in _WORDS.split(cell)]
    if key == "aliases":
        return _PHRASES.split(cell.replace(",", ";") if ALIAS_SEPARATOR not in cell else cell)
    return _WORDS.split(cell)
