"""What a network was told of structures: contacts of domain families, and of protein pairs."""

import numpy as np
import pandas as pd

from ppi.domains.arrays import Ints, pair_keys, positions
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network

# The ipTM or ipSAE from which a prediction is confident.
CONFIDENT = 0.6
# In the place of a domain: most of the residues lie outside any, or it is not known where.
OUTSIDE, UNPLACED = -1, -2
_NONE = pd.DataFrame({"domain_a": [], "domain_b": []}, dtype="str")
_SIDES = ["protein", "residues", "domain"]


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
    score, kind = table[["ipsae", "iptm"]].max(axis=1).fillna(0), table["evidence"]
    touch = table["touch"].astype(bool) & ((kind != "predicted") | (score >= CONFIDENT))
    names = network.annotation.proteins
    first, second = (positions(names, table[f"protein_{side}"]) for side in "ab")
    pair = pair_keys(first, second, len(names))
    size = table["residues_a"].str.len() + table["residues_b"].str.len()
    linked = (touch & (kind == "cross-link")).groupby(pair).transform("any")
    order = np.lexsort((-size, -score, ~touch, kind != "solved", pair))
    table = table.assign(touch=touch, linked=linked).iloc[
        order[np.diff(pair[order], prepend=-1) > 0]
    ]
    # A cross-link joins residues that are near, which need not be those that touch.
    meeting = table[table["touch"] & (table["evidence"] != "cross-link")]
    for side in "ab":
        domains = domains_at(network, meeting[f"protein_{side}"], meeting[f"residues_{side}"])
        table[f"domain_{side}"] = pd.Series(domains, meeting.index).reindex(
            table.index, fill_value=UNPLACED
        )
    swap = {f"{name}_{a}": f"{name}_{b}" for name in _SIDES for a, b in ("ab", "ba")}
    mirrored = table[table["protein_a"] != table["protein_b"]].rename(columns=swap)
    return pd.concat([table, mirrored], ignore_index=True)


def domains_at(network: Network, proteins: pd.Series, residues: pd.Series) -> Ints:
    """For each protein and list of residues such as 5,7-9, the domain that has most of them."""
    copies = network.annotation.occurrences.reindex(columns=["protein", "domain", "start", "end"])
    copies = copies.dropna().drop_duplicates()
    asked = pd.DataFrame({"protein": proteins.array, "run": residues.str.split(",").array})
    runs = asked.explode("run").query("run != ''").reset_index(names="row")
    low, high = (runs["run"].str.replace(cut, "", regex=True).astype(int) for cut in ("-.*", ".*-"))
    runs = runs.assign(low=low, high=high, inside=high - low + 1)
    met = runs.merge(copies)
    met["inside"] = (met[["high", "end"]].min(axis=1) - met[["low", "start"]].max(axis=1) + 1).clip(
        0
    )
    counts = met.groupby(["row", "domain"], as_index=False)["inside"].sum()
    outside = (
        runs.groupby("row")["inside"].sum().sub(met.groupby("row")["inside"].sum(), fill_value=0)
    )
    best = counts.sort_values("inside", ascending=False, kind="stable").drop_duplicates("row")
    best = best[best["inside"].to_numpy() >= outside[best["row"]].to_numpy()]
    # A protein without domains has none to miss, but one without positions cannot be told.
    told = asked["protein"].isin(copies["protein"]) | ~asked["protein"].isin(
        network.annotation.occurrences["protein"]
    )
    domains = np.where(told & asked.index.isin(runs["row"]), OUTSIDE, UNPLACED)
    domains[best["row"]] = positions(network.annotation.domains, best["domain"])
    return domains
