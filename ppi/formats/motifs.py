"""Reading short linear motifs, and the domains that bind them, from ELM's two files."""

import pandas as pd
import pyarrow as pa

from ppi.domains.network.motifs import motif_family
from ppi.formats import Read, Source
from ppi.formats.domains import without_version
from ppi.formats.motif_patterns import pattern_fault
from ppi.formats.tables import Batch, read_named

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


def read_motifs(classes: Source, binders: Source) -> Read:
    """motif, description, pattern, probability and domain: a row for each binding Pfam domain."""
    bound = _binders(read_named(binders, "motif binders", _BINDERS, required=2))
    rows = _classes(read_named(classes, "motif classes", _CLASSES, required=3))
    described, binding = _by_motif(rows), _by_motif(bound)
    inherited = _inherited(described, binding)
    domains = pd.concat([binding["domain"], inherited["domain"]])
    rows.keep(described.index.isin(domains.index), "no Pfam domain is listed as binding it")
    used = binding.index.isin([*described.index, *inherited["relative"]])
    bound = bound.keep(used, "its class is not among the motifs")
    motifs = described.join(domains, how="inner").drop_duplicates().reset_index(drop=True)
    bound.table.result(bound, "elm")
    return rows.table.result(motifs, "elm")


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
    """In lower case, since ELM has changed the case of some, as in LIG_Rb_LxCxE_1."""
    frame = rows.frame()
    return frame.set_index(frame["motif"].str.casefold().rename(None))


def _binders(rows: Batch) -> Batch:
    rows = rows.with_ids("domain")
    domains = without_version(rows.columns["domain"]).to_pylist()
    rows = rows.with_columns(domain=pa.array([_AS_PFAM.get(d, d) for d in domains], pa.string()))
    rows = rows.keep(rows.matches("domain", r"^PF\d{5}$"), "the domain is not Pfam's")
    return rows.table.gather([rows])


def _classes(rows: Batch) -> Batch:
    probabilities = rows.numbers("probability")
    cause = "The probability is '{}', but must be above 0 and at most 1."
    rows.refuse(~((probabilities > 0) & (probabilities <= 1)), "probability", cause)
    rows = rows.texts("motif", "description", "pattern").with_columns(probability=probabilities)
    frame = _by_motif(rows)
    repeated = frame.duplicated().to_numpy()
    rows.refuse(frame.index.duplicated() & ~repeated, "motif", "{} is defined twice, differently.")
    for row, pattern in enumerate(frame["pattern"]):
        rows.table.runtime.step("Checking the motifs", row, len(frame))
        if fault := pattern_fault(pattern):
            raise rows.error(row, f"The pattern {pattern[:60]!r} {fault}.")
    return rows.drop(repeated, "listed twice")
