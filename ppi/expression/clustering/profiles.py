"""The rows of a matrix that can be compared, and the distances between all of them."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from ppi.core.blas import one_blas_thread
from ppi.core.errors import InputError, LimitError
from ppi.core.multiple_testing import adjust
from ppi.core.runtime import Runtime, thread_map
from ppi.expression.arrays import account_of
from ppi.expression.clustering.correlation import FEWEST_SHARED, varies
from ppi.expression.clustering.distances import DEFAULT_DISTANCE, DISTANCES

Axis: TypeAlias = Literal["gene", "sample"]

_BLOCK_ROWS = 512  # a block's products stay near the cache, and its rows' preparation is cheap
_BLOCK_VALUES = 2**22  # and so that long rows do not make a block large
_DETAILS_AT_ONCE = 4096


class Profiles:
    """A matrix's genes or samples, less those to which the distance cannot be measured."""

    def __init__(
        self,
        matrix: pd.DataFrame,
        axis: Axis = "gene",
        distance: str = DEFAULT_DISTANCE,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        row = DISTANCES[distance]
        if row.of_series and axis == "sample":
            raise InputError(f"The {distance} distance compares genes over time, not samples.")
        table = matrix if axis == "gene" else matrix.T
        names, values = table.index, table.to_numpy(dtype=np.float64, na_value=np.nan)
        if (infinite := np.isinf(values).any(axis=1)).any():
            raise InputError(f"The {axis} {names[infinite][0]} has an infinite value.")
        present = np.isfinite(values).sum(axis=1)
        faults = {"no values": present == 0}
        if row.of_shape and values.size:
            faults[f"fewer than {FEWEST_SHARED} values"] = present < FEWEST_SHARED
            faults["constant values"] = ~varies(values)
        account, usable = account_of(names, faults), ~np.any(list(faults.values()), axis=0)
        if usable.sum() < 2:
            left_out = account["left_out"].items()
            reasons = "".join(f"; {each['count']:,} with {why}" for why, each in left_out)
            raise InputError(
                f"Fewer than two of the {len(values):,} {axis}s can be compared by the "
                f"{distance} distance{reasons}."
            )
        self.axis, self.distance, self.options = axis, row, row.parse(options or {})
        self.names, self.values = names[usable], np.ascontiguousarray(values[usable])
        self.source_rows = np.flatnonzero(usable)  # where each stands along its axis of the matrix
        self.account, self.pairs_without_distance = account, 0

    def __len__(self) -> int:
        return len(self.names)

    def summary(self) -> dict[str, Any]:
        summary = self.account | {"pairs_without_distance": self.pairs_without_distance}
        summary |= {"distance": self.distance.name, "distance_options": self.options.as_dict()}
        if self.pairs_without_distance:
            summary["notes"] = [
                f"{self.pairs_without_distance:,} pairs share too few values to be compared, and "
                "were taken to be unrelated."
            ]
        return summary

    def strips(self, runtime: Runtime) -> Iterator[tuple[int, np.ndarray]]:
        """The upper triangle of the distance matrix, a few hundred rows at a time.

        Each strip comes with its first row, which is also its first column. It is 0 from the
        diagonal down. A pair without a distance gets that of unrelated rows.
        """
        count, values, unrelated = len(self), self.values, 1.0
        if not self.distance.of_shape:  # the root mean square distance between two rows
            variances = np.nanvar(values[:, np.isfinite(values).any(axis=0)], axis=0)
            unrelated = np.sqrt(2 * variances.mean() * values.shape[1])
        side = int(np.clip(_BLOCK_VALUES // values.shape[1], 64, _BLOCK_ROWS))
        blocks = [values[top : top + side] for top in range(0, count, side)]

        def between(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            return self.distance.function(left, right, self.options)

        runtime.step("distances", 0, count**2)
        between(values[:1], values[1:2])  # so that threads do not all compile or simulate the same
        self.pairs_without_distance = 0
        for number, block in enumerate(blocks):
            with one_blas_thread():
                strip = np.hstack(list(thread_map(partial(between, block), blocks[number:])))
            strip[np.tril_indices(len(strip))] = 0
            undefined = np.isnan(strip)
            strip[undefined] = unrelated
            self.pairs_without_distance += int(np.count_nonzero(undefined))
            yield number * side, strip
            runtime.step("distances", count**2 - (strip.shape[1] - len(strip)) ** 2, count**2)

    def require_room_for_square(self, runtime: Runtime) -> None:
        if (needed := 8 * len(self) ** 2) > runtime.memory_limit:
            raise LimitError(
                f"The distances between {len(self):,} {self.axis}s need {needed / 2**30:.1f} GiB, "
                f"and the limit is {runtime.memory_limit / 2**30:.1f} GiB. Keep fewer genes with "
                "`most_variable`; k-means and the closest pairs need no such room."
            )


def distance_matrix(profiles: Profiles, runtime: Runtime) -> pd.DataFrame:
    profiles.require_room_for_square(runtime)
    names, square = profiles.names, np.zeros((len(profiles), len(profiles)))
    for top, strip in profiles.strips(runtime):
        square[top : top + len(strip), top:] = strip
        square[top:, top : top + len(strip)] += strip.T
    return pd.DataFrame(square, names.rename(profiles.axis), names.rename(None), copy=False)


def closest_pairs(profiles: Profiles, count: int, runtime: Runtime) -> pd.DataFrame:
    """The `count` closest pairs, closest first, with whatever more the distance can say of them."""
    best = np.empty((3, 0))  # distance, row and other row
    for top, strip in profiles.strips(runtime):
        strip[np.tril_indices(len(strip))] = np.inf
        rank = min(count, strip.size) - 1
        worst = best[0, -1] if best.shape[1] == count else np.partition(strip, rank, None)[rank]
        rows, columns = np.nonzero((strip <= worst) & np.isfinite(strip))
        best = np.hstack([best, [strip[rows, columns], rows + top, columns + top]])
        best = best[:, np.argsort(best[0], kind="stable")[:count]]
    pairs, axis = best[1:].astype(np.int64), profiles.axis
    first, second = (profiles.names[side] for side in pairs)
    table = pd.DataFrame({f"{axis}_a": first, f"{axis}_b": second, "distance": best[0]})
    if (describe := profiles.distance.details) is None:
        return table
    details = []
    for top in range(0, len(table), _DETAILS_AT_ONCE):
        runtime.step("describing pairs", top, len(table))
        left, right = profiles.values[pairs[:, top : top + _DETAILS_AT_ONCE]]
        details.append(describe(left, right, profiles.options))
    table = table.join(pd.concat(details, ignore_index=True))
    # These are the best of all pairs, so every pair counts as a test.
    return table.assign(q_value=adjust(table["p_value"], tests=math.comb(len(profiles), 2)))
