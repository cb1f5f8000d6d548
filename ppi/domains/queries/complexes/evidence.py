"""What a model knows of every pair among some proteins, as symmetric matrices."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ppi.domains.arrays import Floats, Ints
from ppi.domains.methods.evidence.contacts.weights import Features, expit
from ppi.domains.model.contacts import MOST_UNSOLVED
from ppi.domains.model.model import Model
from ppi.domains.network.screen import Screen
from ppi.domains.queries.sites import contacts_of

_PAIRS_SAMPLED = 2000
_LENGTH_WITH_ONE_DOMAIN = 350
# A screen whose partners share this part of their other partners has a weight of 1.
_TYPICAL_OVERLAP, _LEAST_OVERLAP = 0.1, 0.05


class Evidence:
    def __init__(self, model: Model, proteins: Ints) -> None:
        contacts, probability = contacts_of(model), np.zeros(len(model.annotation.proteins))
        direct = model.predictor.tile(proteins, proteins)
        for row, protein in zip(direct, proteins.tolist(), strict=True):
            probability[proteins] = np.nan_to_num(row)
            domains = model.annotation.domains_of(protein)
            row[:] = contacts.direct_against_all(domains, protein, probability)[proteins]
        np.fill_diagonal(direct, 0)
        # The log odds that predictions and cross-links of a pair add. ±inf if it was solved.
        self.told = contacts.told_log_odds(proteins)
        ratio = np.exp(np.where(np.isinf(self.told), 0, self.told))
        # The model's `direct`, without what those added to it.
        self.direct = direct / (direct + (1 - direct) * ratio)
        self.features = _features(model, proteins)

    def as_told(self, log_odds: Floats) -> Floats:
        """The probability: 1 or 0 for a solved pair, and never certain for another."""
        return np.where(
            np.isinf(self.told), self.told > 0, expit(log_odds + self.told).clip(0, MOST_UNSOLVED)
        )


def _features(model: Model, proteins: Ints) -> Features:
    """What says more among proteins that were purified together than in the whole network."""
    incidence = model.annotation.incidence[proteins].astype(float)
    domains = np.unique(incidence.indices)
    first, second = np.meshgrid(domains, domains)
    touch = contacts_of(model).probability(first.ravel(), second.ravel()).reshape(first.shape) == 1
    own = incidence[:, domains].toarray()
    lengths = model.cached(_log_lengths)[proteins]
    return {
        "known_contact": own @ touch @ own.T > 0,
        "size": np.full((len(proteins),) * 2, np.log(len(proteins) - 1)),
        # A long subunit has more surface.
        "length": np.add.outer(lengths, lengths) - 2 * lengths.mean(),
        "screens": sum(
            _per_partner(each[proteins][:, proteins]) for each in model.cached(_listings)
        ),
    }


def _per_partner(listings: csr_array) -> Floats:
    """A screen that lists a subunit with all the others does not tell which it touches."""
    partners = np.diff(listings.indptr).clip(1)
    return listings.toarray() / np.minimum.outer(partners, partners)


def _log_lengths(model: Model) -> Floats:
    """From the sequences, else from the table of proteins, else from the number of domains."""
    ids, counts = model.annotation.proteins, model.annotation.domain_counts.clip(1)
    lengths = np.array([model.network.lengths.get(protein, 0) for protein in ids.tolist()])
    return np.log(np.where(lengths > 0, lengths, _LENGTH_WITH_ONE_DOMAIN * np.sqrt(counts)))


def _listings(model: Model) -> list[csr_array]:
    return [_weighted_listing(screen) for screen in model.network.screens]


def _weighted_listing(screen: Screen) -> csr_array:
    """A screen's interactions, which weigh more if strong, and more in a screen of pairs such as
    two-hybrid than in one of whole complexes, where partners share their other partners."""
    listed = screen.listed[screen.listed.positive & (screen.listed.first != screen.listed.second)]
    size = len(screen.members)
    links = listed.links(size)
    sample = listed[np.arange(0, len(listed), 1 + len(listed) // _PAIRS_SAMPLED)]
    ours, theirs = links[sample.first], links[sample.second]
    overlaps = (ours * theirs).sum(axis=1) / np.minimum(ours.sum(axis=1), theirs.sum(axis=1))
    overlap = overlaps.sum() / max(len(overlaps), 1)
    weight = (_TYPICAL_OVERLAP + _LEAST_OVERLAP) / (overlap + _LEAST_OVERLAP)
    ranks = pd.Series(listed.strength).rank(pct=True).fillna(0.5).to_numpy()
    return listed.links(size, weight * (ranks + 0.5))
