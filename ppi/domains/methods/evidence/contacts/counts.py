"""What one screen says of each of its candidate domain pairs."""

import numpy as np
import pandas as pd
import scipy
from scipy.sparse import csr_array

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, batches, distinct, entries_of, sum_by
from ppi.domains.methods.evidence.contacts.protein_pairs import interaction_features
from ppi.domains.methods.evidence.contacts.weights import Weights, expit
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem
from ppi.domains.network.rows import AllPairs

# Of a pair that a database expanded from a complex, against one that was observed.
_EXPANDED_TRUST = 0.6
_ENTRIES_AT_ONCE = 100_000
# Expectations are pooled in bins of this width on a logarithmic scale.
_BIN_WIDTH = 0.02
# The counts considered above an expectation E: this many, in steps of √E / 4 or 1.
_COUNTS = 60
# Pairs whose rate is above this before any interaction is taken from them take none from others.
_HOPELESS = 0.5


class ScreenCounts:
    """For the network of one screen. Nothing in it depends on the weights."""

    def __init__(self, network: Network, runtime: Runtime, use_strengths: bool = True) -> None:
        screen, problem = network.main, Problem(network, runtime=runtime)
        interacts, size = screen.counted & screen.listed.positive, len(screen.members)
        self.candidates, self._usable = problem.candidates, screen.usable[interacts]
        self.interactions = interaction_features(screen.listed[interacts], size, use_strengths)
        pairs = problem.listed[problem.positive]
        self._mixed = pairs.first != pairs.second
        self.expected, self.q_value = _degree_test(problem, runtime)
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


def _degree_test(problem: Problem, runtime: Runtime) -> tuple[Floats, Floats]:
    """Each candidate's E in one screen, and the least false discovery rate at which it is found.

    The null is the configuration model, which keeps every protein's degree. A domain pair's
    interactions between different proteins are Poisson with mean E = Σ dᵢdⱼ / 2m, over the protein
    pairs that hold it. Its statistic is its Poisson tail over √E.

    The family is every pair of domains, not the candidates alone: a pair became a candidate by
    having an interaction. Counts are discrete, so the false discoveries to expect at a cut are
    summed from the Poisson distributions. Benjamini and Hochberg's bound would overstate them many
    times.
    """
    listed, incidence = problem.listed, problem.incidence
    ends, mixed = np.array([listed.first, listed.second]), listed.first != listed.second
    degree = np.bincount(ends[:, mixed & listed.positive].ravel(), minlength=incidence.shape[0])
    total = max(degree.sum(), 1)
    # The family is every domain pair that could have interacted: its distinct E, and their counts.
    if problem.network.main.lists_negatives:
        # Only listed pairs were tested, so rates of success stand in for the degrees.
        success = degree / np.bincount(ends[:, mixed].ravel(), minlength=len(degree)).clip(1)
        of_listed = success[ends].prod(axis=0) * mixed
        of_listed *= degree.sum() / 2 / max(of_listed.sum(), 1e-9)
        every = incidence, listed.first, listed.second, runtime
        tested = DomainPairs.held_by_any(*every).held_by(*every)
        expected = of_listed @ problem.held
        tail = _null_tail(*np.unique(of_listed @ tested, return_counts=True))
    else:
        pairs = AllPairs(problem.candidates, incidence, problem.within, False)
        expected = pairs.twice_sum(degree.astype(float)) / (2 * total)
        totals, domains = np.unique(degree @ incidence, return_counts=True)
        products = np.outer(totals, totals) / total
        counts = (np.outer(domains, domains) - np.diag(domains)) / 2
        tail = _null_tail(np.append(products, products.diagonal() / 2), np.append(counts, domains))
    interacts = mixed & listed.positive
    statistic = _statistic(interacts @ problem.held, expected)
    hopeful = np.flatnonzero(_rates(statistic, *tail) <= _HOPELESS)
    held, statistic = problem.held[:, hopeful][interacts], np.full(len(expected), np.inf)
    statistic[hopeful] = _without_passengers(held, expected[hopeful], runtime)
    return expected, _rates(statistic, *tail)


def _statistic(count: Floats | Ints, expected: Floats) -> Floats:
    """ln of the Poisson tail over √E, or ∞ for no excess. Pairs of common domains are few, so
    they are given more of the allowance for errors."""
    count, expected = np.broadcast_arrays(count, expected.clip(1e-12))
    excess, statistic = count > expected, np.full(count.shape, np.inf)
    count, expected = count[excess], expected[excess]
    tail = scipy.special.pdtrc(count - 1, expected)
    # Where the tail underflows, its first term stands for it.
    first_term = count * np.log(expected) - expected - scipy.special.gammaln(count + 1)
    statistic[excess] = np.log(tail, out=first_term, where=tail > 1e-300) - np.log(expected) / 2
    return statistic


def _without_passengers(held: csr_array, expected: Floats, runtime: Runtime) -> Floats:
    """Each pair's statistic on the interactions that no more significant pair accounts for.

    A domain that merely shares proteins with a binding one would otherwise be found with it. The
    best pair keeps its interactions and the others are tested again without them; all pairs that
    are the best on each of their interactions can be settled at once.
    """
    entries = held.tocoo()
    interaction, pair = entries.row, entries.col
    settled = np.full(len(expected), np.inf)
    while len(pair):
        runtime.step("Testing domain pairs", held.nnz - len(pair), held.nnz)
        open_pairs, place, counts = np.unique(pair, return_inverse=True, return_counts=True)
        statistic = _statistic(counts, expected[open_pairs])
        best = np.full(held.shape[0], np.inf)
        np.minimum.at(best, interaction, statistic[place])
        unbeaten = np.bincount(place, statistic[place] > best[interaction]) == 0
        settled[open_pairs[unbeaten]] = statistic[unbeaten]
        taken = np.zeros(held.shape[0], dtype=bool)
        taken[interaction[unbeaten[place]]] = True
        interaction, pair = interaction[~taken[interaction]], pair[~taken[interaction]]
    return settled


def _null_tail(expected: Floats, pairs: np.ndarray) -> tuple[Floats, Floats]:
    """Rising values of the statistic, and how many of the family are expected to lie below each."""
    possible = expected > 0
    bins = np.round(np.log(expected[possible]) / _BIN_WIDTH)
    sizes = pd.Series(pairs[possible]).groupby(bins).sum()
    means = np.exp(sizes.index.to_numpy() * _BIN_WIDTH)[:, None]
    counts = np.floor(means) + 1 + np.arange(_COUNTS + 1) * np.ceil(np.sqrt(means) / 4)
    mass = -np.diff(scipy.special.pdtrc(counts - 1, means)) * sizes.to_numpy()[:, None]
    # A step's mass goes to its largest count, and a bin's to its lower edge: both err high.
    statistic = _statistic(counts[:, 1:] - 1, means * np.exp(-_BIN_WIDTH / 2)).ravel()
    order = np.argsort(statistic)
    return statistic[order], np.append(0, mass.ravel()[order].cumsum())


def _rates(statistic: Floats, null: Floats, reached: Floats) -> Floats:
    order, rates = np.argsort(statistic), np.empty(len(statistic))
    rate = reached[null.searchsorted(statistic[order], "right")] / np.arange(1, len(order) + 1)
    rate[np.isinf(statistic[order])] = 1
    rates[order] = np.minimum.accumulate(rate[::-1])[::-1].clip(max=1)
    return rates
