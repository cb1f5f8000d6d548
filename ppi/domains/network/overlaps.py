"""Screens that are not independent, such as a database and a screen that it contains."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ppi.domains.arrays import Ints, Mask
from ppi.domains.network.screen import Screen

# Shares of the smaller screen's interactions. docs/default-method.md gives their data.
_MOST_SHARED_IF_INDEPENDENT = 0.45
_LEAST_SHARED_IF_SUBSET = 0.9


class Overlaps(NamedTuple):
    # For each screen, the listed pairs whose interaction counts in another screen instead.
    repeats: list[Mask]
    notes: list[str]


def find_overlaps(screens: Sequence[Screen], places: Sequence[Ints]) -> Overlaps:
    """`places` numbers each screen's listed pairs, alike in all screens.

    Shared interactions stay with the smaller screen, which is the nearer to their experiment,
    unless it is a mere subset of the larger.
    """
    interacts = [screen.counted & screen.listed.positive for screen in screens]
    found = Overlaps([np.zeros_like(own) for own in interacts], [])
    for larger, smaller in combinations(
        np.argsort([-own.sum() for own in interacts], stable=True), 2
    ):
        own = places[smaller][interacts[smaller]]
        shared = np.isin(own, places[larger][interacts[larger]])
        if shared.sum() <= _MOST_SHARED_IF_INDEPENDENT * len(own):
            continue
        is_subset = shared.mean() >= _LEAST_SHARED_IF_SUBSET
        keeper, other = (larger, smaller) if is_subset else (smaller, larger)
        kept = places[keeper][interacts[keeper] & ~found.repeats[keeper]]
        found.repeats[other] |= interacts[other] & np.isin(places[other], kept)
        names = [screens[k].name or f"number {k + 1}" for k in (smaller, larger)]
        found.notes.append(
            f"The screen {names[0]} shares {shared.sum():,} of its {len(own):,} interactions with "
            f"{names[1]}. Independent screens share far fewer, so these count once."
        )
    return found
