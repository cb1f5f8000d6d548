"""Which of a model's proteins a structure's chain is, and how its residues are numbered there."""

from typing import NamedTuple

import numpy as np

from ppi.domains.arrays import Ints
from ppi.domains.queries.parents import Parents

# Rabbit actin, at 87%, is not yeast's.
_LEAST_IDENTITY = 0.9
# A chain may be mostly a tag or a fused carrier, if so many of its residues are the protein's.
_SURE_RESIDUES = 50
# A shorter peptide is in some protein by chance.
_SHORTEST_PEPTIDE = 8
_LONGEST_PEPTIDE = 30
# Against −1 for a mismatch, so that a stretch goes on while a third of it is identical.
_MATCH, _GAP = 2, -10


class Match(NamedTuple):
    protein: str
    # For each place in the chain its residue in the protein, counted from 1, or 0 for a tag.
    numbers: Ints
    identical: int


def match_chain(chain: str, parents: Parents) -> list[Match]:
    """The proteins that fit best: several only if they are the same over the chain's length."""
    seen = len(chain) - chain.count("X")
    if seen < _SHORTEST_PEPTIDE:
        return []
    candidates = parents.candidates(chain)
    if not candidates and seen <= _LONGEST_PEPTIDE:
        candidates = parents.containing(chain.replace("X", "."))
    sequences = {protein: parents.sequences[protein] for protein in candidates}
    places = np.arange(1, len(chain) + 1)
    matches = [Match(p, places + s.find(chain), seen) for p, s in sequences.items() if chain in s]
    matches = matches or [m for p, s in sequences.items() if (m := _aligned(chain, p, s, seen))]
    return [match for match in matches if match.identical == max(m.identical for m in matches)]


def _aligned(chain: str, protein: str, sequence: str, seen: int) -> Match | None:
    """The best stretch of a global alignment. It leaves out tags, but spans a homolog's changes."""
    import gemmi

    scoring = gemmi.AlignmentScoring()
    scoring.match, scoring.mismatch, scoring.gapo, scoring.gape = _MATCH, -1, _GAP, -1
    alignment = gemmi.align_string_sequences(list(chain), list(sequence), [], scoring)
    ours, theirs = (np.array(list(alignment.add_gaps(*s))) for s in [(chain, 1), (sequence, 2)])
    paired, same = (ours != "-") & (theirs != "-"), ours == theirs
    compared, opens_gap = paired & (ours != "X"), ~paired & np.append(True, paired[:-1])
    totals = np.append(0, np.cumsum((_MATCH + 1) * same - compared + _GAP * opens_gap))
    stop = (totals - np.minimum.accumulate(totals)).argmax()
    within = np.zeros(len(ours), dtype=bool)
    within[totals[: stop + 1].argmin() : stop] = True
    identical = int((same & within).sum())
    enough = min(_SURE_RESIDUES, max(min(seen, len(sequence)) / 2, _SHORTEST_PEPTIDE))
    if identical < max(enough, _LEAST_IDENTITY * (compared & within).sum()):
        return None
    numbers = np.cumsum(theirs != "-") * (paired & within)
    return Match(protein, numbers[ours != "-"], identical)
