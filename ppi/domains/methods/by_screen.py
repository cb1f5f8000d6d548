"""Predictors that are fitted to each screen apart, and answer as one.

A pair is answered for by the first screen that screened both its proteins, or else by the first
that has both.
"""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.model.prediction import Explanation, Fitted, Predictor, Query
from ppi.domains.network.network import Network
from ppi.domains.network.screen import Screen

Output = TypeVar("Output")
Tables = Mapping[str, pd.DataFrame]


class ScreenState(Protocol):
    def predictor(self, network: Network, tables: Tables) -> Predictor:
        """For the network of one screen, from the tables that its fit gave."""


def fit_screens(
    network: Network, fit: Callable[[Network, Runtime], Output], runtime: Runtime
) -> list[Output]:
    """`fit` for each screen alone, side by side on the cores or a cluster. It must pickle."""
    networks = [network.alone(number) for number in range(len(network.screens))]
    if len(networks) == 1:
        return [fit(networks[0], runtime)]
    task = functools.partial(_fit_elsewhere, fit, runtime.memory_limit)
    return runtime.spread("Fitting the screens", task, networks)


def _fit_elsewhere(
    fit: Callable[[Network, Runtime], Output], memory_limit: int, network: Network
) -> Output:
    return fit(network, Runtime(memory_limit=memory_limit))


def numbered(tables_of_screens: Sequence[Tables]) -> dict[str, pd.DataFrame]:
    """The screens' own tables, under names that a model can hold together."""
    return {
        f"{_prefix(number)}{name}": table
        for number, tables in enumerate(tables_of_screens)
        for name, table in tables.items()
    }


def _tables_of(fitted: Fitted, number: int) -> Tables:
    prefix, tables = _prefix(number), fitted.tables.items()
    return {name.removeprefix(prefix): t for name, t in tables if name.startswith(prefix)}


def _prefix(number: int) -> str:
    return f"screen{number + 1}."


def joint_predictor(fitted: Fitted, states: Sequence[ScreenState | None]) -> Predictor:
    """A screen whose state is None answers for no pair."""
    network = fitted.network
    parts = [
        (
            network.screens[number],
            state.predictor(network.alone(number), _tables_of(fitted, number)),
        )
        for number, state in enumerate(states)
        if state is not None
    ]
    return parts[0][1] if len(network.screens) == 1 else _Joint(parts)


class _Joint:
    def __init__(self, parts: Sequence[tuple[Screen, Predictor]]) -> None:
        self._parts = [part for _, part in parts]
        # Screens × proteins: 0 if it is not covered, 1 if it is, and 2 if it was screened too.
        self._coverage = np.array([p.covers * (1 + s.screened) for s, p in parts], dtype=np.int8)
        self.covers: Mask = self._coverage.max(axis=0) > 0

    def pairs(self, first: Ints, second: Ints) -> Floats:
        values = np.full(len(first), np.nan)
        for part, chosen in self._answering(first, second):
            values[chosen] = part.pairs(first[chosen], second[chosen])
        return values

    def against_all(self, query: Query) -> Floats:
        values = np.full(len(self.covers), np.nan)
        for part, chosen in self._answering(query.protein, slice(None)):
            np.copyto(values, part.against_all(query), where=chosen)
        return values

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        values = np.full((len(rows), len(columns)), np.nan)
        for part, chosen in self._answering(rows[:, None], columns[None]):
            ours, theirs = chosen.any(axis=1), chosen.any(axis=0)
            scores = part.tile(rows[ours], columns[theirs])
            values[chosen] = scores[chosen[ours][:, theirs]]
        return values

    def explain(self, query: Query, partners: Ints) -> Explanation:
        terms, other = [], dict[str, Floats]()
        for part, chosen in self._answering(query.protein, partners):
            found = part.explain(query, partners[chosen])
            domains = found.query_domain, found.partner_domain
            terms.append((np.flatnonzero(chosen)[found.partner], *domains, found.share))
            for cause, shares in found.other.items():
                other.setdefault(cause, np.zeros(len(partners)))[chosen] = shares
        if not terms:
            return Explanation.of_causes({})
        partner, ours, theirs, share = map(np.concatenate, zip(*terms, strict=True))
        order = np.argsort(partner, kind="stable")
        return Explanation(partner[order], ours[order], theirs[order], share[order], other)

    def _answering(
        self, ours: Ints | int | None, theirs: Ints | slice
    ) -> Iterator[tuple[Predictor, Mask]]:
        """The predictors that answer, and for which pairs. None is a bare set of domains."""
        coverage = self._coverage[:, theirs]
        if ours is not None:
            coverage = np.minimum(self._coverage[:, np.atleast_1d(ours)], coverage)
        best = coverage.max(axis=0)
        unanswered = best > 0
        for part, own in zip(self._parts, coverage, strict=True):
            if (chosen := unanswered & (own == best)).any():
                unanswered &= ~chosen
                yield part, chosen
