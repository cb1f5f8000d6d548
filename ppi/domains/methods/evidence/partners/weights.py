"""From features to odds: a sum of terms, each a power of a feature with a weight that depends on
both proteins' attributes. The weights maximise the likelihood of held-out pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from ppi.domains.arrays import Floats, Mask
from ppi.domains.methods.evidence.partners.features import ATTRIBUTES, FEATURES
from ppi.domains.methods.evidence.partners.profiles import PairList

# The precisions of Gaussian priors on a weight's logarithm, and on its slope by an attribute.
_LEVEL_PRECISION = 0.3
_SLOPE_PRECISION = 5.0
_MOST_STEPS = 25
# A step that gains less log-likelihood than this is the last.
_TOLERANCE = 0.5
_MOST_HALVINGS = 12


class Term(msgspec.Struct, frozen=True):
    """weight · exp(first · z_i + second · z_j) · max(feature[i, j], 0) ** power, where z is a
    protein's attributes. Unless the feature is symmetric, the same for [j, i] is added."""

    feature: str
    power: int
    weight: float
    first: tuple[float, ...] = (0.0,) * len(ATTRIBUTES)
    second: tuple[float, ...] = (0.0,) * len(ATTRIBUTES)


@dataclass(frozen=True, eq=False)
class Examples:
    """Pairs that the features did not see."""

    pairs: PairList
    interacts: Mask
    # How many pairs each stands for.
    stands_for: Floats


def fit_terms(priors: Sequence[Term], turns: Sequence[Examples]) -> tuple[Term, ...]:
    """The posterior mode, by Fisher scoring. With few examples it stays near the `priors`.

    scipy's trust-region method finds the same with twice the work, after a slow import.
    """
    if not turns:
        return tuple(priors)
    priors = [term for term in priors if FEATURES[term.feature].left in turns[0].pairs.profiles]
    likelihood = _Likelihood(priors, turns)
    point = np.zeros(len(likelihood.precision))
    loss, parts = likelihood.at(point)
    for _ in range(_MOST_STEPS):
        step = likelihood.step(point, parts)
        for _ in range(_MOST_HALVINGS):
            trial, trial_parts = likelihood.at(point + step)
            if trial < loss:
                break
            step /= 2
        else:
            break
        gain, point, loss, parts = loss - trial, point + step, trial, trial_parts
        if gain < _TOLERANCE:
            break
    return likelihood.terms(point)


class _Likelihood:
    """A point has, for each term, its weight's logarithm over the prior's, and its slopes."""

    def __init__(self, priors: Sequence[Term], turns: Sequence[Examples]) -> None:
        self._priors = priors
        self._interacts = np.concatenate([turn.interacts for turn in turns])
        self._counts = np.concatenate([turn.stands_for for turn in turns])
        lists = [turn.pairs for turn in turns]
        by_turn = [own.profiles["attributes"][[own.first, own.second], :] for own in lists]
        # The two proteins × attributes × pairs.
        attributes = np.hstack(by_turn).swapaxes(1, 2)
        self._varied = np.flatnonzero(attributes.any(axis=(0, 2)))
        ours, theirs = attributes[:, self._varied].astype(np.float32, order="C")
        ones = np.ones((1, len(self._counts)), dtype=np.float32)
        directed = [np.vstack([ones, ours, theirs]), np.vstack([ones, theirs, ours])]
        symmetric = [np.vstack([ones, ours + theirs])]
        # For each direction of each term: its place in a point, its design and its prior values.
        self._directions = []
        precision: list[float] = []
        for term in priors:
            feature = FEATURES[term.feature]
            designs = symmetric if feature.symmetric else directed
            place = slice(len(precision), len(precision) + len(designs[0]))
            precision += [_LEVEL_PRECISION] + [_SLOPE_PRECISION] * (len(designs[0]) - 1)
            for design, backwards in zip(designs, feature.directions, strict=True):
                values = np.concatenate([pairs.values(feature, backwards) for pairs in lists])
                prior = (term.weight * values.clip(0) ** term.power).astype(np.float32)
                self._directions.append((place, design, prior))
        self.precision = np.array(precision)

    def at(self, point: Floats) -> tuple[float, Floats]:
        """Minus the log-posterior, and directions × pairs: the parts of the odds."""
        single = point.astype(np.float32)
        parts = np.array(
            [
                prior * np.exp((single[place] @ design).clip(-40, 40))
                for place, design, prior in self._directions
            ]
        )
        odds = parts.sum(axis=0, dtype=float) + 1e-30
        loss = self._counts @ np.log1p(odds) - np.log(odds[self._interacts]).sum()
        return loss + self.precision @ point**2 / 2, parts

    def step(self, point: Floats, parts: Floats) -> Floats:
        odds = parts.sum(axis=0, dtype=float) + 1e-30
        probability = odds / (1 + odds)
        # Half of the information is the expected, and half that of the interactions seen: either
        # alone is blind to a term that is far too small or too large.
        spread = np.sqrt(
            (self._counts * probability + self._interacts) * (1 - probability) / 2
        ).clip(1e-12)
        slopes = np.zeros((len(point), len(odds)), dtype=np.float32)
        scale = (spread / odds).astype(np.float32)
        for (place, design, _), part in zip(self._directions, parts, strict=True):
            share = part * scale
            # Numbers too small to matter would be subnormal in their products, which is slow.
            slopes[place] += design * (share * (share > 1e-9))
        residual = ((self._interacts - self._counts * probability) / spread).astype(np.float32)
        information = slopes @ slopes.T + np.diag(self.precision)
        return np.linalg.solve(information, slopes @ residual - self.precision * point)

    def terms(self, point: Floats) -> tuple[Term, ...]:
        places = {place.start: place for place, _, _ in self._directions}.values()
        fitted = []
        for prior, place in zip(self._priors, places, strict=True):
            level, slopes = point[place][0], np.zeros((2, len(ATTRIBUTES)))
            sides = 1 if FEATURES[prior.feature].symmetric else 2
            slopes[:, self._varied] = point[place][1:].reshape(sides, len(self._varied))
            weight = prior.weight * float(np.exp(level))
            fitted.append(Term(prior.feature, prior.power, weight, *map(tuple, slopes.tolist())))
        return tuple(fitted)
