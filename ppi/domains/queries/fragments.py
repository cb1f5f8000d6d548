"""The stretches of sequence with which to model an interface."""

import pandas as pd

from ppi.core.errors import InputError
from ppi.domains.model.model import Model
from ppi.domains.queries.site_columns import LIKELY


def fragments_of(model: Model, interfaces: pd.DataFrame, padding: int) -> pd.DataFrame:
    """For each row that has both sequences, and each side: `label`, `start`, `end` and `sequence`.

    A protein is taken whole unless one domain pair is likely, alone, and has positions that lie
    within the sequence.
    """
    if "sequences" not in model.tables:
        raise InputError("The model has no sequences to cut. Infer it again with `sequences`.")
    sequences = model.tables["sequences"].drop_duplicates("protein").set_index("protein")
    cut = (interfaces["confidence"] >= LIKELY) & ~interfaces["tie"]
    columns: dict[str, object] = {}
    for side in "ab":
        ids = interfaces.get(f"id_{side}", interfaces[f"protein_{side}"])
        whole, names = (
            ids.map(sequences["sequence"]).fillna("").astype("str"),
            interfaces[f"name_{side}"],
        )
        length, start, end = (
            whole.str.len(),
            *(interfaces[f"{at}_{side}"] for at in ("start", "end")),
        )
        placed = (cut & (end <= length)).fillna(False).astype(bool)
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
