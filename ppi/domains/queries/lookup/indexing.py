"""Making the index of each protein's best partners, which is stored with a model."""

import numpy as np
from numpy.typing import NDArray

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask, batches, map_batches, pair_keys, sum_by
from ppi.domains.model.model import Model
from ppi.domains.model.prediction import Explanation, Indexable
from ppi.domains.queries.lookup.all_best import likeliest_partners
from ppi.domains.queries.lookup.best_partners import INDEXED_PARTNERS, Header, to_arrays
from ppi.domains.queries.lookup.findings import Found
from ppi.domains.queries.lookup.gathering import gather, through
from ppi.domains.queries.lookup.index import LookupIndex
from ppi.domains.queries.lookup.partners import Partners
from ppi.domains.queries.sites import contacts_of, direct_of, site_texts

# The time to make it grows with the square of the proteins.
MAX_INDEXED_PROTEINS = 40_000
# Ranked again in full precision, so that a near tie at the cut goes as in any other lookup.
_SPARE = 3
_MOSTLY_SCREENED = 0.8
_SITES_AT_ONCE = 150_000


def index_of(model: Model, runtime: Runtime) -> dict[str, NDArray[np.generic]]:
    """Empty for a method that says nothing about direct contact, and for a very large model."""
    if model.contacts is None or len(model.annotation.proteins) > MAX_INDEXED_PROTEINS:
        return {}
    index, predictor = LookupIndex(model), model.predictor
    assert isinstance(predictor, Indexable)
    annotation, texts = model.annotation, model.beside(site_texts)
    with one_blas_thread():
        count = INDEXED_PARTNERS + _SPARE
        offered = likeliest_partners(model, predictor, _worth_indexing(model), count, runtime)
    runtime.step("Indexing the evidence")
    own, ranking, shares = _ranked(model, predictor, *offered)
    offsets = own.searchsorted(np.arange(len(annotation.proteins) + 1))

    def of_proteins(proteins: slice) -> Found:
        rows = np.arange(offsets[proteins.start], offsets[proteins.stop])
        causes = Explanation.of_causes({cause: share[rows] for cause, share in shares.items()})
        sites = contacts_of(model).sites(own[rows], ranking.partners[rows])
        return gather(index, own[rows], ranking[rows], through(sites, causes, len(rows)), sites)

    sites = annotation.domain_counts.clip(1)
    costs = sum_by(own, sites[own] * sites[ranking.partners], len(sites))
    work = batches(costs, _SITES_AT_ONCE)
    found = list(map_batches("Indexing the evidence", of_proteins, work, runtime))
    header = Header.of(model.about, index.proteins, texts, found[0].causes)
    proteins = {
        "offsets": offsets,
        "domain_offsets": annotation.incidence.indptr,
        "domains": annotation.incidence.indices,
        "partner_counts": model.roster.partner_counts,
        "members": model.roster.members,
        "spans": texts.spans,
    }
    return to_arrays(header, proteins, found)


def _worth_indexing(model: Model) -> Mask:
    """A small screen often comes with a whole proteome's domains, whose pairs would take far longer
    than its fit. So the proteins that were not screened are left out, unless they are few."""
    covers = model.predictor.covers
    screened = covers & np.logical_or.reduce([screen.screened for screen in model.network.screens])
    return covers if screened.sum() >= _MOSTLY_SCREENED * covers.sum() else screened


def _ranked(
    model: Model, predictor: Indexable, own: Ints, partners: Ints
) -> tuple[Ints, Partners, dict[str, Floats]]:
    """Each protein's best among those offered, in full precision, with the shares of the causes."""
    size = len(predictor.covers)
    keys, pair = np.unique(pair_keys(own, partners, size), return_inverse=True)
    ends = np.divmod(keys, size)
    probability, shares = predictor.shares(*ends)
    direct, places = direct_of(model, *ends, probability), model.network.find(*ends)
    order = np.lexsort((partners, -direct[pair], own))
    kept = order[np.arange(len(own)) - own.searchsorted(own) < INDEXED_PARTNERS]
    pair, listed = pair[kept], places[pair[kept]] >= 0
    known = listed & model.network.listed.positive[places[pair]]
    ranking = Partners(
        partners[kept], probability[pair], direct[pair], known, listed & ~known, np.zeros(len(pair))
    )
    return own[kept], ranking, {cause: share[pair] for cause, share in shares.items()}
