"""STRING's links files: ids behind a taxon, both directions, and scores up to 1000."""

import re
from collections.abc import Iterator

import pyarrow.compute as pc

from ppi.formats.dialects.dialect import line_above_data, mostly
from ppi.formats.dialects.interaction_table import with_score_column
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import extract
from ppi.formats.tables.header import Header, find_header
from ppi.formats.tables.numbers import as_number, is_number
from ppi.formats.tables.table import Row, Table

_COLUMNS = {
    "protein_a": ["protein1"],
    "protein_b": ["protein2"],
    "strength": ["combinedscore", "score"],
}
_PREFIXED = re.compile(r"\d+\.\S*[A-Za-z_]\S*")


def recognises(table: Table) -> bool:
    header = find_header(table, _COLUMNS, list(_COLUMNS))
    if header and "combined" in header.names[header.columns["strength"]].lower():
        return True
    return mostly(table, _is_link)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = find_header(table, _COLUMNS, ["protein_a", "protein_b"])
    if header is None:  # As grep leaves it. The combined score is always last.
        after = line_above_data(table, _is_link, "STRING")
        last = next(len(row.cells) for row in table.sample if row.line > after) - 1
        header = Header(after, {"protein_a": 0, "protein_b": 1, "strength": last}, width=last + 1)
    header = with_score_column(table, header, options)
    scale = _scale(table, header)
    for batch in header.batches(table):
        for side in "ab":
            ids = batch.text(f"protein_{side}")
            columns = {f"protein_{side}": pc.coalesce(extract(ids, r"^\d+\.(?P<found>.+)"), ids)}
            if options.organism and mostly(table, _is_link):
                columns[f"taxon_{side}"] = extract(ids, r"^(?P<found>\d+)\.")
            batch = batch.with_columns(**columns)
        if "strength" in batch:
            batch = batch.with_ids("protein_a", "protein_b")
            batch = batch.with_columns(strength=batch.numbers("strength") / scale)
            batch = batch.drop(batch.numbers("strength") == 0, "no evidence in the score column")
        yield batch


def _is_link(row: Row) -> bool:
    prefixed = _PREFIXED.fullmatch(row.cell(0)) and _PREFIXED.fullmatch(row.cell(1))
    return bool(prefixed) and not is_number(row.cells[0]) and is_number(row.cells[-1])


def _scale(table: Table, header: Header) -> int:
    """1000, unless someone has divided the scores already."""
    place = header.columns.get("strength", 0)
    scores = [as_number(row.cell(place)) or 0 for row in table.sample if row.line > header.line]
    return 1 if 0 < max(scores, default=0) <= 1 else 1000
