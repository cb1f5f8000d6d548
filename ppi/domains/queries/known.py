"""What structures, predictions and cross-links show of a pair's own two proteins, in words."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ppi.domains.arrays import Ints
from ppi.domains.model.model import Model


def told_rows(model: Model, first: Ints | int | None, second: Ints) -> Iterator[dict[str, Any]]:
    """`Contacts.told` for the pairs that have evidence. Each gains its `place` among the pairs, its
    `kind`, its source `cited` with any score, and has residues only if they are an interface."""
    if first is None or not model.contacts or "protein_contacts" not in model.network.side_tables:
        return
    told = model.contacts.told(np.broadcast_to(first, len(second)), second)
    for place in np.flatnonzero(told["evidence"] != "").tolist():
        row = {name: column[place] for name, column in told.items()}
        scores = {"ipSAE": row["ipsae"], "ipTM": row["iptm"]}.items()
        score = ", ".join(f"{name} {value:.2f}" for name, value in scores if value >= 0)
        kind = (
            "solved apart" if row["evidence"] == "solved" and not row["touch"] else row["evidence"]
        )
        if kind == "cross-link" or not row["touch"]:
            row |= {"residues_a": "", "residues_b": ""}
        yield row | {
            "place": place,
            "kind": kind,
            "cited": row["source"] + (score and f" ({score})"),
        }


def sources_of(model: Model, first: Ints | int | None, second: Ints) -> list[str]:
    """For each pair, such as "solved: 1JK9" or "predicted: job 7 (ipSAE 0.71)", or ""."""
    texts = [""] * len(second)
    for row in told_rows(model, first, second):
        texts[row["place"]] = f"{row['kind']}: {row['cited']}"
    return texts


def spans_in(residues: str) -> list[tuple[int, int]]:
    """The first and last residue of each part of a list such as 5,7-9."""
    return [(int(i), int(j or i)) for i, j in re.findall(r"(\d+)(?:-(\d+))?", residues)]
