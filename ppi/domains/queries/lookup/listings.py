"""The tables that answer a question about one domain, or a text search."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, NotFoundError
from ppi.core.frames import frame_of
from ppi.domains.arrays import Ints
from ppi.domains.queries.lookup.findings import EXAMPLES_NAMED, examples_in_words
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.lookup.wording import quoted, some_of


def find_domain(index: LookupIndex, term: str) -> int:
    found = index.domains.resolve(term.strip())
    if not found:
        raise NotFoundError(index.domains.absent([term]))
    if len(found) > 1:
        listing = some_of([index.domains.titled(domain) for domain in found], 20)
        raise InputError(f"{quoted(term)} stands for several domains: {listing}. Ask for one.")
    return found[0]


def domain_partners(index: LookupIndex, domain: int, top: int) -> tuple[pd.DataFrame, int]:
    """The best of the model's domain pairs that hold a domain, and how many there are."""
    others, rows = index.model.domain_pair_ids.partners_of(domain)
    best = np.argsort(rows)[:top]
    measures = index.model.domain_pairs.take(rows[best])
    measures = measures.drop(columns=["domain_a", "domain_b", "name_a", "name_b"], errors="ignore")
    names, chosen = index.domains, others[best]
    support = index.observed.supporting(np.full(len(chosen), domain), chosen, EXAMPLES_NAMED)
    columns = {
        "domain": names.ids[chosen],
        "name": names.names[chosen],
        **{name: values.to_numpy() for name, values in measures.items()},
        "examples": examples_in_words(*support, index.proteins),
        "description": names.descriptions[chosen],
    }
    return frame_of(columns), len(rows)


def protein_listing(index: LookupIndex, proteins: Ints) -> pd.DataFrame:
    names, annotation = index.proteins, index.model.annotation
    domains = [
        "; ".join(index.domains.labels[annotation.domains_of(protein)])
        if protein < len(annotation.proteins)
        else ""
        for protein in proteins.tolist()
    ]
    return frame_of(
        {
            "protein": names.ids[proteins],
            "name": names.names[proteins],
            "description": names.descriptions[proteins],
            "aliases": names.aliases[proteins],
            "domains": domains,
            "known_partners": names.partner_counts[proteins],
        }
    )


def region_listing(regions: Sequence[Region]) -> pd.DataFrame:
    types = {"domain": "str", "name": "str", "start": "Int64", "end": "Int64"}
    return pd.DataFrame(regions, columns=list(Region._fields)).astype(types)


def domain_listing(index: LookupIndex, domains: Ints) -> pd.DataFrame:
    names = index.domains
    return frame_of(
        {
            "domain": names.ids[domains],
            "name": names.names[domains],
            "description": names.descriptions[domains],
            "proteins": names.protein_counts[domains],
        }
    )
