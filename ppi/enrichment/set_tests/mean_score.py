"""A two-sided z test of each set's mean score against sets drawn at random from the ranking."""

import numpy as np

from ppi.enrichment.set_tests.base import RANKING_CAUTION, Query, SetTest

_MEDIAN_OF_Z_SQUARED = 0.4549364231195724
# The median of n squares tells a variance as well as the mean of 0.37 n does.
_EFFICIENCY_OF_MEDIAN = 0.37
_FEWEST_SETS = 10
_BEYOND_CHANCE = 0.01


class MeanScoreTest(SetTest):
    def __init__(self, query: Query, scores: np.ndarray, correlation: float | None) -> None:
        """`correlation` is that between genes of a set. With None it is told from all the sets."""
        super().__init__(query, query.as_universe)
        scores, count, sizes = query.scores(scores), len(query), query.overlap
        self._correlation = correlation
        self._adjusted_z = np.zeros(len(sizes))
        self._centre = scores.mean() if count else 0.0
        self._excess = query.members @ (scores - self._centre) / np.maximum(sizes, 1)
        # Drawing without replacement shrinks the variance, to 0 for a set of every gene.
        variance = ((scores - self._centre) ** 2).sum() / max(count * (count - 1), 1)
        error = np.sqrt(variance * (count - sizes) / np.maximum(sizes, 1))
        self._z = np.divide(self._excess, error, out=np.zeros(len(sizes)), where=error > 0)

    def log_p(self, sets: np.ndarray) -> np.ndarray:
        from scipy.special import log_ndtr

        others, found = self.query.overlap[sets] - 1, 0.0
        if self._correlation is None:
            self._correlation = found = _typical_correlation(self._z[sets], others)
        z = self._adjusted_z[sets] = self._z[sets] / np.sqrt(1 + others * self._correlation)
        if not found:
            self.notes.append(RANKING_CAUTION)
            return np.minimum(np.log(2) + log_ndtr(-np.abs(z)), 0)
        self.notes.append(
            f"Most sets stray further than sets of independent genes would, so p allows for a "
            f"correlation of {found:.2g} within sets; `correlation=0` takes none. A set may be "
            "more tightly co-expressed than that, which only the matrix shows (join selection)."
        )
        return log_two_sided_t(z, _EFFICIENCY_OF_MEDIAN * len(z))

    def effects(self, sets: np.ndarray) -> dict[str, np.ndarray]:
        return {
            "mean_score": self._centre + self._excess[sets],
            "z": self._z[sets],
            "adjusted_z": self._adjusted_z[sets],
        }


def log_two_sided_t(t: np.ndarray, df: float) -> np.ndarray:
    from scipy.special import stdtr

    with np.errstate(divide="ignore"):
        return np.log(2 * stdtr(df, -np.abs(t)))


def _typical_correlation(z: np.ndarray, others: np.ndarray) -> float:
    """The ρ that gives z² / (1 + others × ρ) the median of χ², as genomic control does.

    It is 0 where the sets are too few to tell, or their median is as chance would have it.
    """
    from scipy.special import bdtrc, chdtrc

    squares, others = z[others > 0] ** 2, others[others > 0]
    if (count := len(squares)) < _FEWEST_SETS:
        return 0.0
    if bdtrc((count - 1) // 2, count, chdtrc(1, np.median(squares))) > _BEYOND_CHANCE:
        return 0.0
    return float(np.clip(np.median((squares / _MEDIAN_OF_Z_SQUARED - 1) / others), 0, 1))
