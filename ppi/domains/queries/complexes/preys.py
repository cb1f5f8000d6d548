"""Which preys of a pull-down touch the bait, and which only hang on another prey."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ppi.core.errors import InputError, LimitError, unknown_name
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints
from ppi.domains.model.model import Model
from ppi.domains.model.pairs import identify_proteins
from ppi.domains.queries.complexes.evidence import Evidence
from ppi.domains.queries.complexes.probabilities import LIKELY, pulldown_contacts, shipped_weights
from ppi.domains.queries.complexes.trees import likeliest_parents
from ppi.domains.queries.interfaces import given_interfaces
from ppi.domains.queries.lookup.wording import listings

MOST_PREYS = 2000
_TAG = r"(?i:E?[GY]FP|(?:3x)?FLAG|HA|V5|TAP|BirA\*?|BioID2?|(?:mini)?Turbo(?:ID)?)"
# The protein in a bait's label, such as STK3_HeLa or FLAG-STK3.
_IN_LABEL = re.compile(rf"(?:{_TAG}[-_ ])*(.+?)(?:-{_TAG})*(?:[_ ].*)?$", re.DOTALL)
_NAMES = {"name_a": "bait_name", "name_b": "prey_name", "id_a": "bait_id", "id_b": "prey_id"}


def prey_calls(
    model: Model, rows: pd.DataFrame, bait: str | None, runtime: Runtime
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """For the rows of that bait or of all, with their index, by bait and then by `direct`: the
    calls; `given_interfaces` for each prey with its bait and with any bridge; and notes."""
    found, notes = _identified(model, rows, bait)
    baits, parts = found.groupby("bait", sort=False), []
    for done, (_, own) in enumerate(baits):
        runtime.step("Wiring pull-downs", done, len(baits))
        parts.append(_calls(model, own).sort_values("direct", ascending=False, kind="stable"))
    calls = pd.concat(parts)
    bridged = calls[calls["bridge"] != ""]
    bridged = bridged.assign(protein_a=bridged["bridge"], direct=bridged["bridge_direct"])
    on_bait, on_bridge = (_interfaces(model, pairs, runtime) for pairs in (calls, bridged))
    reason = on_bait["reason"].str.replace("protein_a", "the bait")
    table = on_bait.drop(columns=["protein_a", "protein_b"]).rename(columns=_NAMES)
    table = table.assign(
        **calls[["prey", "call", "bridge", "bridge_direct"]],
        bridge_name=on_bridge["name_a"].reindex(calls.index, fill_value=""),
        bridge_interface=on_bridge["interface"].reindex(calls.index, fill_value=""),
        reason=reason.str.replace("protein_b", "the prey"),
    )
    wired = on_bait.assign(wired=calls["call"] == "direct"), on_bridge.assign(wired=True)
    return table, pd.concat(wired, ignore_index=True), notes


def carriers(touch: Floats) -> Ints:
    """What each prey hangs on: 0 for the bait, or else another prey's place. A prey that is likely
    to touch the bait hangs on it, though another prey be likelier still."""
    weights = touch.copy()
    weights[0] += touch[0] >= LIKELY
    return likeliest_parents(weights)[1:]


def _interfaces(model: Model, pairs: pd.DataFrame, runtime: Runtime) -> pd.DataFrame:
    table = given_interfaces(model, pairs.reset_index(drop=True), runtime).set_axis(pairs.index)
    return table.assign(**pairs[["bait", "direct"]])


def _calls(model: Model, rows: pd.DataFrame) -> pd.DataFrame:
    bait, ids = rows["bait_id"].iloc[0], rows["prey_id"]
    is_bait = (ids == bait) & (bait >= 0)
    answered = (ids >= 0) & (bait >= 0) & ~is_bait & model.network.sharing_a_screen(bait)[ids]
    preys = rows[answered].drop_duplicates("prey_id")
    call = np.where(is_bait, "bait", "")
    calls = rows.assign(direct=np.nan, call=call, bridge="", bridge_direct=np.nan)
    if len(preys):
        proteins = np.append(bait, preys["prey_id"])
        touch = pulldown_contacts(Evidence(model, proteins), shipped_weights())
        places = pd.Index(proteins).get_indexer(ids[answered])
        parents = carriers(touch)[places - 1]
        calls.loc[answered, "direct"] = touch[0, places]
        calls.loc[answered, "call"] = np.where(parents == 0, "direct", "bridged")
        calls.loc[answered, "bridge"] = np.array(["", *preys["prey"], ""])[parents]
        calls.loc[answered, "bridge_direct"] = np.where(parents > 0, touch[places, parents], np.nan)
    return calls


def _identified(
    model: Model, rows: pd.DataFrame, bait: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """For the rows of that bait, or for all: `bait` and `prey` as the table has them, `protein_a`
    and `protein_b` as the model knows them, and the model's `bait_id` and `prey_id`. And notes."""
    if "bait" not in rows:
        if bait is None:
            raise InputError("The table has preys and no column of baits. Name its `bait`.")
        rows = rows.assign(bait=bait)
    labels = rows.drop_duplicates("bait").set_index("bait", drop=False)
    spellings = [labels["bait"], labels.get("bait_name"), labels["bait"].str.extract(_IN_LABEL)[0]]
    names, ids = _first_known(model, spellings)
    baits = pd.DataFrame({"protein_a": names, "bait_id": ids})
    if bait is not None:
        baits = _chosen(model, baits, bait)
    rows = rows.join(baits, on="bait", how="inner")
    if (sizes := rows.groupby("bait")["prey"].nunique()).max() > MOST_PREYS:
        raise LimitError(
            f"{sizes.idxmax()} has {sizes.max():,} preys, and a bait may have {MOST_PREYS:,} at "
            "most. Give a stricter `cut`, or only the preys that are specific."
        )
    preys, ids = _first_known(model, _prey_spellings(model, rows))
    found = rows[["bait", *baits]].assign(prey=preys, protein_b=preys, prey_id=ids)
    others = baits[baits.index != baits["protein_a"]]
    return found, listings(
        {
            "Baits that were taken for a protein": others.index + " for " + others["protein_a"],
            "Baits that the model cannot answer for": baits.index[baits["bait_id"] < 0],
            "Preys that the model cannot answer for": preys[ids < 0],
        }
    )


def ids_of(model: Model, typed: pd.Series) -> Ints:
    """Each protein's id, or -1."""
    return identify_proteins(model.matcher, model.predictor.covers, typed)[0]


def _first_known(model: Model, spellings: Sequence[pd.Series | None]) -> tuple[pd.Series, Ints]:
    """For each protein, the first spelling that the model knows, or else the first; and its id."""
    names, *others = (spelling for spelling in spellings if spelling is not None)
    ids = ids_of(model, names)
    for other in others:
        found = np.where(ids < 0, ids_of(model, other), -1)
        names, ids = names.mask(found >= 0, other), np.maximum(ids, found)
    return names, ids


def _prey_spellings(model: Model, rows: pd.DataFrame) -> list[pd.Series]:
    """Ids come before names, unless most are of another kind, such as GI numbers, which could be
    some other protein's id by chance."""
    if "prey_name" not in rows:
        return [rows["prey"]]
    ids, names = rows["prey"], rows["prey_name"].mask(rows["prey_name"] == "", rows["prey"])
    known = [(ids_of(model, each.drop_duplicates()) >= 0).mean() for each in (ids, names)]
    return [ids, names] if 2 * known[0] >= known[1] else [names]


def _chosen(model: Model, baits: pd.DataFrame, bait: str) -> pd.DataFrame:
    """The bait of that label, or those of that protein. A lone label that means no protein, such
    as IP1, is taken to mean that one."""
    if (same := baits.index.str.casefold() == bait.strip().casefold()).any():
        return baits[same]
    [protein] = ids_of(model, pd.Series([bait]))
    if len(baits) == 1 and baits["bait_id"].iloc[0] < 0:
        return baits.assign(protein_a=bait, bait_id=protein)
    if protein < 0 or protein not in baits["bait_id"].array:
        raise unknown_name("bait", bait, baits.index)
    return baits[baits["bait_id"] == protein]
