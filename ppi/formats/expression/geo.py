"""GEO's series matrices and SOFT data sets: lines that start with ! come before the table."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from ppi.formats.tables import Row

TABLE_END = r"(?i)^!(?:series_matrix|dataset)_table_end"
_TABLE_BEGIN = re.compile(r"(?i)!(series_matrix|dataset)_table_begin")
_SAMPLE = "!sample_"


def is_soft(rows: Sequence[Row]) -> bool:
    return rows[0].cells[0].upper().startswith(("^DATABASE", "^DATASET"))


def is_geo(rows: Sequence[Row]) -> bool:
    starts = ("!series_", "!dataset_", _SAMPLE)
    return is_soft(rows) or any(row.cells[0].lower().startswith(starts) for row in rows[:10])


def starts_table(row: Row) -> bool:
    return any(map(_TABLE_BEGIN.fullmatch, row.cells))


def sample_fields(rows: Iterable[Row]) -> dict[str, list[str]]:
    """Each field's value for every sample, with each characteristic as a field.

    A characteristic is written `name: value`, and not always on the same line for all samples.
    """
    above_table = takewhile(lambda row: not starts_table(row), rows)
    lines = [row for row in above_table if row.cells[0].lower().startswith(_SAMPLE)]
    count = max((len(row.cells) - 1 for row in lines), default=0)
    fields: dict[str, list[str]] = {}
    for row in lines:
        field = row.cells[0][len(_SAMPLE) :].removesuffix("_ch1")
        for sample, cell in enumerate(row.cells[1:]):
            is_named = field.lower().startswith("characteristics") and ":" in cell
            name, _, value = cell.partition(":") if is_named else (field, "", cell)
            values = fields.setdefault(name.strip(), [""] * count)
            values[sample] = values[sample] or value.strip()
    return fields
