"""What domains are called, and which of a model's domains a user means."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ppi.core.errors import InputError, NotFoundError
from ppi.core.ids import ALIAS_SEPARATOR, IdMatcher
from ppi.domains.arrays import Ints, Texts, aligned_texts
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.search import TextSearch
from ppi.domains.queries.lookup.wording import quoted, some_of, titled
from ppi.domains.queries.sites import SiteNames

_ACCESSION = re.compile(r"(?:PF|pfam)(\d{5})(?:\.\d+)?|(IPR\d{6})", re.IGNORECASE)
# InterPro's names hold commas, at which a list of domains is split.
_MOST_COMMAS_IN_A_NAME = 4


def as_accession(text: str) -> str | None:
    """PF00069 for pf00069.25, IPR000719 for ipr000719, and None for a name."""
    found = _ACCESSION.fullmatch(text)
    return found and (found[2].upper() if found[2] else f"PF{found[1]}")


class DomainNames:
    """A term is any accession or name. It may stand for domains of the other database, where the
    model's table of names gives InterPro entries' Pfam members."""

    def __init__(self, model: Model) -> None:
        self._table, self._annotation = model.tables.get("domain_names"), model.annotation
        texts, own = model.cached(SiteNames), slice(len(self._annotation.domains))
        self.ids, self.names, self.labels = texts.ids[own], texts.names[own], texts.labels[own]
        self._numbers = {domain: number for number, domain in enumerate(self.ids.tolist())}

    def terms_in(self, pieces: Sequence[str]) -> Iterator[str]:
        """The terms of a list that was split at commas, and may also be parted by spaces."""
        rest = [piece.strip() for piece in pieces if piece.strip()]
        while rest:
            counts = range(min(len(rest), _MOST_COMMAS_IN_A_NAME + 1), 1, -1)
            count = next((n for n in counts if self._is_name(rest[:n])), 1)
            term, rest = ", ".join(rest[:count]), rest[count:]
            words = re.split(r"[\s;+]+", term.strip(";"))
            yield from words if not self.knows(term) and all(map(self.knows, words)) else [term]

    def knows(self, term: str) -> bool:
        return bool(self._accessions(term))

    def resolve(self, term: str) -> list[int]:
        """The model's domains that a term stands for: none for a domain that no protein has."""
        accessions = self._accessions(term)
        if not accessions:
            close = self.search.find_or_suggest(term)[:5]
            hint = f" Did you mean {', '.join(map(self.titled, close))}?" if len(close) else ""
            if self._table is None:
                hint += " It knows only accessions: for names, infer it with domain names."
            raise NotFoundError(f"No domain of this model is called {quoted(term)}.{hint}")
        meanings = {tuple(self.in_model(accession)) for accession in accessions} - {()}
        if len(meanings) > 1:
            raise InputError(
                f"{quoted(term)} names several domains: {some_of(accessions)}. "
                "Ask for one by its accession."
            )
        return list(meanings.pop()) if meanings else []

    def one(self, term: str) -> int:
        if not (found := self.resolve(term)):
            raise NotFoundError(self.absent([term]))
        if len(found) > 1:
            listing = some_of([self.titled(domain) for domain in found], 20)
            raise InputError(f"{quoted(term)} stands for several domains: {listing}. Ask for one.")
        return found[0]

    def meanings(self, term: str) -> list[int]:
        """Every domain of the model that a term may stand for."""
        return [domain for known in self._accessions(term) for domain in self.in_model(known)]

    def in_model(self, accession: str) -> list[int]:
        same = [accession] if accession in self._numbers else self._counterparts.get(accession, [])
        return [self._numbers[domain] for domain in same if domain in self._numbers]

    def absent(self, terms: Sequence[str]) -> str:
        """A sentence on terms that stand for no domain of the model."""
        sentence = f"No protein of this model has {some_of(terms)}."
        databases = {domain[:2] for domain in self._numbers}
        foreign = {(as_accession(term) or "")[:2] for term in terms} - databases - {""}
        if foreign and not self._counterparts:
            sentence += (
                " To translate between Pfam and InterPro, infer the model with domain names that "
                "have a pfam_members column."
            )
        return sentence

    def titled(self, domain: int) -> str:
        return titled(self.labels[domain], self.ids[domain])

    @cached_property
    def descriptions(self) -> Texts:
        return aligned_texts(self._table, "domain", "description", self._annotation.domains)

    @cached_property
    def protein_counts(self) -> Ints:
        return self._annotation.incidence.sum(axis=0).astype(int)

    @cached_property
    def search(self) -> TextSearch:
        others = [ALIAS_SEPARATOR.join(self._counterparts.get(d, ())) for d in self.ids]
        return TextSearch(self.ids, self.names, others, self.descriptions, self.protein_counts)

    def _is_name(self, pieces: list[str]) -> bool:
        return not as_accession(pieces[0]) and self.knows(", ".join(pieces))

    def _accessions(self, term: str) -> tuple[str, ...]:
        if term in self._numbers:
            return (term,)
        return (found,) if (found := as_accession(term)) else self._matcher.candidates(term)

    @cached_property
    def _matcher(self) -> IdMatcher:
        descriptions = self._listed("description").items()
        return IdMatcher(self._numbers, self._listed("name").items(), descriptions)

    @cached_property
    def _counterparts(self) -> dict[str, list[str]]:
        """Each InterPro entry's Pfam members, and each member's entries."""
        counterparts: dict[str, list[str]] = {}
        for entry, members in self._listed("pfam_members").items():
            for member in members.split(ALIAS_SEPARATOR):
                counterparts.setdefault(entry, []).append(member)
                counterparts.setdefault(member, []).append(entry)
        return counterparts

    def _listed(self, column: str) -> dict[str, str]:
        if self._table is None or column not in self._table:
            return {}
        given = self._table[self._table[column].fillna("") != ""]
        return dict(zip(given["domain"].tolist(), given[column].tolist(), strict=True))
