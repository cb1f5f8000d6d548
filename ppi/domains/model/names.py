"""Which of a model's proteins a name means: one rule for every command that takes names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from ppi.core.ids import ALIAS_SEPARATOR, IdMatcher

if TYPE_CHECKING:
    from ppi.domains.network.network import Network

# Papers on yeast write Cdc28p for the protein of CDC28.
_YEAST_PROTEIN = re.compile(r"([A-Z][a-z]{2}\d+)p")
# The identity in percent, over the first residues of the shorter, of two records of one protein.
_LEAST_IDENTITY, _RESIDUES_COMPARED = 70, 2000
# An entry without domains that has this share of the main one's partners is no stray record of it.
_RIVAL_SHARE = 0.2


class Entry(NamedTuple):
    """What tells apart the database entries that have one name."""

    protein: str
    name: str
    partners: int = 0
    domains: frozenset[Any] = frozenset()
    screens: frozenset[int] = frozenset()
    sequence: str = ""

    def stands_for(self, other: Entry) -> bool:
        """Whether a less connected entry is another record of this protein.

        One gene may have unrelated products, as CDKN2A has p16 and p14ARF, so the name is not
        enough. Yeast and human both have a CDC42, which share no screen. Names are compared as
        spelt, since the fly's dl is not its Dl.
        """
        if not self.name or self.name != other.name:
            return False
        if self.screens and other.screens and self.screens.isdisjoint(other.screens):
            return False
        if self.domains and other.domains:
            return not self.domains.isdisjoint(other.domains)
        if self.sequence and other.sequence:
            from rapidfuzz import fuzz  # which most commands do without

            shorter, longer = sorted([self.sequence, other.sequence], key=len)
            return fuzz.partial_ratio(shorter[:_RESIDUES_COMPARED], longer) >= _LEAST_IDENTITY
        return not other.domains and other.partners <= _RIVAL_SHARE * self.partners


def distinct_proteins(entries: Iterable[Entry]) -> dict[str, list[str]]:
    """Each protein's main entry, which has the most partners, with its other entries."""
    groups: dict[Entry, list[str]] = {}
    for entry in sorted(entries, key=lambda e: (-e.partners, -len(e.domains), e.protein)):
        if main := next((main for main in groups if main.stands_for(entry)), None):
            groups[main].append(entry.protein)
        else:
            groups[entry] = []
    return {main.protein: others for main, others in groups.items()}


class ProteinMatcher(IdMatcher):
    """An id beats a name, and a name an alias. Letter case never chooses among names or aliases."""

    def __init__(self, network: Network) -> None:
        self.network, table = network, network.side_tables.get("proteins", pd.DataFrame())
        self._table = table.reindex(columns=["protein", "name", "aliases"], fill_value="")
        self._gene_names = dict(self._column("name"))
        self._owners: dict[str, dict[str, str]] = {}
        super().__init__([*network.annotation.proteins.tolist(), *self._gene_names])

    def candidates(self, query: str) -> tuple[str, ...]:
        """The main entry of each protein that a query may mean."""
        return tuple(self.distinct(self.entries(query)))

    def entries(self, query: str) -> tuple[str, ...]:
        found, gene = super().candidates(query), _YEAST_PROTEIN.fullmatch(query.strip())
        return self.entries(gene[1]) if gene and not found else found

    def distinct(self, entries: tuple[str, ...]) -> dict[str, list[str]]:
        """`distinct_proteins` for these ids."""
        if len(entries) < 2:
            return {entry: [] for entry in entries}
        return distinct_proteins(map(self.entry, entries))

    def entry(self, protein: str) -> Entry:
        network, name = self.network, self._gene_names.get(protein, "")
        annotation, sequence = network.annotation, network.sequences.get(protein, "")
        if protein not in annotation.proteins:
            return Entry(protein, name, sequence=sequence)
        place = annotation.proteins.get_loc(protein)
        domains = frozenset(annotation.domains_of(place).tolist())
        screens = frozenset(n for n, own in enumerate(network.screens) if own.members[place])
        return Entry(protein, name, int(network.partner_counts[place]), domains, screens, sequence)

    def _search(self, query: str) -> Iterator[tuple[str, ...]]:
        yield from super()._search(query)
        for column in "name", "aliases":
            if owners := self._owners_by(column).get(query.lower()):
                yield tuple(sorted(set(owners.splitlines())))

    def _owners_by(self, column: str) -> dict[str, str]:
        """The ids under each spelling, a line each: lists would take a command a tenth longer."""
        if column not in self._owners:
            owners: dict[str, str] = {}
            for protein, text in self._column(column):
                for spelling in filter(None, text.lower().split(ALIAS_SEPARATOR)):
                    owners[spelling] = f"{owners.get(spelling, '')}{protein}\n"
            self._owners[column] = owners
        return self._owners[column]

    def _column(self, name: str) -> Iterable[tuple[str, str]]:
        ids, texts = self._table["protein"], self._table[name].fillna("")
        return zip(ids.tolist(), texts.tolist(), strict=True)
