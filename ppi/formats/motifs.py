"""Reading short linear motifs, and the domains that bind them, from ELM's two files."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa

from ppi.core.runtime import Runtime
from ppi.domains.network.motifs import motif_family
from ppi.formats.domains import without_version
from ppi.formats.motif_patterns import pattern_fault
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.header import Header, find_header, missing_columns
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_MOTIF = ["elmidentifier", "motif(id|name)?|elm(class)?|class"]
_CLASSES = {
    "motif": _MOTIF,
    "pattern": ["regex|pattern|regularexpression"],
    "probability": ["probability"],
    "description": ["functionalsitename", "description"],
}
_BINDERS = {
    "motif": _MOTIF,
    "domain": ["interactiondomainid", "(domain|pfam)(id|ac|acc|accession)?"],
}
# ELM names a few domains by SMART or InterPro. These are Pfam's TPR_1, EF-hand_1, Ank, CID
# and WD40.
_AS_PFAM = {
    "SM00028": "PF00515",
    "SM00054": "PF00036",
    "SM00248": "PF00023",
    "IPR006569": "PF04818",
    "IPR017986": "PF00400",
}


def read_motifs(classes: Source, binders: Source, runtime: Runtime | None = None) -> Read:
    """motif, description, pattern, probability and domain: a row for each binding Pfam domain."""
    with open_table(binders, runtime, "motif binders", _binder_header) as binder_table:
        bound = _binders(binder_table)
    with open_table(classes, runtime, "motif classes", _class_header) as table:
        rows = _classes(table)
        # ELM has changed the letter case of some identifiers, as in LIG_Rb_LxCxE_1.
        known = rows.columns["motif"].to_pandas().str.casefold()
        wanted = bound.columns["motif"].to_pandas().str.casefold()
        inherited = _inherited(_by_motif(rows), _by_motif(bound))
        listed = known.isin(wanted) | known.isin(inherited.index)
        rows = rows.keep(listed, "no Pfam domain is listed as binding it")
        used = wanted.isin(known) | wanted.isin(inherited["relative"])
        bound = bound.keep(used, "its class is not among the motifs")
        domains = pd.concat([_by_motif(bound)["domain"], inherited["domain"]])
        motifs = _by_motif(rows).join(domains, how="inner").drop_duplicates()
        columns = ["motif", "description", "pattern", "probability", "domain"]
        read = table.result(motifs[columns].reset_index(drop=True), "elm")
        return replace(read, parts={"binders": binder_table.result(bound, "elm")})


def _inherited(classes: pd.DataFrame, binders: pd.DataFrame) -> pd.DataFrame:
    """For the classes that ELM has split or renamed since it listed the binders: each `domain`
    that binds every `relative`. Those begin with the same two words, such as LIG_PCNA, and either
    are for the same functional site or are no longer classes."""
    domains = binders["domain"].groupby(level=0).agg(set).to_dict()
    sites, rows = classes["description"].to_dict(), []
    families: dict[str, list[str]] = {}
    for motif in domains:
        families.setdefault(motif_family(motif), []).append(motif)
    for motif, site in sites.items():
        family = [] if motif in domains else families.get(motif_family(motif), [])
        relatives = [other for other in family if site and sites.get(other, site) == site]
        shared = set.intersection(*[domains[other] for other in relatives] or [set()])
        rows += [(motif, domain, other) for domain in sorted(shared) for other in relatives]
    inherited = pd.DataFrame(rows, columns=["motif", "domain", "relative"], dtype="str")
    return inherited.set_index("motif")


def _by_motif(rows: Batch) -> pd.DataFrame:
    frame = rows.frame()
    return frame.set_index(frame["motif"].str.casefold().rename(None))


def _binder_header(table: Table) -> Header | None:
    return find_header(table, _BINDERS, list(_BINDERS))


def _class_header(table: Table) -> Header | None:
    return find_header(table, _CLASSES, ["motif", "pattern", "probability"])


def _binders(table: Table) -> Batch:
    header = _binder_header(table)
    if header is None:
        expected = "ELM's interaction domains, or the columns motif and domain"
        raise missing_columns(table, expected, *_BINDERS)
    rows = header.gather(table, *_BINDERS)
    domains = without_version(rows.columns["domain"]).to_pylist()
    rows = rows.with_columns(domain=pa.array([_AS_PFAM.get(d, d) for d in domains], pa.string()))
    rows = rows.keep(matches(rows.columns["domain"], r"^PF\d{5}$"), "the domain is not Pfam's")
    return table.gather([rows])


def _classes(table: Table) -> Batch:
    header = _class_header(table)
    if header is None:
        expected = "ELM's classes, or the columns motif, pattern and probability"
        raise missing_columns(table, expected, "motif", "pattern", "probability")
    rows = header.gather(table, "motif")
    probabilities = rows.numbers("probability")
    cause = "The probability is '{}', but must be above 0 and at most 1."
    rows.refuse(~((probabilities > 0) & (probabilities <= 1)), "probability", cause)
    texts = {key: rows.text(key) for key in ("pattern", "description")}
    rows = rows.with_columns(**texts, probability=probabilities)
    frame = _by_motif(rows)
    repeated = frame.duplicated().to_numpy()
    rows.refuse(frame.index.duplicated() & ~repeated, "motif", "{} is defined twice, differently.")
    for row, pattern in enumerate(frame["pattern"]):
        table.runtime.step("Checking the motifs", row, len(frame))
        if fault := pattern_fault(pattern):
            raise rows.error(row, f"The pattern {pattern[:60]!r} {fault}.")
    return rows.drop(repeated, "listed twice")
