"""The sheet of a workbook that holds the table.

It is converted in a child process under limits. Calamine holds a sheet as a full grid and aborts
when memory runs out, so a small file could otherwise take this process down.
"""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.formats.choices import SHEET, choices_in_force
from ppi.formats.tables.table import Table
from ppi.formats.tables.text import TextTable
from ppi.formats.tables.unpacking import MIB, damaged, unpacked_limit
from ppi_solvers.child import Child, ChildDiedError

FREE_MEMORY_BYTES = 512 * MIB
MEMORY_PER_BYTE = 50


def excel_table(
    stream: IO[bytes], name: str, runtime: Runtime, input: str, fits: Callable[[Table], object]
) -> Table:
    """The sheet that the user named, or the only one that `fits`, or the only one at all."""
    sheets: dict[str, Table] = {}
    for title, text in (_sheets_as_text(stream, name, runtime) or {"": b""}).items():
        sheets[title] = table = TextTable(io.BytesIO(text), name, runtime)
        table.delimiter, table.input = "\t", input
    fitting = [title for title in sheets if len(sheets) > 1 and _passes(fits, sheets[title])]
    able = fitting or list(sheets)
    choices, listing = choices_in_force(), ", ".join(map(repr, sheets))
    choices.sheets_seen[input] = f"{name} has the sheets {listing}."
    if choice := choices.find(input, SHEET):
        named = [t for t in sheets if t.strip().casefold() == choice.name.strip().casefold()]
        # Of one workbook that is two inputs, a sheet is meant for the input that it fits.
        meant = choice.input or not (choices.is_repeated(name) and fitting) or {*named} & {*able}
        if named and meant:
            able = named[:1]
            choices.used.add(choice)
    if choice and not named and (choice.input or len(able) > 1):
        raise InputError(f"No sheet is called {choice.name!r}. It has {listing}.", name)
    if len(able) > 1:
        example = f"{input}={able[0]}" if len(choices.sources) > 1 else able[0]
        raise InputError(
            f"Several sheets could hold the {input}: {', '.join(map(repr, able))}. "
            f"Choose one, as in `sheet={example!r}`.",
            name,
        )
    if len(sheets) > 1:
        sheets[able[0]].note(f"Of its sheets ({listing}), {able[0]!r} was read.")
    return sheets[able[0]]


def _passes(test: Callable[[Table], object], table: Table) -> bool:
    with suppress(InputError):
        return bool(test(table))
    return False


def _sheets_as_text(stream: IO[bytes], name: str, runtime: Runtime) -> dict[str, bytes]:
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
            function = "ppi.formats.tables.sheets_to_text:convert"
            return child.call(function, workbook, *limits, watch=watch)
        except (MemoryError, ChildDiedError):
            raise LimitError(
                f"{name}: The workbook takes more than {memory // MIB:,} MiB or {seconds} s to "
                "unpack, which is the limit for its size. Save the table as CSV."
            ) from None
        except ValueError as error:
            raise damaged(name, error) from None
