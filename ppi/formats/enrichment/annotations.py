"""Annotations to an ontology: GAF, NCBI's gene2go, pfam2go and its kin, or two columns."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats import Read, Source
from ppi.formats.enrichment.gene_sets import has_two_columns, memberships, named_memberships
from ppi.formats.options import AnnotationOptions
from ppi.formats.tables import Batch, Dialect, Header, Row, Table, open_table
from ppi.formats.tables.dialect import CELL, recognise
from ppi.formats.tables.names import listing
from ppi.sources.organisms import find_organism

_TERM = r"[A-Za-z]+:\d+\t"
_GAF = {"gene": 1, "term": 4, "name": 2, "qualifier": 3, "evidence": 6, "aliases": 10, "type": 11}
_GENE2GO = {"gene": 1, "term": 2, "taxon": 0, "evidence": 3, "qualifier": 4}
_DIALECTS = {
    "gaf": Dialect("GAF", f"{CELL}{{4}}{_TERM}{CELL}{{3}}.", _GAF | {"taxon": 12}),
    "gene2go": Dialect("gene2go", rf"\d+\t\d+\t{_TERM}", _GENE2GO),
}
_NO_PROTEIN = r"(?i)complex|(?:^|[^m])RNA|ribozyme"
# 9606 in taxon:9606|taxon:10090, where the second is the organism that it acts on.
_TAXON = r"^\D*(?P<found>\d*)"
_MAPPING = re.compile(r"\w+:(?P<gene>\S+)\s+(?P<name>.*?)\s*>\s+GO:.*[\s;](?P<term>GO:\d+)")
# A species' file often holds a few rows of its strains and viruses.
_MAIN_TAXON_SHARE = 0.9
_TAXA_THAT_SETTLE_IT = 50


def read_annotations(source: Source, options: AnnotationOptions | None = None) -> Read:
    """The columns gene and term and, where the format has them, the gene's name and aliases."""
    options = options or AnnotationOptions()
    with open_table(source, "annotations", _has_terms) as table:
        is_told = table.choices.get("term") or "gene" in table.choices
        if not is_told and (format := recognise(_DIALECTS, table)):
            rows = _associations(table, _DIALECTS[format].header(table), options)
            return table.result(rows, format, "annotation")
        if options.exclude_evidence or options.organism:
            raise table.error(
                "Only GAF and gene2go files can be filtered by `exclude_evidence` and `organism`."
            )
        if any(_MAPPING.match(" ".join(row.cells)) for row in table.sample):
            return table.result(_mappings(table), "pfam2go", "annotation")
        if not (named_memberships(table, "term") or has_two_columns(table, "term")):
            expected = "a GAF, gene2go or pfam2go file, or columns gene and term"
            raise table.missing_columns(expected, "gene", "term")
        return table.result(memberships(table, "term")[["gene", "term"]], "table", "annotation")


def _has_terms(table: Table) -> bool:
    return bool(recognise(_DIALECTS, table) or named_memberships(table, "term"))


def _associations(table: Table, header: Header, options: AnnotationOptions) -> Batch:
    table.record_columns([""] * len(table.sample[-1].cells), header.columns)
    table.merge_roles("filters", ["qualifier", "evidence", "type", "taxon"])
    excluded = pa.array([code.upper() for code in options.exclude_evidence], pa.string())
    wanted = sorted(map(str, find_organism(options.organism).taxa)) if options.organism else []

    def usable(batch: Batch) -> Batch:
        # Joined GAF files have lines that start with ! in their middle.
        batch = batch.take(np.flatnonzero(~batch.matches("start", "^!")))
        batch = batch.with_columns(taxon=batch.extract("taxon", _TAXON))
        if wanted or len(batch.columns["taxon"].unique()) > _TAXA_THAT_SETTLE_IT:
            batch = _of_taxa(batch, wanted)
        batch = batch.drop(batch.matches("qualifier", r"(?i)\bNOT\b"), "negated by NOT")
        batch = batch.drop(pc.is_in(batch.text("evidence"), excluded), "excluded evidence code")
        return batch.with_ids("gene", "term")

    batches = table.batches(header.columns | {"start": 0}, header.line)
    rows = _of_taxa(table.gather(map(usable, batches)), wanted)
    if "type" in rows and not (others := rows.matches("type", _NO_PROTEIN)).all():
        rows = rows.drop(others, "of a complex or an RNA")  # unless the file is all about those
    return rows.texts(*rows.select("gene", "term", "name", "aliases").columns)


def _of_taxa(batch: Batch, wanted: list[str]) -> Batch:
    """Where none is wanted, the rows of the one species that nearly all are of."""
    taxa = batch.columns["taxon"]
    if not wanted and len(counts := taxa.to_pandas().replace("", None).value_counts()) > 1:
        if counts.iloc[0] < _MAIN_TAXON_SHARE * counts.sum():
            found = listing(counts.index.tolist())
            raise batch.table.error(f"It covers several species: {found}. Choose an `organism`.")
        wanted = [counts.index[0]]
    reason = f"not of taxon {' or '.join(wanted)}"
    return batch.keep(pc.is_in(taxa, pa.array(wanted)), reason) if wanted else batch


def _mappings(table: Table) -> pd.DataFrame:
    """Lines such as `Pfam:PF00001 7tm_1 > GO:signaling ; GO:0007186`."""
    found = []
    for number, line in table.lines():
        if mapping := _MAPPING.search(line):
            found.append(mapping.groupdict())
        elif line.strip() and not line.lstrip().startswith(("!", "#")):
            table.leave_out(Row(number, [line]), "not a mapping to GO")
    return pd.DataFrame(found, columns=["gene", "term", "name"], dtype="str").assign(aliases="")
