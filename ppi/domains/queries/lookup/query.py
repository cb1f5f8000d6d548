"""What a lookup is about: a protein of the model, or a new one with given domains."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ppi.core.errors import InputError
from ppi.core.ids import parent_of, unwrapped
from ppi.domains.model.model import Model
from ppi.domains.model.prediction import Query
from ppi.domains.queries.alignment import Change, in_words
from ppi.domains.queries.lookup.domain_names import MAX_DOMAINS
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.lookup.wording import counted, quoted, some_of

_CANDIDATES_SHOWN = 20


@dataclass(frozen=True, eq=False)
class LookupQuery:
    # What the user called it.
    typed: str
    found_by: Literal["name", "domains", "sequence", "alignment", "scan"]
    # For the predictor. Its protein is None where the network and the domains know none.
    query: Query
    # A place in the index's proteins.
    protein: int | None = None
    # The domains and length of a query that is no protein of the model.
    regions: Sequence[Region] = ()
    length: int | None = None
    notes: Sequence[str] = ()
    # What differs from the protein, where the query is an isoform or a mutant of it.
    changes: Sequence[Change] = ()

    def label(self, index: LookupIndex) -> str:
        if self.protein is None or self.changes:
            return self.typed
        return index.proteins.labels[self.protein]

    def noting(self, *notes: str, **changed: Any) -> "LookupQuery":
        return dataclasses.replace(self, notes=[*self.notes, *filter(None, notes)], **changed)

    def architecture(self, index: LookupIndex) -> tuple[int | None, Sequence[Region]]:
        """Its length and its domains."""
        if self.protein is None:
            return self.length, self.regions
        return index.length_of(self.protein), index.regions_of(self.protein)

    def describe(self, index: LookupIndex) -> dict[str, Any]:
        facts: dict[str, Any] = {"query": self.typed, "found_by": self.found_by}
        if self.protein is not None:
            names, own = index.proteins, self.protein
            facts |= {"protein": names.ids[own], "name": names.names[own]}
            facts["description"] = names.descriptions[own]
        if self.changes:
            facts["change"] = in_words(self.changes)
        return facts | {"domains": index.domains.ids[self.query.domains].tolist()}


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
    return LookupQuery(", ".join(found), "domains", bare(domains), regions=regions, notes=notes)


def can_predict(model: Model, query: Query) -> bool:
    if query.protein is None or model.state is None:
        return bool(len(query.domains))
    return bool(model.predictor.covers[query.protein])


def known_protein(index: LookupIndex, typed: str, protein: int) -> LookupQuery:
    query, notes = index.query_of(protein), []
    if not can_predict(index.model, query):
        title = index.proteins.titled(protein)
        notes.append(f"{title} has no domains in this model, so nothing can be predicted for it.")
    return LookupQuery(typed, "name", query, protein, notes=notes)


def bare(domains: Sequence[int]) -> Query:
    return Query(np.array(sorted(set(domains)), dtype=np.int32))


def _told_apart(index: LookupIndex, protein: int) -> str:
    """Two products of one gene have the same name, so their domains help to choose."""
    partners = counted(index.proteins.partner_counts[protein], "known partner")
    domains = ", ".join(index.domains.labels[index.query_of(protein).domains[:3]]) or "none"
    return f"{index.proteins.titled(protein)} with {partners} (domains: {domains})"
