"""Reading which domains each protein has."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats import Read, Source
from ppi.formats.dialects import domain_table, fixed, hmmer, uniprot
from ppi.formats.options import DomainDatabase, ReadOptions
from ppi.formats.proteins import tidy_proteins
from ppi.formats.tables import Batch, open_table
from ppi.formats.tables.cells import extract, matches
from ppi.formats.tables.dialect import recognise

# A file with more rows than this covers far more than one proteome.
MAX_UNFILTERED_ROWS = 2_000_000

_DIALECTS: dict[str, Any] = {
    "hmmer": hmmer,
    "pfam": fixed.PFAM,
    "interproscan": fixed.INTERPROSCAN,
    "protein2ipr": fixed.PROTEIN2IPR,
    "uniprot": uniprot,
    "table": domain_table,
}
_format_of = partial(recognise, _DIALECTS)
_ACCESSIONS: dict[DomainDatabase, str] = {
    "pfam": r"PF\d{5}",
    "interpro": r"IPR\d{6}",
    "cdd": r"[cs]d\d{5}",
    "gene3d": r"(?:G3DSA:)?\d+\.\d+\.\d+\.\d+",
    "ncbifam": r"(?:TIGR|NF)\d{5,6}",
    "panther": r"PTHR\d{5}(?::SF\d+)?",
    "prosite": r"PS\d{5}",
    "smart": r"SM\d{5}",
    "superfamily": r"SSF\d{5,6}",
}
_TIDY = ("protein", "domain", "start", "end")
# Tools that scan a FASTA file call a protein sp|P00175|CYB2_YEAST.
_FASTA_ID = r"^(?:sp|tr)\|(?P<found>[^|]+)"
_BY_A_TOOL = "seedortholog|pssmid"
_OUTSIDE = "outside the network, in a file too large to keep whole"
_MANY_DATABASES = ("interproscan", "protein2ipr")


def read_domains(
    source: Source,
    options: ReadOptions | None = None,
    *,
    needed: Callable[[], Collection[str]] | None = None,
    domain_names: pd.DataFrame | None = None,
) -> Read:
    """protein, domain, and start and end where known: a row for each occurrence.

    Of a file past `MAX_UNFILTERED_ROWS`, only the `needed` proteins are kept. The clans in
    `domain_names` say which of HMMER's overlapping hits compete.
    """
    options = options or ReadOptions()
    with open_table(source, "domains", _format_of) as table:
        format = options.domains_format or _format_of(table) or "table"
        batches = _DIALECTS[format].read(table, options)
        if format == "uniprot":
            return _of_export(table.gather(_bounded(batches, needed)))
        database = options.domain_database or ("pfam" if format in _MANY_DATABASES else None)
        if database == "pfam" and table.has_columns("pfams"):
            database = None  # eggNOG-mapper gives Pfam's names in place of accessions.
        if format != "protein2ipr" and (format != "table" or table.has_columns(_BY_A_TOOL)):
            batches = (batch.unwrapped("protein", _FASTA_ID) for batch in batches)
        rows = table.gather(_bounded(batches, needed, lambda batch: _tidy(batch, database)))
        if "start" in rows and "end" in rows:
            start, end = rows.whole_numbers("start"), rows.whole_numbers("end")
            rows.refuse(pc.greater(start, end), "start", "The domain starts at {}, after its end.")
            rows = rows.with_columns(start=start, end=end)
        if format == "hmmer":
            rows = hmmer.best_of_overlapping(rows, _clans(domain_names))
        return _result(rows, format)


def without_version(domains: pa.Array) -> pa.Array:
    """PF00858 for PF00858.19 and pfam00858. Other ids stay as typed."""
    digits = extract(domains, r"^(?i:pf|pfam)(?P<found>\d{5})(?:\.\d+)?$")
    return pc.coalesce(pc.binary_join_element_wise("PF", digits, ""), domains)


def database_of(domains: pd.Index) -> DomainDatabase | None:
    """The database whose accessions these all are."""
    found = (name for name, form in _ACCESSIONS.items() if domains.str.fullmatch(form).all())
    return next(found, None)


def _clans(names: pd.DataFrame | None) -> dict[str, str]:
    if names is None or not (names["clan"] != "").any():
        return {}
    return {key: row.clan for row in names.itertuples() for key in (row.name, row.domain)}


def _of_export(entries: Batch) -> Read:
    """A UniProt export also describes its proteins, and may hold their sequences."""
    read = _result(_tidy(uniprot.domains_of(entries), None), "uniprot")
    if "sequence" in entries:
        sequences = entries.texts("protein", "sequence").frame().query("sequence != ''")
        read.side_tables["sequences"] = sequences.drop_duplicates("protein")
    if entries.columns.keys() - {"protein", "domain", "sequence"}:
        read.side_tables["proteins"] = tidy_proteins(entries)
        entries.table.check_decoded(read.side_tables["proteins"])
    return read


def _tidy(batch: Batch, database: DomainDatabase | None) -> Batch:
    batch = batch.select(*_TIDY, "bits", "model_span").with_ids("protein", "domain")
    batch = batch.with_columns(domain=without_version(batch.columns["domain"]))
    return _of_database(batch, database) if database else batch


def _of_database(batch: Batch, database: DomainDatabase) -> Batch:
    within = batch.matches("domain", f"^{_ACCESSIONS[database]}$")
    return batch.keep(within, f"not from {database}, the `domain_database` in use")


def _bounded(
    batches: Iterator[Batch],
    needed: Callable[[], Collection[str]] | None,
    tidy: Callable[[Batch], Batch] = lambda batch: batch,
) -> Iterator[Batch]:
    """Every row; or if they turn out to be too many, from the first on only the needed ones."""
    held, count = [], 0
    for batch in batches:
        held.append(tidy(batch))
        if needed and (count := count + len(held[-1])) > MAX_UNFILTERED_ROWS:
            wanted = pa.array(needed(), pa.string())
            for each in chain(held, batches):
                known = pc.is_in(each.text("protein"), wanted)
                yield tidy(each.keep(known, _OUTSIDE))
            return
    yield from held


def _result(rows: Batch, format: str) -> Read:
    """Of one database, since a mixture would count one region of a protein once for each."""
    table, domains = rows.table, pc.unique(rows.columns["domain"])
    present = [name for name, form in _ACCESSIONS.items() if matches(domains, f"^{form}$").any()]
    if present:  # Among other names, NA may be one.
        rows = rows.drop(rows.matches("domain", domain_table.NO_DOMAIN), "no domain")
    if present[1:] or (present and table.has_columns("analysis|db|(member)?database")):
        rows = _of_database(rows, present[0])
    if "end" in rows and "start" in rows and rows.columns["start"].null_count < len(rows):
        frame = rows.select(*_TIDY).frame().astype({"start": "Int64", "end": "Int64"})
        return table.result(frame, format)
    table.unread("start", "end", "range")
    return table.result(rows.select("protein", "domain"), format)
