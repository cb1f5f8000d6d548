"""Each domain pair's probability of contact, and where it comes from."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.blas import one_blas_thread
from ppi.domains.arrays import Floats, distinct, pair_keys, sum_by
from ppi.domains.methods.evidence.contacts.pooling import Pool
from ppi.domains.methods.evidence.contacts.sites import levelled
from ppi.domains.methods.evidence.contacts.weights import Features, expit
from ppi.domains.model.contacts import Basis

_SOURCES = {
    "from_network": Basis.NETWORK,
    "from_kinship": Basis.KINSHIP,
    "from_fusions": Basis.FUSION,
    "from_structures": Basis.RELATED_STRUCTURES,
}
_UNCALIBRATED = (
    "The structures show {:,} of the candidate domain pairs. Those count and lend weight to their "
    "relatives, but they are too few to calibrate the others' probabilities."
)
# A list that confirms fewer candidates than this, or under this share of those that are expected
# to touch, is a few favourites: to calibrate on it would call everything else unlikely.
_FEWEST_KNOWN, _LEAST_SHARE = 30, 0.2


class Probabilities:
    """The log odds by the network alone, and then with each further source in turn."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.calibrated = pool, False
        self.log_odds: Floats = pool.log_odds(clans=False, fusions=False)
        alone, self._steps = self.log_odds, [expit(self.log_odds)]
        for fusions in False, True:
            self.log_odds = alone + pool.homology_weight * (pool.log_odds(True, fusions) - alone)
            self._steps.append(expit(self.log_odds))
        if "structures" in pool.network.side_tables:
            self.log_odds, self.calibrated = _given_structures(pool, self.log_odds)
            self._steps.append(expit(self.log_odds))
        else:
            self._steps.append(self._steps[-1])

    def columns(self) -> Features:
        """For the candidates."""
        return {name: values[self.pool.candidate] for name, values in self._columns()}

    def _columns(self) -> Iterator[tuple[str, Floats]]:
        """One at a time, to spare memory. The interval is Wald's, with the evidence as a Poisson
        count."""
        pool = self.pool
        slope = pool.weights.contact.weights["evidence"]
        reach = 1.96 * slope / np.sqrt(pool.evidence() + pool.weights.pseudocount)
        yield "score", pool.known + self._steps[-1]
        yield "score_low", pool.known + expit(self.log_odds - reach)
        yield "score_high", pool.known + expit(self.log_odds + reach)
        del reach
        steps: list[Any] = [0, *self._steps[:-1], self._probability]
        for name, (before, after) in zip(_SOURCES, pairwise(steps), strict=True):
            yield name, after - before
        yield "probability", steps[-1]
        yield "evidence", pool.evidence()
        yield from [("q_value", pool.q_value), ("expected", pool.expected)]

    @property
    def _probability(self) -> Floats:
        return np.where(self.pool.known, 1, self._steps[-1])

    def summary(self) -> dict[str, Any]:
        pool = self.pool
        summary: dict[str, Any] = {"found_at_5_percent": int((pool.q_value <= 0.05).sum())}
        if "structures" in pool.network.side_tables:
            known = int(pool.known[pool.candidate].sum())
            summary["structures"] = {"known_candidates": known, "calibrated": self.calibrated}
            summary["notes"] = [] if self.calibrated else [_UNCALIBRATED.format(known)]
        return summary

    def interface_features(self) -> Features:
        return {
            "log_odds": self.log_odds,
            "single_domain_share": self.pool.single_domain_share,
            "expected": np.log1p(self.pool.expected),
        }

    def table(self) -> pd.DataFrame:
        """What a model keeps of every pair, to choose interfaces from."""
        pool, greatest = self.pool, np.zeros(len(self.log_odds))
        basis = np.full(len(greatest), Basis.NETWORK, dtype=np.int8)
        steps: list[Any] = [0, *self._steps]
        for source, (before, after) in zip(_SOURCES.values(), pairwise(steps), strict=True):
            basis[after - before > greatest] = source
            greatest = np.maximum(greatest, after - before)
        basis[(basis == Basis.NETWORK) & ~pool.candidate] = Basis.NONE
        basis[pool.known] = Basis.STRUCTURE
        odds = levelled(np.exp(pool.weights.interface.log_odds(self.interface_features())))
        # A known contact multiplies the odds of `direct`. The excess is the pairs that use it.
        lift = pool.weights.listed.weights
        odds += pool.known * np.expm1(lift["known_contact"] + lift["rare_contact"] * pool.rarity)
        del greatest
        columns = {"probability": self._probability, "rarity": pool.rarity, "site": odds}
        figures = pd.DataFrame(columns, dtype=np.float32)
        return figures.assign(first=pool.pairs.first, second=pool.pairs.second, basis=basis)


def relative_features(pool: Pool) -> Features:
    """From the share of known contacts among the other pairs between the same two clans."""
    clans, known, count = pool.network.annotation.clans, pool.known, pool.pairs.domain_count
    family = np.where(clans >= 0, clans + count, np.arange(count))
    keys = pair_keys(family[pool.pairs.first], family[pool.pairs.second], 2 * count)
    group = distinct(keys * 2 + pool.same)[0]
    contacts, tried = (
        sum_by(group, mask)[group] - mask for mask in (known, pool.candidate | known)
    )
    return {"clan_share": np.sqrt(contacts / (tried + 1))}


@one_blas_thread()
def _given_structures(pool: Pool, log_odds: Floats) -> tuple[Floats, bool]:
    """Each pair's log odds given the other pairs' contacts, and whether those calibrated them.

    To calibrate is Platt scaling: a regression of the candidates' known contacts on those log odds,
    with a level of its own for a domain with itself.
    """
    lifted = log_odds + pool.weights.relatives.log_odds(relative_features(pool))
    judged = pool.candidate & ~pool.same
    fewest = max(_FEWEST_KNOWN, _LEAST_SHARE * expit(log_odds[judged]).sum())
    if not fewest <= pool.known[judged].sum() < judged.sum():
        return lifted, False
    from sklearn.linear_model import LogisticRegression

    design = np.column_stack([lifted, pool.same])
    scaling = LogisticRegression(solver="newton-cholesky", tol=1e-8)
    scaling.fit(design[pool.candidate], pool.known[pool.candidate])
    return scaling.decision_function(design), True
