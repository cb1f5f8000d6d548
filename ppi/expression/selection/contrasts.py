"""Every gene's signed statistic and residuals, which a test of gene sets starts from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from ppi.core.blas import one_blas_thread
from ppi.expression.design import build_design, least_squares
from ppi.expression.linear_model import fit_genes
from ppi.expression.options import Preparation
from ppi.expression.selection.comparison import design_summary, prepare_comparison
from ppi.expression.selection.t_tests import limma_test
from ppi.expression.study import join_labels


@dataclass(frozen=True)
class GeneContrast:
    """limma's moderated `t`, with its `df`, for the difference that `name` describes."""

    name: str
    t: np.ndarray
    df: np.ndarray


@dataclass(frozen=True)
class GeneContrasts:
    """`residuals` has a row for each residual degree of freedom, and a column for each gene."""

    genes: pd.Index
    contrasts: list[GeneContrast]
    residuals: np.ndarray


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
    comparison = prepare_comparison(named, preparation or Preparation(), covariates, contrast)
    study, summary, count = comparison.study, design_summary(comparison), named.study.class_count
    design = build_design(study)
    names, weights = [summary.get("signs", "")], design.contrasts
    if design.tested is None:
        names = [f"{name} minus the rest" for name in study.class_names]
        weights = (count * np.eye(count) - 1) / (count - 1)
    contrasts = []
    for name, each in zip(names, weights, strict=True):
        fits = fit_genes(study, replace(design, contrasts=each[None]))
        f, _, df = limma_test(fits)
        contrasts.append(GeneContrast(name, fits.t(f), df))
    residuals = least_squares(design.full, design.rows(study.values))[0]
    return GeneContrasts(comparison.genes, contrasts, null_space(design.full.T).T @ residuals)
