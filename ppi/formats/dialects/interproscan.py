"""InterProScan's TSV: no header, and 11 to 15 columns."""

from collections.abc import Iterator

from ppi.formats.dialects.dialect import line_above_data, mostly
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table


def recognises(table: Table) -> bool:
    return mostly(table, _is_match)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    interpro = options.domain_database == "interpro"
    columns = {"protein": 0, "domain": 11 if interpro else 4, "start": 6, "end": 7}
    for batch in table.batches(columns, line_above_data(table, _is_match, "InterProScan")):
        yield batch.with_ids("domain", reason="in no InterPro entry") if interpro else batch


def _is_match(row: Row) -> bool:
    numbers = all(is_number(row.cell(position)) for position in (2, 6, 7))
    return numbers and len(row.cells) >= 9 and row.cells[3][:1].isalpha() and len(row.cells[1]) > 8
