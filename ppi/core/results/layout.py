"""How a result's table is declared."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

Summary = Mapping[str, Any]
# Each column's type and meaning, by its name. A * in a name stands for any text.
Columns = Mapping[str, tuple[type, str]]


@dataclass(frozen=True)
class Layout:
    """One kind of table. A result holds those of its columns that its method and options give."""

    # The operations whose main table it is.
    operations: tuple[str, ...] = ()
    # The columns by which such a table is recognised.
    key: tuple[str, ...] = ()
    columns: Columns = field(default_factory=dict)
    # What the short view shows. A narrow window loses the last ones first.
    short: tuple[str, ...] = ("*",)
    # For a column of ids, the column of their names, which a person sees instead.
    names: Mapping[str, str] = field(default_factory=dict)
    # Text that is wrapped where other text would be cut.
    uncut: tuple[str, ...] = ("reason", "message", "file")
    # The column that tells several answers apart, each of which gets its share of the rows shown.
    parts: str = ""
    # Or the column by whose smallest values the rows shown are chosen.
    best_by: str = ""
    # The columns whose meanings are given below the short view.
    explained: tuple[str, ...] = ("direct", "confidence", "lost", "at_stake")
    # The sentence above the short view.
    headline: Callable[[Summary], str] = lambda summary: ""
    # The two ends of an edge, if the rows are edges.
    edge: tuple[str, ...] = ()
    # Where the table lacks the first end: from the summary, the id and name of each query.
    queries: Callable[[Summary], Mapping[str, tuple[str, str]]] | None = None


def matching(patterns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The names that the patterns stand for, in the patterns' order."""
    listed = list(names)
    return list(dict.fromkeys(n for each in patterns for n in listed if fnmatchcase(n, each)))
