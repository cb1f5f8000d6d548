"""Three-stage sampling: a t filter, cross-validated random subsets, and a χ² test of each gene."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtri

from ppi.core.options import Options, option
from ppi.expression.arrays import standardized, unit_rows
from ppi.expression.classifiers import diagonal_terms
from ppi.expression.resampling import inner_folds
from ppi.expression.selection.t_tests import SignificanceOptions, welch_t
from ppi.expression.study import Study

_KEPT_SHARE = 0.25


class SamplingOptions(Options):
    alpha: float = option(0.05, "The level of the method's tests.", above=0, below=1)
    candidates: int = option(300, "The most genes that pass the t test.", at_least=2, at_most=2000)
    subsets: int = option(4000, "How many subsets are drawn.", at_least=10, at_most=50_000)
    subset_size: int = option(
        10, "Genes in a subset, half of them up and half down.", at_least=2, at_most=500
    )
    accuracy: float | None = option(
        None,
        "Subsets are kept from this inner accuracy up. By default, the best quarter.",
        above=0,
        at_most=1,
    )


def sampling(study: Study, count: int, options: SamplingOptions) -> pd.DataFrame:
    """Genes that are frequent in the random subsets that classify well.

    `subsets` of the `candidates` that pass Welch's test are drawn in proportion to |t|, and kept or
    rejected by the inner cross-validation of the diagonal discriminant.
    Score: χ², negative for a gene that is rarer in the good subsets.
    Source: Leu, Lee and Tsai.
    """
    tests = welch_t(Study.of(study.values, study.classes), count, SignificanceOptions())
    changed = int((tests["p_value"] < options.alpha).sum())
    candidates = tests.head(max(min(changed, options.candidates), 3 * options.subset_size))
    # With more than two classes there is no up or down, and all are drawn as one group.
    t = np.array(candidates["t"] if "t" in tests else np.sqrt(candidates["score"]))
    members = _draw(t, options, np.random.default_rng(study.seed))
    values = standardized(study.values[:, candidates.index])
    kept = _good_subsets(replace(study, values=values), members, options)
    # The χ² of a 2 × 2 table is n φ², where φ is the correlation of its two indicators.
    phi = unit_rows(members.T) @ unit_rows(kept[None])[0]
    scores = pd.Series(len(kept) * phi * np.abs(phi), candidates.index)
    scores = pd.concat([scores.sort_values(ascending=False), 0 * tests["score"].iloc[len(t) :]])
    return pd.DataFrame({"score": scores, "passes": scores > chdtri(1, options.alpha)})


def _draw(t: np.ndarray, options: SamplingOptions, random: np.random.Generator) -> np.ndarray:
    """Subsets by genes. The largest Gumbel keys are a weighted draw without replacement."""
    keys = np.log(np.abs(t) + 1e-12) + random.gumbel(size=(options.subsets, len(t)))
    members = np.zeros(keys.shape, dtype=bool)
    sides = [np.flatnonzero(side) for side in (t > 0, t <= 0) if side.any()]
    for side in sides:
        size = max(1, min(options.subset_size // len(sides), len(side) // 2))
        drawn = side[np.argpartition(-keys[:, side], size - 1, axis=1)[:, :size]]
        np.put_along_axis(members, drawn, True, axis=1)
    return members


def _good_subsets(study: Study, members: np.ndarray, options: SamplingOptions) -> np.ndarray:
    """A diagonal discriminant sums a term a gene, so one product cross-validates every subset."""
    (right, margin), columns = np.zeros((2, len(members))), sparse.csc_array(members.T)
    for done, split in enumerate(splits := inner_folds(study)):
        study.step(done, len(splits))
        train = study.of_samples(split.train)
        weights, offsets = diagonal_terms(train)
        for sample in split.test[np.isin(study.labels[split.test], train.class_names)]:
            scores = (study.values[sample] * weights + offsets) @ columns
            own = train.class_names == study.labels[sample]
            leads = scores[own][0] - scores[~own].max(axis=0)
            right += leads > 0
            margin += np.tanh(leads / 2)
    if options.accuracy is not None:
        return right >= options.accuracy * len(study.values)
    # On easy data most subsets are always right, so the margin settles ties.
    places = np.argsort(np.lexsort([-margin, -right]))
    return places < _KEPT_SHARE * len(members)
