"""The probability of a contact, given that the proteins were purified together.

benchmarks/complexes.py fits the regressions in weights.json, and judges them.
"""

import functools
from importlib import resources

import msgspec
import numpy as np

from ppi.domains.arrays import Floats
from ppi.domains.methods.evidence.contacts.weights import Features, Logistic
from ppi.domains.queries.complexes.evidence import Evidence
from ppi.domains.queries.complexes.trees import edge_probabilities

# From this probability on a contact is called, whether the wiring needs it or not.
LIKELY = 0.5
# Under this, `direct` mostly says that the network lacks the pair, and no longer ranks it.
_FLOOR = 0.02
# What a solved pair adds to its log odds, or takes from them, for the sake of the other pairs.
_SOLVED = 5.0


class WiringWeights(msgspec.Struct, frozen=True):
    # That two subunits touch: from the pair alone, and then in view of all the other pairs.
    pair: Logistic
    wiring: Logistic
    # That two proteins of a pull-down touch.
    pulldown: Logistic


@functools.cache
def shipped_weights() -> WiringWeights:
    content = resources.files(__package__).joinpath("weights.json").read_bytes()
    return msgspec.json.decode(content, type=WiringWeights)


def subunit_contacts(evidence: Evidence, weights: WiringWeights) -> Floats:
    """A pair touches at least as often as a random wiring needs it."""
    features = wiring_features(evidence, weights.pair)
    log_odds = np.maximum(weights.wiring.log_odds(features), _logit(features["in_tree"]))
    return evidence.as_told(log_odds)


def pair_features(evidence: Evidence) -> Features:
    """A well-studied complex has a high `direct` throughout, so it is centred."""
    direct = np.log(evidence.direct + _FLOOR)
    return evidence.features | {"direct": direct - direct[np.triu_indices(len(direct), 1)].mean()}


def wiring_features(evidence: Evidence, pair: Logistic) -> Features:
    """The subunits must hang together, and each has only so much surface."""
    log_odds = pair.log_odds(features := pair_features(evidence))
    odds = np.exp(log_odds + _SOLVED * np.sign(evidence.told) * np.isinf(evidence.told))
    np.fill_diagonal(odds, 0)
    to_best, in_tree = odds / odds.max(axis=1), edge_probabilities(odds**2)
    return features | {
        "pair": log_odds,
        "ratio_to_best": to_best + to_best.T,
        "in_tree": in_tree,
        # Two neighbours of one subunit are often neighbours themselves.
        "through_one": np.log(in_tree @ in_tree * len(odds) / 4 + 0.05),
    }


def pulldown_contacts(evidence: Evidence, weights: WiringWeights) -> Floats:
    """The bait is the first protein. Preys may be of several complexes, or contaminants, so two of
    them of which nothing is known are not taken to touch."""
    probability = evidence.as_told(weights.pulldown.log_odds(pulldown_features(evidence)))
    grounds = (evidence.direct > _FLOOR) | (evidence.features["screens"] > 0) | (evidence.told > 0)
    grounds[0] = grounds[:, 0] = True
    return probability * grounds


def pulldown_features(evidence: Evidence) -> Features:
    """A prey hangs on one of the other proteins, whatever the network lacks."""
    lifted = evidence.direct + (1 - evidence.direct) / len(evidence.direct)
    return evidence.features | {"direct": _logit(lifted)}


def _logit(probability: Floats) -> Floats:
    return np.log(probability.clip(1e-9) / (1 - probability).clip(1e-3))
