"""What a lookup is about: a protein of the model, a variant of one, or a new one."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ppi.core.errors import InputError
from ppi.core.ids import parent_of, unwrapped
from ppi.domains.model.prediction import Query
from ppi.domains.queries.alignment import Change
from ppi.domains.queries.lookup.domain_names import MAX_DOMAINS
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.lookup.wording import counted, quoted, some_of

_CANDIDATES_SHOWN = 20


@dataclass(frozen=True, eq=False)
class LookupQuery:
    index: LookupIndex
    # What the user called it.
    typed: str
    found_by: Literal["name", "domains", "sequence", "alignment", "scan"]
    # For the predictor. Its protein is None where the network and the domains know none.
    query: Query
    # A place in the index's proteins, or -1.
    protein: int = -1
    # The domains and length of a query that is no protein of the model.
    regions: Sequence[Region] = ()
    length: int | None = None
    notes: Sequence[str] = ()
    # Where the query is an isoform or a mutant of the protein: the residues that differ, the
    # domains that are gone whole, and both in words.
    changes: Sequence[Change] = ()
    removed: Sequence[int] = ()
    change: str = ""

    @property
    def label(self) -> str:
        is_new = self.protein < 0 or self.changes
        return self.typed if is_new else self.index.proteins.labels[self.protein]

    @property
    def title(self) -> str:
        return self.typed if self.protein < 0 else self.index.proteins.titled(self.protein)

    @property
    def id(self) -> str:
        return "" if self.protein < 0 else self.index.proteins.ids[self.protein]

    @property
    def sequence(self) -> str:
        """The protein's as the model has it, or ""."""
        return self.index.model.network.sequences.get(self.id, "")

    @property
    def known_partners(self) -> int:
        return 0 if self.protein < 0 else int(self.index.proteins.partner_counts[self.protein])

    @property
    def can_predict(self) -> bool:
        if self.query.protein is None or self.index.model.state is None:
            return bool(len(self.query.domains))
        return bool(self.index.model.predictor.covers[self.query.protein])

    def noting(self, *notes: str, **changed: Any) -> "LookupQuery":
        return dataclasses.replace(self, notes=[*self.notes, *filter(None, notes)], **changed)

    def architecture(self) -> tuple[int | None, Sequence[Region]]:
        """Its length, and its domains from its start to its end."""
        if self.protein < 0:
            return self.length, self.regions
        network, names = self.index.model.network, self.index.domains
        copies = network.annotation.copies_in(self.protein)
        regions = [Region(names.ids[own], names.names[own], *span) for own, *span in copies]
        return network.lengths.get(self.id) or None, regions

    def describe(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"query": self.typed, "found_by": self.found_by}
        if self.protein >= 0:
            facts |= self.index.proteins.about(self.protein)
        if self.changes:
            facts["change"] = self.change
        return facts | {"domains": self.index.domains.ids[self.query.domains].tolist()}


def query_of_protein(index: LookupIndex, name: str, offer: str = "") -> LookupQuery:
    """By id, name, alias or whole description, in any letter case. Of several records of one
    protein it is the main entry. `offer` is a sentence on what else the name may have meant."""
    names = index.proteins
    if not (entries := names.called(name)):
        raise names.unknown(name, offer)
    if len(proteins := names.distinct(entries)) > 1:
        listing = some_of([_told_apart(index, main) for main in proteins], _CANDIDATES_SHOWN)
        raise InputError(
            f"{quoted(name)} names {len(proteins)} proteins: {listing}. Ask for one by its id."
        )
    [(main, others)], notes = proteins.items(), [offer]
    if (parent := parent_of(unwrapped(name))) and parent.upper() == names.ids[main]:
        notes.append(f"The model does not list {name}, so this answers for {parent.upper()}.")
    if counts := [f"{names.ids[other]} has {names.partner_counts[other]:,}" for other in others]:
        notes.append(
            f"This answers for {names.ids[main]}, the entry of {names.labels[main]} with the "
            f"most known partners. Ask for another by its id: {some_of(counts)}."
        )
    return known_protein(index, name, main).noting(*notes)


def query_of_domains(index: LookupIndex, pieces: Sequence[str]) -> LookupQuery:
    """A new protein that has just these domains."""
    names, terms = index.domains, index.domains.terms_in(pieces)
    if len(terms) > MAX_DOMAINS:
        raise InputError(f"Give {MAX_DOMAINS} domains at most.")
    found = {term: names.resolve(term) for term in terms}
    if not found:
        raise InputError("The list of domains is empty.")
    notes = [
        f"{term} was taken as {some_of([names.titled(domain) for domain in domains])}."
        for term, domains in found.items()
        if len(domains) > 1
    ]
    if absent := [term for term, domains in found.items() if not domains]:
        notes.append(names.absent(absent))
    domains = list(dict.fromkeys(domain for domains in found.values() for domain in domains))
    regions = [Region(names.ids[domain], names.names[domain]) for domain in domains]
    asked = LookupQuery(index, ", ".join(found), "domains", bare(domains), regions=regions)
    return asked.noting(*notes)


def known_protein(index: LookupIndex, typed: str, protein: int) -> LookupQuery:
    asked = LookupQuery(index, typed, "name", index.query_of(protein), protein)
    note = f"{asked.title} has no domains in this model, so nothing can be predicted for it."
    return asked if asked.can_predict else asked.noting(note)


def bare(domains: Sequence[int]) -> Query:
    return Query(np.array(sorted(set(domains)), dtype=np.int32))


def _told_apart(index: LookupIndex, protein: int) -> str:
    """Two products of one gene have the same name, so their domains help to choose."""
    partners = counted(index.proteins.partner_counts[protein], "known partner")
    domains = ", ".join(index.domains.labels[index.query_of(protein).domains[:3]]) or "none"
    return f"{index.proteins.titled(protein)} with {partners} (domains: {domains})"
