"""What the measured strengths of a network say about another pair's: a few means and counts."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from scipy.sparse import csr_array

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask, sum_by
from ppi.domains.methods.neighbours import closest
from ppi.domains.network.screen import ListedPairs, Screen
from ppi.domains.products import paired_dots, scaled

# Each feature's name and cause.
FEATURES = {
    "weaker_protein": "degrees",
    "stronger_protein": "degrees",
    "both_proteins": "degrees",
    "lesser_degree": "degrees",
    "greater_degree": "degrees",
    "self_pair": "degrees",
    "domain_pairs": "domains",
    "with_domains": "domains",
    "same_domains": "domains",
    "common_partners": "neighbours",
    "through_partners": "neighbours",
    "through_strong_partners": "neighbours",
    "nearest_strength": "neighbours",
    "nearest_measured": "neighbours",
    "nearest_reach": "neighbours",
}

_NEAREST = 40
_SIMILARITY_POWER = 3
_PRIOR_LENGTH = 0.02


class Constants(msgspec.Struct, frozen=True):
    """Those that answers depend on, and that a model therefore keeps.

    They were set on the yeast networks. A prior is how many average pairs a mean is shrunk by.
    """

    prior_of_domain: float = 4
    prior_of_protein: float = 2
    prior_of_domain_pair: float = 4
    prior_of_partners: float = 1
    prior_of_nearest: float = 0.1
    prior_of_effect: float = 4
    effect_rounds: int = 12
    strong_power: float = 4


def measured_pairs(screen: Screen) -> ListedPairs:
    return screen.listed[screen.usable & ~np.isnan(screen.listed.strength)]


def nearest_by_strengths(screen: Screen, runtime: Runtime) -> csr_array:
    """Similarity is the cubed cosine of two proteins' squared strengths."""
    listed, size = measured_pairs(screen), len(screen.annotation.proteins)
    profiles = listed.links(size, listed.strength**2)
    lengths = np.sqrt(profiles.power(2).sum(axis=1)) + _PRIOR_LENGTH
    outward, onward = scaled(profiles, 1 / lengths), scaled(profiles, columns=1 / lengths)
    cosines = closest(outward, onward, _NEAREST, runtime)
    return cosines.power(_SIMILARITY_POWER).astype(float)


@dataclass(frozen=True, eq=False)
class Side:
    """A row for each of some proteins: the network's, or one that is only a set of domains."""

    # Its mean strength, and its part in strengths that are the sum of both proteins' parts.
    mean: Floats
    effect: Floats
    # × domains: 1/√k for each of its k; the pairs with proteins that have it; their residuals.
    domains: csr_array
    measured_by_domain: csr_array
    residual_by_domain: csr_array
    # × proteins: 1 for a measured pair; its strength; that to `strong_power`; similarity.
    measured: csr_array
    strength: csr_array
    strong: csr_array
    nearest: csr_array

    @cached_property
    def similarity(self) -> Floats:
        return self.nearest.sum(axis=1)


class Strengths:
    """The usable pairs of a network that have a strength."""

    def __init__(self, screen: Screen, nearest: csr_array, constants: Constants) -> None:
        self._constants = constants
        annotation, size = screen.annotation, len(screen.annotation.proteins)
        listed = measured_pairs(screen)
        self.mean = float(listed.strength.mean())
        self.range = float(listed.strength.min()), float(listed.strength.max())
        ends = np.append(listed.first, listed.second)
        counts = np.bincount(ends, minlength=size)
        self.known: Mask = counts > 0
        excess = np.bincount(ends, np.tile(listed.strength - self.mean, 2), size)
        # A hub tells little more about its domains than any other protein with them does.
        damping = counts.clip(1) ** -0.5
        weights = (counts * damping) @ annotation.incidence + constants.prior_of_domain
        self.domain_excess: Floats = (excess * damping) @ annotation.incidence / weights
        bare = self.bare(annotation.incidence)
        prior = constants.prior_of_protein
        own = (excess + prior * 2 * bare.effect) / (counts + prior)
        effect = _joint_effects(listed, listed.strength - self.mean, bare.effect, constants)
        both = effect[listed.first] + effect[listed.second]
        self._residual = listed.strength - self.mean - both
        measured, strength, residual = (
            listed.links(size, values) for values in (None, listed.strength, self._residual)
        )
        by_domain = bare.domains, measured @ bare.domains, residual @ bare.domains
        by_protein = measured, strength, strength.power(constants.strong_power), nearest
        self.proteins = Side(self.mean + own, effect, *by_domain, *by_protein)

    def bare(self, incidence: csr_array) -> Side:
        """Proteins of which only the domains are known."""
        counts = np.diff(incidence.indptr).clip(1)
        typical = incidence @ self.domain_excess / counts
        no_domains, no_pairs = csr_array(incidence.shape), csr_array((len(counts), len(self.known)))
        domains = scaled(incidence, counts**-0.5)
        return Side(self.mean + typical, typical / 2, domains, *[no_domains] * 2, *[no_pairs] * 4)

    def domain_pair_effects(self, held: csr_array) -> Floats:
        """The shrunk mean residual of each column of `held`, whose rows are `measured_pairs`."""
        return self._residual @ held / (held.sum(axis=0) + self._constants.prior_of_domain_pair)

    def features(
        self, ours: Side, theirs: Side, first: Ints, second: Ints, effect_sums: Floats
    ) -> Floats:
        """`FEATURES` × pairs of a row of each side. All are 0 where nothing is known.

        `effect_sums` adds up `domain_pair_effects` over each pair's domain pairs.
        """
        mean, constants = self.mean, self._constants
        different = (first != second) | (ours is not theirs)

        def dots(far: str, near: str) -> Floats:
            return paired_dots([getattr(ours, far)], getattr(theirs, near), first, second)

        def both_ways(far: str, near: str) -> Floats:
            back = paired_dots([getattr(theirs, far)], getattr(ours, near), second, first)
            return dots(far, near) + back

        def counts(matrix: str) -> tuple[Ints, Ints]:
            ours_all, theirs_all = (np.diff(getattr(s, matrix).indptr) for s in (ours, theirs))
            return ours_all[first], theirs_all[second]

        means = ours.mean[first] - mean, theirs.mean[second] - mean
        degrees = np.log1p(counts("measured"))
        by_domain = both_ways("measured_by_domain", "domains") + constants.prior_of_protein
        common = dots("measured", "measured") * different
        per_partner = different / (common + constants.prior_of_partners)
        measured = both_ways("nearest", "measured") + constants.prior_of_nearest
        strength = both_ways("nearest", "strength")
        similarity = ours.similarity[first] + theirs.similarity[second] + constants.prior_of_nearest
        values = {
            "weaker_protein": np.minimum(*means),
            "stronger_protein": np.maximum(*means),
            "both_proteins": ours.effect[first] + theirs.effect[second],
            "lesser_degree": degrees.min(axis=0),
            "greater_degree": degrees.max(axis=0),
            "self_pair": ~different,
            "domain_pairs": effect_sums / np.prod(counts("domains"), axis=0).clip(1),
            "with_domains": both_ways("residual_by_domain", "domains") / by_domain,
            "same_domains": dots("domains", "domains") * different,
            "common_partners": np.log1p(common),
            "through_partners": np.sqrt(dots("strength", "strength") * per_partner),
            "through_strong_partners": (dots("strong", "strong") * per_partner)
            ** (0.5 / constants.strong_power),
            "nearest_strength": (strength + constants.prior_of_nearest * mean) / measured - mean,
            "nearest_measured": np.log(measured / constants.prior_of_nearest),
            "nearest_reach": strength / similarity,
        }
        return np.array([values[name] for name in FEATURES])


def _joint_effects(
    listed: ListedPairs, excess: Floats, prior: Floats, constants: Constants
) -> Floats:
    """Ridge regression of the pairs' excess on their two proteins, by damped Jacobi steps."""
    ends = np.append(listed.first, listed.second)
    weight, effect = np.bincount(ends, minlength=len(prior)) + constants.prior_of_effect, prior
    for _ in range(constants.effect_rounds):
        residual = np.tile(excess - effect[listed.first] - effect[listed.second], 2)
        pull = sum_by(ends, residual, len(prior)) + constants.prior_of_effect * (prior - effect)
        effect = effect + pull / (2 * weight)
    return effect
