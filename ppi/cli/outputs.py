"""Where a command's tables, files and summary go, and what it tells the user."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import msgspec

from ppi.cli.flags import OUTPUT_PATH, Flag
from ppi.cli.spelling import as_flags
from ppi.core.errors import InputError, PpiError
from ppi.core.files import check_writable, is_stream, open_output
from ppi.operations.framework.result import Result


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
        Flag(["--overwrite"], "Output", is_flag=True, help="Replace files that exist."),
    ]


@dataclass(frozen=True)
class Outputs:
    table: Path | None = None
    summary: Path | None = None
    # The result's further tables and files, by name.
    parts: Mapping[str, Path] = field(default_factory=dict)

    def paths(self) -> list[Path]:
        every = (self.table, self.summary, *self.parts.values())
        return [path for path in every if path is not None]

    def check(self, inputs: Iterable[object], overwrite: bool, tables: Iterable[str] = ()) -> None:
        """Refuse now what would fail, or do harm, after the work."""
        from ppi.formats.writing import output_format

        for path in filter(None, (self.table, *map(self.parts.get, tables))):
            output_format(path)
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
                click.echo("The result was written, but nothing was saved.", err=True)
            raise
        self.write(result)

    def write(self, result: Result) -> None:
        from ppi.formats.writing import write_table

        show_messages(result.summary)
        # Standard output comes last, since a pipe such as `| head` ends the process.
        if self.summary:
            write_json(result.summary, self.summary)
        for name, path in self.parts.items():
            if name in result.files:
                with open_output(path) as stream:
                    stream.write(result.files[name])
            elif name in result.tables:
                write_table(result.tables[name], path)
            else:
                click.echo(f"With these options there is no {name} to write to {path}.", err=True)
        write_table(result.table, self.table)


def write_json(value: object, path: Path) -> None:
    with open_output(path) as stream:
        stream.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def write_rows(rows: Iterable[Mapping[str, Any]], columns: Iterable[str]) -> None:
    """A listing, on standard output."""
    import pandas as pd

    from ppi.formats.writing import write_table

    write_table(pd.DataFrame(list(rows), columns=list(columns), dtype=object))


def show_messages(summary: Mapping[str, Any]) -> None:
    for message in dict.fromkeys(_messages(summary)):
        click.echo(as_flags(message), err=True)


def _messages(summary: Mapping[str, Any], subject: str = "") -> Iterator[str]:
    """Every note and every row left out, wherever in the summary it stands."""
    subject = summary.get("file") or subject
    prefix = f"{subject}: " if subject else ""
    for reason, omission in summary["left_out"].items() if "taken" in summary else ():
        examples = f" (such as {omission['examples'][0]})" if omission["examples"] else ""
        yield f"{prefix}left out {omission['count']:,}: {reason}{examples}"
    for note in summary.get("notes") or ():
        yield f"{prefix}{note}"
    for name, value in summary.items():
        if isinstance(value, dict) and name not in ("left_out", "provenance"):
            yield from _messages(value, name.replace("_", " "))
