"""The HTML reports of normalising, selecting, classifying and reducing."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ppi.expression.accuracy import describe_error
from ppi.expression.classify import Classification
from ppi.expression.preparation import Preparation, prepare_matrix
from ppi.expression.reduction import Reduced, reduce_matrix
from ppi.expression.selection.select import Selection
from ppi.reports import expression_plots as plots
from ppi.reports.page import Block, Picture, Section, render_page

_GENES_SHOWN = 50


def normalization_report(before: pd.DataFrame, after: pd.DataFrame, method: str) -> bytes:
    sections = [
        _distributions({"As given": before, f"After normalisation ({method})": after}),
        _components(reduce_matrix(after, options={"components": 2}), pd.Series()),
    ]
    return render_page("Normalisation", sections)


def reduction_report(reduced: Reduced, labels: pd.Series) -> bytes:
    shares = pd.Series(reduced.summary["variance_shares"])
    table = pd.DataFrame(
        {"component": reduced.scores.columns[1:], "share": shares, "cumulative": shares.cumsum()}
    )
    variance = Section("Variance", [table.head(_GENES_SHOWN)])
    return render_page("Reduction", [_components(reduced, labels), variance])


def selection_report(
    matrix: pd.DataFrame, labels: pd.Series, preparation: Preparation, selection: Selection
) -> bytes:
    summary = selection.summary
    said = f"Ranked by {summary['method']}. The score is {summary['score']}."
    sections = _data_sections(matrix, labels, preparation, selection.table, said)
    return render_page("Gene selection", sections)


def classification_report(
    matrix: pd.DataFrame, labels: pd.Series, preparation: Preparation, result: Classification
) -> bytes:
    summary = result.summary
    said = (
        f"Chosen by {summary['select']} from all training samples. The frequency is the share of "
        "the folds that chose the gene."
    )
    curve = Picture(
        plots.error_curve(summary["curve"], summary.get("resampled", summary)["chance_error"]),
        "Genes are chosen again in every fold of the training samples. The lowest point is "
        "optimistic, because it is the best of several tries.",
    )
    sections = [
        Section("Error", [describe_error(summary), _facts(summary)]),
        Section("Confusion matrix", [_confusion(summary["confusion"])]),
        Section("Error against gene count", [curve]),
        *_data_sections(matrix, labels, preparation, result.genes.dropna(subset="rank"), said),
    ]
    return render_page("Classification", sections)


def _facts(summary: Mapping[str, Any]) -> dict[str, Any]:
    facts = {
        "Selector": f"{summary['select']}, {summary['selected']:,} genes",
        "Reduction": summary["reduce"] or "none",
        "Classifier": summary["classifier"],
        "Mean of the classes' errors": f"{summary['balanced_error']:.1%}",
    }
    if resampled := summary.get("resampled"):
        facts[f"Error in training ({resampled['estimate']})"] = f"{resampled['error']:.1%}"
    for name, error in summary.get("biased_errors", {}).items():
        facts[f"Biased, not to be reported: {name} error"] = f"{error:.1%}"
    if test := summary.get("permutation"):
        facts["Mean error with shuffled labels"] = f"{test['mean_error']:.1%}"
        facts[f"p value ({test['permutations']:,} shuffles)"] = test["p_value"]
    return facts


def _confusion(counts: Mapping[str, Mapping[str, int]]) -> pd.DataFrame:
    table = pd.DataFrame.from_dict(counts, orient="index").add_prefix("called ")
    return table.reset_index(names="true class")


def _data_sections(
    matrix: pd.DataFrame,
    labels: pd.Series,
    preparation: Preparation,
    genes: pd.DataFrame,
    said_of_genes: str,
) -> list[Section]:
    matrix = matrix.loc[:, labels.reindex(matrix.columns).notna() & matrix.notna().any()]
    prepared, _ = prepare_matrix(matrix, preparation)
    best = genes.head(_GENES_SHOWN)
    heat_map = Picture(
        plots.heat_map(prepared.loc[best["gene"]], labels),
        f"The best {len(best)} of {len(genes):,} genes; grey is missing. Genes that were chosen "
        "to part the classes do so even in noise, so this picture is no evidence by itself.",
    )
    blocks: list[Block] = [said_of_genes, heat_map, best]
    reduced = reduce_matrix(prepared, options={"components": 2}, preparation=Preparation(log="no"))
    return [
        Section("Chosen genes", blocks),
        _components(reduced, labels),
        _distributions({"As given": matrix, "As prepared": prepared}),
    ]


def _distributions(matrices: Mapping[str, pd.DataFrame]) -> Section:
    caption = "Each sample's median, middle half, and 5th to 95th percentile."
    return Section("Distributions", [Picture(plots.distributions(matrices), caption)])


def _components(reduced: Reduced, labels: pd.Series) -> Section:
    summary = reduced.summary
    figure = plots.components(reduced.scores, summary["variance_shares"], labels)
    caption = f"By {summary['method']} of {summary['genes']['taken']:,} genes, blind to any labels."
    return Section("Principal components", [Picture(figure, caption)])
