"""Ranking a subject's partners."""

from dataclasses import dataclass

import numpy as np

from ppi.core.options import Options, option
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.lookup.index import LookupIndex
from ppi.domains.lookup.subjects import Subject

MAX_PARTNERS = 100_000


@dataclass(frozen=True)
class PartnerOptions(Options):
    top: int = option(50, "How many partners to give.", at_least=1, at_most=MAX_PARTNERS)
    new_only: bool = option(False, "Leave out the partners that are already known.")
    min_probability: float = option(
        0.0, "Give no new partner under this probability.", at_least=0, at_most=1
    )


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays with an entry for each partner. A probability that cannot be told is NaN."""

    partners: Ints
    probability: Floats
    known: Mask
    # Listed in the network as not interacting.
    refuted: Mask

    def __len__(self) -> int:
        return len(self.partners)


def rank_partners(index: LookupIndex, subject: Subject, options: PartnerOptions) -> Ranking:
    """Known partners, then new ones over 0, each by falling probability and then by id."""
    probability, protein = _against_all(index, subject), subject.query.protein
    listed, interacts = _listed_with(index, protein)
    known = listed[interacts]
    open_to_guess = np.fmax(probability, 0)
    open_to_guess[known] = 0
    if protein is not None and not index.model.network.self_pairs:
        open_to_guess[protein] = 0
    shown = known[:0] if options.new_only else _by_probability(known, probability)[: options.top]
    new = _best(open_to_guess, options.top - len(shown), options.min_probability)
    partners = np.concatenate([shown, new])
    return _ranking(partners, probability, listed, interacts)


def rank_one(index: LookupIndex, subject: Subject, partner: int | None) -> Ranking:
    """The entry that a partner would have, however unlikely; none for one outside the model."""
    partners = np.array([] if partner is None else [partner], dtype=int)
    listed = _listed_with(index, subject.query.protein)
    return _ranking(partners, _against_all(index, subject), *listed)


def _ranking(partners: Ints, probability: Floats, listed: Ints, interacts: Mask) -> Ranking:
    outcome = np.zeros(len(probability), dtype=np.int8)
    outcome[listed] = np.where(interacts, 1, -1)
    outcome = outcome[partners]
    return Ranking(partners, probability[partners], outcome > 0, outcome < 0)


def _against_all(index: LookupIndex, subject: Subject) -> Floats:
    predictor = index.model.predictor
    if len(subject.query.domains):
        return predictor.against_all(subject.query)
    return np.full(len(predictor.covers), np.nan)


def _listed_with(index: LookupIndex, protein: int | None) -> tuple[Ints, Mask]:
    if protein is None:
        return np.zeros(0, dtype=np.int32), np.zeros(0, dtype=bool)
    return index.observed.listed_with(protein)


def _best(values: Floats, count: int, floor: float) -> Ints:
    """Where the `count` largest values over 0 are, without sorting the rest."""
    if not count:
        return np.zeros(0, dtype=np.int32)
    if count < len(values):
        floor = max(floor, np.partition(values, -count)[-count])
    return _by_probability(np.flatnonzero(values >= floor if floor else values > 0), values)[:count]


def _by_probability(proteins: Ints, probability: Floats) -> Ints:
    """Ties stay in order of id, and NaN goes last."""
    return proteins[np.argsort(-probability[proteins], kind="stable")]
