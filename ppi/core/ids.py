"""Matching the ids that users type to the ids that a table has, where that is unambiguous."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

ACCESSION = r"(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})"
ISOFORM_OR_CHAIN = r"(?:-\d+|-PRO_\d+)"
ALIAS_SEPARATOR = "|"
# Keeps a repeated id apart from its first use: TP53, TP53#2.
REPEAT_MARK = "#"

_REPEAT = re.compile(rf"{REPEAT_MARK}\d+$")
_CHILD = re.compile(f"({ACCESSION}){ISOFORM_OR_CHAIN}+", re.IGNORECASE)
# sp|P12345|NAME, uniprotkb:P12345, STRING's 4932.YAL001C, the version in P12345.2, and the 7157.0
# that pandas makes of a numeric id.
_WRAPPINGS = re.compile(
    rf"(?:sp|tr)\|([^|]+)(?:\|.*)?|uniprot(?:kb)?:(.+)|\d+\.(.*[A-Z].*)"
    rf"|({ACCESSION}|ENS[A-Z]+\d+|[NXYW][MP]_\d+)\.\d+|(\d+)\.0",
    re.IGNORECASE,
)


def parent_of(identifier: str) -> str | None:
    """P12345 for the UniProt isoform P12345-2 or the chain P12345-PRO_1; None for other ids."""
    child = _CHILD.fullmatch(identifier)
    return child[1] if child else None


def without_repeat_mark(identifier: str) -> str:
    return _REPEAT.sub("", identifier)


def unwrapped(identifier: str) -> str:
    """An id without the database prefix or the version that some files put around it."""
    wrapped = _WRAPPINGS.fullmatch(identifier)
    return wrapped[wrapped.lastindex or 0] if wrapped else identifier


@dataclass
class Matches:
    """What became of each distinct query."""

    found: dict[str, str] = field(default_factory=dict)
    ambiguous: dict[str, tuple[str, ...]] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)


class IdMatcher:
    """Finds ids by themselves, then by their names, then by their aliases.

    The first of those three that knows a query decides, and within each the exact spelling comes
    before another letter case. So one gene's name is never lost to another gene's alias.
    """

    def __init__(
        self,
        ids: Iterable[str],
        names: Iterable[tuple[str, str]] = (),
        aliases: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`names` and `aliases` are pairs of an id and what it is also called."""
        self._ids = dict.fromkeys(ids)
        self._names, self._aliases = list(names), list(aliases)

    @classmethod
    def of_proteins(cls, proteins: "pd.DataFrame | None", ids: Iterable[str] = ()) -> "IdMatcher":
        """From a tidy protein table, if there is one, and any further ids."""
        if proteins is None:
            return cls(ids)
        columns = proteins.reindex(columns=["protein", "name", "aliases"], fill_value="").fillna("")
        known, names, aliases = (column.tolist() for _, column in columns.items())
        pairs = (
            (protein, alias)
            for protein, joined in zip(known, aliases, strict=True)
            for alias in joined.split(ALIAS_SEPARATOR)
        )
        return cls([*ids, *known], zip(known, names, strict=True), pairs)

    def candidates(self, query: str) -> tuple[str, ...]:
        """The ids that a query may mean: none, one, or several if it is ambiguous."""
        if query in self._ids:
            return (query,)
        query = query.strip()
        # R's make.names turns HLA-A into HLA.A.
        spellings = dict.fromkeys(
            [query, unwrapped(query), query.replace(".", "-"), *_halves(query)]
        )
        return next((found for spelling in spellings for found in self._search(spelling)), ())

    def match(self, query: str) -> str | None:
        """The one id that a query means, or None."""
        candidates = self.candidates(query)
        return candidates[0] if len(candidates) == 1 else None

    def match_all(self, queries: Iterable[str]) -> Matches:
        matches = Matches()
        for query in dict.fromkeys(queries):
            candidates = self.candidates(query)
            if len(candidates) == 1:
                matches.found[query] = candidates[0]
            elif candidates:
                matches.ambiguous[query] = candidates
            else:
                matches.unknown.append(query)
        return matches

    @cached_property
    def _levels(self) -> list[dict[str, list[tuple[str, str]]]]:
        """Built on the first miss, since most queries are ids already."""
        own = [(known, known) for known in self._ids]
        bare = [(known, inner) for known in self._ids if (inner := unwrapped(known)) != known]
        return [_by_folded_spelling(pairs) for pairs in (own, bare, self._names, self._aliases)]

    def _search(self, query: str) -> Iterator[tuple[str, ...]]:
        for level in self._levels:
            if entries := level.get(query.casefold()):
                exact = {known for known, spelling in entries if spelling == query}
                yield tuple(sorted(exact or {known for known, _ in entries}))


def _halves(identifier: str) -> list[str]:
    """Both parts of id|symbol, as StringTie and TCGA write them, the id without its version."""
    parts = identifier.split(ALIAS_SEPARATOR)
    return [unwrapped(part) for part in parts if part] if len(parts) == 2 else []


def _by_folded_spelling(pairs: Iterable[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
    level: dict[str, list[tuple[str, str]]] = {}
    for known, spelling in pairs:
        if spelling:
            level.setdefault(spelling.casefold(), []).append((known, spelling))
    return level
