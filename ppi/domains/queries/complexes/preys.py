"""Which preys of a pull-down touch the bait, and which only hang on another prey."""

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints
from ppi.domains.model.model import Model
from ppi.domains.queries.complexes.evidence import Evidence
from ppi.domains.queries.complexes.probabilities import LIKELY, pulldown_contacts, shipped_weights
from ppi.domains.queries.complexes.trees import likeliest_parents
from ppi.domains.queries.interfaces import given_interfaces

_NAMES = {"name_a": "bait_name", "name_b": "prey_name", "id_a": "bait_id", "id_b": "prey_id"}


def prey_calls(
    model: Model, found: pd.DataFrame, runtime: Runtime
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """For the rows of `identified`, with their index, by bait and then by `direct`: the calls; and
    `given_interfaces` for each prey with its bait, and for each bridged one with its bridge."""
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
    return table, on_bait.assign(wired=calls["call"] == "direct"), on_bridge.assign(wired=True)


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
    calls = pd.DataFrame(
        {"direct": np.nan, "call": "", "bridge": "", "bridge_direct": np.nan}, [-1]
    )
    if len(preys):
        proteins = np.append(bait, preys["prey_id"])
        touch = pulldown_contacts(Evidence.among(model, proteins), shipped_weights())
        parents = carriers(touch)
        is_bridged = parents != 0
        own = {
            "direct": touch[0, 1:],
            "call": np.where(is_bridged, "bridged", "direct"),
            "bridge": np.array(["", *preys["prey"], ""], dtype=object)[parents],
            "bridge_direct": np.where(
                parents > 0, touch[np.arange(1, len(touch)), parents], np.nan
            ),
        }
        calls = pd.concat([calls, pd.DataFrame(own, proteins[1:])])
    calls = calls.loc[ids.where(answered, -1)].set_axis(rows.index)
    return rows.assign(**calls.assign(call=calls["call"].mask(is_bait, "bait")))
