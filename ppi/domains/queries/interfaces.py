"""Which protein pairs touch and where, and the stretches of sequence with which to model that."""

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.frames import frame_of
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Texts, map_batches, residues
from ppi.domains.model.model import Model
from ppi.domains.model.pairs import REASONS, identify_pairs
from ppi.domains.network.domain_pairs import combination_batches
from ppi.domains.network.network import Network
from ppi.domains.queries.lookup.wording import some_of
from ppi.domains.queries.sites import LIKELY, SiteNames, contacts_of, pair_table, sources_of

_LEADING = (
    *("protein_a", "protein_b", "direct", "domain_a", "domain_b", "confidence", "basis"),
    *("start_a", "end_a", "start_b", "end_b", "name_a", "name_b"),
)
# A family is a repeat if its copies are this short and its proteins have this many on average.
_LONGEST_REPEAT, _LEAST_COPIES = 65, 1.25
# A fold needs a hydrophobic core, so the middle of a window with so few of these residues is taken
# for a flexible linker. Of the residues inside yeast's Pfam domains, 1% pass for one.
_HYDROPHOBIC, _WINDOW, _LINKER_SHARE = list("CFILMVWY"), 41, 0.15
# Predictors know neither selenocysteine nor pyrrolysine, which fold as cysteine and lysine do.
_STAND_INS = str.maketrans("UO", "CK")


def listed_interfaces(model: Model, runtime: Runtime) -> pd.DataFrame:
    """Every interaction of every screen, the likeliest to be direct first."""
    direct, listed = contacts_of(model).listed_direct, model.network.listed
    order = np.argsort(-direct, kind="stable")[: np.isfinite(direct).sum()]
    return interfaces_of(model, listed.first[order], listed.second[order], runtime, direct[order])


def given_interfaces(model: Model, pairs: pd.DataFrame, runtime: Runtime) -> pd.DataFrame:
    """A row for each of the pairs, in order and as typed. Where there is no answer, `reason` says
    why. `id_a` and `id_b` are the model's proteins that were meant."""
    ids, answered, reasons = identify_pairs(model.matcher, model.predictor.covers, pairs)
    found = interfaces_of(model, ids[0, answered], ids[1, answered], runtime)
    found = found.assign(id_a=found["protein_a"], id_b=found["protein_b"])
    table = found.set_axis(np.flatnonzero(answered)).reindex(range(len(pairs)))
    blanks = {name: "" for name, kind in found.dtypes.items() if kind == "str"}
    flags = {name: False for name, kind in found.dtypes.items() if kind == "bool"}
    typed = {end: pairs[end].astype("str").array for end in ("protein_a", "protein_b")}
    table = table.fillna(blanks | flags).astype(dict.fromkeys(flags, bool))
    return table.assign(**typed, reason=pd.array(REASONS, dtype="str").take(reasons))


def interfaces_of(
    model: Model, first: Ints, second: Ints, runtime: Runtime, direct: Floats | None = None
) -> pd.DataFrame:
    """A row for each pair: whether it touches, its interface, and that interface's residues."""
    contacts, network, site_names = contacts_of(model), model.network, model.cached(SiteNames)
    if direct is None:
        places, probability = network.find(first, second), np.full(len(first), np.nan)
        # Only pairs without a stored figure need the predictor, which is slow to build.
        if (unlisted := (places < 0) | np.isnan(contacts.listed_direct[places])).any():
            probability[unlisted] = model.predictor.pairs(first[unlisted], second[unlisted])
        direct = contacts.direct(first, second, probability)

    def of_batch(batch: slice) -> pd.DataFrame:
        ours, theirs = first[batch], second[batch]
        sites = contacts.sites(ours, theirs)
        columns, best = site_names.columns(sites, len(ours)), sites.first(len(ours))
        for side, proteins, domains, matches in [
            ("a", ours, best.domain_a, best.match_a),
            ("b", theirs, best.domain_b, best.match_b),
        ]:
            # A side is a domain or a motif's match, and the other's span is 0 to 0.
            start, end = (model.annotation.spans(proteins, domains) + site_names.spans[matches]).T
            columns |= {f"start_{side}": residues(start), f"end_{side}": residues(end)}
        return frame_of(columns | {"source": sources_of(model, ours, theirs)})

    work = combination_batches(network.annotation.incidence, first, second)
    sites = pd.concat(map_batches("Choosing interfaces", of_batch, work, runtime))
    table = sites.reset_index(drop=True).join(pair_table(network, first, second, direct=direct))
    if len(network.screens) > 1:
        table["screens"] = pd.array(_screens(network)[network.find(first, second)], dtype="str")
    return table[[*_LEADING, *table.columns.drop(list(_LEADING))]]


def _screens(network: Network) -> Texts:
    """For each listed pair, the screens in which it interacts; and last "" for any other pair."""
    names = np.full(len(network.listed) + 1, "", dtype=object)
    for screen, places in zip(network.screens, network.places, strict=True):
        own = places[screen.listed.positive]
        names[own] += np.where(names[own] == "", screen.name, f"; {screen.name}").astype(object)
    return names


def has_own_structure(table: pd.DataFrame) -> pd.Series:
    """Whether each row's two proteins were solved or predicted together."""
    return table["source"].str.match("solved|predicted")


def worth_testing(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """The rows likeliest to be right about both the contact and its place, in the table's order.
    No domain pair is taken twice while another is still untaken."""
    right = (table["direct"] * table["confidence"]).sort_values(ascending=False, kind="stable")
    ends = table["domain_a"][right.index], table["domain_b"][right.index]
    keys = [ends[0].where(ends[0] < ends[1], ends[1]), ends[1].where(ends[0] < ends[1], ends[0])]
    turn = right.groupby(keys).cumcount().where(right.notna())
    chosen = turn.sort_values(kind="stable").index[:count]
    return table.loc[chosen.sort_values()].reset_index(drop=True)


def fragments_of(
    model: Model, interfaces: pd.DataFrame, padding: int
) -> tuple[pd.DataFrame, list[str]]:
    """For each row that has both sequences, and each side: `label`, `start`, `end` and `sequence`.
    And notes on what would spoil a job.

    A protein is taken whole unless one domain pair is likely and alone, and its own domain is no
    repeat and has positions that lie within the sequence. A family's positions need not be a
    fold's, so the fragment then runs on to the next flexible linker, or to the protein's end.
    """
    if "sequences" not in model.tables:
        raise InputError("The model has no sequences to cut. Update it with `sequences`.")
    sequences = pd.Series(model.network.sequences)
    ids = {side: interfaces.get(f"id_{side}", interfaces[f"protein_{side}"]) for side in "ab"}
    table = interfaces[ids["a"].isin(sequences.index) & ids["b"].isin(sequences.index)]
    cut = (table["confidence"] >= LIKELY) & ~table["tie"]
    fragments, odd, beyond = table[[]], set[str](), set[str]()
    for side in "ab":
        own, names = ids[side][table.index], table[f"name_{side}"]
        whole, labels = own.map(sequences).astype("str"), names.where(names != "", own)
        start, end, length = table[f"start_{side}"], table[f"end_{side}"], whole.str.len()
        fits = (end <= length).fillna(True).astype(bool)
        beyond.update(labels[~fits])
        placed = cut & fits & end.notna() & ~table[f"domain_{side}"].isin(model.cached(_repeats))
        bounds = np.column_stack([np.ones(len(table), dtype=int), length])
        for row in np.flatnonzero(placed):
            wanted = start.iloc[row] - padding, end.iloc[row] + padding
            bounds[row] = _between_linkers(model, own.iloc[row], whole.iloc[row], *wanted)
        start, end = bounds.T
        texts = whole.str.translate(_STAND_INS)
        stretches = [text[i - 1 : j] for text, i, j in zip(texts, start, end, strict=True)]
        for label, stretch in zip(labels, stretches, strict=True):
            odd.update(f"{letter} in {label}" for letter in "BJXZ" if letter in stretch)
        columns = {"label": labels, "start": start, "end": end, "sequence": stretches}
        fragments = fragments.assign(**{f"{name}_{side}": c for name, c in columns.items()})
    notes = []
    if lacking := len(interfaces) - len(table):
        unknown = some_of(sorted({*ids["a"], *ids["b"]}.difference(sequences.index)))
        notes.append(
            f"Pairs without a job, since a sequence is not known: {lacking:,} ({unknown})."
        )
    if odd:
        notes.append(
            f"Some jobs hold a residue that is none of the usual 20: {some_of(sorted(odd))}. "
            "ColabFold leaves such residues out, and the Server's files lack these jobs."
        )
    if beyond:
        notes.append(
            f"A domain lies beyond the end of the sequence of {some_of(sorted(beyond))}, so the "
            "domains and the sequences may be of different isoforms. The whole sequence was taken."
        )
    return fragments, notes


def _between_linkers(model: Model, protein: str, sequence: str, start: int, end: int) -> list[int]:
    window = pd.Series(list(sequence)).isin(_HYDROPHOBIC).rolling(_WINDOW, center=True)
    is_linker = window.mean().to_numpy() <= _LINKER_SHARE
    starts: dict[int, int] = {}
    for domain, first, last in model.annotation.copies_in(
        model.annotation.proteins.get_loc(protein)
    ):
        is_linker[max(first - 1, 0) : last] = False
        # A repeat's copies fold together, with all that lies between them.
        if first and model.annotation.domains[domain] in model.cached(_repeats):
            is_linker[starts.setdefault(domain, first) : last] = False
    cuts = np.flatnonzero(is_linker) + 1
    return [cuts[cuts <= start].max(initial=1), cuts[cuts >= end].min(initial=len(sequence))]


def _repeats(model: Model) -> pd.Index:
    """Such as WD40 or TPR. A scan misses many of their copies, and the rest do not fold alone."""
    copies = model.annotation.copies.query("start > 0")
    families = copies.assign(length=copies["end"] - copies["start"] + 1).groupby("domain")
    is_short = families["length"].median() <= _LONGEST_REPEAT
    is_repeat = is_short & (families.size() >= _LEAST_COPIES * families["protein"].nunique())
    return model.annotation.domains[is_repeat.index[is_repeat.astype(bool)]]
