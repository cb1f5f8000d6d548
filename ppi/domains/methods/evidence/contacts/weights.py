"""The regressions of the contact score, and its constants.

benchmarks/fit_contacts.py writes weights.json, and benchmarks/ablation.py shows what each feature
and constant is worth.
"""

import functools
from importlib import resources
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from ppi.domains.arrays import Floats
from ppi.domains.model.contacts import LossRates

Features: TypeAlias = dict[str, NDArray[Any]]


def expit(log_odds: Floats) -> Floats:
    # To import scipy.special would take longer than the rest of a lookup.
    return 1 / (1 + np.exp(-log_odds))


class Logistic(msgspec.Struct, frozen=True):
    """A logistic regression on named features."""

    intercept: float
    weights: dict[str, float]

    def log_odds(self, features: Features) -> Any:
        return sum((w * features[name] for name, w in self.weights.items()), self.intercept)


class Weights(msgspec.Struct, frozen=True):
    """A model stores these, so that new weights leave its answers as they were."""

    # That an interaction is direct, from its screen alone.
    closeness: Logistic
    # That two domains touch, that a domain touches itself, and what related contacts add.
    contact: Logistic
    self_contact: Logistic
    relatives: Logistic
    # The odds that a domain pair is the interface of a direct pair, against none of them.
    interface: Logistic
    # Those two figures for a domain pair of which nothing is known.
    background: tuple[float, float]
    # That a protein pair is direct.
    listed: Logistic
    unlisted: Logistic
    # Round numbers that were set, not fitted. docs/default-method.md has them in its formulas.
    trust_power: float = 0.25
    hub_power: float = 0.5
    expected_power: float = 0.25
    pseudocount: float = 0.2
    # What a fusion, and being of one family or clan, are worth in typical interactions.
    fusion: float = 4.0
    same_clan: float = 1.5
    losses: LossRates = LossRates()


@functools.cache
def shipped_weights() -> Weights:
    content = resources.files(__package__).joinpath("weights.json").read_bytes()
    return msgspec.json.decode(content, type=Weights)
