"""Normalising a matrix."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.expression.arrays import as_matrix, sample_rows
from ppi.expression.gene_filter import failing_genes, gene_account, kept_genes
from ppi.expression.normalization.table import NORMALIZATIONS
from ppi.expression.options import Preparation
from ppi.expression.preparation import fit_levels
from ppi.expression.transforms import ArrayTransform, ValueTransform, scale_genes


@dataclass(frozen=True)
class Normalized:
    matrix: pd.DataFrame
    summary: dict[str, Any]


def normalize_matrix(
    matrix: pd.DataFrame,
    method: str = "quantile",
    options: Mapping[str, Any] | None = None,
    preparation: Preparation | None = None,
    runtime: Runtime | None = None,
) -> Normalized:
    """The result has the input's scale unless `log` is "yes", and its genes unless some step that
    needs a filter was asked for: a variation filter, imputation or standardised genes.
    """
    row = NORMALIZATIONS[method]
    chosen = row.parse(options or {})
    preparation = preparation or Preparation()
    original = sample_rows(matrix)
    if np.isnan(original).all():
        raise InputError("The matrix has no values.")
    counts = preparation.counts == "yes"
    preparation = preparation if counts else replace(preparation, counts="no")
    as_given = preparation.log == "auto" and not (row.needs_logarithms or counts)
    transform = ValueTransform.fit(
        original, replace(preparation, log="no") if as_given else preparation
    )
    left_out = failing_genes(original, transform, preparation) if _filters(preparation) else {}
    kept = kept_genes(left_out) if left_out else slice(None)
    levels = None
    if preparation.level == "yes" or (counts and preparation.level == "auto"):
        transform, _, levels = fit_levels(original, transform, insist=True)
    values = np.ascontiguousarray(transform.apply(original[:, kept], levels))
    row.function(values, chosen, runtime or Runtime())
    if transform.log and preparation.log == "auto":
        np.exp2(values, out=values)
    ArrayTransform.fit(values, preparation).apply_in_place(values)
    summary = {
        "method": method,
        "options": chosen.as_dict(),
        "genes": gene_account(left_out, matrix.index).as_dict(),
        **transform.summary(original),
        "output_logged": preparation.log == "yes",
    }
    table = as_matrix(scale_genes(values, preparation), matrix.index[kept], matrix.columns)
    return Normalized(table, summary)


def _filters(preparation: Preparation) -> bool:
    return bool(
        preparation.min_fold is not None
        or preparation.min_range is not None
        or preparation.max_missing != Preparation.max_missing
        or preparation.counts == "yes"
        or preparation.impute
        or preparation.standardizes_genes
    )
