"""Everything that a model can say about one pair of proteins."""

from typing import Any

import numpy as np
import pandas as pd

from ppi.core.frames import frame_of
from ppi.domains.queries.damage import Damage
from ppi.domains.queries.lookup.answer import answer
from ppi.domains.queries.lookup.evidence import Evidence
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.lookup.listings import interaction_columns, region_columns
from ppi.domains.queries.lookup.partners import rank_one
from ppi.domains.queries.lookup.query import LookupQuery
from ppi.domains.queries.sites import SiteNames, rows, told_rows

_FACTS = (
    *("probability", "explanation", "direct", "domain_a", "domain_b", "confidence", "basis"),
    *("tie", "interface"),
)
# How the other columns begin, which only some models or queries have.
_WHERE_GIVEN = ("source", "lost", "motif")


def explain_pair(
    index: LookupIndex, first: LookupQuery, second: LookupQuery, max_interactions: int
) -> tuple[pd.DataFrame, dict[str, Any], dict[str, pd.DataFrame]]:
    """The causes, the figures of the pair's row in a lookup with their `answer` in sentences, and
    the tables of supporting interactions, regions and shared partners."""
    ranking, reason = rank_one(index, first, second.query.protein)
    evidence, proteins = Evidence(index, first, ranking), index.proteins
    row = {name: values[0] for name, values in evidence.partners().items() if len(ranking)}
    optional = [name for name in row if name.startswith(_WHERE_GIVEN)]
    facts = {name: _plain(row.get(name)) for name in (*_FACTS, *optional)}
    facts |= {"known": bool(ranking.known.any()), "direct_above": None}
    if facts["direct"] is not None and (contacts := index.model.contacts):
        below, listed = contacts.listed_direct < facts["direct"], contacts.listed_direct >= 0
        facts["direct_above"] = float(below.sum() / max(listed.sum(), 1))
    sides = {"a": first, "b": second}
    for side, asked in sides.items():
        facts[f"protein_{side}"] = asked.describe(index) | {"length": asked.architecture(index)[0]}
    ours = first.query.protein
    known: dict[str, Any] = next(told_rows(index.model, ours, ranking.partners), {})
    facts |= {name: known.get(name, "") for name in ("residues_a", "residues_b")}
    if first.changes and index.model.contacts and ours is not None and len(ranking):
        damage = Damage(index.model, ours, first.changes)
        facts["at_interface"] = damage.places(evidence.sites, ranking.partners)[0]
    facts["answer"] = answer(index, evidence, second, facts, reason)
    shared = evidence.shared[1]
    of_shared = {"protein": proteins.ids[shared], "name": proteins.names[shared]}
    tables = {
        "interactions": _interactions(index, evidence, [first, second], max_interactions),
        "regions": _regions(index, evidence, sides),
        "shared_partners": frame_of(
            of_shared | {"known_partners": proteins.partner_counts[shared]}
        ),
    }
    return frame_of(evidence.causes()).drop(columns="protein"), facts, tables


def _interactions(
    index: LookupIndex, evidence: Evidence, pair: list[LookupQuery], limit: int
) -> pd.DataFrame:
    """Up to `limit` observed interactions for each domain pair, those of the pair's own proteins
    first. `protein_a` has `domain_a`, and `protein_b` has `domain_b`."""
    sites, ids = evidence.sites, index.domains.ids
    _, found = index.observed.support(sites.domain_a, sites.domain_b, len(index.observed.listed))
    own = [asked.protein for asked in pair if asked.protein is not None]
    found = found[:, np.lexsort((-np.isin(found[1:3], own).sum(axis=0), found[0]))]
    site, *ends = found[:, np.arange(len(found[0])) - found[0].searchsorted(found[0]) < limit]
    domains = {"domain_a": ids[sites.domain_a[site]], "domain_b": ids[sites.domain_b[site]]}
    return frame_of(interaction_columns(index, *ends) | domains)


def _regions(index: LookupIndex, evidence: Evidence, sides: dict[str, LookupQuery]) -> pd.DataFrame:
    """Both proteins' domains, and the motifs that the other may bind."""
    names, sites = index.model.cached(SiteNames), evidence.sites[evidence.listed_sites]
    matched = {"a": (sites.domain_a, sites.match_a), "b": (sites.domain_b, sites.match_b)}
    found = []
    for side, asked in sides.items():
        found += [(side, "domain", region) for region in asked.architecture(index)[1]]
        found += [
            (side, "motif", Region(names.ids[motif], names.names[motif], *names.spans[match]))
            for motif, match in rows(*matched[side])
            if match >= 0
        ]
    columns = {"side": [row[0] for row in found], **region_columns([row[2] for row in found])}
    return frame_of(columns | ({"kind": [row[1] for row in found]} if names.has_motifs else {}))


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if pd.isna(value) else value
