"""What a model's method must offer to predict and explain, and the classical way of doing so."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import msgspec
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints, Mask, distinct, entries_of, positions, sum_by
from ppi.domains.model.contacts import Contacts
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs, combination_batches
from ppi.domains.network.network import Network

# 1 − exp(−40) rounds to 1, so this stands for certainty and still adds up.
CERTAIN_RATE = 40.0
CAUSES = ("degrees", "domains", "neighbours")


def to_rate(probability: Floats) -> Floats:
    """θ = −ln(1 − λ), kept finite."""
    with np.errstate(divide="ignore"):
        return np.minimum(-np.log1p(-probability), CERTAIN_RATE)


def to_probability(rate: Floats) -> Floats:
    """λ = 1 − exp(−θ)."""
    return 0.0 - np.expm1(-rate)


@dataclass(frozen=True, eq=False)
class Query:
    """A protein of the model, or a bare set of domains. Domain ids are distinct and sorted."""

    domains: Ints
    protein: int | None = None


@dataclass(frozen=True, eq=False)
class Explanation:
    """What accounts for a query's predictions. A partner's shares add up to 1, unless all are 0.

    The arrays have an entry for each domain pair that contributes, by partner, largest first.
    """

    # A place in the partners that were asked about.
    partner: Ints
    query_domain: Ints
    partner_domain: Ints
    share: Floats
    # Shares that no domain pair explains, by cause, with a value for each partner.
    other: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def of_causes(cls, other: Mapping[str, Floats]) -> "Explanation":
        """In which no domain pair has a part."""
        none = np.zeros(0, dtype=int)
        return cls(none, none, none, np.zeros(0), other)


def shares_of(amounts: Floats) -> dict[str, Floats]:
    """By cause, from `CAUSES` × partners."""
    return dict(zip(CAUSES, amounts / amounts.sum(axis=0).clip(1e-300), strict=True))


class Predictor(Protocol):
    """Proteins and domains are ids of the model's annotation."""

    @property
    def covers(self) -> Mask:
        """The proteins that it can predict for."""

    def pairs(self, first: Ints, second: Ints) -> Floats:
        """The prediction for each pair of covered proteins."""

    def against_all(self, query: Query) -> Floats:
        """The prediction for the query with every protein; NaN for those not covered."""

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        """Rows × columns of predictions, for covered proteins."""

    def explain(self, query: Query, partners: Ints) -> Explanation: ...


@dataclass(frozen=True, eq=False)
class DomainPairSums:
    """Predicts `link` of the sum of a value for each distinct domain pair of two proteins."""

    annotation: Annotation
    domain_pairs: DomainPairs
    values: Floats
    link: Callable[[Floats], Floats] = np.asarray

    @property
    def covers(self) -> Mask:
        return self.annotation.annotated

    def pairs(self, first: Ints, second: Ints) -> Floats:
        incidence, held_by = self.annotation.incidence, self.domain_pairs.held_by
        work = combination_batches(incidence, first, second)
        sums = [held_by(incidence, first[b], second[b]) @ self.values for b in work]
        return self.link(np.concatenate(sums))

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        ours, theirs = self.annotation.incidence[rows], self.annotation.incidence[columns].T
        predictions = self.link((ours @ self._matrix @ theirs).toarray())
        # Two proteins that share two domains met their pair in both orders.
        row, column = (ours @ theirs > 1).nonzero()
        predictions[row, column] = self.pairs(rows[row], columns[column])
        return predictions

    @cached_property
    def _matrix(self) -> csr_array:
        return self.domain_pairs.symmetric(self.values)

    def against_all(self, query: Query) -> Floats:
        _, others, numbers = self.domain_pairs.with_any(domains := query.domains)
        by_domain = sum_by(others, self.values[numbers], self.domain_pairs.domain_count)
        sums = self.annotation.incidence @ by_domain
        if len(domains) > 1:
            # A protein that has two of the domains itself met their pair in both orders.
            holders = np.concatenate([self.annotation.proteins_with(d) for d in domains])
            overlapping = np.flatnonzero(np.bincount(holders) > 1)
            partner, _, _, numbers = self._terms(domains, overlapping)
            sums[overlapping] = sum_by(partner, self.values[numbers], len(overlapping))
        return np.where(self.covers, self.link(sums), np.nan)

    def explain(self, query: Query, partners: Ints) -> Explanation:
        """The positive values as shares of each partner's total."""
        terms = self._terms(query.domains, partners)
        positive = self.values[terms[3]] > 0
        partner, ours, theirs, numbers = (part[positive] for part in terms)
        values = self.values[numbers]
        order = np.lexsort((numbers, -values, partner))
        shares = (values / sum_by(partner, values)[partner])[order]
        return Explanation(partner[order], ours[order], theirs[order], shares)

    def _terms(self, domains: Ints, partners: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """For each listed domain pair that a partner holds with the domains, once: the partner's
        place, the two domains and the pair's number."""
        incidence = self.annotation.incidence
        partner, entries = entries_of(incidence, partners)
        theirs = incidence.indices[entries]
        number_of = np.full((len(domains), self.domain_pairs.domain_count), -1, dtype=np.int32)
        place, others, numbers = self.domain_pairs.with_any(domains)
        number_of[place, others] = numbers
        numbers = number_of.take(theirs, axis=1)
        ours, entry = (numbers >= 0).nonzero()
        terms = partner[entry], domains[ours], theirs[entry], numbers[ours, entry]
        once = distinct(terms[0] * len(self.values) + terms[3])[1]
        return terms[0][once], terms[1][once], terms[2][once], terms[3][once]


@dataclass(frozen=True, eq=False)
class Fitted:
    """The data of a model, from which its state builds a predictor."""

    network: Network
    tables: Mapping[str, pd.DataFrame]

    @cached_property
    def domain_pairs(self) -> DomainPairs:
        """The rows of the table domain_pairs, by domain id."""
        domains, table = self.network.annotation.domains, self.tables["domain_pairs"]
        first, second = positions(domains, table["domain_a"]), positions(domains, table["domain_b"])
        return DomainPairs(first, second, len(domains))

    def column(self, name: str) -> Floats:
        return self.tables["domain_pairs"][name].to_numpy()

    def sums(self, values: Floats, link: Callable[[Floats], Floats]) -> DomainPairSums:
        """From a value for each of `domain_pairs`."""
        return DomainPairSums(self.network.annotation, self.domain_pairs, values, link)


class State(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a method's answers depend on besides the model's tables, its constants included.

    It is stored as JSON. A release that would answer otherwise from the same state must raise
    `version`, and the models that were stored are then fitted again.
    """

    version: int = 1

    def predictor(self, fitted: Fitted) -> Predictor:
        raise NotImplementedError

    def contacts(self, fitted: Fitted) -> Contacts | None:
        """None if the method says nothing about direct contact."""
        return None


class NoisyOr(State, frozen=True):
    """Two proteins interact when any of their domain pairs does: p = 1 − Π(1 − λ)."""

    def predictor(self, fitted: Fitted) -> Predictor:
        return fitted.sums(to_rate(fitted.column("probability")), to_probability)
