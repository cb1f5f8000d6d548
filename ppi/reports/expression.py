"""The HTML reports of normalising, selecting, classifying and reducing."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ppi.core.methods import MethodTable
from ppi.domains.queries.lookup.wording import some_of
from ppi.expression.accuracy import ESTIMATE_WORDS, describe_error
from ppi.expression.arrays import as_matrix
from ppi.expression.classifiers import CLASSIFIERS
from ppi.expression.classify import Classification
from ppi.expression.normalization import NORMALIZATIONS
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.reduction import REDUCTIONS, reduce_matrix
from ppi.expression.selection.select import USUAL_Q, Selection
from ppi.expression.selection.table import SELECTORS
from ppi.expression.study import join_labels
from ppi.reports import expression_plots as plots
from ppi.reports.page import (
    CORRECTIONS,
    Block,
    Sections,
    class_sizes,
    in_words,
    meanings,
    render_page,
)

_ROWS_SHOWN = 50
_FREQUENCY = "The share of the folds that chose the gene too. Near 1, the choice is stable."
_BIASED_ERRORS = {
    "apparent": "Too low, not to be reported: the error on the training samples themselves",
    "internal": "Too low, not to be reported: the error if genes are chosen before the folds",
}


def normalization_report(
    before: pd.DataFrame, after: pd.DataFrame, summary: Mapping[str, Any]
) -> bytes:
    (low, high), (new_low, new_high) = (m.median().agg(["min", "max"]) for m in (before, after))
    found = (
        f"The medians of the {after.shape[1]:,} samples ran from {low:,.4g} to {high:,.4g}. They "
        f"now run from {new_low:,.4g} to {new_high:,.4g}, over {len(after):,} genes."
    )
    sections: Sections = {
        "What was found": _opening(found, NORMALIZATIONS, summary),
        "Distributions": [plots.distributions({"As given": before, "After normalisation": after})],
        "Principal components": [_components(after, pd.Series(), plots.is_unlogged(after))],
    }
    return render_page("Normalisation", sections, summary)


def reduction_report(scores: pd.DataFrame, labels: pd.Series, summary: Mapping[str, Any]) -> bytes:
    shares = 100 * pd.Series(summary["variance_shares"], scores.columns[1:])
    table = pd.DataFrame({"% of the variance": shares, "with those before it": shares.cumsum()})
    found = (
        f"The first component holds {shares.iloc[0]:.0f}% of the variance between the "
        f"{len(scores):,} samples, and the {len(shares):,} kept hold {shares.sum():.0f}%."
    )
    sections: Sections = {
        "What was found": _opening(found, REDUCTIONS, summary),
        "Principal components": [plots.components(scores, summary, labels)],
        "Variance": [table.head(_ROWS_SHOWN).reset_index(names="component")],
    }
    return render_page("Reduction", sections, summary)


def selection_report(matrix: pd.DataFrame, selection: Selection, is_choice: bool) -> bytes:
    """Unless the user chose a number of genes, only those that pass a test count as chosen."""
    summary, comparison, chosen = selection.summary, selection.comparison, selection.table
    found, pictures = f"{len(chosen):,} of {len(selection.measured):,} genes were chosen", []
    if "q_value" in chosen:
        tested = selection.ranked["q_value"].count()
        found = f"{summary['significant']:,} of {tested:,} genes differ at q ≤ {USUAL_Q}"
        pictures.append(plots.volcano(selection))
        chosen = chosen if is_choice else chosen[chosen["q_value"] <= USUAL_Q]
    found += f", among {class_sizes(summary['classes'])}."
    if len(chosen):
        found += f" The best: {', '.join(plots.gene_names(chosen.head()))}."
    prepared = as_matrix(comparison.study.values, comparison.genes, comparison.samples)
    labels = pd.Series(comparison.study.labels, comparison.samples)
    sections: Sections = {
        "What was found": [*_opening(found, SELECTORS, summary), *pictures],
        "Chosen genes": _genes(chosen, prepared, labels, summary["method"], summary),
        **_sample_sections(matrix, prepared, labels),
    }
    return render_page("Gene selection", sections, summary)


def classification_report(
    matrix: pd.DataFrame, labels: pd.Series, preparation: Preparation, result: Classification
) -> bytes:
    summary = result.summary
    chance = summary.get("resampled", summary)["chance_error"]
    matrix = matrix.loc[:, join_labels(matrix, labels).samples]
    prepared, _ = prepare_matrix(matrix, preparation, min(summary["classes"].values()), "new too")
    genes = result.genes.dropna(subset="rank")
    said = "A row for each true class, and a column for what its samples were called when unseen."
    confusion = pd.DataFrame.from_dict(summary["confusion"], orient="index").add_prefix("called ")
    sections: Sections = {
        "What was found": [describe_error(summary), " ".join(summary["notes"]), _facts(summary)],
        "Confusion matrix": [said, confusion.reset_index(names="true class"), _miscalled(result)],
        "Error against gene count": [plots.error_curve(summary["curve"], chance)],
        "Chosen genes": _genes(genes, prepared, labels, summary["select"], summary),
        **_sample_sections(matrix, prepared, labels),
    }
    return render_page("Classification", sections, summary)


def _opening(found: str, methods: MethodTable[Any], summary: Mapping[str, Any]) -> list[Block]:
    facts = {"Method": in_words(methods, summary["method"])}
    if correction := summary["options"].get("correction"):
        facts["Correction for many genes"] = CORRECTIONS.get(correction, correction)
    return [found, " ".join(summary["notes"]), facts]


def _facts(summary: Mapping[str, Any]) -> dict[str, Any]:
    facts = {
        "Trained on": class_sizes(summary["classes"]),
        f"{summary['selected']:,} genes chosen by": in_words(SELECTORS, summary["select"]),
        "Classifier": in_words(CLASSIFIERS, summary["classifier"]),
    }
    if summary["reduce"]:
        facts["Genes first reduced by"] = in_words(REDUCTIONS, summary["reduce"])
    facts["Mean of the classes' errors"] = f"{summary['balanced_error']:.1%}"
    if resampled := summary.get("resampled"):
        how = ESTIMATE_WORDS[resampled["estimate"]]
        facts[f"Error among the training samples, {how}"] = f"{resampled['error']:.1%}"
    for name, error in summary.get("biased_errors", {}).items():
        facts[_BIASED_ERRORS[name]] = f"{error:.1%}"
    if test := summary.get("permutation"):
        facts["Mean error with shuffled labels"] = f"{test['mean_error']:.1%}"
        facts[f"p value ({test['permutations']:,} shuffles)"] = test["p_value"]
    return facts


def _miscalled(result: Classification) -> str:
    """Worth a look, since a sample's label may be the thing that is wrong."""
    calls = result.predictions.reindex(columns=["sample", "label", "predicted"]).dropna()
    wrong = calls[(calls["label"] != "") & (calls["label"] != calls["predicted"])]
    named = [f"{row.sample} ({row.label}, called {row.predicted})" for row in wrong.itertuples()]
    return f"Miscalled: {some_of(named, 20)}." if named else ""


def _genes(
    genes: pd.DataFrame,
    prepared: pd.DataFrame,
    labels: pd.Series,
    method: str,
    summary: Mapping[str, Any],
) -> list[Block]:
    if genes.empty:
        return ["No gene passes the cut."]
    best = genes.head(_ROWS_SHOWN)
    leading = [name for name in ("gene", "symbol", "higher_in") if name in best]
    best = best[leading + [name for name in best if name not in leading]]
    shown = prepared.loc[best["gene"]].set_axis(plots.gene_names(best))
    explained = meanings("select_genes", list(best.columns.drop("gene")))
    explained["score"] = f"What the genes are ranked by: {SELECTORS[method].score}."
    if "frequency" in best:
        explained["frequency"] = _FREQUENCY
    signed = {name: f"{name} ({summary.get('signs', '')})" for name in ("difference", "t", "r")}
    return [plots.class_map(shown, labels), explained, best.rename(columns=signed)]


def _sample_sections(given: pd.DataFrame, prepared: pd.DataFrame, labels: pd.Series) -> Sections:
    matrices = {"As given": given[prepared.columns], "As prepared": prepared}
    return {
        "Principal components": [_components(prepared, labels, log=False)],
        "Distributions": [plots.distributions(matrices)],
    }


def _components(matrix: pd.DataFrame, labels: pd.Series, log: bool) -> Block:
    as_it_is = Preparation(log="yes" if log else "no", counts="no", level="no")
    scores, _, summary = reduce_matrix(matrix, "pca", {"components": 2}, as_it_is)
    return plots.components(scores, summary, labels)
