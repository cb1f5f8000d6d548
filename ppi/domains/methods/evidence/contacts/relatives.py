"""What known contacts say about other domain pairs."""

import numpy as np

from ppi.core.blas import one_blas_thread
from ppi.domains.arrays import Floats, distinct, pair_keys, sum_by
from ppi.domains.methods.evidence.contacts.pooling import Pool
from ppi.domains.methods.evidence.contacts.weights import Features, expit

# A list that confirms fewer candidates than this, or under this share of those that are expected
# to touch, is a few favourites: to calibrate on it would call everything else unlikely.
_FEWEST_KNOWN, _LEAST_SHARE = 30, 0.2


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
def given_structures(pool: Pool, log_odds: Floats) -> tuple[Floats, bool]:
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
