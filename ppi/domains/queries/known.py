"""What structures, predictions and cross-links show of a pair's own two proteins, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ppi.domains.arrays import Ints
from ppi.domains.model.model import Model


def told_rows(model: Model, first: Ints | int | None, second: Ints) -> Iterator[dict[str, Any]]:
    """`Contacts.told` with each row's `kind` and its source `cited` with any score. A row has
    residues only if they are an interface."""
    if first is None or not model.contacts:
        return
    for row in model.contacts.told(np.broadcast_to(first, len(second)), second):
        scores = {"ipSAE": row["ipsae"], "ipTM": row["iptm"]}.items()
        score = ", ".join(f"{name} {value:.2f}" for name, value in scores if value >= 0)
        kind = (
            "solved apart" if row["evidence"] == "solved" and not row["touch"] else row["evidence"]
        )
        if kind == "cross-link" or not row["touch"]:
            row |= {"residues_a": "", "residues_b": ""}
        yield row | {"kind": kind, "cited": row["source"] + (score and f" ({score})")}


def sources_of(model: Model, first: Ints | int | None, second: Ints) -> list[str]:
    """For each pair, such as "solved: 1JK9" or "predicted: job 7 (ipSAE 0.71)", or ""."""
    texts = [""] * len(second)
    for row in told_rows(model, first, second):
        texts[row["place"]] = f"{row['kind']}: {row['cited']}"
    return texts
