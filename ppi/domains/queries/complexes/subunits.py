"""Every pair of a complex's subunits, with its chance of contact and its interface."""

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError
from ppi.core.runtime import Runtime
from ppi.domains.model.model import Model
from ppi.domains.queries.complexes.evidence import Evidence
from ppi.domains.queries.complexes.preys import ids_of
from ppi.domains.queries.complexes.probabilities import shipped_weights, subunit_contacts
from ppi.domains.queries.complexes.trees import likeliest_parents
from ppi.domains.queries.interfaces import given_interfaces
from ppi.domains.queries.lookup.wording import listings

MOST_SUBUNITS, MOST_PAIRS = 200, 1_000_000


def subunit_pairs(
    model: Model, members: pd.DataFrame, runtime: Runtime
) -> tuple[pd.DataFrame, list[str]]:
    """`given_interfaces` for the pairs of each complex, the likeliest first, with `wired` for those
    of the likeliest connected wiring. And notes."""
    members = members.reindex(columns=["complex", "protein"], fill_value="").drop_duplicates()
    _refuse_too_many(members.groupby("complex", sort=False).size())
    members["id"] = ids_of(model, typed := members["protein"])
    repeated = members.duplicated(["complex", "id"]) & (members["id"] >= 0)
    complexes = members[~repeated].groupby("complex", sort=False)
    parts, sizes = [], complexes.size()
    for done, (_, own) in enumerate(complexes):
        runtime.step("Wiring complexes", done, len(complexes))
        parts.append(_pairs(model, own))
    if not len(pairs := pd.concat(parts, ignore_index=True)):
        raise InputError("A complex needs two different proteins or more.")
    table = given_interfaces(model, pairs, runtime)
    answered = table["direct"].notna()
    table = table.assign(direct=pairs["direct"].where(answered), wired=pairs["wired"] & answered)
    if (pairs["complex"] != "").any():
        table["complex"] = pairs["complex"]
    names = pd.Series(model.network.protein_names[members["id"]], typed.index)
    renamed = (members["id"] >= 0) & (names != "") & (names.str.upper() != typed.str.upper())
    renamed &= ~typed.isin(model.annotation.proteins)
    remarks = {
        "Subunits that are shown by another name": (typed + " as " + names)[renamed],
        "Names of a protein that is in the list already": typed[repeated],
        "Complexes of one protein, which have no pairs": sizes.index[sizes < 2],
        "Proteins that the model cannot answer for": typed[members["id"] < 0],
    }
    return table, listings(remarks)


def _pairs(model: Model, members: pd.DataFrame) -> pd.DataFrame:
    ids, count = members["id"].to_numpy(), len(members)
    known = np.flatnonzero(ids >= 0)
    direct, wired = np.full((count, count), np.nan), np.zeros((count, count), dtype=bool)
    if len(known) > 1:
        among = subunit_contacts(Evidence(model, ids[known]), shipped_weights())
        parents = likeliest_parents(among)
        direct[np.ix_(known, known)] = among
        wired[known, known[parents]] = parents >= 0
    first, second = np.triu_indices(count, 1)
    pairs = {
        "complex": members["complex"].iloc[0],
        "protein_a": members["protein"].array[first],
        "protein_b": members["protein"].array[second],
        "direct": direct[first, second],
        "wired": (wired | wired.T)[first, second],
    }
    return pd.DataFrame(pairs).sort_values("direct", ascending=False, kind="stable")


def _refuse_too_many(sizes: pd.Series) -> None:
    if sizes.max() > MOST_SUBUNITS:
        raise LimitError(
            f"{sizes.idxmax() or 'The list'} has {sizes.max():,} proteins, and a complex may have "
            f"{MOST_SUBUNITS} at most. If they are the preys of a pull-down, name its `bait`."
        )
    if (pairs := (sizes * (sizes - 1) // 2).sum()) > MOST_PAIRS:
        raise LimitError(f"These complexes have {pairs:,} pairs, and the limit is {MOST_PAIRS:,}.")
