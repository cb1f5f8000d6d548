"""Every gene's signed statistic and residuals, which a test of gene sets starts from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.blas import one_blas_thread
from ppi.expression.linear_model import GeneFits
from ppi.expression.options import Preparation
from ppi.expression.selection.comparison import Comparison
from ppi.expression.selection.t_tests import limma_test
from ppi.expression.study import join_labels


@dataclass(frozen=True)
class GeneContrast:
    """limma's moderated `t`, with its `df`, for the difference that `name` describes."""

    name: str
    t: np.ndarray
    df: np.ndarray
    difference: np.ndarray


@dataclass(frozen=True)
class GeneContrasts:
    """`residuals` has a row for each residual degree of freedom, and a column for each gene."""

    genes: pd.Index
    contrasts: list[GeneContrast]
    residuals: np.ndarray
    summary: dict[str, Any]


@one_blas_thread()
def contrast_genes(
    matrix: pd.DataFrame,
    labels: pd.Series,
    *,
    groups: pd.Series | None = None,
    covariates: pd.DataFrame | None = None,
    contrast: str | None = None,
    preparation: Preparation | None = None,
) -> GeneContrasts:
    """Of more than two classes and no `contrast`, each is set against the mean of the others."""
    named = join_labels(matrix, labels, groups)
    named.require_replicates()
    comparison = Comparison.of(named, preparation or Preparation(), covariates, contrast)
    study, summary = comparison.study, comparison.tested_summary()
    if study.weights is not None:
        weights = {summary["signs"]: study.weights}
    else:
        count = study.class_count
        names = (f"{name} minus the rest" for name in study.class_names)
        weights = dict(zip(names, (count * np.eye(count) - 1) / (count - 1), strict=True))
    contrasts = []
    for name, each in weights.items():
        fits = GeneFits.of(replace(study, contrast=each))
        f, df = limma_test(study, fits)
        contrasts.append(GeneContrast(name, fits.signed(f), df, fits.difference))
    model = fits.design.full
    residuals = model.effects(model.fit(fits.design.rows(study.values)).values)
    return GeneContrasts(comparison.genes, contrasts, residuals, summary)
