"""The stretches of sequence with which to model an interface."""

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.model.model import Model
from ppi.domains.queries.lookup.wording import some_of
from ppi.domains.queries.sites import LIKELY

# A family is a repeat if its copies are this short and its proteins have this many on average.
_LONGEST_REPEAT, _LEAST_COPIES = 65, 1.25
# A fold needs a hydrophobic core, so the middle of a window with so few of these residues is taken
# for a flexible linker. Of the residues inside yeast's Pfam domains, 1% pass for one.
_HYDROPHOBIC, _WINDOW, _LINKER_SHARE = list("CFILMVWY"), 41, 0.15
# Predictors know neither selenocysteine nor pyrrolysine, which fold as cysteine and lysine do.
_STAND_INS = str.maketrans("UO", "CK")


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
        raise InputError("The model has no sequences to cut. Infer it again with `sequences`.")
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
