"""The files in folders and zips, however these are nested."""

import gzip
import io
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ppi.core.errors import InputError, LimitError
from ppi.formats.source import File

MAX_FILE_BYTES = 2**30
_DEEPEST_ZIP = 3


@dataclass(frozen=True)
class Member:
    # From the folder or zip that was given, without a last .gz.
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        with self.open() as stream:
            packed = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            content = (gzip.open(stream) if packed else stream).read(MAX_FILE_BYTES + 1)  # noqa: SIM115
        if len(content) > MAX_FILE_BYTES:
            raise LimitError(f"{self.path} has over {MAX_FILE_BYTES // 2**30} GiB.")
        return content


def members_of(file: File) -> Iterator[Member]:
    """A zip that is damaged stays a member itself."""
    name, content = PurePosixPath(Path(file.name).name), file.content
    if isinstance(content, bytes):
        yield from _unpacked(name, partial(io.BytesIO, content))
        return
    if not content.exists():
        raise InputError("There is no such file or folder.", file.name)
    for path in sorted(content.rglob("*")) if content.is_dir() else [content]:
        if path.is_file():
            place = name / path.relative_to(content).as_posix()
            yield from _unpacked(place, partial(io.FileIO, path))


def _unpacked(
    path: PurePosixPath, open_file: Callable[[], IO[bytes]], depth: int = 0
) -> Iterator[Member]:
    if path.name.startswith("._") or "__MACOSX" in path.parts:  # macOS's notes on files
        return
    # A stored data set's name need not have an ending.
    may_be_zip = path.suffix.lower() == ".zip" or len(path.parts) == 1
    if may_be_zip and depth < _DEEPEST_ZIP and _is_zip(open_file):
        archive = zipfile.ZipFile(open_file())
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            if not entry.is_dir():
                yield from _unpacked(path / entry.filename, partial(archive.open, entry), depth + 1)
    else:
        yield Member(path.with_name(path.name.removesuffix(".gz")), open_file)


def _is_zip(open_file: Callable[[], IO[bytes]]) -> bool:
    with open_file() as stream:
        return zipfile.is_zipfile(stream)
