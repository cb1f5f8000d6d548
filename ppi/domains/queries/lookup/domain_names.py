"""What domains are called, and which of a model's domains a user means."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ppi.core.errors import InputError, NotFoundError
from ppi.core.ids import ALIAS_SEPARATOR, IdMatcher
from ppi.domains.arrays import Texts
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.names import Names
from ppi.domains.queries.lookup.wording import quoted, some_of

MAX_DOMAINS = 200
_ACCESSION = re.compile(r"(?:PF|pfam)(\d{5})(?:\.\d+)?|(IPR\d{6})", re.IGNORECASE)
# InterPro's names hold commas, at which a list of domains is split.
_MOST_COMMAS_IN_A_NAME = 4


def as_accession(text: str) -> str | None:
    """PF00069 for pf00069.25, IPR000719 for ipr000719, and None for a name."""
    found = _ACCESSION.fullmatch(text)
    return found and (found[2].upper() if found[2] else f"PF{found[1]}")


class DomainNames(Names):
    """A term is any accession or name. It may stand for domains of the other database, where the
    model's table of names gives InterPro entries' Pfam members."""

    def __init__(self, model: Model) -> None:
        table, domains = model.tables.get("domain_names"), model.annotation.domains
        super().__init__("domain", domains, table, model.network.domain_names)
        # How many proteins have each.
        self.counts = np.bincount(model.annotation.incidence.indices, minlength=len(domains))

    def terms_in(self, pieces: Sequence[str]) -> list[str]:
        """The terms of a list that was split at commas, and may also be parted by spaces. It stops
        once there are more than `MAX_DOMAINS`."""
        terms, rest = list[str](), [piece.strip() for piece in pieces if piece.strip()]
        while rest and len(terms) <= MAX_DOMAINS:
            counts = range(min(len(rest), _MOST_COMMAS_IN_A_NAME + 1), 1, -1)
            named = (n for n in counts if self.knows(", ".join(rest[:n])))
            count = 1 if as_accession(rest[0]) else next(named, 1)
            term, rest = ", ".join(rest[:count]), rest[count:]
            words = re.split(r"[\s;+]+", term.strip(";"))
            terms += words if not self.knows(term) and all(map(self.knows, words)) else [term]
        return terms

    def knows(self, term: str) -> bool:
        return bool(self._accessions(term))

    def resolve(self, term: str) -> list[int]:
        """The model's domains that a term stands for: none for a domain that no protein has."""
        accessions = self._accessions(term)
        if not accessions:
            hint = self.did_you_mean(term)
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

    @cached_property
    def aliases(self) -> Texts:
        others = [ALIAS_SEPARATOR.join(self._counterparts.get(d, ())) for d in self.ids]
        return np.array(others, dtype=object)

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
