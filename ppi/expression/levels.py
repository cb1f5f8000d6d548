"""Each sample's level, the log2 of its size factor: an array's brightness or a library's depth."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ppi.expression.arrays import column_moments, mean_and_spread, spaced, trimmed_means

# From samples by genes to a mask of the genes that do not differ between the classes.
Unchanged = Callable[[np.ndarray], np.ndarray]

# Among fewer genes, a sample's level cannot be told from what sets its class apart.
FEWEST_GENES = 40
_GENES_LOOKED_AT = 6000
_MOST_UNMEASURED = 0.1
_DIM_SHARE = 0.4
_ROUNDS = 3
_STEADY = 1.3  # times the typical variance


@dataclass(frozen=True)
class Reference:
    """Stable genes and their mean log2 values, by which any one sample's level is measured.

    The level is the interquartile mean of the log ratios to `profile`, much as in edgeR's TMM. If
    `by_total`, too few genes were counted for that, and it is the log ratio of the totals.
    """

    genes: np.ndarray
    profile: np.ndarray
    unlogged: bool
    by_total: bool = False

    @classmethod
    def fit(cls, values: np.ndarray, unlogged: bool, floor: float) -> "Reference | None":
        """From genes that stay above `floor`, or None if there are too few of them."""
        looked_at = spaced(values.shape[1], _GENES_LOOKED_AT)
        measured = (values[:, looked_at] > floor).mean(axis=0) >= 1 - _MOST_UNMEASURED
        genes = np.arange(values.shape[1])[looked_at][measured]
        if len(genes) < FEWEST_GENES:
            return None
        # Unlike indexing, take and compress keep a sample's values together, which sorts faster.
        logs = _logs(values.take(genes, axis=1), unlogged)
        means, spreads = mean_and_spread(logs)
        if len(genes) > 10 * FEWEST_GENES:  # Dim genes are part background, which has no level.
            bright = means - 2 * spreads >= np.quantile(means - 2 * spreads, _DIM_SHARE)
            genes, logs, means = genes[bright], logs.compress(bright, axis=1), means[bright]
        steady = np.ones(len(genes), dtype=bool)
        # Genes that differ between samples would pull the level, so only steady ones are kept.
        for _ in range(_ROUNDS):
            levels = _middle_means(logs.compress(steady, axis=1) - means[steady])
            _, means, squares = column_moments(logs - (levels - levels.mean())[:, None])
            steady = squares <= _STEADY * np.median(squares)
        return cls(genes[steady], means[steady], unlogged)

    @classmethod
    def of_totals(cls, counts: np.ndarray) -> "Reference":
        means = column_moments(counts)[1]
        return cls(np.flatnonzero(means), np.log2(means[means > 0]), True, by_total=True)

    def narrowed(self, values: np.ndarray, unchanged: Unchanged) -> "Reference":
        """To the genes that a test finds alike in the classes. `values` are those of all genes.

        A paired test sees changes that are far too small to make a gene look unsteady.
        """
        log_ratios = self.log_ratios(values.take(self.genes, axis=1))
        kept = np.ones(len(self.genes), dtype=bool)
        for _ in range(_ROUNDS):
            levels = _middle_means(log_ratios.compress(kept, axis=1))
            alike = unchanged(log_ratios - levels[:, None])
            if 4 * alike.sum() < len(alike):
                break
            kept = alike
        return replace(self, genes=self.genes[kept], profile=self.profile[kept])

    def log_ratios(self, values: np.ndarray) -> np.ndarray:
        """`values` are those of the reference's genes alone, here and below."""
        return _logs(values, self.unlogged) - self.profile

    def levels(self, values: np.ndarray) -> np.ndarray:
        """In log2, and 0 for a sample that has none of the genes."""
        if not self.by_total:
            return _middle_means(self.log_ratios(values))
        totals, usual = np.nansum(values, axis=1), ~np.isnan(values) @ np.exp2(self.profile)
        return np.log2(np.divide(totals, usual, out=np.ones(len(values)), where=totals > 0))

    def levels_differ(self, values: np.ndarray, levels: np.ndarray) -> bool:
        """A χ² test of whether the levels vary by more than their standard error."""
        noise = 1.4826 * np.nanmedian(np.abs(self.log_ratios(values) - levels[:, None]))
        # Residuals lack a degree of freedom, and the steadier genes look steadier than they are.
        df = len(levels) - 1
        variance = 1.2 * noise**2 / len(self.genes) * (1 + 10 / max(df, 1))
        return bool(np.sum((levels - levels.mean()) ** 2) > variance * (df + 3 * np.sqrt(2 * df)))


def _middle_means(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(trimmed_means(values, 0.25))


def _logs(values: np.ndarray, unlogged: bool) -> np.ndarray:
    return np.log2(np.where(values > 0, values, np.nan)) if unlogged else values
