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
from ppi.domains.network.network import Network
from ppi.domains.queries.sites import pair_table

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
    predictor, network = model.predictor, model.network
    among, against = wanted.among & predictor.covers, wanted.against & predictor.covers
    covered, unseen = replace(wanted, among=among, against=against), has_unseen_domain(network)

    def admits(first: Ints, second: Ints, values: Floats) -> Mask:
        # For a protein with a domain that was never seen, a 0 says nothing.
        told = (values > 0) | ~(unseen[first] | unseen[second])
        return told & ((first != second) | network.self_pairing[first])

    first, second, probability = best_pairs(network, predictor.tile, admits, covered, runtime)
    swap = ~(among[first] & against[second])
    first, second = np.where(swap, second, first), np.where(swap, first, second)
    return pair_table(network, first, second, probability=probability)


@one_blas_thread()
def best_pairs(
    network: Network,
    score: Callable[[Ints, Ints], Floats],
    admits: Callable[[Ints, Ints, Floats], Mask],
    wanted: Wanted,
    runtime: Runtime,
) -> tuple[Ints, Ints, Floats]:
    """Ranked, in memory for about twice their number. Equals go by their ids."""
    size, top = len(wanted.among), wanted.top
    # The value and the key of the last pair that can still get in. Threads read it as one.
    cutoff = wanted.least, size**2

    def best_of(tile: tuple[Ints, Ints]) -> tuple[Ints, Floats]:
        (rows, columns), values, (least, last) = tile, score(*tile), cutoff
        # The columns may start with the rows, whose pairs then come twice.
        if rows[0] == columns[0]:
            values[np.tril_indices(len(rows), -1)] = np.nan
        row, column = np.divmod(np.flatnonzero(values >= least), len(columns))
        keys, values = pair_keys(rows[row], columns[column], size), values[row, column]
        kept = np.flatnonzero((values > least) | (keys <= last))
        first, second = rows[row[kept]], columns[column[kept]]
        keys, values = keys[kept], values[kept]
        fit = network.share_a_screen(first, second) & admits(first, second, values)
        if wanted.new_only:
            fit &= ~network.interacts(first, second)
        if fit.sum() > top:
            fit &= values >= np.partition(values[fit], -top)[-top]
        return keys[fit], values[fit]

    tiles = list(_tiles(wanted.among, wanted.against))
    held: list[tuple[Ints, Floats]] = [(np.zeros(0, dtype=int), np.zeros(0))]
    runtime.step("Scoring pairs", 0, len(tiles))
    for done, best in enumerate(thread_map(best_of, tiles), 1):
        runtime.step("Scoring pairs", done, len(tiles))
        held.append(best)
        if (is_full := sum(len(keys) for keys, _ in held) >= 2 * top) or done == len(tiles):
            keys, values = map(np.concatenate, zip(*held, strict=True))
            order = np.lexsort((keys, -values))[:top]
            held = [(keys[order], values[order])]
            cutoff = (values[order[-1]], keys[order[-1]]) if is_full else cutoff
    return held[0][0] // size, held[0][0] % size, held[0][1]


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
