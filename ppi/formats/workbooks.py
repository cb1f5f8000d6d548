"""A workbook's sheets as TSV.

They are converted in a child process under limits. Calamine holds a sheet as a full grid and aborts
when memory runs out, so a small file could otherwise take this process down.
"""

import io
from contextlib import suppress
from typing import IO, Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.formats.unpacking import MIB, damaged, unpacked_limit
from ppi_solvers.child import Child, ChildDiedError

FREE_MEMORY_BYTES = 512 * MIB
MEMORY_PER_BYTE = 50


def sheets_as_text(stream: IO[bytes], name: str, runtime: Runtime) -> dict[str, bytes]:
    stream.seek(0)
    workbook = stream.read()
    memory = min(FREE_MEMORY_BYTES + MEMORY_PER_BYTE * len(workbook), runtime.memory_limit)
    seconds = 10 + 5 * len(workbook) // MIB

    def watch() -> None:
        runtime.step(f"Reading {name}")
        if child.memory() > memory or child.cpu_seconds() > seconds:
            raise MemoryError

    limits = memory, min(unpacked_limit(len(workbook)), memory)
    with Child() as child:
        try:
            return child.call(f"{__name__}:_convert", workbook, *limits, watch=watch)
        except (MemoryError, ChildDiedError):
            raise LimitError(
                f"{name}: The workbook takes more than {memory // MIB:,} MiB or {seconds} s to "
                "unpack, which is the limit for its size. Save the table as CSV."
            ) from None
        except ValueError as error:
            raise damaged(name, error) from None


def _convert(workbook: bytes, memory: int, output_limit: int) -> dict[str, bytes]:
    """The visible sheets that hold anything. Raises MemoryError past a limit, else ValueError."""
    # Where the system has no such limits, or lower ones, the parent's watch still holds.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    texts: dict[str, io.BytesIO] = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            for values in sheet.iter_rows() if sheet.start else ():
                line = "\t".join(map(_as_text, values)) + "\n"
                output_limit -= texts.setdefault(about.name, io.BytesIO()).write(line.encode())
                if output_limit < 0:
                    raise MemoryError
    except BaseException as error:  # A panic in calamine is no Exception.
        too_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        raise (MemoryError if too_large else ValueError)(str(error)) from None
    return {name: text.getvalue() for name, text in texts.items()}


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    text = str(value).replace("\t", " ").replace("\r", " ").replace("\n", " ").strip()
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
