"""Distances as tables: all of them, or the closest pairs."""

import numpy as np
import pandas as pd

from ppi.core.runtime import Runtime
from ppi.expression.clustering.profiles import Profiles, Tile

_DETAILS_AT_ONCE = 4096


def distance_matrix(profiles: Profiles, runtime: Runtime) -> pd.DataFrame:
    profiles.require_room(8 * len(profiles) ** 2, runtime)
    square = np.empty((len(profiles), len(profiles)))

    def store(tile: Tile) -> None:
        if tile.rows == tile.columns:
            square[tile.rows, tile.rows] = tile.distances + tile.distances.T
        else:
            square[tile.rows, tile.columns] = tile.distances
            square[tile.columns, tile.rows] = tile.distances.T

    for _ in profiles.map_tiles(store, runtime):
        pass
    names = profiles.names
    return pd.DataFrame(square, names.rename(profiles.axis), names.rename(None), copy=False)


def closest_pairs(profiles: Profiles, count: int, runtime: Runtime) -> pd.DataFrame:
    """The `count` closest pairs, closest first, with whatever more the distance can say of them."""

    def candidates(tile: Tile) -> np.ndarray:
        distances = tile.distances
        if tile.rows == tile.columns:
            distances[np.tril_indices_from(distances)] = np.inf
        rank = min(count, distances.size) - 1
        worst = np.partition(distances, rank, axis=None)[rank]
        rows, columns = np.nonzero((distances <= worst) & np.isfinite(distances))
        places = rows + tile.rows.start, columns + tile.columns.start
        return np.stack([distances[rows, columns], *places])

    held, worst = [], np.inf
    for found in profiles.map_tiles(candidates, runtime):
        held.append(found[:, found[0] <= worst])
        if sum(part.shape[1] for part in held) > 2 * count:
            held = [_first(held, count)]
            worst = held[0][0, -1]
    best = _first(held, count)
    first, second = best[1:].astype(np.int64)
    table = pd.DataFrame(
        {
            f"{profiles.axis}_a": profiles.names[first],
            f"{profiles.axis}_b": profiles.names[second],
            "distance": best[0],
        }
    )
    if (describe := profiles.distance.details) is None:
        return table
    details = []
    for top in range(0, len(table), _DETAILS_AT_ONCE):
        runtime.step("describing pairs", top, len(table))
        left, right = (profiles.values[side[top:][:_DETAILS_AT_ONCE]] for side in (first, second))
        details.append(describe(left, right, profiles.options))
    return table.join(pd.concat(details, ignore_index=True))


def _first(parts: list[np.ndarray], count: int) -> np.ndarray:
    """Of columns (distance, row, other row), the first `count` in that order."""
    joined = np.concatenate(parts, axis=1)
    return joined[:, np.lexsort(joined[::-1])[:count]]
