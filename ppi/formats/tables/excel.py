"""A workbook's first sheet of data, as a table.

It is converted in a child process under limits. Calamine holds a sheet as a full grid and aborts
when memory runs out, so a small file could otherwise take this process down.
"""

import io
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import IO

from ppi.core.errors import LimitError
from ppi.core.runtime import Runtime
from ppi.formats.tables import sheet_to_text
from ppi.formats.tables.text import TextTable
from ppi.formats.tables.unpacking import MIB, damaged, unpacked_limit

FREE_MEMORY_BYTES = 512 * MIB
MEMORY_PER_BYTE = 50


def excel_table(stream: IO[bytes], name: str, runtime: Runtime) -> TextTable:
    stream.seek(0)
    workbook = stream.read()
    memory = min(FREE_MEMORY_BYTES + MEMORY_PER_BYTE * len(workbook), runtime.memory_limit)
    seconds = 10 + 5 * len(workbook) // MIB
    limits = (memory, seconds, min(unpacked_limit(len(workbook)), memory))
    status, text, message = _convert(workbook, limits, name, runtime)
    if status < 0 or status == sheet_to_text.TOO_LARGE:
        raise LimitError(
            f"{name}: The workbook takes more than {memory // MIB:,} MiB or {seconds} s to unpack, "
            "which is the limit for its size. Save the table as CSV."
        )
    if status:
        raise damaged(name, message.strip().rpartition("\n")[2])
    table = TextTable(io.BytesIO(text), name, runtime)
    table.delimiter = "\t"
    if message:
        table.note(message)
    return table


def _convert(
    workbook: bytes, limits: tuple[int, ...], name: str, runtime: Runtime
) -> tuple[int, bytes, str]:
    command = [sys.executable, "-P", sheet_to_text.__file__, *map(str, limits)]
    pipe = subprocess.PIPE
    with tempfile.TemporaryFile() as file:
        file.write(workbook)
        file.seek(0)
        with subprocess.Popen(command, stdin=file, stdout=pipe, stderr=pipe) as child:
            try:
                while True:
                    runtime.step(f"Reading {name}")
                    with suppress(subprocess.TimeoutExpired):
                        text, message = child.communicate(timeout=0.2)
                        return child.returncode, text, message.decode(errors="replace")
            finally:
                child.kill()
