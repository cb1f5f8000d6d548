"""Annotations to an ontology: GAF, NCBI's gene2go, pfam2go and its kin, or two columns."""

import re
from collections import Counter
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.enrichment.gene_sets import (
    TERM_ID,
    memberships,
    named_memberships,
    unnamed_memberships,
)
from ppi.formats.enrichment.options import AnnotationOptions
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import extract, matches
from ppi.formats.tables.header import missing_columns
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table
from ppi.sources.organisms import find_organism

# Each format's columns: its name for each, and ours for those that are read.
_LAYOUTS = {
    "gaf": "DB,gene=Object ID,name=Symbol,qualifier=Qualifier,term=GO ID,Reference,"
    "evidence=Evidence,With,Aspect,Object Name,aliases=Synonym,type=Object Type,taxon=Taxon,"
    "Date,Assigned By",
    "gene2go": "taxon=tax_id,gene=GeneID,term=GO_ID,evidence=Evidence,qualifier=Qualifier,"
    "GO_term,PubMed,Category",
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
        rows = [row for row in table.sample if not row.cells[0].startswith("!")]
        for row in () if table.choice("term") or table.choice("gene") else rows:
            if layout := _layout_of(row):
                table.leave_out_above(row.line)
                return table.result(
                    _associations(table, row, layout, options), layout, "annotation"
                )
        if options.exclude_evidence or options.organism:
            raise table.error(
                "Only GAF and gene2go files can be filtered by `exclude_evidence` and `organism`."
            )
        if any(_MAPPING.match(" ".join(row.cells)) for row in rows):
            return table.result(_mappings(table), "pfam2go", "annotation")
        header = named_memberships(table, "term")
        if not (header := header or (unnamed_memberships(table, "term") if rows else None)):
            raise missing_columns(
                table, "a GAF, gene2go or pfam2go file, or columns gene and term", "gene", "term"
            )
        return table.result(
            memberships(table, header, "term")[["gene", "term"]], "table", "annotation"
        )


def _has_terms(table: Table) -> bool:
    return any(map(_layout_of, table.sample)) or bool(named_memberships(table, "term"))


def _layout_of(row: Row) -> str | None:
    if len(row.cells) >= 9 and TERM_ID.fullmatch(row.cells[4]):
        return "gaf"
    if len(row.cells) >= 4 and TERM_ID.fullmatch(row.cells[2]) and "".join(row.cells[:2]).isdigit():
        return "gene2go"
    return None


def _associations(table: Table, first: Row, layout: str, options: AnnotationOptions) -> Batch:
    keys, _, names = zip(
        *(name.rpartition("=") for name in _LAYOUTS[layout].split(",")), strict=True
    )
    columns = {key: keys.index(key) for key in ("gene", "term", *keys) if key}
    table.record_columns(names, columns)
    taxa: Counter[str] = Counter()
    excluded = pa.array([code.upper() for code in options.exclude_evidence], pa.string())
    wanted = sorted(map(str, find_organism(options.organism).taxa)) if options.organism else []

    def usable() -> Iterator[Batch]:
        for batch in table.batches(columns | {"start": 0}, first.line - 1):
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
