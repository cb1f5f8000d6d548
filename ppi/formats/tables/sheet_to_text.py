"""A program: a workbook on standard input, its first filled sheet on standard output as TSV.

Its arguments are limits on memory, seconds and output. Standard error gets a note or a cause.
It is run as a file and imports nothing of ours, so that it starts at once.
"""

import io
import resource
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

DAMAGED, TOO_LARGE = 3, 4


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    text = str(value).replace("\t", " ").replace("\r", " ").replace("\n", " ").strip()
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _convert(output_limit: int) -> int:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = workbook.sheets_metadata
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            continue
        for values in sheet.iter_rows():
            line = "\t".join(map(_as_text, values)) + "\n"
            output_limit -= sys.stdout.buffer.write(line.encode())
            if output_limit < 0:
                return TOO_LARGE
        if len(names) > 1:
            sys.stderr.buffer.write(f"Of {len(names)} sheets, only {name!r} was read.".encode())
        break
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
