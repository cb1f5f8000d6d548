"""A ranking with its evidence: what explains each partner, and which interactions support it."""

from functools import cached_property

import numpy as np
import pandas as pd

from ppi.core.frames import Columns
from ppi.domains.arrays import Floats, Ints, rows, sum_by
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.model.prediction import Explanation
from ppi.domains.queries.lookup.partners import Partners
from ppi.domains.queries.lookup.query import LookupQuery
from ppi.domains.queries.lookup.wording import some_of
from ppi.domains.queries.sites import BASIS_WORDS, LEAST_MOTIF, SiteNames, percents, sources_of

DOMAIN_PAIR, MOTIF = "domain pair", "motif"
# How many domain pairs and shared partners a partner's row spells out. `explain` has them all.
NAMED = 3
# A cause with a smaller share of the probability goes unsaid.
LEAST_SHARE = 0.005


class Evidence:
    """Each partner's probability, divided into the `shares` of its `sites` and `other` causes.

    Where the method knows about contacts, the sites are the possible interfaces, which divide the
    domains' share by their confidence. Elsewhere they are the domain pairs that contribute.
    """

    def __init__(self, asked: LookupQuery, ranking: Partners) -> None:
        self._index, self.asked, self.ranking = (index := asked.index), asked, ranking
        self.names, self._contacts = index.model.cached(SiteNames), index.model.contacts
        covered, count, query = (ranking.probability >= 0).nonzero()[0], len(ranking), asked.query
        found = Explanation.of_causes({})
        if len(covered):
            found = index.model.predictor.explain(query, ranking.partners[covered])
        self.other = {cause: sum_by(covered, part, count) for cause, part in found.other.items()}
        if self._contacts is None:
            self.shares, none = found.share, np.full(len(found.share), -1)
            terms = covered[found.partner], found.query_domain, found.partner_domain, found.share
            self.sites = Sites(*terms, none >= 0, none, none, none)
            return
        self.sites = sites = self._contacts.sites_with(
            query.domains, ranking.partners, query.protein
        )
        # Motifs play no part in the probability.
        weight = sites.confidence * (sites.basis != Basis.MOTIF.value)
        total, whole = sum_by(sites.pair, weight, count), self.other.get("domains", np.zeros(count))
        self.shares = weight * (whole / np.where(total > 0, total, 1))[sites.pair]
        self.other = {"domains": whole} | self.other | {"domains": whole * (total == 0)}

    def partners(self) -> Columns:
        """A row for each partner, with its interface or the domain pair that explains most."""
        index, ranking, names, sites = self._index, self.ranking, self.names, self.sites
        best, leading = np.full(len(ranking), -1), (sites.rank == 0).nonzero()[0]
        best[sites.pair[leading]] = leading
        ours, theirs = np.append(sites.domain_a, -1)[best], np.append(sites.domain_b, -1)[best]
        support, examples = index.observed.examples(ours, theirs)
        columns = {
            "protein": index.proteins.ids[ranking.partners],
            "name": index.proteins.names[ranking.partners],
            "probability": ranking.probability,
            "known": ranking.known,
            "domain_a": names.ids[ours],
            "domain_b": names.ids[theirs],
            "share": np.append(self.shares, np.nan)[best],
            "support": support,
            "examples": examples,
            "explanation": self._explanations(),
            "description": index.proteins.descriptions[ranking.partners],
            "direct": ranking.direct,
            "confidence": np.full(len(ranking), np.nan),
            "domain_name_a": names.names[ours],
            "domain_name_b": names.names[theirs],
        }
        if self._contacts is not None:
            columns |= names.columns(sites, len(ranking))
            columns["source"] = sources_of(index.model, self.asked.query.protein, ranking.partners)
            columns |= {"lost": ranking.lost} if self.asked.changes else {}
        if (threshold := index.model.setup.threshold) is not None:
            above, unknown = ranking.probability >= threshold, np.isnan(ranking.probability)
            columns["above_threshold"] = pd.arrays.BooleanArray(above, unknown)
        return columns

    def causes(self) -> Columns:
        """A row for each share of each partner's probability: its sites, then the other causes."""
        model, names, listed = self._index.model, self.names, self.listed_sites
        other = np.array(list(self.other.values())).reshape(len(self.other), len(self.ranking))
        cause, owner = np.nonzero(other > 0)
        owners = np.append(self.sites.pair[listed], owner)
        order = np.lexsort((np.append(np.full(len(listed), -2), -other[cause, owner]), owners))
        sites = self.sites.at(np.append(listed, np.full(len(cause), -1))[order])
        kinds = np.append(self.sites.basis[listed] == Basis.MOTIF, cause + 2)[order]
        paired = (kinds == 0) & (np.minimum(sites.domain_a, sites.domain_b) >= 0)
        numbers, candidates = np.full(len(sites), -1), model.fitted.domain_pairs
        numbers[paired] = candidates.find(sites.domain_a[paired], sites.domain_b[paired])
        columns = {
            "protein": self._index.proteins.ids[self.ranking.partners[owners[order]]],
            "cause": np.array([DOMAIN_PAIR, MOTIF, *self.other], dtype=object)[kinds],
            "share": np.append(self.shares[listed], other[cause, owner])[order],
            "domain_a": names.ids[sites.domain_a],
            "domain_b": names.ids[sites.domain_b],
            "name_a": names.names[sites.domain_a],
            "name_b": names.names[sites.domain_b],
            "support": self._index.observed.support(sites.domain_a, sites.domain_b, 0)[0],
            "score": np.where(numbers >= 0, model.fitted.column("score")[numbers], np.nan),
        }
        if self._contacts is not None:
            basis = BASIS_WORDS[sites.basis]
            columns |= {"confidence": sites.confidence, "basis": basis, "tie": sites.tied}
        return columns | (names.motif_spans(sites) if names.has_motifs else {})

    def totals(self) -> dict[str, Floats]:
        """Each partner's shares by cause, with all its domain pairs as one."""
        of_sites = sum_by(self.sites.pair, self.shares, len(self.ranking))
        return self.other | {"domains": of_sites + self.other.get("domains", 0)}

    @cached_property
    def listed_sites(self) -> Ints:
        """Every domain pair, and of each partner's motifs the best and those that are not faint."""
        motifs = self.sites.basis == Basis.MOTIF
        listed, matched = ~motifs, self.sites[motifs]
        listed[motifs] = (matched.rank == 0) | (matched.confidence >= LEAST_MOTIF)
        return listed.nonzero()[0]

    @cached_property
    def shared(self) -> tuple[Ints, Ints]:
        """`Observed.shared_partners` of the query and the ranking. A new protein shares none."""
        protein, partners = self.asked.query.protein, self.ranking.partners
        if protein is None:
            return partners[:0], partners[:0]
        return self._index.observed.shared_partners(protein, partners)

    def _explanations(self) -> list[str]:
        """For each partner, the causes of its probability, largest first, or why there are none."""
        ranking, sites, other = self.ranking, self.sites, self.totals()
        clauses: list[list[tuple[float, str]]] = [[] for _ in range(len(ranking))]
        # Interfaces have a sentence of their own. Without them, the best domain pairs are named.
        if self._contacts is None:
            named, shares = sites[sites.rank < NAMED], self.shares[sites.rank < NAMED]
            for pair, share, text in rows(
                named.pair, -shares, self.names.pairs(named) + " " + percents(shares)
            ):
                clauses[pair].append((share, text))
            rest = sum_by(sites.pair, self.shares * (sites.rank >= NAMED), len(ranking))
            other = {"other domain pairs": rest} | self.other
        for cause, shares in other.items():
            said = (shares >= LEAST_SHARE).nonzero()[0]
            texts = f"{cause} " + percents(shares[said])
            texts += self._both_bind(said) if cause == "neighbours" else ""
            for pair, share, text in rows(said, -shares[said], texts):
                clauses[pair].append((share, text))
        sentences = ["; ".join([text for _, text in sorted(own)]) for own in clauses]
        for pair in np.isnan(ranking.probability).nonzero()[0].tolist():
            lacking = "partner" if self.asked.can_predict else "query"
            sentences[pair] = f"no prediction: the {lacking} has no domains"
        for pair in ranking.refuted.nonzero()[0].tolist():
            sentences[pair] += f"{sentences[pair] and '; '}listed as not interacting"
        return [sentence or "no domain pair explains it" for sentence in sentences]

    def _both_bind(self, pairs: Ints) -> np.ndarray:
        place, shared = self.shared
        labels = self._index.proteins.labels[shared].tolist()
        remarks = [
            f" (both bind {some_of(labels[start:stop], NAMED)})" if start < stop else ""
            for start, stop in rows(place.searchsorted(pairs), place.searchsorted(pairs, "right"))
        ]
        return np.array(remarks, dtype=object)
