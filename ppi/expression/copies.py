"""Knowing an array again by its values, so that it never vouches for itself under another name."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppi.expression.arrays import sample_rows
from ppi.expression.study import group_codes

_FINGERPRINT_GENES = 200


@dataclass(frozen=True)
class Fingerprints:
    """A hash of each training sample's values in some genes, to know it again under any name."""

    genes: pd.Index
    hashes: np.ndarray

    @classmethod
    def of(cls, matrix: pd.DataFrame, samples: pd.Index) -> "Fingerprints":
        genes = matrix.index[:: max(1, len(matrix) // _FINGERPRINT_GENES)]
        return cls(genes, _sample_hashes(matrix.loc[genes, samples]))

    def recognise(self, matrix: pd.DataFrame) -> np.ndarray:
        return np.isin(_sample_hashes(matrix.reindex(self.genes)), self.hashes)


def _sample_hashes(matrix: pd.DataFrame) -> np.ndarray:
    # Single precision, so that a spreadsheet's 15 digits make no difference.
    rows = (np.nan_to_num(row.astype(np.float32)) + 0 for row in sample_rows(matrix))
    return np.array([hashlib.sha256(row.tobytes()).hexdigest()[:16] for row in rows])


def with_copies_grouped(matrix: pd.DataFrame, groups: pd.Series | None) -> pd.Series:
    """Each sample's group, where groups that hold copies of one array have become one."""
    hashes = _sample_hashes(matrix)
    given = pd.Series() if groups is None else groups
    codes = group_codes(given.reindex(matrix.columns))
    for repeated in np.unique(hashes[pd.Index(hashes).duplicated()]):
        joined = codes[hashes == repeated]
        codes[np.isin(codes, joined)] = joined[0]
    return pd.Series(codes, matrix.columns)
