"""Which of a model's proteins a sequence is an isoform or a mutant of."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from ppi.core.ids import parent_of
from ppi.domains.arrays import Ints, ranges
from ppi.domains.model.model import Model
from ppi.domains.queries.alignment import Change, align

# The proteome is cut into words of a machine word's length, which finds any shared 15 residues.
_WORD = np.dtype(np.uint64).itemsize
# A word that stands more often than this is a run such as QQQQQQQQ, and tells nothing.
_COMMONEST_WORD = 200
# Candidates are aligned if they share at least this part of the words that the best one shares.
_MOST_CANDIDATES, _LEAST_VOTES = 25, 0.25
# Beyond these, a sequence is a relative of the protein and no variant of it.
_MOST_SUBSTITUTED, _MOST_GAPS, _LEAST_IDENTICAL = 0.1, 8, 20
_WHOLE, _MOST, _SHORT = 0.9, 0.8, 10


class Parent(NamedTuple):
    protein: str
    length: int
    changes: list[Change]
    identical: int

    @property
    def is_same_gene(self) -> bool:
        """Whether what the two share is too alike for a paralog."""
        changed = sum(bool(change.substitution) for change in self.changes)
        gaps = len(self.changes) - changed
        return changed <= _MOST_SUBSTITUTED * (changed + self.identical) and gaps <= _MOST_GAPS

    def is_near(self, length: int) -> bool:
        """To a sequence of this length. One that has other residues on both sides of what it
        shares may just have the same domain, and must share more."""
        foreign = sum(min(c.stop - c.start, c.added) > _SHORT for c in self.changes)
        least = min(length, self.length) / 2 if foreign < 2 else max(length, self.length) * _MOST
        least = max(least, _LEAST_IDENTICAL)
        return self.is_same_gene and self.identical >= least


class Parents:
    """A model's sequences, by protein and by their k-mers."""

    def __init__(self, model: Model) -> None:
        self.sequences, self._in_network = model.network.sequences, model.annotation.proteins

    def with_sequence(self, sequence: str) -> list[str]:
        return [protein for protein, own in self.sequences.items() if own == sequence]

    def aligned(self, protein: str, sequence: str) -> Parent:
        own = self.sequences.get(protein, "")
        changes = align(own, sequence)
        return Parent(protein, len(own), changes, len(own) - sum(c.stop - c.start for c in changes))

    def near(self, sequence: str, named: Sequence[str] = ()) -> list[Parent]:
        """The proteins that this is nearly the sequence of. One that is `named` is taken even if
        a paralog is nearer."""
        near = self._near(named, sequence) or self._near(self.candidates(sequence), sequence)
        return _without_tags(near, len(sequence))

    def _near(self, proteins: Sequence[str], sequence: str) -> list[Parent]:
        aligned = (self.aligned(protein, sequence) for protein in proteins)
        return [parent for parent in aligned if parent.is_near(len(sequence))]

    def containing(self, pattern: str) -> list[str]:
        """For a peptide, which may hold no whole word. A dot stands for any residue."""
        found = compress(self.sequences, map(re.compile(pattern).search, self.sequences.values()))
        return list(dict.fromkeys(map(self._listed_form, found)))

    def candidates(self, sequence: str) -> list[str]:
        """The proteins that share the most words with it."""
        words, owners, ids = self._words
        count = max(len(sequence) - _WORD + 1, 0)
        own = np.unique(np.ndarray(count, np.uint64, sequence.encode(), strides=(1,)))
        first, last = words.searchsorted(own), words.searchsorted(own, "right")
        rare = last - first <= _COMMONEST_WORD
        rows, votes = np.unique(owners[ranges(first[rare], last[rare])[1]], return_counts=True)
        order = np.argsort(-votes, kind="stable")[:_MOST_CANDIDATES]
        chosen = rows[order[votes[order] >= _LEAST_VOTES * votes.max(initial=0)]]
        return list(dict.fromkeys(self._listed_form(ids[row]) for row in chosen))

    def _listed_form(self, protein: str) -> str:
        """An isoform that the network does not list has only its parent's partners to lose."""
        parent = parent_of(protein) or protein
        return parent if parent in self.sequences and protein not in self._in_network else protein

    @cached_property
    def _words(self) -> tuple[np.ndarray, Ints, list[str]]:
        """Sorted, with the place of the protein that each begins in; and the proteins' ids."""
        text = "".join(self.sequences.values()).encode()
        words = np.frombuffer(text, np.uint64, len(text) // _WORD)
        order, ends = words.argsort(), np.cumsum([*map(len, self.sequences.values())])
        owners = ends.searchsorted(np.arange(len(words)) * _WORD, "right").astype(np.int32)
        return words[order], owners[order], list(self.sequences)


def _without_tags(near: list[Parent], length: int) -> list[Parent]:
    """Where a whole protein is fused to a longer piece of another, such as Gal4, that is a tag."""
    most = max((parent.identical for parent in near), default=0)
    whole = [parent for parent in near if parent.identical >= _WHOLE * parent.length]
    longest = max((parent.identical for parent in whole), default=most)
    return whole if longest < most and longest + most <= length else near
