"""The methods whose score is a ratio of counts or a mean, and needs no fitting."""

import numpy as np

from ppi.core.options import Options
from ppi.core.runtime import Runtime
from ppi.domains.methods.fit import Fit
from ppi.domains.network.problem import Problem


def association(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    """The share of the protein pairs holding a domain pair that interact.

    λ_d = I_d / N_d.
    Score: the probability.
    Source: Sprinzak and Margalit 2001.
    """
    probability = problem.interacting / problem.pairs
    return Fit(probability=probability, score=probability)


def asnm(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    """The mean strength of the protein pairs that hold a domain pair.

    This is association for numerical data, over the listed pairs alone.
    Score: the probability.
    Source: Hayashida, Ueda and Akutsu 2003.
    """
    probability = problem.held.T @ problem.listed.strength / problem.pairs
    return Fit(probability=probability, score=probability)


def apm(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    """As asnm, with each strength first split among its pair's domain pairs.

    In the association probabilistic method, λ_d is the mean of 1 − (1 − ρ)^(1/k) over the protein
    pairs that hold d, where k counts a protein pair's domain pairs.
    Score: the probability.
    Source: Chen et al. 2006.
    """
    # All domain pairs of a pair with any strength are candidates; at ρ = 0, k does not matter.
    domain_pairs = np.maximum(np.diff(problem.held.indptr), 1)
    parts = 1 - (1 - problem.listed.strength) ** (1 / domain_pairs)
    probability = problem.held.T @ parts / problem.pairs
    return Fit(probability=probability, score=probability)


def cosine(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    """A domain pair's interactions, relative to those of its two domains.

    PPIDM's I_d / √(t_a t_b), where t_a counts the interactions in which a protein has domain a.
    Score: the cosine of the two domains' interactions.
    Source: Alborzi et al. 2021.
    """
    interactions, candidates = problem.listed[problem.positive], problem.candidates
    in_either = problem.incidence[interactions.first] + problem.incidence[interactions.second]
    totals = np.bincount(in_either.indices, minlength=candidates.domain_count)
    score = problem.interacting / np.sqrt(totals[candidates.first] * totals[candidates.second])
    return Fit(probability=None, score=score)
