"""The formats of interactions and domains whose columns are fixed."""

import pyarrow.compute as pc

from ppi.formats.dialects.non_interactions import RNA_METHOD
from ppi.formats.tables import Batch, Dialect
from ppi.formats.tables.dialect import CELL, NUMERAL

_IDS = ("protein", "swissprotaccessions", "tremblaccessions", "systematicname", "officialsymbol")


def _physical(batch: Batch) -> Batch:
    batch = batch.drop(batch.matches("kind", "(?i)^genetic$"), "a genetic interaction")
    batch = batch.keep(batch.matches("kind", "(?i)^physical$"), "not called physical")
    return batch.drop(batch.matches("method", RNA_METHOD), "a protein with an RNA")


def _experiments(batch: Batch) -> Batch:
    methods = pc.replace_substring_regex(batch.text("method"), "(?:pmids|sources):[^;]*", "")
    return batch.with_columns(method=methods)


def _significant(batch: Batch) -> Batch:
    # Where the accession is blank, the name has moved into its place.
    batch = batch.keep(batch.matches("domain", r"^[A-Z]+\d{5}"), "no accession")
    if not batch.matches("significance", "^[01]$").any():
        batch.table.unread("significance")
    return batch.drop(batch.matches("significance", "^0$"), "under Pfam's cut-off")


# TAB3, and the older TAB2, which has no accessions.
BIOGRID = Dialect(
    "BioGRID",
    known_by=["officialsymbolinteractora", "experimentalsystemtype"],
    names={
        **{f"{kind}_{side}": [f"{kind}interactor{side}"] for kind in _IDS[::-1] for side in "ab"},
        "strength": [],  # Only on request, since BioGRID's Score is on each study's own scale.
        "method": ["experimentalsystem"],
        **{f"taxon_{side}": [f"organism(id)?interactor{side}"] for side in "ab"},
        "kind": ["experimentalsystemtype"],
    },
    ids={f"protein_{side}": [f"{kind}_{side}" for kind in _IDS] for side in "ab"},
    tidy=_physical,
)
# The older form has no header, and entry names in place of accessions.
HIPPIE = Dialect(
    "HIPPIE",
    rf"(?:{CELL}[\d.eE+]*\t){{2}}{NUMERAL}(?:experiments|pmids|sources):",
    {"protein_a": 0, "protein_b": 2, "entrez_a": 1, "entrez_b": 3, "strength": 4, "method": 5},
    known_by=["uniprotaccessiona", "entreza", "info"],
    names={
        **{f"protein_{side}": [f"uniprotaccession{side}"] for side in "ab"},
        **{f"entrez_{side}": [f"entrez{side}"] for side in "ab"},
        "strength": ["score"],
        "method": ["info"],
    },
    ids={f"protein_{side}": [f"protein_{side}", f"entrez_{side}"] for side in "ab"},
    tidy=_experiments,
)
INTERPROSCAN = Dialect(
    "InterProScan",
    rf"{CELL}[^\t]{{9,}}\t{NUMERAL}[A-Za-z]{CELL}{{3}}{NUMERAL}{{2}}.",
    {"protein": 0, "domain": 4, "interpro": 11, "start": 6, "end": 7},
    tidy=lambda batch: batch.with_ids("domain", reason="in no InterPro entry"),
)
# pfam_scan, and the proteome tables, which have the clan in place of the significance.
PFAM = Dialect(
    "Pfam",
    rf"{CELL}{NUMERAL}{{4}}P[FB]\d{{5}}{CELL}{{7}}",
    {"protein": 0, "domain": 5, "start": 1, "end": 2, "significance": 13},
    tidy=_significant,
)
PROTEIN2IPR = Dialect(
    "protein2ipr",
    rf"{CELL}IPR\d{{6}}\t{CELL}{{2}}{NUMERAL}{{2}}$",
    {"protein": 0, "domain": 3, "interpro": 1, "start": 4, "end": 5},
)
