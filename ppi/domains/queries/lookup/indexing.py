"""Making the index of each protein's best partners, which is stored with a model."""

import numpy as np
from numpy.typing import NDArray

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, batches, map_batches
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
_SITES_AT_ONCE = 150_000


def index_of(model: Model, runtime: Runtime) -> dict[str, NDArray[np.generic]]:
    """Empty for a method that says nothing about direct contact, and for a very large model."""
    if model.contacts is None or len(model.annotation.proteins) > MAX_INDEXED_PROTEINS:
        return {}
    index, predictor = LookupIndex(model), model.predictor
    assert isinstance(predictor, Indexable)
    annotation, texts = model.annotation, model.beside(site_texts)
    with one_blas_thread():
        own, partners = likeliest_partners(model, predictor, INDEXED_PARTNERS + _SPARE, runtime)
    counts = np.bincount(own, minlength=len(annotation.proteins))
    offsets = np.append(0, counts.cumsum())

    def of_proteins(proteins: slice) -> Found:
        pairs = slice(offsets[proteins.start], offsets[proteins.stop])
        first, second = own[pairs], partners[pairs]
        return _found(index, first, second, *predictor.shares(first, second))

    sites = annotation.domain_counts.clip(1)
    work = batches(np.bincount(own, sites[own] * sites[partners], len(counts)), _SITES_AT_ONCE)
    found = list(map_batches("Indexing the evidence", of_proteins, work, runtime))
    header = Header.of(model.about, index.proteins, texts, found[0].causes)
    proteins = {
        "offsets": np.append(0, counts.clip(max=INDEXED_PARTNERS).cumsum()),
        "domain_offsets": annotation.incidence.indptr,
        "domains": annotation.incidence.indices,
        "partner_counts": model.roster.partner_counts,
        "members": model.roster.members,
        "spans": texts.spans,
    }
    return to_arrays(header, proteins, found)


def _found(
    index: LookupIndex, first: Ints, second: Ints, probability: Floats, shares: dict[str, Floats]
) -> Found:
    """About those of these pairs that are among their first protein's best."""
    model, listed = index.model, index.model.network.listed
    direct = direct_of(model, first, second, probability)
    order = np.lexsort((second, -direct, first))
    kept = order[np.arange(len(first)) - first.searchsorted(first) < INDEXED_PARTNERS]
    first, second, count = first[kept], second[kept], len(kept)
    places = model.network.find(first, second)
    known = (places >= 0) & listed.positive[places]
    refuted, lost = (places >= 0) & ~known, np.zeros(count)
    ranking = Partners(second, probability[kept], direct[kept], known, refuted, lost)
    causes = Explanation.of_causes({cause: share[kept] for cause, share in shares.items()})
    sites = contacts_of(model).sites(first, second)
    return gather(index, first, ranking, through(sites, causes, count), sites)
