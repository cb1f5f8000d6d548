"""Where short linear motifs match outside domains, and how likely that is by accident."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, positions
from ppi.domains.network.network import Network

# Stands where a domain was cut out, so that ^ and $ match only at the protein's own ends.
_CUT = "#"
# The probability that a class comes with weighs as much as this many proteins.
_PRIOR_PROTEINS = 200


@dataclass(frozen=True, eq=False)
class Linkers:
    """The stretches of the network's proteins that no domain covers, by protein."""

    protein: Ints
    # What to add to a place in the text, to get that in the protein.
    offset: Ints
    texts: list[str]
    # For every protein: the residues in its stretches, and its length; 0 without a sequence.
    residues: Ints
    lengths: Ints

    @classmethod
    def of(cls, network: Network) -> "Linkers":
        annotation, table = network.annotation, network.side_tables["sequences"]
        first = table.drop_duplicates("protein").set_index("protein")["sequence"]
        masked = [list(sequence) for sequence in first.reindex(annotation.proteins, fill_value="")]
        spans = annotation.occurrences.reindex(columns=["protein", "start", "end"]).dropna()
        owners = positions(annotation.proteins, spans["protein"])
        for owner, (start, end) in zip(owners, spans.iloc[:, 1:].to_numpy(int), strict=True):
            masked[owner][start - 1 : end] = _CUT * len(masked[owner][start - 1 : end])
        protein, offset, texts = [], [], []
        for owner, text in enumerate(map("".join, masked)):
            for found in re.finditer(f"[^{_CUT}]+", text):
                protein.append(owner)
                offset.append(max(found.start() - 1, 0))
                texts.append(text[offset[-1] : found.end() + 1])
        lengths, cut = np.array([(len(letters), letters.count(_CUT)) for letters in masked]).T
        places = np.array([protein, offset], dtype=np.int32)
        return cls(places[0], places[1], texts, lengths - cut, lengths)


def find_matches(linkers: Linkers, patterns: dict[int, str], runtime: Runtime) -> pd.DataFrame:
    """`protein`, `motif`, and `start` and `end` counted from 1. One class's do not overlap."""
    texts, rows = pa.array(linkers.texts, pa.large_string()), []
    for done, (motif, pattern) in enumerate(patterns.items()):
        runtime.step("Matching motifs", done, len(patterns))
        search = re.compile(pattern).search
        # Arrow tells many times faster than `re` whether a text has a match, but not where.
        for stretch in pc.indices_nonzero(pc.match_substring_regex(texts, pattern)).to_pylist():
            text, place = linkers.texts[stretch], 0
            while place < len(text) and (found := search(text, place)):
                if found[0] and _CUT not in found[0]:
                    rows.append((stretch, motif, found.start(), place := found.end()))
                else:
                    place = found.start() + 1
    stretches, motifs, starts, stops = np.array(rows, dtype=np.int32).reshape(-1, 4).T
    offsets = linkers.offset[stretches]
    columns = {"motif": motifs, "start": starts + offsets + 1, "end": stops + offsets}
    table = pd.DataFrame({"protein": linkers.protein[stretches], **columns})
    return table.sort_values(["protein", "motif", "start"], ignore_index=True)


def match_probabilities(
    linkers: Linkers, matches: pd.DataFrame, probability: float, weights: Floats
) -> Floats:
    """For each protein, the probability that it has a match of one class by accident.

    The rate is that in these proteins, each counted by its weight, since organisms differ in their
    residues and hubs from the rest. The class's own `probability` decides where they are few.
    """
    owners = matches["protein"].to_numpy()
    at_an_end = (matches["start"] == 1) | (matches["end"] == linkers.lengths[owners])
    exposed = linkers.residues > 0
    usual = linkers.residues[exposed].mean()
    # A class that matches only at proteins' ends is as likely in a short one as in a long one.
    places = usual * exposed if at_an_end.all() else linkers.residues
    prior_places = _PRIOR_PROTEINS * usual
    holders = weights[np.unique(owners)].sum() + prior_places * probability
    # Matches come in clusters, so the rate is the one that explains how many proteins have any.
    rate = holders / (places @ weights + prior_places)
    for _ in range(30):
        rate *= holders / (-np.expm1(-rate * places) @ weights + prior_places * rate)
    return -np.expm1(-rate * places)
