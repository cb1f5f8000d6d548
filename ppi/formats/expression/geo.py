"""GEO's series matrix: lines that start with ! describe the samples, and then comes the table."""

from collections.abc import Collection, Iterable, Sequence
from itertools import dropwhile, islice, takewhile

from ppi.formats.expression.layout import Layout, column_named, layout_under
from ppi.formats.tables.table import Row, Table

TABLE_END = "!series_matrix_table_end"
_TABLE_BEGIN = "!series_matrix_table_begin"
_SAMPLE = "!sample_"


def is_series(rows: Sequence[Row]) -> bool:
    return any(row.cells[0].lower().startswith(("!series_", _SAMPLE)) for row in rows[:10])


def starts_table(row: Row) -> bool:
    return _TABLE_BEGIN in map(str.lower, row.cells)


def _within_table(row: Row) -> bool:
    return TABLE_END not in map(str.lower, row.cells)


def series_layout(table: Table, rows: Iterable[Row], known_ids: Collection[str]) -> Layout:
    """`rows` are the table's from its top, and are read only as far as the first genes."""
    from_begin = dropwhile(lambda row: not starts_table(row), rows)
    inside = list(takewhile(_within_table, islice(from_begin, 50)))
    if not inside:
        raise table.error(f"It is cut short: the line {_TABLE_BEGIN} is missing.")
    begin, *filled = (row for row in inside if not row.is_comment)
    if len(filled) < 2:
        raise table.error(
            "This series has no table of values, as is usual for sequencing studies. Take the "
            "matrix from its supplementary files; this file can still give the labels.",
            begin.line,
        )
    header, *below = filled
    return layout_under(table, header, "geo", below, known_ids, column_named(header, "idref") or 0)


def sample_fields(rows: Iterable[Row]) -> tuple[dict[str, list[str]], list[str]]:
    """Each field's value for every sample, and which of the fields are characteristics.

    A characteristic is written `name: value`, and not always on the same line for all samples.
    """
    above_table = takewhile(lambda row: not starts_table(row), rows)
    lines = [row for row in above_table if row.cells[0].lower().startswith(_SAMPLE)]
    count = max((len(row.cells) - 1 for row in lines), default=0)
    fields: dict[str, list[str]] = {}
    characteristics: dict[str, list[str]] = {}
    for row in lines:
        field = row.cells[0][len(_SAMPLE) :].removesuffix("_ch1")
        if not field.lower().startswith("characteristics"):
            fields.setdefault(field, [row.cell(sample + 1) for sample in range(count)])
            continue
        for sample, cell in enumerate(row.cells[1:]):
            name, _, value = cell.partition(":") if ":" in cell else (field, "", cell)
            if value:
                characteristics.setdefault(name.strip(), [""] * count)[sample] = value.strip()
    return fields | characteristics, list(characteristics)
