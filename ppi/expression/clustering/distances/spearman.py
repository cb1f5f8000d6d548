"""1 − ρ. Where values are missing, each pair is ranked anew over those it shares, as in R."""

import numpy as np
import pandas as pd

from ppi.core.options import Options
from ppi.expression.clustering.distances.pearson import FEWEST_SHARED, correlation


def spearman_distance(left: np.ndarray, right: np.ndarray, options: Options) -> np.ndarray:
    left, right = rank_rows(left), rank_rows(right)
    rho = correlation(np.nan_to_num(left), np.nan_to_num(right))
    if np.isnan(left).any() or np.isnan(right).any():
        from ppi.expression.clustering.distances.reranking import correct_incomplete_pairs

        correct_incomplete_pairs(rho, left, right, FEWEST_SHARED)
    return 1 - rho


def rank_rows(values: np.ndarray) -> np.ndarray:
    """Ranks from 1 within each row. Ties share their mean rank, and missing stays missing."""
    return np.ascontiguousarray(pd.DataFrame(values).rank(axis=1).to_numpy())
