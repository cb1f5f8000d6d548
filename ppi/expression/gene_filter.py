"""Which genes are of no use, and why."""

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.expression.options import Preparation
from ppi.expression.transforms import ValueTransform

ON_THE_FLOOR = "never above the floor"
_FEWEST_READS = 10


def failing_genes(
    values: np.ndarray,
    transform: ValueTransform,
    preparation: Preparation,
    smallest_class: int = 2,
) -> dict[str, np.ndarray]:
    """A mask of genes for each reason to leave one out. A gene fails for one reason at most."""
    lowest = transform.clipped(np.fmin.reduce(values, axis=0))
    highest = transform.clipped(np.fmax.reduce(values, axis=0))
    tests = {
        "no values": np.isnan(lowest),
        "too many missing values": np.isnan(values).mean(axis=0) > preparation.max_missing,
        ON_THE_FLOOR: highest <= (-np.inf if transform.floor is None else transform.floor),
        "constant": highest == lowest,
    }
    if transform.counts:
        tests["too few reads"] = _too_few_reads(values, smallest_class)
    if preparation.min_fold is not None:
        if transform.unlogged:
            tests["under min_fold"] = highest <= preparation.min_fold * lowest
        else:
            tests["under min_fold"] = highest - lowest <= np.log2(preparation.min_fold)
    if preparation.min_range is not None:
        tests["under min_range"] = highest - lowest <= preparation.min_range
    failed = np.zeros(values.shape[1], dtype=bool)
    for mask in tests.values():
        mask &= ~failed
        failed |= mask
    return tests


def _too_few_reads(counts: np.ndarray, smallest_class: int) -> np.ndarray:
    """edgeR's filterByExpr: a gene needs ten reads, at the median depth, in a class's worth."""
    depths = np.nansum(counts, axis=1, keepdims=True)
    enough = counts >= np.maximum(_FEWEST_READS * depths / (np.median(depths) or 1), 1)
    return enough.sum(axis=0) < min(smallest_class, 3 + 0.7 * smallest_class, len(counts))


def kept_genes(left_out: dict[str, np.ndarray]) -> np.ndarray:
    kept = np.flatnonzero(~np.any(list(left_out.values()), axis=0))
    if not kept.size:
        counts = ", ".join(f"{m.sum()} {reason}" for reason, m in left_out.items() if m.any())
        raise InputError(f"No gene is left after the filter ({counts}).")
    return kept


def gene_account(left_out: dict[str, np.ndarray], genes: pd.Index) -> Account:
    account = Account(taken=len(genes) - sum(int(mask.sum()) for mask in left_out.values()))
    for reason, mask in left_out.items():
        account.leave_out(reason, mask.sum(), genes[mask])
    return account
