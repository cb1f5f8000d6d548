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
from ppi.expression.arrays import account_of, column_moments
from ppi.expression.linear_model import build_design, fit_genes
from ppi.expression.options import DesignOptions, Preparation
from ppi.expression.preparation import Levelling, Prepared
from ppi.expression.selection.comparison import design_summary, join_trend, prepare_comparisons
from ppi.expression.selection.ranking import named_ranking, own_size
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.study import NamedStudy, join_labels, some, unreported

USUAL_Q = 0.05


@dataclass(frozen=True)
class Selection:
    """`table` has gene, rank, score and the method's own columns. `measured` could be chosen.

    `ranked` is the table before any cut. Several contrasts follow one another in both, and
    `comparison` is the first. `absent` lists the genes that a class lacks.
    """

    table: pd.DataFrame
    measured: pd.Index
    summary: dict[str, Any]
    ranked: pd.DataFrame
    comparison: NamedStudy
    absent: pd.DataFrame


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
    fold_change: float | None = None,
    **asked: Any,
) -> Selection:
    """The best `genes` genes of each contrast; with None, all that the method ranks or passes.

    What is `asked` are the fields of `DesignOptions`; with a trend, `labels` are its numbers.
    `covariates` has a row for each sample. Genes under `fold_change` are not listed.
    """
    selector, design = SELECTORS[method], DesignOptions.parse(asked)
    chosen, adjusts = selector.parse(options or {}), covariates is not None and covariates.size
    if not selector.takes_design and (design.contrast or design.trend or adjusts):
        tests = ", ".join(row.name for row in SELECTORS if row.takes_design)
        raise InputError(
            f"`covariate`, `contrast`, `trend` and `interaction` need one of the tests: {tests}."
        )
    runtime, preparation = runtime or Runtime(), preparation or Preparation()
    runtime.step("preparing the values")
    if design.trend:
        named = join_trend(matrix, labels, design.trend, groups, seed)
    else:
        named = join_labels(matrix, labels, groups, seed, selector.needs_replicates)
    levelling: Levelling = "raw" if selector.as_in_r else "all"
    comparisons, prepared = prepare_comparisons(named, preparation, design, covariates, levelling)
    if fold_change is not None:
        transform = prepared.value_transform
        if preparation.standardize not in (None, "none"):
            raise InputError("Standardised values have no folds: leave out `fold_change`.")
        if transform.scale != "logarithms" and not transform.log:
            raise InputError("`fold_change` needs logarithms, so give `log='yes'`.")
    parts, first = [], comparisons[0]
    about = [
        design_summary(each) if selector.takes_design else each.summary for each in comparisons
    ]
    for each in comparisons:
        study = replace(each.study, step=partial(runtime.step, "selecting genes"))
        ranking = selector.rank(study, genes, options or {})
        parts.append(_listed(ranking, each, method, genes, fold_change))
    tables, rankings, facts = zip(*parts, strict=True)
    notes = [*about[0]["notes"], *(note for each in facts for note in each.pop("notes"))]
    summary = {"method": method, "options": chosen.as_dict(), "score": selector.score, **about[0]}
    table, ranked = tables[0], rankings[0]
    if len(parts) == 1:
        summary |= facts[0]
    else:
        names = [each.summary["contrast"] for each in comparisons]
        table, ranked = (
            pd.concat(each, keys=names, names=["contrast"]).reset_index(0).reset_index(drop=True)
            for each in (tables, rankings)
        )
        del summary["contrast"], summary["signs"]
        summary |= {"contrasts": dict(zip(names, facts, strict=True)), "selected": len(table)}
    absent = _absent_genes(named, prepared, comparisons)
    if len(absent):
        notes.append(
            f"Genes that one class has and another lacks: {len(absent):,}, such as "
            f"{absent['gene'][0]!r}, measured only in {absent['measured_in'][0]}. That difference "
            "has no p value, so `absent` lists them apart."
        )
    return Selection(table, first.genes, summary | {"notes": notes}, ranked, first, absent)


def _listed(
    ranking: pd.DataFrame,
    comparison: NamedStudy,
    method: str,
    genes: int | None,
    fold: float | None,
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """One contrast's table, the same before any cut, and what the summary says of it."""
    if (size := genes or own_size(ranking, len(ranking))) == 0:
        raise InputError(
            f"No gene passes the tests of {method}. Ask for a number of genes to see the nearest."
        )
    ranked = named_ranking(_with_changes(ranking, comparison), comparison.genes)
    listed, facts = ranked if genes else ranked.iloc[:size], dict[str, Any]()
    if fold is not None:
        changes = listed["difference" if comparison.study.sides else "spread"].abs()
        small = (changes < np.log2(fold)).to_numpy()
        account = account_of(listed["gene"], {f"changes less than {fold:g}-fold": small})
        listed, facts["fold_change"] = listed[~small], account | {"cut": fold}
    table = listed.iloc[:size].reset_index(drop=True)
    table["rank"] = np.arange(1, len(table) + 1)
    said = [f"Differences are {comparison.summary['signs']}."] if "difference" in table else []
    if "q_value" in ranked:
        found = facts["significant"] = int((ranked["q_value"] <= USUAL_Q).sum())
        said.append(f"{found:,} of {ranked['q_value'].count():,} genes have q ≤ {USUAL_Q}.")
    return table, ranked, facts | {"selected": len(table), "notes": [" ".join(said)] * bool(said)}


def _with_changes(ranking: pd.DataFrame, comparison: NamedStudy) -> pd.DataFrame:
    """With each gene's highest class, and the `difference` or `spread` of the classes' means."""
    study = replace(comparison.study, step=unreported)
    if study.interaction is not None:
        design = build_design(study)
        alone = (replace(design, contrasts=each[None]) for each in design.contrasts)
        changes = [np.zeros(study.gene_count), *(fit_genes(study, d).difference for d in alone)]
        spread = pd.Series(np.ptp(changes, axis=0))
        return ranking.assign(spread=spread.where(ranking["p_value"].notna()))
    if "difference" not in ranking:
        counts, means = study.class_means()
        table = pd.DataFrame(np.where(counts > 0, means, np.nan).T, columns=study.class_names)
        if study.weights is None:
            spread = table.max(axis=1) - table.min(axis=1)
            return ranking.assign(higher_in=table.idxmax(axis=1), spread=spread)
        ranking = ranking.assign(difference=table @ study.weights)
    signs = [ranking["difference"] > 0, ranking["difference"] < 0]
    return ranking.assign(higher_in=np.select(signs, study.sides or (), ""))


def _absent_genes(
    named: NamedStudy, prepared: Prepared, comparisons: list[NamedStudy]
) -> pd.DataFrame:
    """The genes that a compared class lacks, and another has in over half of its samples.

    They come from the whole matrix, since the filter takes most of them. The best measured lead.
    """
    study, transform = named.study, prepared.value_transform
    weights = [each.study.weights for each in comparisons]
    compared = np.any([np.ones(study.class_count) if w is None else w for w in weights], axis=0)
    present = ~np.isnan(transform.measured(study.values))
    shares = np.array([present[study.classes == c].mean(axis=0) for c in np.flatnonzero(compared)])
    genes = np.flatnonzero((shares == 0).any(axis=0) & (shares > 0.5).any(axis=0))
    names, has = study.class_names[compared], shares[:, genes].T > 0
    values = transform.apply(study.values[:, genes], prepared.levels)
    counts, means, _ = column_moments(values[compared[study.classes]])
    table = pd.DataFrame({"gene": named.genes[genes]})
    for column, mask in (("measured_in", has), ("absent_from", ~has)):
        table[column] = pd.array([", ".join(names[each]) for each in mask], dtype="str")
    table = table.assign(samples=counts.astype(int), mean=means)
    return table.sort_values(["samples", "mean"], ascending=False, ignore_index=True)


def with_symbols(selection: Selection, id_map: pd.DataFrame) -> Selection:
    genes = selection.measured.union(selection.absent["gene"], sort=False)
    symbols, about = gene_symbols(genes, id_map)
    table, ranked, absent = (
        each.assign(symbol=symbols[each["gene"]].to_numpy())
        for each in (selection.table, selection.ranked, selection.absent)
    )
    summary = selection.summary | {"symbols": about}
    return replace(selection, table=table, ranked=ranked, absent=absent, summary=summary)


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
