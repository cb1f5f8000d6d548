"""What a reader can be given."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeGuard, Union

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


@dataclass(frozen=True)
class File:
    """A file's content and the name that messages give it, which on a server is not its path."""

    name: str
    content: Path | bytes


Source: TypeAlias = Union[str, os.PathLike[str], File, "pd.DataFrame", "nx.Graph"]


def is_file(source: object) -> TypeGuard[str | os.PathLike[str] | File]:
    return isinstance(source, str | os.PathLike | File)


def as_file(source: str | os.PathLike[str] | File) -> File:
    if isinstance(source, File):
        return source
    # A name that is not UTF-8 could be neither saved nor sent.
    return File(os.fsencode(source).decode(errors="replace"), Path(source))
