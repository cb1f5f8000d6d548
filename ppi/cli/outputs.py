"""Where a command's tables, files and summary go."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import click
import msgspec

from ppi.cli.flags import OUTPUT_PATH, Flag
from ppi.cli.progress import progress_shown
from ppi.cli.telling import say, show_table
from ppi.core.errors import InputError, PpiError
from ppi.core.files import check_writable, is_stream, open_output
from ppi.core.results.notes import notes, readings
from ppi.core.results.table import BY_OPERATION
from ppi.operations.framework.result import Result

_HOW_TO_GET_ALL = "--top N shows more rows; --out FILE or a pipe gets all."


def output_flags() -> list[click.Parameter]:
    return [
        Flag(
            ["--out"],
            "Output",
            type=OUTPUT_PATH,
            metavar="FILE",
            help="Write the table here: .tsv, .csv, .parquet, .graphml or .sif.",
        ),
        Flag(
            ["--summary"],
            "Output",
            type=OUTPUT_PATH,
            metavar="FILE.json",
            help="Write what was read, what was left out, and how the work ended.",
        ),
        Flag(
            ["--top"], "Output", type=click.IntRange(1), metavar="N", help="Only the first N rows."
        ),
        Flag(["--overwrite"], "Output", is_flag=True, help="Replace files that exist."),
    ]


@dataclass(frozen=True)
class Outputs:
    table: Path | None = None
    summary: Path | None = None
    # The result's further tables and files, by name.
    parts: Mapping[str, Path] = field(default_factory=dict)
    # The rows to keep of the main table, and those that a terminal shows if all are kept.
    top: int | None = None
    rows_shown: int | None = None
    # Whether the inputs were read by an earlier command, which said how.
    was_told: bool = False

    def paths(self) -> list[Path]:
        every = (self.table, self.summary, *self.parts.values())
        return [path for path in every if path is not None]

    def check(
        self,
        inputs: Iterable[object],
        overwrite: bool,
        tables: Iterable[str] = (),
        operation: str = "",
    ) -> None:
        """Refuse now what would fail, or do harm, after the work."""
        from ppi.core.results.edges import require_edges
        from ppi.formats.writing import NETWORK_WRITERS, output_format

        for path in filter(None, (self.table, *map(self.parts.get, tables))):
            is_network = output_format(path) in NETWORK_WRITERS
            if is_network and path is self.table and operation in BY_OPERATION:
                require_edges(BY_OPERATION[operation])
        for path in self.paths():
            check_writable(path, overwrite=True)
        files = [
            source for source in inputs if isinstance(source, str) and os.access(source, os.R_OK)
        ]
        ordinary = [path for path in self.paths() if not is_stream(path)]
        for path in ordinary:
            if path.exists() and any(map(path.samefile, files)):
                raise InputError("It is an input, so nothing may be written to it.", str(path))
            check_writable(path, overwrite)
        if len({path.resolve() for path in ordinary}) < len(ordinary):
            raise InputError("Two outputs would go to the same file.")

    def write_from(self, work: Callable[[], Result]) -> None:
        """Write the work's result, even if its model then could not be saved."""
        try:
            result = work()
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
                write_json(summary, self.summary)
            for name, path in self.parts.items():
                if name in result.files:
                    with open_output(path) as stream:
                        stream.write(result.files[name])
                elif name in result.tables:
                    write_table(result.tables[name], path)
                else:
                    remarks.append(f"With these options there is no {name} to write to {path}.")
            if self.table and not is_stream(self.table):
                write_table(table, self.table, summary)
                remarks += [f"Wrote {len(table):,} rows to {self.table}."] * sys.stderr.isatty()
        read, noted = ([] if self.was_told else readings(summary)), [*notes(summary), *remarks]
        if self.table is None and sys.stdout.isatty():
            say(read, "dim")
            show_table(result.table, summary, self.top or self.rows_shown, _HOW_TO_GET_ALL)
            say(noted)  # after the table, which would push them out of sight
            return
        say([*read, *noted])
        if self.table is None or is_stream(self.table):
            write_table(table, self.table, summary)


def write_json(value: object, path: Path) -> None:
    with open_output(path) as stream:
        stream.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
