"""Tables of proteins, domains, regions and observed interactions, by id and name."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ppi.core.frames import Columns, frame_of
from ppi.domains.arrays import Ints
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.sites import residues, rows

_EXAMPLES_NAMED = 3


def domain_partners(index: LookupIndex, domain: int, top: int) -> tuple[pd.DataFrame, int]:
    """The best of the model's domain pairs that hold a domain, and how many there are."""
    others, numbers = index.model.domain_pair_ids.partners_of(domain)
    best = np.argsort(numbers)[:top]
    measures = index.model.domain_pairs.take(numbers[best])
    measures = measures.drop(columns=["domain_a", "domain_b", "name_a", "name_b"], errors="ignore")
    names, chosen = index.domains, others[best]
    columns = {
        "domain": names.ids[chosen],
        "name": names.names[chosen],
        **{name: values.to_numpy() for name, values in measures.items()},
        "examples": examples_of(index, np.full(len(chosen), domain), chosen)[1],
        "description": names.descriptions[chosen],
    }
    return frame_of(columns), len(numbers)


def examples_of(index: LookupIndex, ours: Ints, theirs: Ints) -> tuple[Ints, list[str]]:
    """How many observed interactions hold each domain pair, and a few of them in words."""
    counts, (pairs, first, second, _) = index.observed.support(ours, theirs, _EXAMPLES_NAMED)
    examples, labels = [""] * len(ours), index.proteins.labels
    for pair, holder, partner in rows(pairs, labels[first], labels[second]):
        examples[pair] += f"{examples[pair] and '; '}{holder}–{partner}"
    return counts, examples


def interaction_columns(index: LookupIndex, first: Ints, second: Ints, listed: Ints) -> Columns:
    """Observed interactions, with their strengths if the network has any."""
    columns: Columns = {
        "protein_a": index.proteins.ids[first],
        "protein_b": index.proteins.ids[second],
        "name_a": index.proteins.names[first],
        "name_b": index.proteins.names[second],
    }
    if "strength" in index.model.fitted.tables["interactions"]:
        columns["strength"] = index.observed.listed.strength[listed]
    return columns


def protein_listing(index: LookupIndex, proteins: Ints) -> pd.DataFrame:
    names, labels = index.proteins, index.domains.labels
    return frame_of(
        {
            "protein": names.ids[proteins],
            "name": names.names[proteins],
            "description": names.descriptions[proteins],
            "aliases": names.aliases[proteins],
            "domains": ["; ".join(labels[index.query_of(p).domains]) for p in proteins.tolist()],
            "known_partners": names.partner_counts[proteins],
        }
    )


def domain_listing(index: LookupIndex, domains: Ints) -> pd.DataFrame:
    names = index.domains
    return frame_of(
        {
            "domain": names.ids[domains],
            "name": names.names[domains],
            "description": names.descriptions[domains],
            "proteins": names.counts[domains],
        }
    )


def region_columns(regions: Sequence[Region]) -> Columns:
    starts, ends = np.array([region[2:] for region in regions], dtype=np.int64).reshape(-1, 2).T
    domains, names = [region.domain for region in regions], [region.name for region in regions]
    return {"domain": domains, "name": names, "start": residues(starts), "end": residues(ends)}
