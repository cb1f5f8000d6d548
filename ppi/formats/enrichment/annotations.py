"""Annotations to an ontology: GAF, NCBI's gene2go, pfam2go and its kin, or two columns."""

import re
from collections import Counter
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.dialects.dialect import CELL, Dialect, recognise
from ppi.formats.enrichment.gene_sets import has_two_columns, memberships, named_memberships
from ppi.formats.enrichment.options import AnnotationOptions
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import extract, matches
from ppi.formats.tables.header import Header, missing_columns
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table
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


def read_annotations(
    source: Source, options: AnnotationOptions | None = None, *, runtime: Runtime | None = None
) -> Read:
    """The columns gene and term and, where the format has them, the gene's name and aliases."""
    options = options or AnnotationOptions()
    with open_table(source, runtime, "annotations", _has_terms) as table:
        is_told = table.choice("term") or table.choice("gene")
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
            raise missing_columns(table, expected, "gene", "term")
        return table.result(memberships(table, "term")[["gene", "term"]], "table", "annotation")


def _has_terms(table: Table) -> bool:
    return bool(recognise(_DIALECTS, table) or named_memberships(table, "term"))


def _associations(table: Table, header: Header, options: AnnotationOptions) -> Batch:
    table.record_columns([""] * len(table.sample[-1].cells), header.columns)
    table.merge_roles("filters", ["qualifier", "evidence", "type", "taxon"])
    taxa: Counter[str] = Counter()
    excluded = pa.array([code.upper() for code in options.exclude_evidence], pa.string())
    wanted = sorted(map(str, find_organism(options.organism).taxa)) if options.organism else []

    def usable() -> Iterator[Batch]:
        for batch in table.batches(header.columns | {"start": 0}, header.line):
            # Joined GAF files have lines that start with ! in their middle.
            if (remarks := matches(batch.text("start"), "^!")).any():
                batch = batch.take((~remarks).nonzero()[0])
            batch = batch.with_columns(taxon=extract(batch.text("taxon"), _TAXON))
            counts = pc.value_counts(batch.columns["taxon"]).to_pylist()
            taxa.update({found["values"]: found["counts"] for found in counts if found["values"]})
            if wanted:
                batch = _of_taxa(batch, wanted)
            elif len(taxa) > _TAXA_THAT_SETTLE_IT:
                _main_taxon(table, taxa)
            batch = batch.drop(matches(batch.text("qualifier"), r"(?i)\bNOT\b"), "negated by NOT")
            batch = batch.drop(pc.is_in(batch.text("evidence"), excluded), "excluded evidence code")
            yield batch.with_ids("gene", "term")
        if wanted and taxa.keys().isdisjoint(wanted):
            raise table.error(f"No row has taxon {' or '.join(wanted)}. It has {_listing(taxa)}.")

    rows = table.gather(usable())
    if len(taxa) > 1 and not wanted:
        rows = _of_taxa(rows, [_main_taxon(table, taxa)])
    if "type" in rows and not (others := matches(rows.text("type"), _NO_PROTEIN)).all():
        rows = rows.drop(others, "of a complex or an RNA")  # unless the file is all about those
    described = {key: rows.text(key) for key in ("name", "aliases") if key in rows}
    return rows.select("gene", "term").with_columns(**described)


def _of_taxa(batch: Batch, taxa: list[str]) -> Batch:
    within = pc.is_in(batch.columns["taxon"], pa.array(taxa))
    return batch.keep(within, f"not of taxon {' or '.join(taxa)}")


def _main_taxon(table: Table, taxa: Counter[str]) -> str:
    taxon, count = taxa.most_common(1)[0]
    if count < _MAIN_TAXON_SHARE * taxa.total():
        raise table.error(f"It covers several species: {_listing(taxa)}. Choose an `organism`.")
    return taxon


def _listing(taxa: Counter[str]) -> str:
    return ", ".join(taxon for taxon, _ in taxa.most_common(5)) + ", ..." * (len(taxa) > 5)


def _mappings(table: Table) -> pd.DataFrame:
    """Lines such as `Pfam:PF00001 7tm_1 > GO:signaling ; GO:0007186`."""
    found = []
    for number, line in table.lines():
        if mapping := _MAPPING.search(line):
            found.append(mapping.groupdict())
        elif line.strip() and not line.lstrip().startswith(("!", "#")):
            table.leave_out(Row(number, [line]), "not a mapping to GO")
    return pd.DataFrame(found, columns=["gene", "term", "name"], dtype="str").assign(aliases="")
