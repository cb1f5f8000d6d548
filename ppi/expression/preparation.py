"""Preparing a matrix: its genes are filtered, its samples levelled and its values transformed."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.expression.arrays import as_matrix, sample_rows
from ppi.expression.gene_filter import ON_THE_FLOOR, failing_genes, gene_account, kept_genes
from ppi.expression.levels import FEWEST_GENES, Reference, Unchanged
from ppi.expression.options import Preparation
from ppi.expression.transforms import ArrayTransform, ValueTransform, scale_genes

# Whose levels are taken out by default: raw values', those of logarithms too if they differ, or
# those of all samples in any case, since new ones are to come.
Levelling = Literal["raw", "all", "new too"]

# A lowest value that this share of the matrix has is a floor that someone put there.
_PILED_SHARE = 0.01


@dataclass(frozen=True)
class Prepared:
    """Training values after the filter and both transforms; missing values are still missing.

    If the samples' `levels` were taken out, `reference` measures those of other samples.
    """

    values: np.ndarray
    kept: np.ndarray
    left_out: dict[str, np.ndarray]
    value_transform: ValueTransform
    array_transform: ArrayTransform
    reference: Reference | None
    levels: np.ndarray | None

    def summary(self, original: np.ndarray, genes: pd.Index) -> dict[str, Any]:
        summary = self.value_transform.summary(original)
        if self.levels is not None:
            span = float(np.exp2(np.ptp(self.levels)))
            summary["values"]["level_span"] = span
            summary["notes"].append(
                f"Each sample's overall level was taken out; the highest was {span:.3g} times the "
                "lowest."
            )
        return {"genes": gene_account(self.left_out, genes).as_dict(), **summary}


def prepare(
    values: np.ndarray,
    preparation: Preparation,
    smallest_class: int = 2,
    levelling: Levelling = "raw",
    unchanged: Unchanged | None = None,
) -> Prepared:
    transform = ValueTransform.fit(values, preparation)
    left_out = failing_genes(values, transform, preparation, smallest_class)
    kept = kept_genes(left_out)
    reference = levels = None
    replaced = (preparation.quantiles or preparation.standardizes_arrays) and not transform.counts
    by_default = (transform.log or levelling != "raw") and not replaced
    if preparation.level == "yes" or (preparation.level == "auto" and by_default):
        insist = preparation.level == "yes" or levelling == "new too" or transform.counts
        transform, reference, levels = fit_levels(values, transform, insist, unchanged)
    if preparation.level == "yes" and levels is None:
        raise InputError(f"`level` needs {FEWEST_GENES} genes or more that stay above any floor.")
    prepared = transform.apply(
        values if len(kept) == values.shape[1] else values.take(kept, 1), levels
    )
    # Some genes were off the floor only through their samples' levels.
    if levels is not None and (flat := np.fmin.reduce(prepared) == np.fmax.reduce(prepared)).any():
        left_out["constant" if transform.floor is None else ON_THE_FLOOR][kept[flat]] = True
        kept, prepared = kept_genes(left_out), prepared[:, ~flat]
    arrays = ArrayTransform.fit(prepared, preparation)
    prepared = arrays.apply_in_place(prepared)
    return Prepared(prepared, kept, left_out, transform, arrays, reference, levels)


def fit_levels(
    values: np.ndarray, transform: ValueTransform, insist: bool, unchanged: Unchanged | None = None
) -> tuple[ValueTransform, Reference | None, np.ndarray | None]:
    """The transform that goes with the levels, their reference, and the levels.

    There are none if they cannot be measured or, unless the caller insists, do not differ.
    """
    lowest = float(np.fmin.reduce(values, axis=None))
    piled = np.count_nonzero(values == lowest) > max(_PILED_SHARE * values.size, len(values))
    floors = [lowest if piled else None, transform.floor, 0 if transform.unlogged else None]
    floor = max((each for each in floors if each is not None), default=-np.inf)
    reference = Reference.fit(values, transform.unlogged, floor)
    if reference is not None and unchanged is not None:
        reference = reference.narrowed(values, unchanged)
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
