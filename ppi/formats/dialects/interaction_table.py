"""A plain table of interactions: two proteins, and perhaps a strength, counts or a label."""

from collections.abc import Iterator
from dataclasses import replace

from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import is_flag, matches
from ppi.formats.tables.header import Header, plain_name
from ppi.formats.tables.numbers import as_number
from ppi.formats.tables.pairs import find_id_columns
from ppi.formats.tables.table import Table


def _protein_names(side: str, role: str, end: str) -> list[str]:
    """Accessions come before gene names where a table has both."""
    tail = "(id|ids|ac|acc|accession|name|symbol|orf|gene|uniprot|protein)?"
    return [
        f"protein{side}",
        f"uniprot(kb|id|ac|acc|accession)?{side}",
        f"(ids?)?(protein|prot|interactor|node|partner|id|accession|entry|orf){tail}{side}{tail}",
        f"{role}(id|ac|acc|accession|uniprot|protein)",
        f"{role}{tail}",
        f"(gene|symbol|name|ensembl|entrez|locus|item|preferredname){tail}{side}{tail}",
        f"({end})(node)?{tail}",
    ]


PAIR_COLUMNS = {
    "protein_a": _protein_names("[a1]", "bait", "source|from"),
    "protein_b": _protein_names("[b2]", "prey", "target|to"),
}
_COLUMNS = PAIR_COLUMNS | {
    "strength": ["strength", "score", "(combined|confidence|interaction|mi)score"],
    "weight": ["weight", "confidence", "probability"],
    "observed": ["observed", "hits|hitcount|isthits?"],
    "trials": ["trials"],
    "label": ["label", "interacts|interacting"],
    "method": ["(interaction)?(detection)?methods?", "experiments?|experimentalsystem|assay"],
    "kind": ["interaction(type)?|experimentalsystemtype|edgetype|type|class"],
    "taxon_a": ["(taxid|taxon|taxonid|organism|species)[a1]?"],
    "taxon_b": ["(taxid|taxon|taxonid|organism|species)[b2]"],
}


def recognises(table: Table) -> bool:
    return True


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = find_id_columns(table, _COLUMNS, unnamed=("strength",))
    header = with_score_column(table, _without_lookalikes(table, header), options)
    for batch in header.batches(table):
        if "kind" in batch:
            other = matches(batch.text("kind"), "(?i)^pd$|genetic")
            batch = batch.drop(other, "not a protein-protein interaction")
        yield batch


def with_score_column(table: Table, header: Header, options: ReadOptions) -> Header:
    """The header with the strengths where the user says they are."""
    if options.score_column is None:
        return header
    columns = {key: place for key, place in header.columns.items() if key != "strength"}
    names, wanted = [plain_name(name) for name in header.names], plain_name(options.score_column)
    if wanted != "none":
        if wanted not in names:
            listing = ", ".join(header.names[:30]) or "unnamed"
            raise table.error(f"No column is {options.score_column!r}. They are {listing}.")
        columns["strength"] = names.index(wanted)
    return replace(header, columns=columns)


def _without_lookalikes(table: Table, header: Header) -> Header:
    """A `weight` or a `label` may mean something else, which its first cells show."""
    columns = dict(header.columns)
    rows = [row for row in table.sample if row.line > header.line]

    def cells(key: str) -> list[str]:
        return [cell for row in rows if (cell := row.cell(columns[key]))]

    if "weight" in columns and "strength" not in columns:
        numbers = [number for number in map(as_number, cells("weight")) if number is not None]
        if numbers and all(0 <= number <= 1 for number in numbers):
            columns["strength"] = columns["weight"]
        else:
            name = header.names[columns["weight"]]
            table.note(f"Column {name} holds no strengths from 0 to 1, and was not read.")
    columns.pop("weight", None)
    if "kind" in columns and "label" not in columns and {*cells("kind")} == {"0", "1"}:
        columns["label"] = columns.pop("kind")
    # Two unknown words are likelier two classes than captions, so they get an error later.
    if (
        "label" in columns
        and len(set(cells("label"))) > 2
        and not any(map(is_flag, cells("label")))
    ):
        table.note("Column label holds no 1 or 0, and was not read.")
        del columns["label"]
    return replace(header, columns=columns)
