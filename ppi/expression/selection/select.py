"""Selecting genes from a labelled matrix."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import unwrapped, without_repeat_mark
from ppi.core.runtime import Runtime
from ppi.enrichment.id_map import symbol_column
from ppi.expression.arrays import account_of
from ppi.expression.options import Preparation
from ppi.expression.preparation import Levelling
from ppi.expression.selection.comparison import design_summary, prepare_comparison
from ppi.expression.selection.ranking import named_ranking, own_size
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.study import NamedStudy, join_labels, some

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
    comparison: NamedStudy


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
    """The best `genes` genes; with None, all that the method ranks or passes.

    `covariates` has a row for each sample. Genes under `fold_change` are not listed.
    """
    selector = SELECTORS[method]
    chosen = selector.parse(options or {})
    if not selector.takes_design and (contrast or (covariates is not None and covariates.size)):
        tests = ", ".join(row.name for row in SELECTORS if row.takes_design)
        raise InputError(f"`covariate` and `contrast` need one of the tests: {tests}.")
    runtime, preparation = runtime or Runtime(), preparation or Preparation()
    runtime.step("preparing the values")
    named = join_labels(matrix, labels, groups, seed, selector.needs_replicates)
    levelling: Levelling = "raw" if selector.as_in_r else "all"
    comparison = prepare_comparison(named, preparation, covariates, contrast, levelling)
    about = design_summary(comparison) if selector.takes_design else comparison.summary
    study = replace(comparison.study, step=partial(runtime.step, "selecting genes"))
    ranking = selector.rank(study, genes, options or {})
    if (size := genes or own_size(ranking, len(ranking))) == 0:
        raise InputError(
            f"No gene passes the tests of {method}. Ask for a number of genes to see the nearest."
        )
    ranked = named_ranking(_with_changes(ranking, comparison), comparison.genes)
    listed = ranked if genes else ranked.iloc[:size]
    summary = {"method": method, "options": chosen.as_dict(), "score": selector.score, **about}
    if fold_change is not None:
        if preparation.standardize not in (None, "none"):
            raise InputError("Standardised values have no folds: leave out `fold_change`.")
        if about["values"]["scale"] != "logarithms" and not about["values"]["log"]:
            raise InputError("`fold_change` needs logarithms, so give `log='yes'`.")
        changes = listed["difference" if comparison.sides else "spread"].abs()
        small = (changes < np.log2(fold_change)).to_numpy()
        account = account_of(listed["gene"], {f"changes less than {fold_change:g}-fold": small})
        listed, summary["fold_change"] = listed[~small], account | {"cut": fold_change}
    table = listed.iloc[:size].reset_index(drop=True)
    table["rank"] = np.arange(1, len(table) + 1)
    summary["selected"] = len(table)
    notes = [f"Differences are {summary['signs']}."] if comparison.sides else []
    if "q_value" in ranked:
        found = summary["significant"] = int((ranked["q_value"] <= USUAL_Q).sum())
        notes.append(f"{found:,} of {study.gene_count:,} genes have q ≤ {USUAL_Q}.")
    summary["notes"] = summary["notes"] + notes
    return Selection(table, comparison.genes, summary, ranked, comparison)


def _with_changes(ranking: pd.DataFrame, comparison: NamedStudy) -> pd.DataFrame:
    """With each gene's highest class, and the `difference` or `spread` of the classes' means."""
    if "difference" not in ranking:
        study = comparison.study
        counts, means = study.class_means()
        table = pd.DataFrame(np.where(counts > 0, means, np.nan).T, columns=study.class_names)
        if study.weights is None:
            spread = table.max(axis=1) - table.min(axis=1)
            return ranking.assign(higher_in=table.idxmax(axis=1), spread=spread)
        ranking = ranking.assign(difference=(table @ study.weights).fillna(0))
    signs = [ranking["difference"] > 0, ranking["difference"] < 0]
    return ranking.assign(higher_in=np.select(signs, comparison.sides or (), ""))


def with_symbols(selection: Selection, id_map: pd.DataFrame) -> Selection:
    symbols, about = gene_symbols(selection.measured, id_map)
    table, ranked = (
        each.assign(symbol=symbols[each["gene"]].to_numpy())
        for each in (selection.table, selection.ranked)
    )
    summary = selection.summary | {"symbols": about}
    return replace(selection, table=table, ranked=ranked, summary=summary)


def gene_symbols(genes: pd.Index, id_map: pd.DataFrame) -> tuple[pd.Series, dict[str, Any]]:
    """Each gene's symbols, all of them or "", and a summary of how the map was read."""
    keys = _keys(pd.Series(genes, genes))
    matched = {name: keys.isin(_keys(cells)).sum() for name, cells in id_map.items()}
    key = max(matched, key=matched.__getitem__)
    if not matched[key]:
        raise InputError(f"No column of the id map has the matrix's ids, such as {some(genes)}.")
    others = [str(name) for name in id_map if name != key]
    if not (column := others[0] if len(others) == 1 else symbol_column(others)):
        raise InputError(
            f"Call the id map's column of gene symbols 'symbol'. It has: {', '.join(others[:20])}."
        )
    links = pd.DataFrame({"key": _keys(id_map[key]), "symbol": id_map[column]}).drop_duplicates()
    joined = links[links["symbol"] != ""].groupby("key")["symbol"].agg(" /// ".join)
    symbols = keys.map(joined).fillna("")
    lacking = symbols.index[symbols == ""]
    note = f"The id map has none for {len(lacking):,} genes ({some(lacking)}). They stay listed."
    return symbols, {"from": key, "to": column, "notes": [note] if len(lacking) else []}


def _keys(ids: pd.Series) -> pd.Series:
    return ids.map(lambda each: unwrapped(without_repeat_mark(str(each))).casefold())
