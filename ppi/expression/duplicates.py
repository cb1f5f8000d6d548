"""Finds duplicate arrays, so that they share a fold and never count as new samples."""

import hashlib

import numpy as np
import pandas as pd

from ppi.expression.arrays import sample_rows
from ppi.expression.study import group_codes


def sample_hashes(matrix: pd.DataFrame) -> np.ndarray:
    # Single precision, so that a spreadsheet's 15 digits make no difference.
    rows = (np.nan_to_num(row.astype(np.float32)) + 0 for row in sample_rows(matrix))
    return np.array([hashlib.sha256(row.tobytes()).hexdigest()[:16] for row in rows])


def with_duplicates_grouped(matrix: pd.DataFrame, groups: pd.Series | None) -> pd.Series:
    """Each sample's group, where groups that hold copies of one array have become one."""
    hashes, codes = sample_hashes(matrix), group_codes(groups, matrix.columns)
    for repeated in np.unique(hashes[pd.Index(hashes).duplicated()]):
        joined = codes[hashes == repeated]
        codes[np.isin(codes, joined)] = joined[0]
    return pd.Series(codes, matrix.columns)
