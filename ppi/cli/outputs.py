"""Where a command's output goes: aligned and short in a terminal, and whole in a file or pipe."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from ppi.cli.flags import Flag, output_flag
from ppi.cli.folders import check_folder, unpack
from ppi.cli.spelling import as_flags
from ppi.cli.waiting import interruptibly, progress_shown
from ppi.core.errors import InputError, PpiError
from ppi.core.files import check_writable, is_stream, open_output
from ppi.core.results.notes import notes, readings
from ppi.core.results.table import BY_OPERATION
from ppi.core.runtime import Runtime
from ppi.operations.framework.result import Result

if TYPE_CHECKING:
    import pandas as pd

_HOW_TO_GET_ALL = "--top N shows more rows; --out FILE or a pipe gets all."


def output_flags() -> list[click.Parameter]:
    facts = "Write what was read, what was left out, and how the work ended."
    return [
        output_flag("out", "Write the table here: .tsv, .csv, .parquet, .graphml or .sif."),
        output_flag("summary", facts, "FILE.json"),
        Flag(
            ["--top"], "Output", type=click.IntRange(1), metavar="N", help="Only the first N rows."
        ),
        Flag(["--overwrite"], "Output", is_flag=True, help="Replace files that exist."),
    ]


@dataclass(frozen=True)
class Outputs:
    """Its first four fields are the values of `output_flags`."""

    out: Path | None = None
    summary: Path | None = None
    top: int | None = None
    overwrite: bool | None = None
    # The result's further tables and files, by name.
    parts: Mapping[str, Path] = field(default_factory=dict)
    # Those of its files that are zips, to be unpacked.
    folders: Mapping[str, Path] = field(default_factory=dict)
    # The rows that a terminal shows, if `top` keeps them all.
    rows_shown: int | None = None
    # Whether the inputs were read by an earlier command, which said how.
    was_told: bool = False

    def paths(self) -> list[Path]:
        every = (self.out, self.summary, *self.parts.values())
        return [path for path in every if path is not None]

    def check(
        self, inputs: Iterable[object] = (), tables: Iterable[str] = (), operation: str = ""
    ) -> None:
        """Refuse now what would fail, or do harm, after the work."""
        from ppi.core.results.edges import require_edges
        from ppi.formats.writing import NETWORK_WRITERS, output_format

        for path in filter(None, (self.out, *map(self.parts.get, tables))):
            is_network = output_format(path) in NETWORK_WRITERS
            if is_network and path is self.out and operation in BY_OPERATION:
                require_edges(BY_OPERATION[operation])
        for path in self.paths():
            check_writable(path, overwrite=True)
        files = [name for name in inputs if isinstance(name, str) and os.access(name, os.R_OK)]
        ordinary = [path for path in self.paths() if not is_stream(path)]
        for path in ordinary:
            if path.exists() and any(map(path.samefile, files)):
                raise InputError("It is an input, so nothing may be written to it.", str(path))
            check_writable(path, bool(self.overwrite))
        if len({path.resolve() for path in ordinary}) < len(ordinary):
            raise InputError("Two outputs would go to the same file.")
        for folder in self.folders.values():
            check_folder(folder, bool(self.overwrite))

    def write_from(self, work: Callable[[Runtime], Result]) -> None:
        """Wait for the work and write its result, even if its model then could not be saved."""
        try:
            result = interruptibly(work)
        except PpiError as error:
            if error.result is not None:
                self.write(error.result)
                say(["The result was written, but nothing was saved."])
            raise
        self.write(result)

    def write(self, result: Result) -> None:
        """Standard output comes last, since a pipe such as `| head` ends the process."""
        from ppi.formats.writing import write_table

        table, summary, remarks = result.table.iloc[: self.top], result.summary, []
        with progress_shown("Writing"):
            if self.summary:
                with open_output(self.summary) as stream:
                    stream.write(msgspec.json.format(msgspec.json.encode(summary)) + b"\n")
            for name, folder in self.folders.items():
                unpack(result.files[name], folder)
            for name, path in self.parts.items():
                if name in result.files:
                    with open_output(path) as stream:
                        stream.write(result.files[name])
                elif name in result.tables:
                    write_table(result.tables[name], path)
                else:
                    remarks.append(f"With these options there is no {name} to write to {path}.")
            if self.out and not is_stream(self.out):
                write_table(table, self.out, summary)
                remarks += [f"Wrote {len(table):,} rows to {self.out}."] * sys.stderr.isatty()
        read, noted = ([] if self.was_told else readings(summary)), [*notes(summary), *remarks]
        if self.out is None and sys.stdout.isatty():
            say(read, "dim")
            show_table(result.table, summary, self.top or self.rows_shown, _HOW_TO_GET_ALL)
            say(noted)  # after the table, which would push them out of sight
            return
        say([*read, *noted])
        if self.out is None or is_stream(self.out):
            write_table(table, self.out, summary)


def say(messages: Iterable[str], style: str = "") -> None:
    """On standard error, with options spelt as flags."""
    lines = [as_flags(message) for message in messages]
    if not sys.stderr.isatty():
        click.echo("".join(f"{line}\n" for line in lines), err=True, nl=False)
        return
    from rich.console import Console

    from ppi.core.results.terminal import print_lines

    print_lines(lines, Console(stderr=True), style)


def show_table(
    table: pd.DataFrame, summary: Mapping[str, Any], rows: int | None, advice: str
) -> None:
    from rich.console import Console

    from ppi.core.results.terminal import print_view
    from ppi.core.results.view import FIRST_ROWS, short_view

    print_view(short_view(table, summary, rows or FIRST_ROWS), Console(), advice)


def write_rows(
    rows: Iterable[Mapping[str, Any]], columns: Iterable[str], shown: int | None = sys.maxsize
) -> None:
    """A listing, on standard output."""
    import pandas as pd

    from ppi.formats.writing import write_table

    table = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    if sys.stdout.isatty():
        show_table(table, {}, shown, "A pipe, such as | less -S, gets all.")
    else:
        write_table(table)
