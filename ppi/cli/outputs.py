"""Where a command's output goes: aligned and short in a terminal, and whole in a file or pipe."""

import io
import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import msgspec
import pandas as pd

from ppi.cli.flags import Flag, output_flag
from ppi.cli.spelling import as_flags
from ppi.cli.waiting import interruptibly, progress_shown
from ppi.core.errors import AlreadyExistsError, InputError, PpiError
from ppi.core.files import check_writable, is_stream, storage_errors
from ppi.core.results.edges import require_edges
from ppi.core.results.notes import notes, readings
from ppi.core.results.table import BY_OPERATION
from ppi.core.runtime import Runtime
from ppi.formats.alphafold import JOB_FILES, is_unchanged_job
from ppi.formats.writing import NETWORK_WRITERS, output_format, write_table
from ppi.operations.framework.result import Result
from ppi.operations.framework.sources import copy_out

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
            if folder.exists() and not folder.is_dir():
                raise InputError("It is a file, and a folder is needed.", str(folder))
            if not self.overwrite and folder.exists() and any(folder.iterdir()):
                raise AlreadyExistsError(
                    f"{folder} is not empty. Choose another, or use `overwrite`."
                )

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
        table, summary = result.table.iloc[: self.top], result.summary
        absent = {n: p for n, p in self.parts.items() if n not in {*result.files, *result.tables}}
        remarks = [
            f"With these options there is no {n} to write to {p}." for n, p in absent.items()
        ]
        with progress_shown("Writing"):
            if self.summary:
                facts = msgspec.json.format(msgspec.json.encode(summary))
                copy_out([facts, b"\n"], self.summary, overwrite=True)
            for name, folder in self.folders.items():
                _unpack(result.files[name], folder)
            for name, path in self.parts.items():
                if name in result.files:
                    copy_out([result.files[name]], path, overwrite=True)
                elif name in result.tables:
                    write_table(result.tables[name], path)
            if self.out and not is_stream(self.out):
                write_table(table, self.out, summary)
        written = [
            f"{len(table):,} rows to {path}" if path is self.out else str(path)
            for path in (*self.paths(), *self.folders.values())
            if not is_stream(path) and path not in absent.values()
        ]
        if written and sys.stderr.isatty():
            remarks.append(f"Wrote {', '.join(written)}.")
        read, noted = ([] if self.was_told else readings(summary)), [*notes(summary), *remarks]
        if self.out is None and sys.stdout.isatty():
            from ppi.core.results.terminal import print_table

            say(read, "dim")
            print_table(result.table, summary, self.top or self.rows_shown, _HOW_TO_GET_ALL)
            say(noted)  # after the table, which would push them out of sight
            return
        say([*read, *noted])
        if self.out is None or is_stream(self.out):
            write_table(table, self.out, summary)


def _unpack(content: bytes, folder: Path) -> None:
    """An earlier run's jobs go, or they would be folded again. All other files stay."""
    with storage_errors(str(folder)):
        for path in filter(is_unchanged_job, [p for kind in JOB_FILES for p in folder.glob(kind)]):
            path.unlink()
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)


def say(messages: Iterable[str], style: str = "") -> None:
    """On standard error, with options spelt as flags."""
    lines = [as_flags(message) for message in messages]
    if not sys.stderr.isatty():
        click.echo("".join(f"{line}\n" for line in lines), err=True, nl=False)
        return
    from ppi.core.results.terminal import print_lines  # rich, which a pipe does without

    print_lines(lines, style=style)


def write_rows(
    rows: Iterable[Mapping[str, Any]], columns: Iterable[str], shown: int | None = sys.maxsize
) -> None:
    """A listing, on standard output."""
    table = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    if sys.stdout.isatty():
        from ppi.core.results.terminal import print_table

        print_table(table, {}, shown, "A pipe, such as | less -S, gets all.")
    else:
        write_table(table)
