"""Normalising a matrix."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.expression.arrays import as_matrix, sample_rows
from ppi.expression.normalization.table import NORMALIZATIONS
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare
from ppi.expression.transforms import ArrayTransform, scale_genes


def normalize_matrix(
    matrix: pd.DataFrame,
    method: str = "quantile",
    options: Mapping[str, Any] | None = None,
    preparation: Preparation | None = None,
    runtime: Runtime | None = None,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The matrix and its summary. It has the input's scale unless `log` is "yes", and its genes
    unless counts, a variation filter, imputation or standardised genes were asked for.
    """
    row, asked = NORMALIZATIONS[method], preparation or Preparation()
    chosen, original = row.parse(options or {}), sample_rows(matrix)
    if np.isnan(original).all():
        raise InputError("The matrix has no values.")
    counts = asked.counts == "yes"
    first = replace(
        asked,
        log="no" if asked.log == "auto" and not (row.needs_logarithms or counts) else asked.log,
        counts="yes" if counts else "no",
        level="no" if asked.level == "auto" and not counts else asked.level,
        quantiles=False,
        standardize=None,
    )
    limits = asked.min_fold, asked.min_range, asked.max_missing, asked.impute
    filters = limits != (None, None, Preparation.max_missing, None) or asked.standardizes_genes
    prepared = prepare(original, first, keep_all=not (filters or counts))
    values = prepared.values
    row.function(values, chosen, runtime or Runtime())
    if prepared.value_transform.log and asked.log == "auto":
        np.exp2(values, out=values)
    scale_genes(ArrayTransform.fit(values, asked).apply_in_place(values), asked)
    summary = {"method": method, "options": chosen.as_dict(), "output_logged": asked.log == "yes"}
    table = as_matrix(values, matrix.index[prepared.kept], matrix.columns)
    return table, summary | prepared.summary(original, matrix.index)
