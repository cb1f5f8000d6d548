"""Selecting genes from a labelled matrix."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.expression.preparation import Preparation, prepare, scale_genes
from ppi.expression.selection.ranking import DEFAULT_GENES, Ranking
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.study import join_labels


@dataclass(frozen=True)
class Selection:
    """`table` has gene, rank, score and the method's own columns. `measured` could be chosen."""

    table: pd.DataFrame
    measured: pd.Index
    summary: dict[str, Any]


def select_genes(
    matrix: pd.DataFrame,
    labels: pd.Series,
    method: str = DEFAULT_SELECTOR,
    genes: int | None = None,
    options: Mapping[str, Any] | None = None,
    preparation: Preparation | None = None,
    groups: pd.Series | None = None,
    seed: int = 0,
    runtime: Runtime | None = None,
) -> Selection:
    """The best `genes` genes; with None, as many as the method's `extent` says."""
    selector = SELECTORS[method]
    chosen = selector.parse(options or {})
    preparation = preparation or Preparation()
    named = join_labels(matrix, labels, groups, seed)
    if selector.needs_replicates:
        named.require_replicates()
    checkpoint = partial((runtime or Runtime()).step, "selecting genes")
    checkpoint()
    prepared = prepare(named.study.values, preparation)
    values = scale_genes(prepared.values, preparation)
    ranking = selector.rank(
        replace(named.study, values=values, checkpoint=checkpoint), genes, chosen
    )
    size = genes or {"all": None, "top": DEFAULT_GENES, "own": ranking.size}[selector.extent]
    if size == 0:
        raise InputError(
            f"No gene passes the tests of {method}. Ask for a number of genes to see the nearest."
        )
    measured = named.genes[prepared.kept]
    table = ranking_table(ranking.take(slice(size)), measured)
    summary = {
        "method": method,
        "options": chosen.as_dict(),
        "score": selector.score,
        "selected": len(table),
        **named.summary,
        **prepared.summary(named.study.values, named.genes),
    }
    if named.study.class_count == 2:
        summary["signs"] = "{1} minus {0}".format(*named.study.class_names)
    return Selection(table, measured, summary)


def ranking_table(ranking: Ranking, genes: pd.Index) -> pd.DataFrame:
    ranks = np.arange(1, len(ranking.genes) + 1)
    leading = {"gene": genes[ranking.genes], "rank": ranks, "score": ranking.scores}
    return pd.DataFrame({**leading, **ranking.columns})
