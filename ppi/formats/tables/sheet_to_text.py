"""A program: a workbook on standard input, its first table on standard output as TSV.

Its arguments are limits on memory, seconds and output. Standard error gets a note or a cause.
It is run as a file and imports nothing of ours, so that it starts at once.
"""

import io
import re
import resource
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

DAMAGED, TOO_LARGE = 3, 4
_ABOUT_THE_DATA = re.compile(
    r"(?i)[\W\d_]*(read[\W_]*me.*|(table )?legends?|notes?|(table of )?contents|index|about|key"
    r"|info(rmation)?|(column )?descriptions?|cover|title( page)?|instructions|overview|metadata)"
)


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    text = str(value).replace("\t", " ").replace("\r", " ").replace("\n", " ").strip()
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _is_prose(sheet: CalamineSheet) -> bool:
    """Whether most of the first rows are a sentence and nothing else."""
    rows = [[cell for cell in row if cell != ""] for row in islice(sheet.iter_rows(), 50)]
    rows = list(filter(None, rows))
    sentences = sum(len(row) == 1 and str(row[0]).count(" ") >= 3 for row in rows)
    return 2 * sentences > len(rows)


def _data_sheet(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet | None:
    """The first that holds a table or, failing that, anything."""
    fallback = None
    for name in sorted(names, key=lambda name: bool(_ABOUT_THE_DATA.fullmatch(name.strip()))):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            continue
        if not _is_prose(sheet):
            return sheet
        fallback = fallback or sheet
    return fallback


def _convert(output_limit: int) -> int:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = workbook.sheets_metadata
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if (sheet := _data_sheet(workbook, names)) is None:
        return 0
    for values in sheet.iter_rows():
        line = "\t".join(map(_as_text, values)) + "\n"
        output_limit -= sys.stdout.buffer.write(line.encode())
        if output_limit < 0:
            return TOO_LARGE
    if len(names) > 1:
        note = f"Of {len(names)} sheets, only {sheet.name!r} was read. For another, move it first."
        sys.stderr.buffer.write(note.encode())
    return 0


def main(memory: int, seconds: int, output_limit: int) -> int:
    limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError):  # A lower limit holds already, or the system has none.
            resource.setrlimit(kind, (limit, limit))
    try:
        return _convert(output_limit)
    except MemoryError:
        return TOO_LARGE
    except BaseException as error:  # A panic in calamine is no Exception.
        sys.stderr.write(f"\n{error}")
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
