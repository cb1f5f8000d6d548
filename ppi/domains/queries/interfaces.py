"""Which protein pairs touch and where, for a whole network or for given pairs."""

import numpy as np
import pandas as pd

from ppi.core.frames import frame_of
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Texts, map_batches
from ppi.domains.model.model import Model
from ppi.domains.model.pairs import REASONS, identify_pairs
from ppi.domains.network.domain_pairs import combination_batches
from ppi.domains.queries.sites import (
    SiteNames,
    contacts_of,
    direct_of,
    first_sites,
    residues,
    site_columns,
    sources_of,
)

_LEADING = (
    *("protein_a", "protein_b", "direct", "domain_a", "domain_b", "confidence", "basis"),
    *("start_a", "end_a", "start_b", "end_b", "name_a", "name_b"),
)


def listed_interfaces(model: Model, runtime: Runtime) -> pd.DataFrame:
    """Every interaction of every screen, the likeliest to be direct first."""
    direct, listed = contacts_of(model).listed_direct, model.network.listed
    order = np.argsort(-direct, kind="stable")[: np.isfinite(direct).sum()]
    return interfaces_of(model, listed.first[order], listed.second[order], direct[order], runtime)


def given_interfaces(model: Model, pairs: pd.DataFrame, runtime: Runtime) -> pd.DataFrame:
    """A row for each of the pairs, in order and as typed. Where there is no answer, `reason` says
    why. `id_a` and `id_b` are the model's proteins that were meant."""
    ids, answered, reasons = identify_pairs(model.matcher, model.predictor.covers, pairs)
    known, ends = np.flatnonzero(answered), (ids[0, answered], ids[1, answered])
    found = interfaces_of(model, *ends, direct_of(model, *ends), runtime)
    found = found.assign(id_a=found["protein_a"], id_b=found["protein_b"])
    table = found.set_axis(known).reindex(range(len(pairs)))
    blanks = {name: "" for name, kind in found.dtypes.items() if kind == "str"}
    flags = {name: False for name, kind in found.dtypes.items() if kind == "bool"}
    typed = {end: pairs[end].astype("str").array for end in ("protein_a", "protein_b")}
    table = table.fillna(blanks | flags).astype(dict.fromkeys(flags, bool))
    return table.assign(**typed, reason=pd.array(REASONS, dtype="str").take(reasons))


def interfaces_of(
    model: Model, first: Ints, second: Ints, direct: Floats, runtime: Runtime
) -> pd.DataFrame:
    """A row for each pair: whether it touches, its interface, and that interface's residues."""
    contacts, network = contacts_of(model), model.network
    site_names = model.cached(SiteNames)

    def of_batch(batch: slice) -> pd.DataFrame:
        ours, theirs = first[batch], second[batch]
        sites = contacts.sites(ours, theirs)
        columns = site_columns(sites, len(ours), site_names)
        best = first_sites(sites, len(ours), sites.rank == 0)
        for side, proteins, domains, matches in [
            ("a", ours, best.domain_a, best.match_a),
            ("b", theirs, best.domain_b, best.match_b),
        ]:
            # A side is a domain or a motif's match, and the other's span is 0 to 0.
            start, end = (model.annotation.spans(proteins, domains) + site_names.spans[matches]).T
            columns |= {f"start_{side}": residues(start), f"end_{side}": residues(end)}
        return frame_of(columns)

    work = combination_batches(network.annotation.incidence, first, second)
    sites = pd.concat(
        map_batches("Choosing interfaces", of_batch, work, runtime), ignore_index=True
    )
    ids, names = network.annotation.proteins, pd.Index(network.protein_names, dtype="str")
    table = sites.assign(
        protein_a=ids.take(first),
        protein_b=ids.take(second),
        direct=direct,
        name_a=names.take(first),
        name_b=names.take(second),
        source=pd.array(sources_of(model, first, second), dtype="str"),
        known=network.interacts(first, second),
    )
    if len(network.screens) > 1:
        table["screens"] = pd.array(
            np.append(_screens(model), "")[network.find(first, second)], dtype="str"
        )
    return table[[*_LEADING, *table.columns.drop(list(_LEADING))]]


def _screens(model: Model) -> Texts:
    """For each listed pair, the screens in which it interacts."""
    network = model.network
    names = np.full(len(network.listed), "", dtype=object)
    for screen, places in zip(network.screens, network.places, strict=True):
        own = places[screen.listed.positive]
        names[own] += np.where(names[own] == "", screen.name, f"; {screen.name}").astype(object)
    return names


def worth_testing(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """The rows likeliest to be right about both the contact and its place, in the table's order.
    No domain pair is taken twice while another is still untaken."""
    right = (table["direct"] * table["confidence"]).sort_values(ascending=False, kind="stable")
    ends = table["domain_a"][right.index], table["domain_b"][right.index]
    keys = [ends[0].where(ends[0] < ends[1], ends[1]), ends[1].where(ends[0] < ends[1], ends[0])]
    turn = right.groupby(keys).cumcount().where(right.notna())
    chosen = turn.sort_values(kind="stable").index[:count]
    return table.loc[chosen.sort_values()].reset_index(drop=True)
