"""Dividing a network into what a method trains on and the pairs that it is asked about."""

from dataclasses import dataclass

import numpy as np

from ppi.core.errors import InputError
from ppi.domains.arrays import Floats, Ints, Mask, pair_keys
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.network.network import Network
from ppi.domains.network.screen import ListedPairs, Screen

# Unlisted pairs asked about, over all turns. Likely ones are rare, so calibration needs many.
_UNLISTED_SAMPLE = 1_000_000
_UNLISTED_PER_LISTED = 3


@dataclass(frozen=True, eq=False)
class Split:
    # Made of the other pairs alone: it does not even know which proteins the held-out ones join.
    training: Network
    # The proteins whose pairs are tested, and those of which a tested pair has at least one.
    tested: Mask
    new: Mask
    # The held-out pairs of tested proteins.
    listed: ListedPairs
    # Those pairs, and then, if no negatives are listed, a sample of the pairs of two different
    # proteins that do not interact. Each of the sample stands for so many pairs.
    asked: Ints
    stands_for: float


def tested_in(screen: Screen, options: EvaluationOptions) -> tuple[Mask, Mask]:
    """The proteins and the listed pairs that an evaluation covers."""
    if options.without_domains:
        return screen.screened, screen.counted
    return screen.universe, screen.usable


def split(network: Network, options: EvaluationOptions, with_unlisted: bool) -> list[Split]:
    """Of the main screen. No other screen keeps what is held out."""
    random, screen = np.random.default_rng(options.seed), network.main
    listed, by_protein = screen.listed, options.hold_out == "proteins"
    if by_protein and screen.options.universe == "annotated":
        raise InputError(
            "Proteins cannot be held out of the universe 'annotated': training would still take "
            "all their pairs for negatives. Use the universe 'network'."
        )
    tested, in_use = tested_in(screen, options)
    part = _deal(tested if by_protein else in_use, options, random)
    unlisted, stands_for = np.zeros((2, 0), dtype=int), 1.0
    if with_unlisted and screen.options.negatives == "unlisted":
        unlisted, stands_for = _sample_unlisted(screen, tested, options, random)
    unlisted_part = _deal(np.ones(len(unlisted[0]), dtype=bool), options, random)
    splits = []
    for turn in range(options.turns):
        out, new = None, tested
        if by_protein:
            out = new = part == turn
            held = out[listed.first] | out[listed.second]
            asked = out[unlisted[0]] | out[unlisted[1]]
        else:
            held, asked = part == turn, unlisted_part == turn
        training, test = network.without(listed[held], out), listed[held & in_use]
        if not (len(test) and training.main.listed.positive[training.main.usable].any()):
            raise InputError(
                f"The network, of {in_use.sum():,} usable pairs, is too small to hold out "
                f"{options.share:.0%} of its {options.hold_out}: nothing would be left to "
                f"{'train on' if len(test) else 'test'}."
            )
        pairs = np.hstack([[test.first, test.second], unlisted[:, asked]])
        splits.append(Split(training, tested, new, test, pairs, stands_for))
    return splits


def _deal(members: Mask, options: EvaluationOptions, random: np.random.Generator) -> Ints:
    """The turn in which each member is held out, if there is such a turn; -1 for the others."""
    count = int(members.sum())
    place: Floats = (random.permutation(count) + 0.5) / max(count, 1)
    part = np.full(len(members), -1)
    part[members] = place // options.share
    return part


def _sample_unlisted(
    screen: Screen, tested: Mask, options: EvaluationOptions, random: np.random.Generator
) -> tuple[Ints, float]:
    proteins, size = np.flatnonzero(tested), len(tested)
    population = len(proteins) * (len(proteins) - 1) // 2
    wanted = max(_UNLISTED_SAMPLE, _UNLISTED_PER_LISTED * len(screen.listed))
    asked = max(options.share * options.turns, 0.2) * (2 if options.hold_out == "proteins" else 1)
    count = min(population, round(wanted / asked))
    # Pairs are numbered along the rows of a lower triangle.
    numbers = np.sort(random.choice(population, count, replace=False, shuffle=False))
    row_starts = np.cumsum(np.arange(len(proteins)))
    row = np.searchsorted(row_starts, numbers, side="right") - 1
    first, second = proteins[numbers - row_starts[row]], proteins[row + 1]
    interacting = screen.listed[screen.listed.positive]
    known = pair_keys(interacting.first, interacting.second, size)
    unlisted = ~np.isin(pair_keys(first, second, size), known, assume_unique=True, kind="sort")
    return np.array([first[unlisted], second[unlisted]]), population / max(count, 1)
