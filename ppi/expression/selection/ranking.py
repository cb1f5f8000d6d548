"""What a selector returns: a table with a row a gene, best first, indexed by the gene's column.

It has `score` and any columns of the method's own. A method that sizes its own list marks the
leading genes in a column `passes`.
"""

import functools
from collections.abc import Callable, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ppi.expression.arrays import ratio
from ppi.expression.linear_model import one_way
from ppi.expression.study import Study

DEFAULT_GENES = 50
# A selector ranks either all genes or as many as it is asked for.
Rank = Callable[[Study, int, Any], pd.DataFrame]


def ranked(columns: Mapping[str, Any], *tie_breaks: np.ndarray, by: Any = None) -> pd.DataFrame:
    """From columns in the genes' order. The highest score leads, or the highest of `by`."""
    keys = np.array([columns["score"] if by is None else by, *tie_breaks], dtype=float)
    return pd.DataFrame(columns).iloc[np.lexsort(-keys[::-1])]


def own_size(ranking: pd.DataFrame, otherwise: int = DEFAULT_GENES) -> int:
    return int(ranking["passes"].sum()) if "passes" in ranking else otherwise


def named_ranking(ranking: pd.DataFrame, genes: pd.Index) -> pd.DataFrame:
    """As users get it, with each gene's id and rank."""
    leading = pd.DataFrame({"gene": genes[ranking.index], "rank": np.arange(len(ranking)) + 1})
    return leading.join(ranking.reset_index(drop=True).drop(columns="passes", errors="ignore"))


def for_every_pair(study: Study, ranking: pd.DataFrame) -> pd.DataFrame:
    """The ranking, reordered so that all pairs of classes take turns to name their best gene.

    A pair goes by its t, with the variance of all classes drawn halfway to the median gene's.
    Within a turn the genes keep their order.
    """
    (counts, means), variance = study.class_means(), one_way(study).variance
    variance, turns = variance + np.median(variance), np.full(study.gene_count, study.gene_count)
    for a, b in combinations(range(study.class_count), 2):
        between = ratio(counts[a] * counts[b], counts[a] + counts[b]) * (means[a] - means[b]) ** 2
        best = np.argsort(-ratio(between, variance), kind="stable")
        turns[best] = np.minimum(turns[best], np.arange(len(best)))
    return ranking.iloc[np.argsort(turns[ranking.index], kind="stable")]


def one_against_rest(rank: Rank) -> Rank:
    """Extend a two-class selector: rank for each class against the rest, and take turns."""

    @functools.wraps(rank)
    def rank_in_turns(study: Study, count: int, options: Any) -> pd.DataFrame:
        if study.class_count == 2:
            return rank(study, count, options)
        parts = [
            rank(two.as_part(index, study.class_count), count, options)[["score"]].assign(
                **{"class": study.class_names[index]}, turn=np.arange(count)
            )
            for index, two in enumerate(study.one_against_rest())
        ]
        merged = pd.concat(parts).sort_values("turn", kind="stable").drop(columns="turn")
        return merged[~merged.index.duplicated()].head(count)

    return rank_in_turns
