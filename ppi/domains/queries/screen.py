"""The likeliest of all protein pairs, a tile of them at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ppi.core.blas import one_blas_thread
from ppi.core.runtime import Runtime, thread_map
from ppi.domains.arrays import Floats, Ints, Mask, pair_keys
from ppi.domains.model.model import Model
from ppi.domains.model.pairs import has_unseen_domain
from ppi.domains.model.prediction import Predictor, Query, Tiled
from ppi.domains.network.names import protein_names
from ppi.domains.network.network import Network

_ROWS_AT_ONCE = 32
_TRIED_FIRST = 5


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
    unseen, leaders = has_unseen_domain(network), Leaders(network, covered)

    def is_told(first: Ints, second: Ints, probability: Floats) -> Mask:
        return (probability > 0) | ~(unseen[first] | unseen[second])

    alone = np.flatnonzero(among & against & network.self_pairing)
    leaders.offer(*leaders.sifted(alone, alone, predictor.pairs(alone, alone), is_told))
    first, second, probability = leaders.of_all_pairs(predictor, runtime, is_told)
    known = leaders.is_known(first, second)
    swap = ~(among[first] & against[second])
    first, second = np.where(swap, second, first), np.where(swap, first, second)
    names = pd.Index(protein_names(network), dtype="str")
    return pd.DataFrame(
        {
            "protein_a": ids.take(first),
            "protein_b": ids.take(second),
            "probability": probability,
            "known": known,
            "name_a": names.take(first),
            "name_b": names.take(second),
        }
    )


Condition = Callable[[Ints, Ints, Floats], Mask]


class Leaders:
    """The best pairs so far, in memory for about twice their number. Equals go by their ids."""

    def __init__(self, network: Network, wanted: Wanted) -> None:
        self._network, self._wanted, self._size = network, wanted, len(wanted.among)
        known = network.listed[network.listed.positive]
        self._known = np.append(pair_keys(known.first, known.second, self._size), self._size**2)
        # The value and the key of the last pair that can still get in. Threads read it as one.
        self._bar = wanted.least, self._size**2
        self._offers: list[tuple[Ints, Floats]] = [(np.zeros(0, dtype=int), np.zeros(0))]
        self._held = 0

    @one_blas_thread()
    def of_all_pairs(
        self, scorer: Predictor | Tiled, runtime: Runtime, condition: Condition | None = None
    ) -> tuple[Ints, Ints, Floats]:
        """Offer every wanted pair of two different proteins, and rank the leaders."""

        def best_of(tile: tuple[Ints, Ints, bool]) -> tuple[Ints, Floats]:
            rows, columns, of_one_group = tile
            values = self._scores(scorer, rows, columns)

            def sifted(places: Ints) -> tuple[Ints, Floats]:
                row, column = np.divmod(places, len(columns))
                if of_one_group:
                    once = rows[row] < columns[column]
                    row, column = row[once], column[once]
                return self.sifted(rows[row], columns[column], values[row, column], condition)

            places, top = np.flatnonzero(values >= self._bar[0]), self._wanted.top
            # While the bar is low, a tile's few best nearly always make the rest needless.
            if len(places) > (few := _TRIED_FIRST * top) > 0:
                passing = values.ravel()[places]
                best = sifted(places[passing >= np.partition(passing, -few)[-few]])
                if len(best[0]) >= top:
                    return best
            return sifted(places)

        is_tiled = isinstance(scorer, Tiled)
        tiles = list(self._tiles(scorer))
        runtime.step("Scoring pairs", 0, len(tiles))
        for done, best in enumerate((thread_map if is_tiled else map)(best_of, tiles), 1):
            runtime.step("Scoring pairs", done, len(tiles))
            self.offer(*best)
        keys, values = self._ranked()
        return keys // self._size, keys % self._size, values

    def sifted(
        self, first: Ints, second: Ints, values: Floats, condition: Condition | None
    ) -> tuple[Ints, Floats]:
        """The keys and values of those pairs that may get in."""
        (least, last), keys = self._bar, pair_keys(first, second, self._size)
        kept = np.flatnonzero((values > least) | ((values == least) & (keys <= last)))
        first, second, keys, values = first[kept], second[kept], keys[kept], values[kept]
        fit = self._network.share_a_screen(first, second)
        if condition:
            fit &= condition(first, second, values)
        if self._wanted.new_only:
            fit &= ~self.is_known(first, second)
        if fit.sum() > (top := self._wanted.top):
            fit &= values >= np.partition(values[fit], -top)[-top]
        return keys[fit], values[fit]

    def is_known(self, first: Ints, second: Ints) -> Mask:
        keys = pair_keys(first, second, self._size)
        return self._known[self._known.searchsorted(keys)] == keys

    def offer(self, keys: Ints, values: Floats) -> None:
        self._offers.append((keys, values))
        self._held += len(keys)
        if self._held >= 2 * self._wanted.top:
            keys, values = self._ranked()
            self._offers, self._held = [(keys, values)], len(keys)
            self._bar = values[-1], keys[-1]

    def _ranked(self) -> tuple[Ints, Floats]:
        keys, values = (np.concatenate(parts) for parts in zip(*self._offers, strict=True))
        order = np.lexsort((keys, -values))[: self._wanted.top]
        return keys[order], values[order]

    def _scores(self, scorer: Predictor | Tiled, rows: Ints, columns: Ints) -> Floats:
        if isinstance(scorer, Tiled):
            return scorer.tile(rows, columns)
        domains_of = self._network.annotation.domains_of
        queries = (Query(domains_of(protein), protein) for protein in rows.tolist())
        return np.array([scorer.against_all(query)[columns] for query in queries])

    def _tiles(self, scorer: Predictor | Tiled) -> Iterator[tuple[Ints, Ints, bool]]:
        """Rows, columns, and whether they are of one group, so that some pairs come twice."""
        among, against = self._wanted.among, self._wanted.against
        height, width = (
            scorer.tile_shape if isinstance(scorer, Tiled) else (_ROWS_AT_ONCE, self._size)
        )
        # A tile is quickest where all its proteins were screened, or none of one side.
        kind = (among + 2 * against) * 2 + (self._network.main.screened & (width < self._size))
        groups = [np.flatnonzero(kind == k) for k in np.unique(kind[among | against])[::-1]]
        for place, ours in enumerate(groups):
            for theirs in groups[place:]:
                one, other = ours[0], theirs[0]
                if not ((among[one] and against[other]) or (against[one] and among[other])):
                    continue
                rows, columns = sorted([ours, theirs], key=len)
                for top in range(0, len(rows), height):
                    for left in range(top if ours is theirs else 0, len(columns), width):
                        yield rows[top : top + height], columns[left : left + width], ours is theirs
