"""What one screen says of each of its candidate domain pairs."""

import numpy as np

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, batches, distinct, entries_of, sum_by
from ppi.domains.methods.evidence.contacts.closeness import interaction_features
from ppi.domains.methods.evidence.contacts.significance import degree_test
from ppi.domains.methods.evidence.contacts.weights import Weights, expit
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem

# Of a pair that a database expanded from a complex, against one that was observed.
_EXPANDED_TRUST = 0.6
_ENTRIES_AT_ONCE = 100_000


class ScreenCounts:
    """For the network of one screen. Nothing in it depends on the weights."""

    def __init__(self, network: Network, runtime: Runtime, use_strengths: bool = True) -> None:
        screen, problem = network.main, Problem(network, runtime=runtime)
        interacts, size = screen.counted & screen.listed.positive, len(screen.members)
        self.candidates, self._usable = problem.candidates, screen.usable[interacts]
        self.interactions = interaction_features(screen.listed[interacts], size, use_strengths)
        pairs = problem.listed[problem.positive]
        self._mixed = pairs.first != pairs.second
        self.expected, self.q_value = degree_test(problem, runtime)
        ends = np.array([pairs.first, pairs.second])
        # How many domains the degrees alone would show on both sides of some interaction.
        degree = np.bincount(ends[:, self._mixed].ravel(), minlength=size)
        products = (degree @ problem.incidence) ** 2 - degree**2 @ problem.incidence
        self.families_meeting = -np.expm1(-products / max(2 * degree.sum(), 1)).sum()
        # Candidates × interactions: r q, where the two proteins are in r and q of the candidate's.
        self._repeats = problem.held[problem.positive].T.tocsr()
        for batch in batches(np.diff(self._repeats.indptr), _ENTRIES_AT_ONCE):
            candidate, entries = entries_of(self._repeats, np.arange(batch.start, batch.stop))
            own = self._repeats.indices[entries]
            numbers = distinct((candidate * size + ends[:, own]).ravel())[0]
            counts = sum_by(numbers, np.append(np.ones(len(own)), self._mixed[own]))
            self._repeats.data[entries] = counts[numbers].reshape(2, -1).prod(axis=0)

    def supports(self, weights: Weights) -> Floats:
        """Three rows of Σ w / √(r q) over a candidate's interactions, in which a hub's hundred
        partners count as ten. Between two proteins w is the trust in the first row, and the
        probability of being direct in the second. In the third it is 1 for a homodimer."""
        own, mixed = {name: x[self._usable] for name, x in self.interactions.items()}, self._mixed
        logs = weights.trust_power * (own["shared_partners"] - own["degrees"] + own["strength"])
        logs += np.log(_EXPANDED_TRUST) * own["expanded"]
        trust = np.exp(logs - logs @ mixed / max(mixed.sum(), 1))
        parts = self._repeats.copy()
        parts.data **= -weights.hub_power
        direct = expit(weights.closeness.log_odds(own))
        return np.array([trust * mixed, direct * mixed, ~mixed]) @ parts.T
