"""The compiled loops of DPEA, which solves a small problem of its own for every domain pair."""

import math
from typing import NamedTuple

import numpy as np

from ppi.domains.arrays import Floats, Ints
from ppi_solvers.compiling import compiled

MOST_SWEEPS = 10_000


class Evidence(NamedTuple):
    """The interacting rows × columns, compressed both ways."""

    row_starts: Ints
    row_columns: Ints
    column_starts: Ints
    column_rows: Ints
    # How many interactions each row stands for.
    interactions: Floats
    # For each column, the pairs that hold it and do not interact, and one more from the prior.
    failures: Floats


@compiled(error_model="numpy")
def sweep(evidence: Evidence, columns: Ints, copies: Floats, rates: Floats, sums: Floats) -> float:
    """Move each column's rate in turn, and its rows' sums with it; give the largest relative move.

    At the optimum the odds against the column and against its interactions add up to its failures.
    The reciprocal of that total is nearly linear in the rate, so Newton's method is applied to it.
    """
    largest = 0.0
    for column in columns:
        start, stop = evidence.column_starts[column], evidence.column_starts[column + 1]
        total = 1 / math.expm1(rates[column])
        slope = total * (1 + total)
        for entry in range(start, stop):
            row = evidence.column_rows[entry]
            odds = 1 / math.expm1(sums[row])
            total += evidence.interactions[row] * odds
            slope += evidence.interactions[row] * odds * (1 + odds) * copies[column]
        move = max(total * (total / evidence.failures[column] - 1) / slope, -rates[column] / 2)
        rates[column] += move
        largest = max(largest, abs(move) / rates[column])
        for entry in range(start, stop):
            sums[evidence.column_rows[entry]] += move * copies[column]
    return largest


@compiled(error_model="numpy")
def exclusion_scores(
    evidence: Evidence,
    columns: Ints,
    copies: Floats,
    fitted_rates: Floats,
    fitted_sums: Floats,
    floor: float,
    tolerance: float,
) -> Floats:
    """Σ ln(p / p′) for a candidate of each column; p′ is with it held at the floor and all that
    share an interaction with it refitted."""
    copies, rates, sums = copies.copy(), fitted_rates.copy(), fitted_sums.copy()
    scores = np.zeros(len(columns))
    neighbours, met_by = np.empty(len(rates), np.int64), np.full(len(rates), -1)
    for place, column in enumerate(columns):
        rows = _rows_of(evidence, column)
        copies[column] -= 1
        count = 0
        for row in rows:
            sums[row] -= math.log1p(-floor) + rates[column]
            for entry in range(evidence.row_starts[row], evidence.row_starts[row + 1]):
                other = evidence.row_columns[entry]
                if met_by[other] != column and copies[other]:
                    met_by[other], neighbours[count] = column, other
                    count += 1
        for _ in range(MOST_SWEEPS):
            if sweep(evidence, neighbours[:count], copies, rates, sums) <= tolerance:
                break
        for row in rows:
            ratio = max(-math.expm1(-fitted_sums[row]), floor) / max(-math.expm1(-sums[row]), floor)
            scores[place] += evidence.interactions[row] * math.log(ratio)
            sums[row] = fitted_sums[row]
        copies[column] += 1
        for other in neighbours[:count]:
            rates[other] = fitted_rates[other]
            for row in _rows_of(evidence, other):
                sums[row] = fitted_sums[row]
    return scores


@compiled()
def _rows_of(evidence: Evidence, column: int) -> Ints:
    return evidence.column_rows[evidence.column_starts[column] : evidence.column_starts[column + 1]]
