"""Where short linear motifs match outside domains, and how likely that is by accident."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats
from ppi.domains.network.network import Network

# Stands for a domain's residues, so that ^ and $ match only at the protein's own ends.
_CUT = "#"
# The probability that a class comes with weighs as much as this many proteins.
_PRIOR_PROTEINS = 200


def masked_sequences(network: Network) -> pd.Series:
    """Each protein's sequence with its domains blanked out, or "" if it has none."""
    annotation = network.annotation
    masked = [network.sequences.get(protein, "") for protein in annotation.proteins.tolist()]
    for protein, _, start, end in annotation.copies.query("start > 0").to_numpy().tolist():
        text = masked[protein]
        masked[protein] = text[: start - 1] + _CUT * len(text[start - 1 : end]) + text[end:]
    return pd.Series(masked, dtype="str")


def find_matches(masked: pd.Series, patterns: dict[int, str], runtime: Runtime) -> pd.DataFrame:
    """`protein`, `motif`, and `start` and `end` counted from 1. One class's do not overlap."""
    # The stretches between domains, with a blank at each cut: protein, offset and text.
    linkers = [
        (protein, offset := max(found.start() - 1, 0), text[offset : found.end() + 1])
        for protein, text in enumerate(masked)
        for found in re.finditer(f"[^{_CUT}]+", text)
    ]
    texts, rows = pa.array([text for _, _, text in linkers], pa.large_string()), []
    for done, (motif, pattern) in enumerate(patterns.items()):
        runtime.step("Matching motifs", done, len(patterns))
        search = re.compile(pattern).search
        # Arrow tells many times faster than `re` whether a text has a match, but not where.
        for number in pc.indices_nonzero(pc.match_substring_regex(texts, pattern)).to_pylist():
            (protein, offset, text), place = linkers[number], 0
            while place < len(text) and (found := search(text, place)):
                place = found.start() + 1
                if found[0] and _CUT not in found[0]:
                    rows.append((protein, motif, offset + place, offset + found.end()))
                    place = found.end()
    return pd.DataFrame(sorted(rows), columns=["protein", "motif", "start", "end"], dtype=np.int32)


def by_accident(
    masked: pd.Series, matches: pd.DataFrame, priors: Floats, weights: Floats
) -> Floats:
    """For each match, the probability that its protein has one of that class by accident.

    The rate is that in these proteins, each counted by its weight, since organisms differ in their
    residues and hubs from the rest. The class's prior rate decides where they are few.
    """
    lengths, residues = masked.str.len().to_numpy(), masked.str.count(f"[^{_CUT}]").to_numpy()
    usual, probabilities = (
        residues.sum() / max(np.count_nonzero(residues), 1),
        np.zeros(len(matches)),
    )
    for motif, own in matches.groupby("motif"):
        owners, prior_places = own["protein"].to_numpy(), _PRIOR_PROTEINS * usual
        # A class that matches only at proteins' ends is as likely in a short one as in a long one.
        at_an_end = (own["start"] == 1) | (own["end"] == lengths[owners])
        places = usual * (residues > 0) if at_an_end.all() else residues
        holders = weights[np.unique(owners)].sum() + prior_places * priors[motif]
        # Matches come in clusters, so the rate is the one that explains how many proteins have any.
        rate = holders / (places @ weights + prior_places)
        for _ in range(30):
            rate *= holders / (-np.expm1(-rate * places) @ weights + prior_places * rate)
        probabilities[own.index] = -np.expm1(-rate * places[owners])
    return probabilities
