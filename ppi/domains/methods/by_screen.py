"""Predictors that are fitted to each screen apart, and answer as one.

A pair is answered for by the first screen that screened both its proteins, or else by the first
that has both.
"""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.domains.arrays import Floats, Ints, Mask
from ppi.domains.model.prediction import Explanation, Fitted, Indexable, Predictor, Query
from ppi.domains.network.network import Network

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


def tables_of(fitted: Fitted, number: int) -> Tables:
    prefix, tables = _prefix(number), fitted.tables.items()
    return {name.removeprefix(prefix): t for name, t in tables if name.startswith(prefix)}


def _prefix(number: int) -> str:
    return f"screen{number + 1}."


def joint_predictor(fitted: Fitted, states: Sequence[ScreenState | None]) -> Predictor:
    """A screen whose state is None answers for no pair."""
    network = fitted.network
    parts = {
        number: state.predictor(network.alone(number), tables_of(fitted, number))
        for number, state in enumerate(states)
        if state is not None
    }
    if len(network.screens) == 1:
        return parts[0]
    indexable = all(isinstance(part, Indexable) for part in parts.values())
    return (_IndexableJoint if indexable else _Joint)(network, parts)


class _Joint:
    def __init__(self, network: Network, parts: Mapping[int, Predictor]) -> None:
        self._parts: list[Any] = list(parts.values())
        screens = [network.screens[number] for number in parts]
        self._members = [np.flatnonzero(screen.members) for screen in screens]
        self._own_ids = [np.cumsum(screen.members) - 1 for screen in screens]
        # Screens × proteins: 0 if it is not covered, 1 if it is, and 2 if it was screened too.
        self._standing = np.zeros((len(screens), len(network.annotation.proteins)), dtype=np.int8)
        for row, screen, part in zip(self._standing, screens, self._parts, strict=True):
            row[screen.members] = part.covers * (1 + screen.screened[screen.members])
        self.covers: Mask = np.logical_or.reduce(self._standing > 0)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        values = np.full(len(first), np.nan)
        for part, chosen, ends in self._by_part(first, second):
            values[chosen] = part.pairs(*ends)
        return values

    def against_all(self, query: Query) -> Floats:
        answering, values = self._answering(query), np.full(len(self.covers), np.nan)
        for number in np.flatnonzero(np.bincount(answering + 1)[1:]).tolist():
            members = self._members[number]
            chosen = answering[members] == number
            found = self._parts[number].against_all(self._within(query, number))
            values[members[chosen]] = found[chosen]
        return values

    def explain(self, query: Query, partners: Ints) -> Explanation:
        answering = self._answering(query)[partners]
        terms, other = [], dict[str, Floats]()
        for number in np.unique(answering[answering >= 0]):
            places = np.flatnonzero(answering == number)
            own = self._own_ids[number][partners[places]]
            found = self._parts[number].explain(self._within(query, number), own)
            domains = found.query_domain, found.partner_domain
            terms.append((places[found.partner], *domains, found.share))
            for cause, shares in found.other.items():
                other.setdefault(cause, np.zeros(len(partners)))[places] = shares
        if not terms:
            return Explanation.of_causes({})
        partner, ours, theirs, share = map(np.concatenate, zip(*terms, strict=True))
        order = np.argsort(partner, kind="stable")
        return Explanation(partner[order], ours[order], theirs[order], share[order], other)

    def _by_part(self, first: Ints, second: Ints) -> Iterator[tuple[Any, Mask, tuple[Ints, Ints]]]:
        """Each screen's predictor, the pairs that it answers for, and their ids in it."""
        answering = _best(np.minimum(self._standing[:, first], self._standing[:, second]))
        for number in np.unique(answering[answering >= 0]):
            chosen, own = answering == number, self._own_ids[number]
            yield self._parts[number], chosen, (own[first[chosen]], own[second[chosen]])

    def _answering(self, query: Query) -> Ints:
        ours = 2 if query.protein is None else self._standing[:, [query.protein]]
        return _best(np.minimum(ours, self._standing))

    def _within(self, query: Query, number: int) -> Query:
        if query.protein is None:
            return query
        return dataclasses.replace(query, protein=int(self._own_ids[number][query.protein]))


class _IndexableJoint(_Joint):
    tile_shape = (1024, 1024)

    def shares(self, first: Ints, second: Ints) -> tuple[Floats, dict[str, Floats]]:
        values, shares = np.full(len(first), np.nan), dict[str, Floats]()
        for part, chosen, ends in self._by_part(first, second):
            values[chosen], own = part.shares(*ends)
            for cause, share in own.items():
                shares.setdefault(cause, np.zeros(len(first)))[chosen] = share
        return values, shares

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        values = np.full((len(rows), len(columns)), np.nan)
        best = np.zeros(values.shape, dtype=np.int8)
        for part, standing, own in zip(self._parts, self._standing, self._own_ids, strict=True):
            ours, theirs = standing[rows] > 0, standing[columns] > 0
            if (better := np.minimum.outer(standing[rows], standing[columns]) > best).any():
                scores = part.tile(own[rows[ours]], own[columns[theirs]])
                values[better] = scores[better[ours][:, theirs]]
                np.maximum(best, np.minimum.outer(standing[rows], standing[columns]), out=best)
        return values


def _best(standing: Ints) -> Ints:
    """For each column, the first screen of the highest standing, or -1."""
    return np.where(standing.any(axis=0), standing.argmax(axis=0), -1)
