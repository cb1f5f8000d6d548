"""Which of a model's proteins a name means: one rule for lookups, predictions and interfaces."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from ppi.core.ids import IdMatcher
from ppi.domains.arrays import Ints, Mask

if TYPE_CHECKING:
    from ppi.domains.network.network import Network

# Papers on yeast write Cdc28p for the protein of CDC28.
_YEAST_PROTEIN = re.compile(r"([A-Z][a-z]{2}\d+)p")


@dataclass(frozen=True, eq=False)
class Proteins:
    """A network's proteins, with what decides among the entries that have one name."""

    ids: pd.Index
    partner_counts: Ints
    domain_counts: Ints
    # Proteins × screens.
    members: Mask

    @classmethod
    def of(cls, network: Network) -> Self:
        listed, annotation = network.listed, network.annotation
        other_ends = listed.second[listed.positive & (listed.first != listed.second)]
        ends = np.append(listed.first[listed.positive], other_ends)
        counts = np.bincount(ends, minlength=len(annotation.proteins))
        members = np.column_stack([screen.members for screen in network.screens])
        return cls(annotation.proteins, counts, annotation.domain_counts, members)


class ProteinMatcher(IdMatcher):
    """An id beats a name, and a name an alias. Letter case never chooses among names or aliases,
    and a gene with several entries stands for its main one: that with the most known partners."""

    def __init__(
        self, screened: Proteins, proteins: pd.DataFrame | None, ids: Iterable[str]
    ) -> None:
        self._screened, self._table = screened, proteins
        if proteins is not None:
            called = proteins.columns.intersection(["name", "aliases"])
            proteins = proteins.assign(**{c: proteins[c].str.lower() for c in called})
        super().__init__(())
        self._spellings = IdMatcher.of_proteins(proteins, ids)

    def candidates(self, query: str) -> tuple[str, ...]:
        """The main entry of each gene that a query may mean."""
        entries = self.entries(query)
        return entries if len(entries) < 2 else tuple(self.by_gene(entries))

    def entries(self, query: str) -> tuple[str, ...]:
        found, gene = self._spellings.candidates(query), _YEAST_PROTEIN.fullmatch(query.strip())
        return self._spellings.candidates(gene[1]) if gene and not found else found

    def by_gene(self, entries: Iterable[str]) -> dict[str, list[str]]:
        """Each gene's main entry with its others, the best connected gene first."""
        genes: dict[str, list[str]] = {}
        for entry in sorted(entries, key=self._precedence):
            if main := next((main for main in genes if self._same_gene(main, entry)), None):
                genes[main].append(entry)
            else:
                genes[entry] = []
        return genes

    def _same_gene(self, main: str, entry: str) -> bool:
        """Names are compared as spelt, since the fly's dl is not its Dl. Yeast and human both have
        a CDC42, and what tells those apart is that they share no screen."""
        name = self._names_by_id.get(main)
        if not name or name != self._names_by_id.get(entry):
            return False
        one, other, members = self._place(main), self._place(entry), self._screened.members
        return min(one, other) < 0 or bool((members[one] & members[other]).any())

    def _precedence(self, entry: str) -> tuple[int, int, str]:
        if (place := self._place(entry)) < 0:
            return 1, 0, entry
        return -self._screened.partner_counts[place], -self._screened.domain_counts[place], entry

    def _place(self, entry: str) -> int:
        return int(self._screened.ids.get_loc(entry)) if entry in self._screened.ids else -1

    @cached_property
    def _names_by_id(self) -> dict[str, str]:
        if self._table is None or "name" not in self._table:
            return {}
        names = self._table["name"].fillna("").tolist()
        return dict(zip(self._table["protein"].tolist(), names, strict=True))
