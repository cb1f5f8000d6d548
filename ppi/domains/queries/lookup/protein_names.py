"""What proteins are called, and which one a user means."""

import itertools
import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.errors import InputError, NotFoundError
from ppi.core.ids import parent_of, unwrapped
from ppi.domains.arrays import Mask, Texts, aligned_texts, positions
from ppi.domains.model.names import ProteinMatcher, Proteins
from ppi.domains.queries.lookup.search import TextSearch, holds
from ppi.domains.queries.lookup.wording import quoted, some_of

_CANDIDATES_SHOWN = 20
_ASKED_BEFORE_INDEXING = 4


class ProteinNames:
    """The annotation's proteins under their ids, and after them those that have only a name or a
    sequence, of which a lookup can say that nothing more is known."""

    def __init__(
        self, screened: Proteins, table: pd.DataFrame | None, more: Iterable[str] = ()
    ) -> None:
        """From the table of proteins, if there is one, and further ids."""
        self._screened, self._table, ids = screened, table, screened.ids
        for given in pd.Index(() if table is None else table["protein"]), pd.Index(more):
            if len(given):
                ids = ids.append(given[positions(ids, given) < 0])
        self._index, self._asked = ids, itertools.count()
        self.ids = ids.to_numpy(object)
        self.names, self.descriptions = self._texts("name"), self._texts("description")
        # What to call each protein in a sentence.
        self.labels = np.where(self.names == "", self.ids, self.names)
        self.partner_counts = np.pad(screened.partner_counts, (0, len(ids) - len(screened.ids)))
        self._numbers = {identifier: number for number, identifier in enumerate(self.ids.tolist())}

    def candidates(self, query: str) -> list[int]:
        """Every entry that a query names. An isoform that is not listed means its parent."""
        if query in self._numbers:
            return [self._numbers[query]]
        found = self._match(query)
        if not found and (parent := parent_of(unwrapped(query))):
            found = self._match(parent)
        return self.best_connected_first(found)

    def described_as(self, text: str) -> list[int]:
        """The entries that have this as their whole description, or as another full name."""
        wanted = " ".join(text.lower().split())
        return [
            protein
            for protein in self.search.with_words(text).tolist()
            if wanted in _full_names(self.descriptions[protein].lower())
        ]

    def by_gene(self, entries: list[int]) -> dict[int, list[int]]:
        """Each gene's main entry with its others."""
        if len(entries) < 2:
            return {entry: [] for entry in entries}
        ids = self.ids[entries]
        table = pd.DataFrame({"protein": ids, "name": self.names[entries]})
        genes = ProteinMatcher(self._screened, table, ()).by_gene(ids)
        return {self._numbers[main]: self.best_connected_first(genes[main]) for main in genes}

    def main_entry(self, query: str, entries: list[int]) -> tuple[int, list[str]]:
        """The one that answers, if all that have this name are of one gene, and notes on that."""
        if len(genes := self.by_gene(entries)) > 1:
            raise self.ambiguous(query, list(genes))
        [(main, others)], notes = genes.items(), []
        if (parent := parent_of(unwrapped(query))) and parent.upper() == self.ids[main]:
            notes.append(f"The model does not list {query}, so this answers for {parent.upper()}.")
        if counts := [f"{self.ids[other]} has {self.partner_counts[other]:,}" for other in others]:
            notes.append(
                f"This answers for {self.ids[main]}, the entry of {self.labels[main]} with the "
                f"most known partners. Ask for another by its id: {some_of(counts)}."
            )
        return main, notes

    def facts(self, protein: int) -> dict[str, str]:
        name, description = self.names[protein], self.descriptions[protein]
        return {"protein": self.ids[protein], "name": name, "description": description}

    def best_connected_first(self, ids: Iterable[str]) -> list[int]:
        return sorted(map(self._numbers.__getitem__, ids), key=lambda p: -self.partner_counts[p])

    def ambiguous(self, query: str, candidates: list[int]) -> InputError:
        listing = list(map(self.with_partners, candidates))
        return InputError(
            f"{quoted(query)} names {len(candidates)} proteins: "
            f"{some_of(listing, _CANDIDATES_SHOWN)}. Ask for one by its id."
        )

    def unknown(self, query: str, offer: str = "") -> NotFoundError:
        message = f"No protein of this model is called {quoted(query)}."
        if len(close := self.search.find_or_suggest(query)[:5]):
            message += f" Did you mean {', '.join(map(self.titled, close))}?"
        if self._table is None:
            message += " It knows only ids: for names, infer it with a table of proteins."
        return NotFoundError(f"{message} {offer}".strip())

    def titled(self, protein: int) -> str:
        name, identifier = self.labels[protein], self.ids[protein]
        return identifier if name == identifier else f"{name} ({identifier})"

    def with_partners(self, protein: int) -> str:
        count = self.partner_counts[protein]
        return f"{self.titled(protein)} with {count:,} known partner{'' if count == 1 else 's'}"

    @cached_property
    def aliases(self) -> Texts:
        return self._texts("aliases")

    @cached_property
    def search(self) -> TextSearch:
        return TextSearch(
            self.ids, self.names, self.aliases, self.descriptions, self.partner_counts
        )

    def _match(self, query: str) -> tuple[str, ...]:
        """A command asks for a name or two, and indexing all names would take longer than it."""
        if next(self._asked) >= _ASKED_BEFORE_INDEXING:
            return self._matcher.entries(query)
        # What every spelling has: HLA.A may be R's HLA-A, and Cdc28p a paper's CDC28.
        part = unwrapped(query.strip()).lower().partition(".")[0].removesuffix("p")
        table = self._table
        if table is not None:
            columns = table.columns.intersection(["protein", "name", "aliases"])
            table = table[np.logical_or.reduce([_mentions(table[name], part) for name in columns])]
        ids = self.ids[_mentions(self._index, part)]
        return ProteinMatcher(self._screened, table, ids).entries(query)

    @cached_property
    def _matcher(self) -> ProteinMatcher:
        return ProteinMatcher(self._screened, self._table, self._numbers)

    def _texts(self, column: str) -> Texts:
        return aligned_texts(self._table, "protein", column, self._index)


def _full_names(description: str) -> list[str]:
    """UniProt writes "Name (Other name) (EC 1.1.1.1)"."""
    return [description, *re.split(r"\)? \(", description.removesuffix(")"))]


def _mentions(texts: pd.Series | pd.Index, part: str) -> Mask:
    return holds(pc.utf8_lower(pa.array(texts, pa.large_string())), part)
