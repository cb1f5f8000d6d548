"""How a sequence differs from one that is nearly the same.

Splicing, tags and frameshifts put unrelated stretches beside identical ones. So the alignment is
of identical k-mers, and what lies between them is not forced to match.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Hamming, LCSseq, Postfix, Prefix

_KMER = 5
# A shorter identical stretch may be an accident, so it anchors nothing.
_SURE_LENGTH = 10
# Equally long stretches differ by substitutions if they are this short, or this much alike.
_LONGEST_SUBSTITUTION, _LEAST_IDENTITY = 3, 0.4
_CHANGES_NAMED = 12


class Change(NamedTuple):
    """The parent's residues from `start` up to `stop`, counted from 0, became `added` others."""

    start: int
    stop: int
    added: int = 0
    # For a single changed residue, its usual name, such as K40R.
    substitution: str = ""
    # Whether `stop` is only an estimate of where the protein ends.
    open_ended: bool = False

    def __str__(self) -> str:
        if self.substitution:
            return self.substitution
        residues = f"{self.added:,} residue{'s' * (self.added != 1)}"
        if self.start == self.stop:
            return f"{residues} added " + (f"after {self.start}" if self.start else "at the start")
        span = f"{self.start + 1}–{self.stop}" if self.stop - self.start > 1 else f"{self.stop}"
        span = f"{self.start + 1} to the end" if self.open_ended else span
        return f"{span} replaced by {residues}" if self.added else f"{span} missing"


def in_words(changes: Sequence[Change]) -> str:
    more = len(changes) - _CHANGES_NAMED
    named = [*map(str, changes[:_CHANGES_NAMED]), *[f"{more:,} more changes"] * (more > 0)]
    return "; ".join(named) or "none"


def align(parent: str, variant: str) -> list[Change]:
    """The longest common subsequence of k-mers gives anchors, at which both sequences are cut.
    The changes are in the parent's order."""
    head, tail = (end * (end >= _SURE_LENGTH) for end in _shared_ends(parent, variant))
    inner = (text[head : len(text) - tail] for text in (parent, variant))
    kmers = [[text[i : i + _KMER] for i in range(len(text) - _KMER + 1)] for text in inner]
    chain = LCSseq.editops(*kmers).as_matching_blocks()
    anchors = [(head + a, head + b) for a, b, size in chain if size + _KMER > _SURE_LENGTH]
    changes = []
    for (a, b), (next_a, next_b) in pairwise([(0, 0), *anchors, (len(parent), len(variant))]):
        changes += _changes(parent[a:next_a], variant[b:next_b], a)
    return changes


def _shared_ends(ours: str, theirs: str) -> tuple[int, int]:
    """The lengths of the identical start and end. Where they would overlap, the longer wins."""
    head, tail = Prefix.similarity(ours, theirs), Postfix.similarity(ours, theirs)
    rest = min(len(ours), len(theirs)) - max(head, tail)
    return (head, min(tail, rest)) if head >= tail else (min(head, rest), tail)


def _changes(ours: str, theirs: str, start: int) -> list[Change]:
    """Between two stretches without an anchor inside, of which ours begins at `start`."""
    head, tail = _shared_ends(ours, theirs)
    ours, theirs = (text[head : len(text) - tail] for text in (ours, theirs))
    if len(ours) == len(theirs) and (
        len(ours) <= _LONGEST_SUBSTITUTION
        or Hamming.normalized_similarity(ours, theirs) >= _LEAST_IDENTITY
    ):
        return [
            Change(place, place + 1, 1, f"{old}{place + 1}{new}")
            for place, (old, new) in enumerate(zip(ours, theirs, strict=True), start + head)
            if old != new
        ]
    return [Change(start + head, start + head + len(ours), len(theirs))]
