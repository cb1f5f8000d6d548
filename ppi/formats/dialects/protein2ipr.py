"""InterPro's protein2ipr.dat: protein, entry, its name, member signature, start and end."""

import re
from collections.abc import Iterator

from ppi.formats.dialects.dialect import line_above_data, mostly
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table


def recognises(table: Table) -> bool:
    return mostly(table, _is_match)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    domain = 1 if options.domain_database == "interpro" else 3
    columns = {"protein": 0, "domain": domain, "start": 4, "end": 5}
    return table.batches(columns, line_above_data(table, _is_match, "protein2ipr"), width=6)


def _is_match(row: Row) -> bool:
    positions = len(row.cells) == 6 and is_number(row.cells[4]) and is_number(row.cells[5])
    return positions and bool(re.fullmatch(r"IPR\d{6}", row.cells[1]))
