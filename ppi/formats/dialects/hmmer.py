"""HMMER's domain tables (--domtblout). hmmscan's target is the domain; hmmsearch's, the protein."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats.options import ReadOptions
from ppi.formats.tables import Batch, Dialect, Table

_TARGET, _QUERY = 0, 3  # Each a name, an accession and a length.
_COLUMNS = {"E": 12, "bits": 13, "model_start": 15, "model_end": 16, "start": 17, "end": 18}
_ENVELOPE_END = 20
_COUNT, _NUMBER = r"(?:[0-9]{1,9}\s+)", r"(?:[-\d.,eE+]+\s+)"
_HITS = Dialect(
    "HMMER's --domtblout",
    rf"(\S+\s+\S+\s+{_COUNT}){{2}}{_NUMBER}{{3}}{_COUNT}{{2}}{_NUMBER}{{4}}{_COUNT}{{5}}\d{{1,9}}(\s|$)",
)
_SEQUENCE_HITS = Dialect("--tblout", rf"(\S+\s+){{4}}{_NUMBER}{{7}}{_COUNT}{{6}}\d")
_MODEL_ACCESSION = re.compile(r"(PF|TIGR|NF|PTHR|SM|PIRSF)\d{5}")


def recognises(table: Table) -> bool:
    return _HITS.recognises(table) or _SEQUENCE_HITS.recognises(table)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    if not _HITS.recognises(table) and _SEQUENCE_HITS.recognises(table):
        cause = "This is HMMER's --tblout, which lists no single domains. Run it with --domtblout."
        raise table.error(cause)
    if table.width <= _ENVELOPE_END:
        table.delimiter = " "  # The descriptions' commas look like delimiters.
    after = _HITS.header(table).line
    model, protein = (_TARGET, _QUERY) if _targets_are_models(table) else (_QUERY, _TARGET)
    columns = {"protein": protein, "name": model, "accession": model + 1} | _COLUMNS
    table.record_columns(
        [], {"protein": protein, "domain": [model, model + 1], "start": 17, "end": 18}
    )
    for batch in table.batches(columns, after):
        batch.refuse(pc.equal(batch.text("end"), ""), "end", "The row is cut short.")
        batch = batch.keep(
            batch.numbers("E", "small") <= options.max_evalue, "the E-value is too high"
        )
        yield batch.with_columns(
            domain=batch.first_ids("accession", "name"),
            bits=batch.numbers("bits"),
            model_span=batch.numbers("model_end") - batch.numbers("model_start") + 1,
        )


def best_of_overlapping(hits: Batch, clans: Mapping[str, str]) -> Batch:
    """Related families match the same residues, and only the best of them is the domain there.

    `clans` has "" for a family in no clan. Where it lacks a family, hits compete if one is mostly
    within the other and not in an insertion of it, which Pfam allows only within a clan.
    """
    proteins, domains = (hits.columns[key].to_pylist() for key in ("protein", "domain"))
    start, end, span = (hits.numbers(key).tolist() for key in ("start", "end", "model_span"))

    def compete(one: int, other: int) -> bool:
        shared = min(end[one], end[other]) - max(start[one], start[other]) + 1
        if shared <= 0:
            return False
        if domains[one] != domains[other] and {domains[one], domains[other]} <= clans.keys():
            return clans[domains[one]] == clans[domains[other]] != ""
        inner, outer = sorted((one, other), key=lambda hit: (end[hit] - start[hit], span[hit]))
        length = end[inner] - start[inner] + 1
        inserted = end[outer] - start[outer] + 1 - span[outer]
        nested = start[outer] < start[inner] and end[inner] < end[outer] and 2 * inserted > length
        return 2 * shared > length and not nested

    ranking = pa.table(hits.select("bits", "domain", "start", "end").columns)
    order = [(key, "descending" if key == "bits" else "ascending") for key in ranking.column_names]
    kept: dict[str, list[int]] = {}
    beaten = np.zeros(len(hits), bool)
    for hit in pc.sort_indices(ranking, order).to_pylist():
        better = kept.setdefault(proteins[hit], [])
        beaten[hit] = any(compete(hit, other) for other in better)
        better += [] if beaten[hit] else [hit]
    return hits.drop(beaten, "overlaps a better hit of a related family")


def _targets_are_models(table: Table) -> bool:
    """Told by the models' accessions, the closing comments, or which length each span fits in."""
    hits = [" ".join(row.cells).split() for row in table.sample if _HITS.fits(row)]
    comments = " ".join(" ".join(row.cells) for row in table.head if row.is_comment)

    def evidence(model: int, protein: int, program: str) -> tuple[bool, ...]:
        return (
            any(_MODEL_ACCESSION.match(cells[model + 1]) for cells in hits),
            bool(re.search(f"Program: +{program}", comments)),
            all(
                int(cells[_COLUMNS["model_end"]]) <= int(cells[model + 2])
                and int(cells[_ENVELOPE_END]) <= int(cells[protein + 2])
                for cells in hits
            ),
        )

    scan, search = evidence(_TARGET, _QUERY, "hmmscan"), evidence(_QUERY, _TARGET, "hmmsearch")
    if scan == search:
        raise table.error("Cannot tell hmmscan from hmmsearch. Keep the table's closing comments.")
    return scan > search
