"""Ranking a query's partners."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ppi.core.options import Options, option
from ppi.domains.arrays import Aligned, Floats, Ints, Mask, sum_by
from ppi.domains.queries.damage import Damage
from ppi.domains.queries.lookup.query import LookupQuery

MAX_PARTNERS = 100_000


class PartnerOptions(Options):
    top: int = option(50, "How many partners to give.", at_least=1, at_most=MAX_PARTNERS)
    new_only: bool = option(False, "Leave out the partners that are already known.")
    min_probability: float = option(
        0.0, "Give no new partner under this probability.", at_least=0, at_most=1
    )
    order: Literal["direct", "probability"] = option(
        "direct",
        "direct: the likeliest to touch first, known or new, where the method can tell. "
        "probability: known partners and then new ones, each by probability.",
    )


@dataclass(frozen=True, eq=False)
class Partners(Aligned):
    """Arrays with an entry for each partner. A probability that cannot be told is NaN."""

    partners: Ints
    probability: Floats
    direct: Floats
    known: Mask
    # Listed in the network as not interacting.
    refuted: Mask
    # The probability that a variant loses what its parent has: 0 unless the query is one, and NaN
    # for a point mutation.
    lost: Floats


def rank_partners(asked: LookupQuery, options: PartnerOptions) -> Partners:
    """The known partners, and the new ones whose probability is over 0. Equals go by id.

    A protein that no screen has is given the benefit of the doubt, so for a query that is not in
    the model either such proteins would fill the list. They come after those of the network.
    """
    protein, network, everyone = asked.query.protein, asked.index.model.network, _everyone(asked)
    probability, known = everyone.probability, everyone.known
    new = ~known & (probability > 0) & (probability >= options.min_probability)
    new &= network.sharing_a_screen(protein)
    if protein is not None and not network.self_pairing[protein]:
        new[protein] = False
    known = np.zeros_like(known) if options.new_only else known
    values, first = probability, known
    if options.order == "direct" and asked.index.model.contacts is not None:
        values, first = everyone.direct, known | new
    if protein is None:
        first = new & network.screened
    best = _best(values, first, options.top)
    return everyone[np.append(best, _best(values, new & ~first, options.top - len(best)))]


def rank_one(asked: LookupQuery, partner: int | None) -> tuple[Partners, str]:
    """The entry that a partner would have, however unlikely, or none for one outside the model.
    And why it has no probability, if so: the same cases as in a prediction for the pair."""
    network, protein = asked.index.model.network, asked.query.protein
    found = _everyone(asked)[np.array([] if partner is None else [partner], dtype=int)]
    if partner is not None and not network.sharing_a_screen(protein)[partner]:
        reason = "they share no screen"
    elif partner is None or np.isnan(found.probability[0]):
        reason = "one of them is without domains in this model"
    else:
        domains = np.append(asked.query.domains, network.annotation.domains_of(partner))
        if found.probability[0] or (network.universe @ network.annotation.incidence)[domains].all():
            return found, ""
        reason = "one of them has a domain that no protein of the network has"
    found.probability[:] = found.direct[:] = np.nan
    return found, reason


def _best(values: Floats, among: Mask, count: int) -> Ints:
    """By falling value, and NaN last."""
    chosen = among.nonzero()[0][: None if count else 0]
    keys = np.fmin(-values[chosen], np.inf)
    if len(chosen) > count:
        within = (keys <= np.partition(keys, count - 1)[count - 1]).nonzero()[0]
        chosen, keys = chosen[within], keys[within]
    return chosen[keys.argsort(kind="stable")[:count]]


def _everyone(asked: LookupQuery) -> Partners:
    model, query, observed = asked.index.model, asked.query, asked.index.observed
    count, predictor, contacts = len(model.annotation.proteins), model.predictor, model.contacts
    probability = direct = np.full(count, np.nan)
    if asked.can_predict:
        probability = predictor.against_all(query)
        if contacts is not None:
            direct = contacts.direct_against_all(query.domains, query.protein, probability)
    everyone, lost, (known, refuted) = np.arange(count), np.zeros(count), np.zeros((2, count), bool)
    if query.protein is not None:
        known[observed.listed_with(query.protein)] = True
        refuted[observed.listed_with(query.protein, interacting=False)] = True
        if asked.changes and contacts is not None:
            damage = Damage(model, query.protein, asked.changes)
            sites = contacts.sites_with(query.domains, everyone, query.protein)
            lost = damage.lost(sum_by(sites.pair, damage.stakes(sites, everyone), count))
            kept = 1 - np.nan_to_num(lost)
            probability, direct = probability * kept, direct * kept
    return Partners(everyone, probability, direct, known, refuted, lost)
