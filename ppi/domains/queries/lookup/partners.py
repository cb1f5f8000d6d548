"""Ranking a query's partners."""

from dataclasses import dataclass

import numpy as np

from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.model.pairs import has_unseen_domain
from ppi.domains.queries.damage import Damage
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.options import PartnerOptions
from ppi.domains.queries.lookup.query import LookupQuery, can_predict


@dataclass(frozen=True, eq=False)
class Partners:
    """Arrays with an entry for each partner. A chance that cannot be told is NaN."""

    partners: Ints
    probability: Floats
    direct: Floats
    known: Mask
    # Listed in the network as not interacting.
    refuted: Mask
    # The chance that a variant loses what its parent has: 0 unless the query is one.
    lost: Floats

    def __len__(self) -> int:
        return len(self.partners)

    def __getitem__(self, chosen: Ints) -> "Partners":
        return Partners(*(column[chosen] for column in vars(self).values()))


def rank_partners(index: LookupIndex, asked: LookupQuery, options: PartnerOptions) -> Partners:
    """The known partners, and the new ones whose probability is over 0. Equals go by id."""
    everyone, protein, network = (
        _everyone(index, asked),
        asked.query.protein,
        index.model.network,
    )
    probability, known = everyone.probability, everyone.known
    new = ~known & (probability > 0) & (probability >= options.min_probability)
    new &= network.sharing_a_screen(protein)
    if protein is not None and not network.self_pairing[protein]:
        new[protein] = False
    known = np.zeros_like(known) if options.new_only else known
    if options.order == "direct" and index.model.contacts is not None:
        return everyone[_best(everyone.direct, known | new, options.top)]
    first = _best(probability, known, options.top)
    return everyone[np.append(first, _best(probability, new, options.top - len(first)))]


def rank_one(index: LookupIndex, asked: LookupQuery, partner: int | None) -> Partners:
    """The entry that a partner would have, however unlikely; none for one outside the model."""
    network, protein = index.model.network, asked.query.protein
    found = _everyone(index, asked)[np.array([] if partner is None else [partner], dtype=int)]
    unseen = has_unseen_domain(network)[found.partners].any()
    unseen |= (network.universe @ network.annotation.incidence == 0)[asked.query.domains].any()
    untold = ~network.sharing_a_screen(protein)[found.partners] | (
        unseen & (found.probability == 0)
    )
    found.probability[untold] = found.direct[untold] = np.nan
    return found


def _best(values: Floats, among: Mask, count: int) -> Ints:
    """By falling value, and NaN last."""
    chosen = among.nonzero()[0][: None if count else 0]
    keys = np.nan_to_num(-values[chosen], nan=1.0)
    if len(chosen) > count:
        within = keys <= np.partition(keys, count - 1)[count - 1]
        chosen, keys = chosen[within], keys[within]
    return chosen[keys.argsort(kind="stable")[:count]]


def _everyone(index: LookupIndex, asked: LookupQuery) -> Partners:
    model, query = index.model, asked.query
    count, predictor, contacts = len(model.annotation.proteins), model.predictor, model.contacts
    probability = direct = np.full(count, np.nan)
    if can_predict(model, query):
        probability = predictor.against_all(query)
        if contacts is not None:
            direct = contacts.unlisted_against_all(query.domains, query.protein, probability)
    known, refuted = np.zeros((2, count), dtype=bool)
    if query.protein is not None:
        listed, places = index.observed.listed_with(query.protein)
        interacts = index.observed.listed.positive[places]
        known[listed], refuted[listed] = interacts, ~interacts
        if contacts is not None:
            own = contacts.listed_direct[places]
            direct[listed] = np.where(np.isnan(own), direct[listed], own)
    everyone, lost = np.arange(count), np.zeros(count)
    if asked.changes and query.protein is not None and contacts is not None:
        damage = Damage(model, query.protein, asked.changes)
        sites = contacts.sites_with(query.domains, everyone, query.protein)
        lost = damage.lost(damage.at_stake(sites, everyone))
        probability, direct = probability * (1 - lost), direct * (1 - lost)
    return Partners(everyone, probability, direct, known, refuted, lost)
