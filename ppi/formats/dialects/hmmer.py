"""HMMER's domain tables (--domtblout). hmmscan's target is the domain; hmmsearch's, the protein."""

import re
from collections.abc import Iterator

import pyarrow.compute as pc

from ppi.formats.dialects.dialect import line_above_data
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table

_TARGET, _QUERY = 0, 3  # Each a name, an accession and a length.
_EVALUE, _MODEL_END, _START, _END, _ENVELOPE_END = 12, 16, 17, 18, 20
_COUNT = re.compile("[0-9]{1,9}")
_MODEL_ACCESSION = re.compile(r"(PF|TIGR|NF|PTHR|SM|PIRSF)\d{5}")


def recognises(table: Table) -> bool:
    rows = _words(table)[:50]
    return bool(rows) and 2 * sum(map(_is_hit, rows)) >= len(rows)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    if table.sample and not _is_hit(table.sample[-1]):
        table.delimiter = " "  # Commas in the descriptions can mislead the guess.
    after = line_above_data(table, _is_hit, "HMMER's --domtblout")
    model, protein = (_TARGET, _QUERY) if _targets_are_models(table) else (_QUERY, _TARGET)
    columns = {"protein": protein, "name": model, "accession": model + 1}
    for batch in table.batches(columns | {"start": _START, "end": _END, "E": _EVALUE}, after):
        batch.refuse(pc.equal(batch.text("end"), ""), "end", "The row is cut short.")
        batch = batch.keep(batch.numbers("E") <= options.max_evalue, "the E-value is too high")
        accession = batch.text("accession")
        unnamed = pc.equal(accession, "-")
        yield batch.with_columns(domain=pc.if_else(unnamed, batch.text("name"), accession))


def _words(table: Table) -> list[Row]:
    return [Row(row.line, " ".join(row.cells).split()) for row in table.sample]


def _is_hit(row: Row) -> bool:
    counts = all(_COUNT.fullmatch(row.cell(place)) for place in (2, 5, 9, 10, *range(15, 21)))
    return counts and is_number(row.cells[_EVALUE])


def _targets_are_models(table: Table) -> bool:
    """Told by the models' accessions, the closing comments, or which length each span fits in."""
    hits = [row.cells for row in table.sample if _is_hit(row)]
    comments = " ".join(" ".join(row.cells) for row in table.head if row.is_comment)

    def evidence(model: int, protein: int, program: str) -> tuple[bool, ...]:
        return (
            any(_MODEL_ACCESSION.match(cells[model + 1]) for cells in hits),
            bool(re.search(f"Program: +{program}", comments)),
            all(
                int(cells[_MODEL_END]) <= int(cells[model + 2])
                and int(cells[_ENVELOPE_END]) <= int(cells[protein + 2])
                for cells in hits
            ),
        )

    scan, search = evidence(_TARGET, _QUERY, "hmmscan"), evidence(_QUERY, _TARGET, "hmmsearch")
    if scan == search:
        raise table.error(
            "Cannot tell hmmscan's table from hmmsearch's. Keep its closing comments."
        )
    return scan > search
