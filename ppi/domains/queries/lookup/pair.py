"""Everything that a model can say about one pair of proteins."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ppi.domains.queries.lookup.evidence import Evidence
from ppi.domains.queries.lookup.index import LookupIndex, Region
from ppi.domains.queries.lookup.listings import region_listing
from ppi.domains.queries.lookup.partners import rank_one
from ppi.domains.queries.lookup.query import LookupQuery
from ppi.domains.queries.sites import site_texts

_FACTS = (
    *("probability", "explanation", "direct", "domain_a", "domain_b", "confidence", "basis"),
    *("tie", "interface"),
)
_WHERE_GIVEN = ("lost", "motif", "motif_side", "motif_start", "motif_end", "motif_confidence")


@dataclass(frozen=True, eq=False)
class PairExplanation:
    causes: pd.DataFrame
    interactions: pd.DataFrame
    shared_partners: pd.DataFrame
    # Both proteins' domains, and motifs that the other may bind; `side` is "a" or "b".
    regions: pd.DataFrame
    facts: dict[str, Any]
    notes: list[str]


def explain_pair(
    index: LookupIndex, first: LookupQuery, second: LookupQuery, max_interactions: int
) -> PairExplanation:
    ranking = rank_one(index, first, second.query.protein)
    evidence = Evidence(index, first, ranking)
    row = {name: values[0] for name, values in evidence.partners().items() if len(ranking)}
    known, refuted = bool(ranking.known.any()), bool(ranking.refuted.any())
    facts: dict[str, Any] = {name: _plain(row.get(name)) for name in _FACTS} | {"known": known}
    facts |= {name: _plain(row[name]) for name in _WHERE_GIVEN if name in row}
    regions: list[Region] = []
    sides, kinds = [], []
    for side, asked in {"a": first, "b": second}.items():
        length, own = asked.architecture(index)
        facts[f"protein_{side}"] = asked.describe(index) | {"length": length}
        for kind, found in {"domain": own, "motif": evidence.matches(side)}.items():
            regions += found
            sides += [side] * len(found)
            kinds += [kind] * len(found)
    listing = region_listing(regions)
    if index.model.cached(site_texts).has_motifs:
        listing["kind"] = pd.array(kinds, dtype="str")
    listing.insert(0, "side", pd.array(sides, dtype="str"))
    status = "known" if known else "listed as not interacting" if refuted else "not known"
    probability, direct = facts["probability"], facts["direct"]
    chance = "cannot be told" if probability is None else f"is {probability:.3g}"
    verdict = [
        f"{first.label(index)} with {second.label(index)} is {status}; its probability {chance}."
    ]
    if probability:
        verdict.append(f"That rests on: {facts['explanation']}.")
    if direct is not None:
        verdict.append(
            f"The chance that they touch is {direct:.2g}. Their interface: {facts['interface']}."
        )
    return PairExplanation(
        evidence.causes().drop(columns="protein"),
        evidence.interactions(max_interactions),
        evidence.shared_partners().drop(columns="protein").rename(columns={"shared": "protein"}),
        listing,
        facts,
        [*first.notes, *second.notes, *verdict],
    )


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if pd.isna(value) else value
