"""Selecting genes from a labelled matrix."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.expression.moments import ClassMoments
from ppi.expression.options import Preparation
from ppi.expression.selection.comparison import Comparison
from ppi.expression.selection.ranking import DEFAULT_GENES, GeneRanking
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.study import join_labels

USUAL_Q = 0.05


@dataclass(frozen=True)
class Selection:
    """`table` has gene, rank, score and the method's own columns. `measured` could be chosen.

    `ranked` is the table before any cut.
    """

    table: pd.DataFrame
    measured: pd.Index
    summary: dict[str, Any]
    ranked: pd.DataFrame
    comparison: Comparison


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
    *,
    covariates: pd.DataFrame | None = None,
    contrast: str | None = None,
    fold_change: float | None = None,
) -> Selection:
    """The best `genes` genes; with None, as many as the method's `extent` says.

    `covariates` has a row for each sample. Genes under `fold_change` are not listed.
    """
    selector = SELECTORS[method]
    chosen = selector.parse(options or {})
    if not selector.takes_design and (contrast or (covariates is not None and covariates.size)):
        tests = ", ".join(row.name for row in SELECTORS if row.takes_design)
        raise InputError(f"`covariate` and `contrast` need one of the tests: {tests}.")
    named = join_labels(matrix, labels, groups, seed)
    if selector.needs_replicates:
        named.require_replicates()
    checkpoint = partial((runtime or Runtime()).step, "selecting genes")
    checkpoint()
    preparation = preparation or Preparation()
    comparison = Comparison.of(named, preparation, covariates, contrast, not selector.as_in_r)
    about = comparison.tested_summary() if selector.takes_design else comparison.summary
    study = replace(comparison.study, checkpoint=checkpoint)
    ranking = selector.rank(study, genes, chosen)
    size = genes or {"all": None, "top": DEFAULT_GENES, "own": ranking.size}[selector.extent]
    if size == 0:
        raise InputError(
            f"No gene passes the tests of {method}. Ask for a number of genes to see the nearest."
        )
    ranked = ranking_table(ranking, comparison.genes)
    changes = _add_changes(ranked, ranking, comparison)
    listed = ranked if genes else ranked.iloc[:size]
    summary = {"method": method, "options": chosen.as_dict(), "score": selector.score, **about}
    if fold_change is not None:
        if preparation.standardize not in (None, "none"):
            raise InputError("Standardised values have no folds: leave out `fold_change`.")
        if about["values"]["scale"] != "logarithms" and not about["values"]["log"]:
            raise InputError("`fold_change` needs logarithms, so give `log='yes'`.")
        small = changes[: len(listed)] < np.log2(fold_change)
        account = Account(taken=int((~small).sum()))
        account.leave_out(
            f"changes less than {fold_change:g}-fold", small.sum(), listed["gene"][small]
        )
        listed, summary["fold_change"] = listed[~small], account.as_dict() | {"cut": fold_change}
    table = listed.iloc[:size].reset_index(drop=True)
    table["rank"] = np.arange(1, len(table) + 1)
    summary["selected"] = len(table)
    if "q_value" in ranked:
        summary["significant"] = int((ranked["q_value"] <= USUAL_Q).sum())
    return Selection(table, comparison.genes, summary, ranked, comparison)


def describe_selection(summary: Mapping[str, Any]) -> list[str]:
    """What the summary of a selection says of its signs and its findings, in words."""
    said = [f"Differences are {summary['signs']}."] if "signs" in summary else []
    if "significant" in summary:
        tested = summary["genes"]["taken"]
        said.append(f"{summary['significant']:,} of {tested:,} genes have q ≤ {USUAL_Q}.")
    return said


def _add_changes(table: pd.DataFrame, ranking: GeneRanking, comparison: Comparison) -> np.ndarray:
    """Say in which class each gene is higher, and return the size of its change in log2."""
    study, sides = comparison.study, comparison.sides
    if "difference" not in table:
        moments = ClassMoments.of(study)
        if sides is None:
            means = np.ma.masked_where(moments.counts == 0, moments.means)[:, ranking.genes]
            table["higher_in"] = study.class_names[means.argmax(axis=0)]
            table["spread"] = (means.max(axis=0) - means.min(axis=0)).filled(0)
            return table["spread"].to_numpy()
        table["difference"] = moments.difference[ranking.genes]
    difference = table["difference"].to_numpy()
    table["higher_in"] = np.select([difference > 0, difference < 0], sides or (), "")
    return np.abs(difference)


def ranking_table(ranking: GeneRanking, genes: pd.Index) -> pd.DataFrame:
    ranks = np.arange(1, len(ranking.genes) + 1)
    leading = {"gene": genes[ranking.genes], "rank": ranks, "score": ranking.scores}
    return pd.DataFrame({**leading, **ranking.columns})
