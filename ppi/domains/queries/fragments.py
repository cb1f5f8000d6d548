"""The stretches of sequence with which to model an interface."""

import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.model.model import Model
from ppi.domains.queries.site_columns import LIKELY

# A family is a repeat if its copies are this short and its proteins have this many on average.
_LONGEST_REPEAT, _LEAST_COPIES = 65, 1.25


def fragments_of(model: Model, interfaces: pd.DataFrame, padding: int) -> pd.DataFrame:
    """For each row that has both sequences, and each side: `label`, `start`, `end` and `sequence`.

    A protein is taken whole unless one domain pair is likely and alone, and its own domain is no
    repeat and has positions that lie within the sequence.
    """
    if "sequences" not in model.tables:
        raise InputError("The model has no sequences to cut. Infer it again with `sequences`.")
    sequences = model.tables["sequences"].drop_duplicates("protein").set_index("protein")
    cut = (interfaces["confidence"] >= LIKELY) & ~interfaces["tie"]
    columns: dict[str, object] = {}
    for side in "ab":
        ids = interfaces.get(f"id_{side}", interfaces[f"protein_{side}"])
        whole = ids.map(sequences["sequence"]).fillna("").astype("str")
        names, length = interfaces[f"name_{side}"], whole.str.len()
        start, end = interfaces[f"start_{side}"], interfaces[f"end_{side}"]
        is_repeat = interfaces[f"domain_{side}"].isin(model.cached(_repeats))
        placed = (cut & ~is_repeat & (end <= length)).fillna(False).astype(bool)
        start = (start - padding).where(placed, 1).clip(lower=1).astype(int)
        end = (end + padding).where(placed, length).clip(upper=length).astype(int)
        stretches = [text[i - 1 : j] for text, i, j in zip(whole, start, end, strict=True)]
        columns |= {
            f"label_{side}": names.where(names != "", ids),
            f"start_{side}": start,
            f"end_{side}": end,
            f"sequence_{side}": stretches,
        }
    table = pd.DataFrame(columns)
    return table[(table["sequence_a"] != "") & (table["sequence_b"] != "")]


def _repeats(model: Model) -> pd.Index:
    """Such as WD40 or TPR. A scan misses many of their copies, and the rest do not fold alone."""
    copies = model.annotation.occurrences.reindex(columns=["protein", "domain", "start", "end"])
    copies = copies.dropna().drop_duplicates()  # Each screen lists them again.
    families = copies.assign(length=copies["end"] - copies["start"] + 1).groupby("domain")
    is_short = families["length"].median() <= _LONGEST_REPEAT
    is_repeat = is_short & (families.size() >= _LEAST_COPIES * families["protein"].nunique())
    return is_repeat.index[is_repeat.astype(bool)]
