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
from ppi.domains.model.prediction import Explanation, Fitted, Predictor, Query, score_tile
from ppi.domains.network.annotation import Annotation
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
    parts = []
    for number, state in enumerate(states):
        if state is not None:
            alone = network.alone(number)
            predictor = state.predictor(alone, _tables_of(fitted, number))
            parts.append((network.screens[number], alone.annotation, predictor))
    return parts[0][2] if len(network.screens) == 1 else _Joint(*zip(*parts, strict=True))


class _Joint:
    def __init__(
        self,
        screens: Sequence[Screen],
        annotations: Sequence[Annotation],
        parts: Sequence[Predictor],
    ) -> None:
        self._annotations, self._parts = annotations, parts
        self._own_ids = [np.cumsum(screen.members) - 1 for screen in screens]
        # Screens × proteins: 0 if it is not covered, 1 if it is, and 2 if it was screened too.
        self._coverage = np.zeros((len(screens), len(screens[0].members)), dtype=np.int8)
        for row, screen, part in zip(self._coverage, screens, self._parts, strict=True):
            row[screen.members] = part.covers * (1 + screen.screened[screen.members])
        self.covers: Mask = self._coverage.max(axis=0) > 0

    def pairs(self, first: Ints, second: Ints) -> Floats:
        values = np.full(len(first), np.nan)
        for number, chosen in _answering(self._coverage[:, first], self._coverage[:, second]):
            own = self._own_ids[number]
            values[chosen] = self._parts[number].pairs(own[first[chosen]], own[second[chosen]])
        return values

    def against_all(self, query: Query) -> Floats:
        values = np.full(len(self.covers), np.nan)
        for part, asked, chosen, own in self._for_query(query, slice(None)):
            values[chosen] = part.against_all(asked)[own]
        return values

    def tile(self, rows: Ints, columns: Ints) -> Floats:
        values = np.full((len(rows), len(columns)), np.nan)
        for number, chosen in _answering(
            self._coverage[:, rows, None], self._coverage[:, None, columns]
        ):
            ours, theirs, own = chosen.any(axis=1), chosen.any(axis=0), self._own_ids[number]
            ends = own[rows[ours]], own[columns[theirs]]
            scores = score_tile(self._parts[number], self._annotations[number], *ends)
            values[chosen] = scores[chosen[ours][:, theirs]]
        return values

    def explain(self, query: Query, partners: Ints) -> Explanation:
        terms, other = [], dict[str, Floats]()
        for part, asked, chosen, own in self._for_query(query, partners):
            found = part.explain(asked, own)
            domains = found.query_domain, found.partner_domain
            terms.append((np.flatnonzero(chosen)[found.partner], *domains, found.share))
            for cause, shares in found.other.items():
                other.setdefault(cause, np.zeros(len(partners)))[chosen] = shares
        if not terms:
            return Explanation.of_causes({})
        partner, ours, theirs, share = map(np.concatenate, zip(*terms, strict=True))
        order = np.argsort(partner, kind="stable")
        return Explanation(partner[order], ours[order], theirs[order], share[order], other)

    def _for_query(
        self, query: Query, partners: Ints | slice
    ) -> Iterator[tuple[Predictor, Query, Mask, Ints]]:
        """Each screen's predictor, the query in its ids, its partners, and their ids in it."""
        protein, theirs = query.protein, self._coverage[:, partners]
        for number, chosen in _answering(
            theirs if protein is None else self._coverage[:, [protein]], theirs
        ):
            own = self._own_ids[number]
            asked = query if protein is None else Query(query.domains, int(own[protein]))
            yield self._parts[number], asked, chosen, own[partners][chosen]


def _answering(ours: Ints, theirs: Ints) -> Iterator[tuple[int, Mask]]:
    """From both proteins' coverage in each screen: the screens that answer, and for which pairs."""
    coverage = np.minimum(ours, theirs)
    best = coverage.max(axis=0)
    unanswered = best > 0
    for number, own in enumerate(coverage):
        if (chosen := unanswered & (own == best)).any():
            unanswered &= ~chosen
            yield number, chosen
