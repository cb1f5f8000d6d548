"""Holding out parts of a screen from a method, so that it learns its weights from unseen pairs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Mask, random_hashes
from ppi.domains.network.screen import Screen

HELD_OUT_SHARE = 0.1
_PARTS = round(1 / HELD_OUT_SHARE)


@dataclass(frozen=True, eq=False)
class HoldOut:
    """Parts are held out in turn until about `enough` interactions have been."""

    screen: Screen
    # The listed pairs that the method uses.
    in_use: Mask
    enough: int
    most_turns: int

    def pairs(self, runtime: Runtime) -> Iterator[tuple[Mask, Mask]]:
        """For each turn, no protein, and the held-out ones of the listed pairs."""
        part = np.full(len(self.in_use), -1)
        part[self.in_use] = np.argsort(random_hashes(self.in_use.sum(), seed=1)) % _PARTS
        turns = self._turns(HELD_OUT_SHARE)
        for turn in range(turns):
            runtime.step("Learning from held-out pairs", turn, turns)
            yield np.zeros_like(self.screen.members), part == turn

    def proteins(self, runtime: Runtime) -> Iterator[tuple[Mask, Mask]]:
        """For each turn, the held-out proteins, and all their pairs."""
        first, second, count = (
            self.screen.listed.first,
            self.screen.listed.second,
            len(self.screen.members),
        )
        degree = np.bincount(np.append(first[self.in_use], second[self.in_use]), minlength=count)
        members = np.flatnonzero(degree)
        # Dealt out in order of degree, so that each part gets its share of the hubs.
        dealt = members[np.lexsort((random_hashes(len(members), seed=2), -degree[members]))]
        turns = self._turns(2 * HELD_OUT_SHARE)
        for turn in range(turns):
            runtime.step("Learning from held-out proteins", turn, turns)
            new = np.zeros(count, dtype=bool)
            # The first parts get the greatest of the hubs and the last the least: take the middle.
            new[dealt[(_PARTS - turns) // 2 + turn :: _PARTS]] = True
            if new.any():
                yield new, new[first] | new[second]

    def _turns(self, share: float) -> int:
        interactions = max(self.screen.listed.positive[self.in_use].sum(), 1)
        return min(self.most_turns, math.ceil(self.enough / (share * interactions)))
