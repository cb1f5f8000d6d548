"""The output of pfam_scan, and Pfam's proteome tables, which start with the same columns."""

import re
from collections.abc import Iterator

from ppi.formats.dialects.dialect import line_above_data, mostly
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table


def recognises(table: Table) -> bool:
    return mostly(table, _is_region)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    # Only pfam_scan has a significance there; a proteome table has the clan.
    columns = {"protein": 0, "domain": 5, "start": 1, "end": 2, "significant": 13}
    for batch in table.batches(columns, line_above_data(table, _is_region, "Pfam")):
        yield batch.drop(matches(batch.text("significant"), "^0$"), "under Pfam's cut-off")


def _is_region(row: Row) -> bool:
    positions = all(is_number(row.cell(position)) for position in range(1, 5))
    return positions and len(row.cells) >= 13 and bool(re.match(r"P[FB]\d{5}", row.cells[5]))
