"""The test of one list against many sets: on counts, or on the genes' scores."""

from typing import Protocol

import numpy as np
from scipy import sparse

from ppi.core.errors import InputError
from ppi.enrichment import hypergeometric
from ppi.enrichment.hypergeometric import Tables
from ppi.enrichment.odds_ratio import odds_ratio, odds_ratio_interval
from ppi.enrichment.options import EnrichmentOptions

_LOG_P = {
    "enrichment": hypergeometric.log_upper_tail,
    "depletion": hypergeometric.log_lower_tail,
    "two-sided": hypergeometric.log_two_sided,
}


class SetTest(Protocol):
    """Both methods take positions among the library's sets."""

    tables: Tables

    def log_p(self, sets: np.ndarray) -> np.ndarray: ...

    def effects(self, sets: np.ndarray) -> dict[str, np.ndarray]: ...


class OverlapTest:
    """Fisher's exact test."""

    def __init__(self, tables: Tables, options: EnrichmentOptions) -> None:
        self.tables, self._options = tables, options

    def log_p(self, sets: np.ndarray) -> np.ndarray:
        distinct, which = self.tables.take(sets).distinct()
        return _LOG_P[self._options.test](distinct)[which]

    def effects(self, sets: np.ndarray) -> dict[str, np.ndarray]:
        tables, which = self.tables.take(sets).distinct()
        fold = tables.overlap * tables.universe_size / (tables.set_size * tables.query_size)
        effects = {"fold_enrichment": fold, "odds_ratio": odds_ratio(tables)}
        if self._options.test == "two-sided":
            low, high = odds_ratio_interval(tables, self._options.confidence)
            effects |= {"odds_ratio_low": low, "odds_ratio_high": high}
        return {name: values[which] for name, values in effects.items()}


class ScoreTest:
    """A two-sided z test of each set's mean against sets drawn at random from the scored genes."""

    def __init__(
        self, members: sparse.csr_array, annotated: np.ndarray, scores: np.ndarray
    ) -> None:
        """`members` has a row for each of the scores that `annotated` picks."""
        count = len(scores)
        if count and scores.min() == scores.max():
            raise InputError("A z test needs scores that differ, and these are all the same.")
        sizes = np.bincount(members.indices, minlength=members.shape[1])
        self.tables = Tables(sizes, sizes, count, count)
        centre = scores.mean() if count else 0.0
        self._excess = (scores - centre)[annotated] @ members / np.maximum(sizes, 1)
        self._centre = centre
        # Drawing without replacement shrinks the variance, to 0 for a set of every gene.
        variance = ((scores - centre) ** 2).sum() / max(count * (count - 1), 1)
        error = np.sqrt(variance * (count - sizes) / np.maximum(sizes, 1))
        self._z = np.divide(self._excess, error, out=np.zeros(len(sizes)), where=error > 0)

    def log_p(self, sets: np.ndarray) -> np.ndarray:
        from scipy.special import log_ndtr

        return np.minimum(np.log(2) + log_ndtr(-np.abs(self._z[sets])), 0)

    def effects(self, sets: np.ndarray) -> dict[str, np.ndarray]:
        return {"mean_score": self._centre + self._excess[sets], "z": self._z[sets]}
