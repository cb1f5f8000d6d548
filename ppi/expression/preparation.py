"""Preparing a matrix: its genes are filtered, its samples levelled and its values transformed."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.expression.arrays import account_of, as_matrix, sample_rows
from ppi.expression.levels import FEWEST_GENES, Reference, Unchanged
from ppi.expression.options import Preparation
from ppi.expression.transforms import ArrayTransform, ValueTransform, scale_genes

# Whose levels are taken out by default: raw values', those of logarithms too if they differ, or
# those of all samples in any case, since new ones are to come.
Levelling = Literal["raw", "all", "new too"]

_ON_THE_FLOOR = "never above the floor"
_FEWEST_READS = 10
# A lowest value that this share of the matrix has is a floor that someone put there.
_PILED_SHARE = 0.01
_SHALLOW = 0.1  # of the median library's reads


@dataclass(frozen=True)
class Prepared:
    """The `kept` genes' values after both transforms; missing values are still missing.

    `left_out` has a mask of genes for each reason. If the samples' `levels` were taken out,
    `reference` measures those of other samples.
    """

    values: np.ndarray
    kept: np.ndarray
    left_out: dict[str, np.ndarray]
    value_transform: ValueTransform
    array_transform: ArrayTransform
    reference: Reference | None
    levels: np.ndarray | None

    @property
    def depths(self) -> np.ndarray | None:
        """Of counts: each sample's reads for one unit of its unlogged, prepared values."""
        plain = self.value_transform.counts and not self.array_transform.standardize
        return np.exp2(self.levels) if plain and self.levels is not None else None

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Prepare other samples in the same way, from their values of all the genes."""
        reference, values = self.reference, self.value_transform.measured(values)
        levels = None if reference is None else reference.levels(values.take(reference.genes, 1))
        transformed = self.value_transform.apply(values.take(self.kept, 1), levels)
        return self.array_transform.apply_in_place(transformed)

    def summary(self, original: np.ndarray, genes: pd.Index) -> dict[str, Any]:
        transform = self.value_transform
        measured = transform.measured(original)
        raised = 0 if transform.floor is None else int(np.sum(measured < transform.floor))
        lowered = 0 if transform.ceiling is None else int(np.sum(original > transform.ceiling))
        facts = vars(transform) | {"raised_to_floor": raised, "lowered_to_ceiling": lowered}
        notes = ["The values were taken to be read counts."] if transform.counts else []
        if transform.log:
            notes.append("The work was done on log2 of the values.")
        if transform.zero_is_missing and (zeros := np.sum(original == 0)):
            notes.append(
                f"{zeros:,} zeros lie far below all other values, and were taken as not measured."
            )
        if raised:
            notes.append(f"{raised:,} values were raised to a floor of {transform.floor:.3g}.")
        if self.levels is not None:
            facts["level_span"] = span = float(np.exp2(np.ptp(self.levels)))
            notes.append(
                f"Each sample's overall level was taken out; the highest was {span:.3g} times the "
                "lowest."
            )
        return {"genes": account_of(genes, self.left_out), "values": facts, "notes": notes}


def prepare(
    values: np.ndarray,
    preparation: Preparation,
    smallest_class: int = 2,
    levelling: Levelling = "raw",
    unchanged: Unchanged | None = None,
    keep_all: bool = False,
) -> Prepared:
    """Fit every step but the scaling of genes to these samples, and apply it to them."""
    transform = ValueTransform.fit(values, preparation)
    values = transform.measured(values)
    left_out = {} if keep_all else _failing_genes(values, transform, preparation, smallest_class)
    kept = np.arange(values.shape[1]) if keep_all else _kept_genes(left_out)
    reference = levels = None
    replaced = (preparation.quantiles or preparation.standardizes_arrays) and not transform.counts
    by_default = (transform.log or levelling != "raw") and not replaced
    if preparation.level == "yes" or (preparation.level == "auto" and by_default):
        insist = preparation.level == "yes" or levelling == "new too" or transform.counts
        transform, reference, levels = _fit_levels(values, transform, insist, unchanged)
    if preparation.level == "yes" and levels is None:
        raise InputError(f"`level` needs {FEWEST_GENES} genes or more that stay above any floor.")
    done = transform.apply(values if len(kept) == values.shape[1] else values.take(kept, 1), levels)
    # Some genes were off the floor only through their samples' levels.
    if left_out and (flat := np.fmin.reduce(done) == np.fmax.reduce(done)).any():
        left_out["constant" if transform.floor is None else _ON_THE_FLOOR][kept[flat]] = True
        kept, done = _kept_genes(left_out), done.compress(~flat, axis=1)
    by_array = ArrayTransform.fit(done, preparation)
    by_array.apply_in_place(done)
    return Prepared(done, kept, left_out, transform, by_array, reference, levels)


def prepare_matrix(
    matrix: pd.DataFrame,
    preparation: Preparation | None = None,
    smallest_class: int = 2,
    levelling: Levelling = "raw",
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A prepared genes-by-samples table and its summary."""
    preparation = preparation or Preparation()
    original = sample_rows(matrix)
    prepared = prepare(original, preparation, smallest_class, levelling)
    values = scale_genes(prepared.values, preparation)
    table = as_matrix(values, matrix.index[prepared.kept], matrix.columns)
    return table, prepared.summary(original, matrix.index)


def _failing_genes(
    values: np.ndarray, transform: ValueTransform, preparation: Preparation, smallest_class: int
) -> dict[str, np.ndarray]:
    """A mask of genes for each reason to leave one out."""
    extremes = [np.fmin.reduce(values), np.fmax.reduce(values)]
    lowest, highest = np.clip(extremes, transform.floor, transform.ceiling)
    tests = {
        "no values": np.isnan(lowest),
        "too many missing values": np.isnan(values).mean(axis=0) > preparation.max_missing,
        _ON_THE_FLOOR: highest <= (-np.inf if transform.floor is None else transform.floor),
        "constant": highest == lowest,
    }
    if transform.counts:  # As edgeR's filterByExpr: ten reads at the median depth, in one class.
        depths = np.nansum(values, axis=1, keepdims=True)
        enough = values >= np.maximum(_FEWEST_READS * depths / (np.median(depths) or 1), 1)
        needed = min(smallest_class, 3 + 0.7 * smallest_class, len(values))
        tests["too few reads"] = enough.sum(axis=0) < needed
    if (fold := preparation.min_fold) is not None:
        least = fold * lowest if transform.unlogged else lowest + np.log2(fold)
        tests["under min_fold"] = highest <= least
    if preparation.min_range is not None:
        tests["under min_range"] = highest - lowest <= preparation.min_range
    return tests


def _kept_genes(left_out: dict[str, np.ndarray]) -> np.ndarray:
    kept = np.flatnonzero(~np.any(list(left_out.values()), axis=0))
    if not kept.size:
        counts = ", ".join(f"{reason}: {m.sum()}" for reason, m in left_out.items() if m.any())
        raise InputError(f"No gene is left after the filter ({counts}).")
    return kept


def _fit_levels(
    values: np.ndarray, transform: ValueTransform, insist: bool, unchanged: Unchanged | None
) -> tuple[ValueTransform, Reference | None, np.ndarray | None]:
    """The transform that goes with the levels, their reference, and the levels.

    There are none if they cannot be measured or, unless the caller insists, do not differ.
    """
    lowest = float(np.fmin.reduce(values, axis=None))
    piled = np.count_nonzero(values == lowest) > max(_PILED_SHARE * values.size, len(values))
    floors = [lowest if piled else None, transform.floor, 0 if transform.unlogged else None]
    floor = max((each for each in floors if each is not None), default=-np.inf)
    deep = np.ones(len(values), dtype=bool)
    if transform.counts:
        deep = (reads := np.nansum(values, axis=1)) >= _SHALLOW * np.median(reads)
    reference = Reference.fit(values if deep.all() else values[deep], transform.unlogged, floor)
    if reference is not None and unchanged is not None:
        usable = values if deep.all() else np.where(deep[:, None], values, np.nan)
        reference = reference.narrowed(usable, unchanged)
    if reference is not None and not deep.all():
        # A shallow library's log ratios would be only those of the genes that happened on a read.
        reference = replace(reference, by_total=True)
    if reference is None and transform.counts:
        reference = Reference.of_totals(values)
    if reference is None:
        return transform, None, None
    steady = values.take(reference.genes, axis=1)
    levels = reference.levels(steady)
    if not (insist or reference.levels_differ(steady, levels)):
        return transform, None, None
    if piled and floor == lowest and not transform.counts and (lowest or not transform.unlogged):
        # A floor that came with the data hid more of the dim samples, and must hide as much of all.
        dim = min(float(np.quantile(levels, 0.1, method="lower")), 0)
        raised = lowest / 2**dim if transform.unlogged else lowest - dim
        transform = replace(transform, floor=raised, censored=lowest)
    return transform, reference, levels
