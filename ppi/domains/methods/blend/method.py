"""The default method's counterpart for strengths: a ridge regression on a few shrunk means."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import msgspec
import numpy as np
import pandas as pd
from scipy.sparse import eye_array

from ppi.core.blas import one_blas_thread
from ppi.core.options import Options
from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask, batches
from ppi.domains.methods.blend.features import (
    FEATURES,
    Constants,
    Strengths,
    measured_pairs,
    nearest_by_strengths,
)
from ppi.domains.methods.by_screen import Tables, fit_screens, joint_predictor, numbered
from ppi.domains.methods.fit import Fit
from ppi.domains.methods.holdout import HoldOut
from ppi.domains.methods.neighbours import from_table, ids_of, to_table
from ppi.domains.model.prediction import (
    CAUSES,
    DomainPairSums,
    Explanation,
    Fitted,
    Predictor,
    Query,
    State,
    shares_of,
)
from ppi.domains.network.domain_pairs import DomainPairs
from ppi.domains.network.network import Network
from ppi.domains.network.problem import Problem
from ppi.domains.network.screen import Screen
from ppi.domains.products import one_row

# A coefficient is shrunk as if this many more examples had shown no effect of its term.
_PRIOR_OF_FEATURE = 20
_PRIOR_OF_PRODUCT = 1000
_OF_CAUSE = np.array(CAUSES)[:, None] == np.array(list(FEATURES.values()))
_PAIRS_AT_ONCE, _CELLS_AT_ONCE = 500_000, 20_000


class Quadratic(msgspec.Struct, frozen=True):
    """intercept + Σ zₖ (slopeₖ + Σ productₖₗ zₗ), where z is a feature less its centre."""

    intercept: float
    slopes: list[float]
    products: list[list[float]]
    centres: list[float]
    # A feature is cut to the range of the examples, outside which a parabola says nothing.
    lows: list[float]
    highs: list[float]

    @classmethod
    def fitted(cls, features: Floats, target: Floats) -> Self:
        """By ridge regression, from features × examples. One of all zeros is always added."""
        features, target = np.pad(features, [(0, 0), (0, 1)]), np.append(target, 0)
        count, centres = len(features), features.mean(axis=1)
        centred = features - centres[:, None]
        first, second = np.triu_indices(count)
        terms = np.vstack([centred, centred[first] * centred[second]])
        means = terms.mean(axis=1)
        terms -= means[:, None]
        moments = terms @ terms.T
        priors = np.repeat([_PRIOR_OF_FEATURE, _PRIOR_OF_PRODUCT], [count, len(first)])
        penalty = priors * (moments.diagonal() / len(target) + 1e-12)
        coefficients = np.linalg.solve(moments + np.diag(penalty), terms @ target)
        products = np.zeros((count, count))
        products[first, second] = coefficients[count:]
        return cls(
            intercept=float(
                target.sum() / (len(target) + _PRIOR_OF_FEATURE) - coefficients @ means
            ),
            slopes=coefficients[:count].tolist(),
            products=((products + products.T) / 2).tolist(),
            centres=centres.tolist(),
            lows=features.min(axis=1).tolist(),
            highs=features.max(axis=1).tolist(),
        )

    def moves(self, features: Floats) -> Floats:
        """Features × examples: what each adds to the intercept. Two share their product equally."""
        centred = features.T.clip(self.lows, self.highs) - self.centres
        return (centred * (centred @ np.array(self.products) + self.slopes)).T


class ScreenBlend(msgspec.Struct, frozen=True):
    """One screen's regressions, for two of its proteins and for a pair with a new one."""

    known: Quadratic
    new: Quadratic
    constants: Constants

    def predictor(self, network: Network, tables: Tables) -> "BlendPredictor":
        return BlendPredictor(self, network.main, tables)


class BlendState(State, frozen=True):
    # None for a screen without strengths.
    screens: tuple[ScreenBlend | None, ...]

    def predictor(self, fitted: Fitted) -> Predictor:
        return joint_predictor(fitted, self.screens)


def fit(problem: Problem, options: Options, runtime: Runtime) -> Fit:
    """Predicts a strength from those of the two proteins, of their domains and of their neighbours.

        strength(i, j) = mean + intercept + Σ slope_k z_k + Σ product_kl z_k z_l

    The features z are the two proteins' own strengths, their domains', and their neighbourhoods'.
    The coefficients are fitted on pairs held out from the features. It has no options, and no
    source but docs/methods.md.
    A domain pair's figures are those of the first screen in which it is a candidate.
    Score: the strength of two new proteins that hold only these domains.
    Source: This project.
    """
    states, tables = zip(*fit_screens(problem.network, _fit_screen, runtime), strict=True)
    effects = pd.concat([own["effects"] for own in tables if own])
    effects = effects.drop_duplicates(["first", "second"]).sort_values(["first", "second"])
    strength = effects["strength"].to_numpy()
    return Fit(
        probability=strength,
        score=strength,
        state=BlendState(screens=states),
        columns={"effect": effects["effect"].to_numpy()},
        tables=numbered(tables),
    )


@one_blas_thread()
def _fit_screen(network: Network, runtime: Runtime) -> tuple[ScreenBlend | None, Tables]:
    screen = network.main
    if not measured_pairs(screen).strength.any():
        return None, {}
    problem = Problem(network, numerical=True, runtime=runtime)
    nearest, candidates = nearest_by_strengths(screen, runtime), problem.candidates
    strengths = Strengths(screen, nearest, Constants())
    effect = strengths.domain_pair_effects(problem.held)
    hold_out = HoldOut(screen, screen.usable, enough=20_000, most_turns=10)
    known, new = (_learn(screen, t(runtime), runtime) for t in (hold_out.pairs, hold_out.proteins))
    # Two new proteins for each domain, which have only that one.
    ours, theirs = (strengths.bare(eye_array(candidates.domain_count).tocsr()) for _ in range(2))
    moves = new.moves(strengths.features(ours, theirs, candidates.first, candidates.second, effect))
    strength = np.clip(strengths.mean + new.intercept + moves.sum(axis=0), *strengths.range)
    domains = screen.annotation.domains
    ends = {
        "first": pd.Categorical.from_codes(candidates.first, domains),
        "second": pd.Categorical.from_codes(candidates.second, domains),
    }
    return ScreenBlend(known, new, Constants()), {
        "nearest": to_table(nearest, screen.annotation.proteins),
        "effects": pd.DataFrame(ends | {"effect": effect, "strength": strength}),
    }


def _learn(screen: Screen, turns: Iterable[tuple[Mask, Mask]], runtime: Runtime) -> Quadratic:
    """The held-out pairs' strengths above the mean, from the features that the other pairs give."""
    features, excess = [np.empty((len(FEATURES), 0))], [np.empty(0)]
    for _, held_out in turns:
        rest, unseen = screen.subset(~held_out), measured_pairs(screen.subset(held_out))
        if not (len(unseen) and measured_pairs(rest).strength.any()):
            continue
        problem = Problem(Network((rest,)), numerical=True, runtime=runtime)
        strengths = Strengths(rest, nearest_by_strengths(rest, runtime), Constants())
        effect = strengths.domain_pair_effects(problem.held)
        ends = unseen.first, unseen.second
        sums = DomainPairSums(rest.annotation, problem.candidates, effect).pairs(*ends)
        features.append(strengths.features(strengths.proteins, strengths.proteins, *ends, sums))
        excess.append(unseen.strength - strengths.mean)
    return Quadratic.fitted(np.hstack(features), np.hstack(excess))


class BlendPredictor:
    def __init__(self, state: ScreenBlend, screen: Screen, tables: Tables) -> None:
        annotation = screen.annotation
        self.covers = annotation.annotated
        nearest, effects = from_table(tables["nearest"], annotation.proteins), tables["effects"]
        self._strengths = Strengths(screen, nearest, state.constants)
        first, second = (ids_of(effects[end], annotation.domains) for end in ("first", "second"))
        effect = effects["effect"].to_numpy()
        pairs = DomainPairs(first, second, len(annotation.domains))
        self._effects = DomainPairSums(annotation, pairs, effect)
        self._sizes = DomainPairSums(annotation, pairs, np.abs(effect))
        self._as_known, self._as_new = state.known, state.new

    def pairs(self, first: Ints, second: Ints) -> Floats:
        known, side = self._strengths.known, self._strengths.proteins

        def of_batch(batch: slice) -> Floats:
            ends = first[batch], second[batch]
            features = self._strengths.features(side, side, *ends, self._effects.pairs(*ends))
            return self._strength(features, known[ends[0]] & known[ends[1]])

        return np.concatenate(list(map(of_batch, batches(np.ones(len(first)), _PAIRS_AT_ONCE))))

    def against_all(self, query: Query) -> Floats:
        strength = self._strength(*self._features(query, np.arange(len(self.covers))))
        return np.where(self.covers, strength, np.nan)

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        strips = (rows[b] for b in batches(np.full(len(rows), len(columns)), _CELLS_AT_ONCE))
        values = [
            self.pairs(own.repeat(len(columns)), np.tile(columns, len(own))) for own in strips
        ]
        return np.concatenate(values).reshape(len(rows), len(columns))

    def explain(self, query: Query, partners: Ints) -> Explanation:
        """Shares of how far each cause moves the strength from the average, up or down."""
        other = shares_of(np.abs(_OF_CAUSE @ self._moves(*self._features(query, partners))))
        # The domains' share is split among the domain pairs, and stays whole where there are none.
        found = self._sizes.explain(query, partners)
        share = found.share * other["domains"][found.partner]
        other["domains"][found.partner] = 0
        return replace(found, share=share, other=other)

    def _features(self, query: Query, partners: Ints) -> tuple[Floats, Mask]:
        """The features, and whether both proteins have measured pairs."""
        strengths, protein = self._strengths, query.protein
        ours = theirs = strengths.proteins
        if protein is None:
            ours = strengths.bare(one_row(query.domains, theirs.domains.shape[1]))
        sums = self._effects.against_all(query)[partners]
        ends = np.full(len(partners), protein or 0), partners
        is_known = protein is not None and strengths.known[protein]
        return strengths.features(ours, theirs, *ends, sums), strengths.known[partners] & is_known

    def _moves(self, features: Floats, known: Mask) -> Floats:
        return np.where(known, self._as_known.moves(features), self._as_new.moves(features))

    def _strength(self, features: Floats, known: Mask) -> Floats:
        start = np.where(known, self._as_known.intercept, self._as_new.intercept)
        strength = self._strengths.mean + start + self._moves(features, known).sum(axis=0)
        return np.clip(strength, *self._strengths.range)
