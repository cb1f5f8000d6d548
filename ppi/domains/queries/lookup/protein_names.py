"""What proteins are called, and which one a user means."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from ppi.core.errors import NotFoundError
from ppi.core.ids import parent_of, unwrapped
from ppi.domains.arrays import Texts, aligned_texts, positions
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.search import Names
from ppi.domains.queries.lookup.wording import quoted


class ProteinNames(Names):
    """The annotation's proteins under their ids, and after them those that have only a name or a
    sequence, of which a lookup can say that nothing more is known."""

    def __init__(self, model: Model) -> None:
        tables, ids = model.network.side_tables, model.annotation.proteins
        for name in sorted(tables.keys() & {"proteins", "sequences"}):
            given = pd.Index(tables[name]["protein"])
            ids = ids.append(given[positions(ids, given) < 0])
        self._table, self._index, self._matcher = tables.get("proteins"), ids, model.matcher
        super().__init__(ids.to_numpy(object), self._texts("name"))
        self.descriptions, counts = self._texts("description"), model.network.partner_counts
        self.partner_counts = self.counts = np.pad(counts, (0, len(ids) - len(counts)))

    def candidates(self, query: str) -> list[int]:
        """Every entry that a query names. An isoform that is not listed means its parent."""
        found = (query,) if query in self._numbers else self._matcher.entries(query)
        if not found and (parent := parent_of(unwrapped(query))):
            found = self._matcher.entries(parent)
        return self.best_connected_first(found)

    def called(self, text: str) -> list[int]:
        """`candidates`, or else those with this as their whole description or another full name."""
        if entries := self.candidates(text):
            return entries
        wanted, found = " ".join(text.lower().split()), self.with_words(text).tolist()
        return [p for p in found if wanted in _full_names(self.descriptions[p].lower())]

    def distinct(self, entries: list[int]) -> dict[int, list[int]]:
        """Each protein's main entry with its others."""
        groups = self._matcher.distinct(tuple(self.ids[entries]))
        return {self._numbers[main]: self.best_connected_first(groups[main]) for main in groups}

    def best_connected_first(self, ids: Iterable[str]) -> list[int]:
        return sorted(map(self._numbers.__getitem__, ids), key=lambda p: -self.partner_counts[p])

    def unknown(self, query: str, offer: str = "") -> NotFoundError:
        message = f"No protein of this model is called {quoted(query)}.{self.did_you_mean(query)}"
        if self._table is None:
            message += " It knows only ids: for names, infer it with a table of proteins."
        return NotFoundError(f"{message} {offer}".strip())

    @cached_property
    def aliases(self) -> Texts:  # type: ignore[override]
        return self._texts("aliases")

    def _texts(self, column: str) -> Texts:
        return aligned_texts(self._table, "protein", column, self._index)


def _full_names(description: str) -> list[str]:
    """UniProt writes "Name (Other name) (EC 1.1.1.1)"."""
    return [description, *re.split(r"\)? \(", description.removesuffix(")"))]
