"""What a network was told of structures: contacts of domain families, and of protein pairs."""

import re
import sys
from collections import Counter

import numpy as np
import pandas as pd

from ppi.domains.arrays import pair_keys, positions
from ppi.domains.network.annotation import Annotation
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network

# The ipTM or ipSAE from which a prediction is confident.
CONFIDENT = 0.6
# In the place of a domain: a linker or a tail has more of the residues, or it is not known where.
OUTSIDE, UNPLACED = -1, -2
_NONE = pd.DataFrame({"domain_a": [], "domain_b": []}, dtype="str")
_SIDES = ["protein", "residues", "domain"]


def model_score(pairs: pd.DataFrame) -> pd.Series:
    """The greater of a predicted pair's ipSAE and ipTM, and NaN for any other pair."""
    return pairs[["ipsae", "iptm"]].max(axis=1)


def is_confident(pairs: pd.DataFrame) -> pd.Series:
    return model_score(pairs) >= CONFIDENT


def shows_contact(pairs: pd.DataFrame) -> pd.Series:
    """Whether two chains meet, and not just in a prediction that is short of confident."""
    return pairs["touch"].astype(bool) & (is_confident(pairs) | model_score(pairs).isna())


def known_contacts(network: Network) -> DomainPairs:
    """Those that are listed between two chains, or whose residues meet in a solved pair; sorted."""
    table, names = network.side_tables.get("structures", _NONE), network.annotation.domains
    if "interchain" in table:
        table = table[table["interchain"].astype(bool)]
    ends = np.array([positions(names, table[end]) for end in _NONE])
    if (told := pair_evidence(network)) is not None:
        ends = np.hstack([ends, told.loc[told["evidence"] == "solved", [*_NONE]].to_numpy().T])
    return DomainPairs.of_keys(
        [pair_keys(ends[0], ends[1], len(names))[ends.min(axis=0) >= 0]], len(names)
    )


def pair_evidence(network: Network) -> pd.DataFrame | None:
    """The side table protein_contacts as one row for each pair in each order, with the ids of the
    domains that meet, and whether the pair is `linked` by a cross-link.

    A solved contact comes before a solved non-contact, then a confident prediction, a cross-link
    and a failed prediction. Of equals the best score is kept, and then the most residues.
    """
    if (table := network.side_tables.get("protein_contacts")) is None or table.empty:
        return None
    table = table.reset_index(drop=True)
    score, kind, touch = model_score(table).fillna(0), table["evidence"], shows_contact(table)
    names = network.annotation.proteins
    first, second = (positions(names, table[f"protein_{side}"]) for side in "ab")
    pair = pair_keys(first, second, len(names))
    size = table["residues_a"].str.len() + table["residues_b"].str.len()
    linked = (touch & (kind == "cross-link")).groupby(pair).transform("any")
    order = np.lexsort((-size, -score, ~touch, kind != "solved", pair))
    kept = order[np.diff(pair[order], prepend=-1) > 0]
    table = table.assign(touch=touch, linked=linked).iloc[kept]
    # A cross-link joins residues that are near, which need not be those that touch.
    meeting = table["touch"] & (table["evidence"] != "cross-link")
    for side, proteins in ("a", first[kept]), ("b", second[kept]):
        asked = zip(proteins.tolist(), table[f"residues_{side}"].where(meeting, ""), strict=True)
        table[f"domain_{side}"] = [domain_at(network.annotation, *own) for own in asked]
    swap = {f"{name}_{a}": f"{name}_{b}" for name in _SIDES for a, b in ("ab", "ba")}
    mirrored = table[table["protein_a"] != table["protein_b"]].rename(columns=swap)
    return pd.concat([table, mirrored], ignore_index=True)


def domain_at(annotation: Annotation, protein: int, residues: str) -> int:
    """The domain that has most of a list of residues such as 5,7-9, unless one stretch between
    domains has more."""
    copies, spans = annotation.copies_in(protein), spans_in(residues)
    placed = [copy for copy in copies if copy[1]]
    # A protein without domains has none to miss, but one without positions cannot be told.
    if not spans or (copies and not placed):
        return UNPLACED

    def within(start: int, end: int) -> int:
        return sum(max(min(j, end) - max(i, start) + 1, 0) for i, j in spans)

    inside, outside, reached = Counter[int](), [], 0
    for domain, start, end in placed:
        inside[domain] += within(start, end)
        outside.append(within(reached + 1, start - 1))
        reached = max(reached, end)
    inside[OUTSIDE] = max([*outside, within(reached + 1, sys.maxsize)])
    return inside.most_common(1)[0][0]


def spans_in(residues: str) -> list[tuple[int, int]]:
    """The first and last residue of each part of a list such as 5,7-9."""
    return [(int(i), int(j or i)) for i, j in re.findall(r"(\d+)(?:-(\d+))?", residues)]
