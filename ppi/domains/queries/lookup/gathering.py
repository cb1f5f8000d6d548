"""The findings about protein pairs: of one query with its partners, or of many at once."""

import numpy as np

from ppi.domains.arrays import Ints, sum_by
from ppi.domains.model.contacts import Basis, Sites
from ppi.domains.model.prediction import Explanation
from ppi.domains.queries.lookup.findings import (
    EXAMPLES_NAMED,
    NEIGHBOURS,
    PAIRS_NAMED,
    SHARED_NAMED,
    Findings,
    Found,
)
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.partners import Partners
from ppi.domains.queries.site_columns import LeadingSites
from ppi.domains.queries.sites import site_texts


def through(sites: Sites, causes: Explanation, count: int) -> Explanation:
    """The causes, with the domains' share divided among the sites by their confidence."""
    other = {"domains": np.zeros(count), **causes.other}
    # Motifs play no part in the probability.
    weight = sites.confidence * (sites.basis != Basis.MOTIF)
    total = sum_by(sites.pair, weight, count)
    share = other["domains"][sites.pair] * (weight / np.where(total > 0, total, 1)[sites.pair])
    other["domains"] = other["domains"] * (total == 0)
    return Explanation(sites.pair, sites.domain_a, sites.domain_b, share, other)


def gather(
    index: LookupIndex, own: Ints | None, ranking: Partners, terms: Explanation, sites: Sites | None
) -> Found:
    """`own` is the protein that each partner was found for, unless the query is a new one."""
    count, place = len(ranking), np.arange(len(terms.share))
    rank = place - terms.partner.searchsorted(terms.partner)
    entries = np.full((count, PAIRS_NAMED if sites is None else 1), -1)
    named = rank < entries.shape[1]
    entries[terms.partner[named], rank[named]] = place[named]
    ours, theirs = (np.append(d, -1)[entries] for d in (terms.query_domain, terms.partner_domain))
    other, leading = dict(terms.other), None
    if sites is None:
        rest = sum_by(terms.partner[~named], terms.share[~named], count)
        other = {"other domain pairs": rest, **other}
    else:
        other["domains"] = other["domains"] + sum_by(terms.partner, terms.share, count)
        leading = LeadingSites.of(sites, count, index.model.cached(site_texts).has_motifs)
    offsets, shared = np.zeros(count + 1, dtype=int), np.zeros(0, dtype=int)
    if own is not None and NEIGHBOURS in other:
        offsets, shared = index.observed.shared_partners(own, ranking.partners)
    findings = Findings(
        ranking.partners,
        ranking.probability,
        ranking.direct.astype(np.float32),
        ranking.known,
        ranking.refuted,
        ours,
        theirs,
        np.append(terms.share, np.nan)[entries],
        np.column_stack(list(other.values())).astype(np.float32),
        *index.observed.supporting(ours[:, 0], theirs[:, 0], EXAMPLES_NAMED),
        np.diff(offsets),
        np.append(shared, 0).take(offsets[:-1, None] + np.arange(SHARED_NAMED), mode="clip"),
    )
    return Found(findings, tuple(other), leading)
