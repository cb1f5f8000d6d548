"""GEO's series matrix: lines that start with ! describe the samples, and then comes the table."""

from collections.abc import Sequence

from ppi.formats.tables.table import Row, Table

TABLE_END = "!series_matrix_table_end"
_TABLE_BEGIN = "!series_matrix_table_begin"
_SAMPLE = "!sample_"


def is_series(rows: Sequence[Row]) -> bool:
    return any(row.cells[0].lower().startswith(("!series_", _SAMPLE)) for row in rows[:10])


def table_header(table: Table) -> Row:
    rows = table.sample
    begin = next((i for i, row in enumerate(rows) if row.cells[0].lower() == _TABLE_BEGIN), None)
    if begin is None:
        raise table.error(f"No line {_TABLE_BEGIN} is among its first {len(table.head)} lines.")
    if len(rows) < begin + 3 or rows[begin + 2].cells[0].lower() == TABLE_END:
        raise table.error(
            "This series has no table of values, as is usual for sequencing studies. Take the "
            "matrix from its supplementary files; this file can still give the labels.",
            rows[begin].line,
        )
    return rows[begin + 1]


def sample_fields(rows: Sequence[Row]) -> tuple[dict[str, list[str]], list[str]]:
    """Each field's value for every sample, and which of the fields are characteristics.

    A characteristic is written `name: value`, and not always on the same line for all samples.
    """
    lines = [row for row in rows if row.cells[0].lower().startswith(_SAMPLE)]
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
