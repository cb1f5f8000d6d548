"""The likeliest of all protein pairs, a tile of them at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime, thread_map
from ppi.domains.arrays import Floats, Ints, Mask, pair_keys
from ppi.domains.model.model import Model
from ppi.domains.model.pairs import has_unseen_domain
from ppi.domains.model.prediction import Predictor, Tiled, score_tile
from ppi.domains.network.network import Network

_CELLS_AT_ONCE = 4_000_000
_MOST_ROWS = 1024


@dataclass(frozen=True, eq=False)
class Wanted:
    """The `top` pairs that have a protein of each set."""

    among: Mask
    against: Mask
    top: int
    least: float = 0.0
    new_only: bool = False


def screen(model: Model, wanted: Wanted, runtime: Runtime) -> pd.DataFrame:
    """Best first and then by id. Self pairs count if the model's did."""
    predictor, network, ids = model.predictor, model.network, model.annotation.proteins
    among, against = wanted.among & predictor.covers, wanted.against & predictor.covers
    covered = replace(wanted, among=among, against=against)
    leaders = Leaders(network, covered, has_unseen_domain(network))
    alone = np.flatnonzero(among & against & network.self_pairing)
    leaders.offer(*leaders.eligible(alone, alone, predictor.pairs(alone, alone)))
    first, second, probability = leaders.of_all_pairs(predictor, runtime)
    swap = ~(among[first] & against[second])
    first, second = np.where(swap, second, first), np.where(swap, first, second)
    names = pd.Index(network.protein_names, dtype="str")
    return pd.DataFrame(
        {
            "protein_a": ids.take(first),
            "protein_b": ids.take(second),
            "probability": probability,
            "known": leaders.is_known(first, second),
            "name_a": names.take(first),
            "name_b": names.take(second),
        }
    )


class Leaders:
    """The best pairs so far, in memory for about twice their number. Equals go by their ids.

    A pair with a protein of `unseen` is left out if it scores 0, which then says nothing.
    """

    def __init__(self, network: Network, wanted: Wanted, unseen: Mask | None = None) -> None:
        self._network, self._wanted, self._size = network, wanted, len(wanted.among)
        self._unseen = np.zeros(self._size, dtype=bool) if unseen is None else unseen
        # The value and the key of the last pair that can still get in. Threads read it as one.
        self._cutoff = wanted.least, self._size**2
        self._offers: list[tuple[Ints, Floats]] = [(np.zeros(0, dtype=int), np.zeros(0))]

    @one_blas_thread()
    def of_all_pairs(
        self, scorer: Predictor | Tiled, runtime: Runtime
    ) -> tuple[Ints, Ints, Floats]:
        """Offer every wanted pair of two different proteins, and rank the leaders."""

        def best_of(tile: tuple[Ints, Ints]) -> tuple[Ints, Floats]:
            rows, columns = tile
            values = score_tile(scorer, self._network.annotation, rows, columns)
            # The columns may start with the rows, whose pairs then come twice.
            if rows[0] == columns[0]:
                values[np.tril_indices(len(rows))] = np.nan
            row, column = np.divmod(np.flatnonzero(values >= self._cutoff[0]), len(columns))
            return self.eligible(rows[row], columns[column], values[row, column])

        tiles = list(_tiles(self._wanted.among, self._wanted.against))
        runtime.step("Scoring pairs", 0, len(tiles))
        for done, best in enumerate(thread_map(best_of, tiles), 1):
            runtime.step("Scoring pairs", done, len(tiles))
            self.offer(*best)
        keys, values = self._ranked()
        return keys // self._size, keys % self._size, values

    def eligible(self, first: Ints, second: Ints, values: Floats) -> tuple[Ints, Floats]:
        """The keys and values of those pairs that may get in."""
        (least, last), keys = self._cutoff, pair_keys(first, second, self._size)
        kept = np.flatnonzero((values > least) | ((values == least) & (keys <= last)))
        first, second, keys, values = first[kept], second[kept], keys[kept], values[kept]
        fit = self._network.share_a_screen(first, second)
        fit &= (values > 0) | ~(self._unseen[first] | self._unseen[second])
        if self._wanted.new_only:
            fit &= ~self.is_known(first, second)
        if fit.sum() > (top := self._wanted.top):
            fit &= values >= np.partition(values[fit], -top)[-top]
        return keys[fit], values[fit]

    def is_known(self, first: Ints, second: Ints) -> Mask:
        return np.append(self._network.listed.positive, False)[self._network.find(first, second)]

    def offer(self, keys: Ints, values: Floats) -> None:
        self._offers.append((keys, values))
        if sum(len(held) for held, _ in self._offers) >= 2 * self._wanted.top:
            self._offers = [self._ranked()]
            self._cutoff = self._offers[0][1][-1], self._offers[0][0][-1]

    def _ranked(self) -> tuple[Ints, Floats]:
        keys, values = (np.concatenate(parts) for parts in zip(*self._offers, strict=True))
        order = np.lexsort((keys, -values))[: self._wanted.top]
        return keys[order], values[order]


def _tiles(among: Mask, against: Mask) -> Iterator[tuple[Ints, Ints]]:
    """Rows and columns that hold each pair with a protein of each set."""
    both, only_among, only_against = map(
        np.flatnonzero, (among & against, among & ~against, against & ~among)
    )
    everyone = np.concatenate([both, only_among, only_against])
    height = int(np.clip(_CELLS_AT_ONCE // max(len(everyone), 1), 1, _MOST_ROWS))
    fewer, more = sorted([only_among, only_against], key=len)
    for top in range(0, len(fewer), height):
        yield fewer[top : top + height], more
    # The smallest first, which raise the cutoff for the others at little cost.
    for top in reversed(range(0, len(both), height)):
        yield both[top : top + height], everyone[top:]
