"""The HTML reports of normalising, selecting, classifying and reducing."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ppi.expression.accuracy import ESTIMATE_WORDS, describe_error
from ppi.expression.arrays import as_matrix
from ppi.expression.classifiers.table import CLASSIFIERS
from ppi.expression.classify import Classification
from ppi.expression.normalization.table import NORMALIZATIONS
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.reduction import REDUCTIONS, Reduced, reduce_matrix
from ppi.expression.selection.select import USUAL_Q, Selection
from ppi.expression.selection.table import SELECTORS
from ppi.expression.study import join_labels
from ppi.reports import expression_plots as plots
from ppi.reports.inputs import inputs_section
from ppi.reports.page import Block, Picture, Section, render_page
from ppi.reports.words import CORRECTIONS, in_words, some_of

_ROWS_SHOWN = 50
_COLUMN_MEANINGS = {
    "frequency": "The share of the folds that chose the gene too. Near 1, the choice is stable.",
    "p_value": "The chance of so large a difference in this one gene, if the classes are alike.",
    "q_value": "The p value corrected for the number of genes. Of the genes up to a q of 0.05, at "
    "most about 5% are expected to be false.",
    "difference": "{signs}, on the prepared scale. On log2 values, 1 is twofold.",
    "t": "{signs}, over its standard error.",
    "r": "The correlation with the class: {signs}.",
    "f": "The variance between the classes over that within them.",
    "df": "The degrees of freedom: how much the estimate of the noise rests on.",
    "higher_in": "The class in which the gene is highest.",
    "spread": "The highest class's mean less the lowest's. On log2 values, 1 is twofold.",
    "class": "The class that the gene sets apart from the rest.",
    "direction": "Whether that class is above or below the rest.",
    "pair": "Genes with one number were chosen together.",
}
_BIASED_ERRORS = {
    "apparent": "Too low, not to be reported: the error on the training samples themselves",
    "internal": "Too low, not to be reported: the error if genes are chosen before the folds",
}


def normalization_report(
    before: pd.DataFrame, after: pd.DataFrame, summary: Mapping[str, Any]
) -> bytes:
    facts = {
        "Method": in_words(NORMALIZATIONS, summary["method"]),
        "Matrix": "{:,} genes by {:,} samples".format(*after.shape),
    }
    sections = [
        Section("What was done", [facts, " ".join(summary["notes"])]),
        _distributions({"As given": before, "After normalisation": after}),
        _components(_first_components(after, log=plots.is_unlogged(after)), pd.Series()),
        inputs_section(summary),
    ]
    return render_page("Normalisation", sections)


def reduction_report(reduced: Reduced, labels: pd.Series, summary: Mapping[str, Any]) -> bytes:
    shares = pd.Series(summary["variance_shares"])
    table = pd.DataFrame(
        {
            "component": reduced.scores.columns[1:],
            "% of the variance": 100 * shares,
            "with those before it": 100 * shares.cumsum(),
        }
    )
    facts = {"Method": in_words(REDUCTIONS, summary["method"]), "Components kept": len(table)}
    sections = [
        Section("What was done", [facts, " ".join(summary["notes"])]),
        _components(reduced, labels),
        Section("Variance", [table.head(_ROWS_SHOWN)]),
        inputs_section(summary),
    ]
    return render_page("Reduction", sections)


def selection_report(matrix: pd.DataFrame, selection: Selection) -> bytes:
    summary, comparison = selection.summary, selection.comparison
    facts = {"Method": in_words(SELECTORS, summary["method"]), "Samples": _class_sizes(summary)}
    if correction := summary["options"].get("correction"):
        facts["Correction for many genes"] = CORRECTIONS.get(correction, correction)
    found: list[Block] = [facts, " ".join(summary["notes"])]
    if "q_value" in selection.ranked:
        caption = (
            f"A point for each gene. Those in colour have q ≤ {USUAL_Q}"
            + (" and pass the fold-change cut." if "fold_change" in summary else ".")
            + " The higher a point, the surer its difference."
        )
        found.append(Picture(plots.volcano(selection), caption))
    prepared = as_matrix(comparison.study.values, comparison.genes, comparison.samples)
    labels = pd.Series(comparison.study.labels, comparison.samples)
    sections = [
        Section("What was found", found),
        _genes(selection.table, prepared, labels, summary["method"], summary),
        *_sample_sections(matrix, prepared, labels),
        inputs_section(summary),
    ]
    return render_page("Gene selection", sections)


def classification_report(
    matrix: pd.DataFrame, labels: pd.Series, preparation: Preparation, result: Classification
) -> bytes:
    summary = result.summary
    curve = Picture(
        plots.error_curve(summary["curve"], summary.get("resampled", summary)["chance_error"]),
        "Genes are chosen again in every fold of the training samples. The lowest point is "
        "optimistic, because it is the best of several tries.",
    )
    matrix = matrix.loc[:, join_labels(matrix, labels).samples]
    prepared, _ = prepare_matrix(matrix, preparation, min(summary["classes"].values()), "new too")
    genes = result.genes.dropna(subset="rank")
    said = "A row for each true class, and a column for what its samples were called when unseen."
    sections = [
        Section("Error", [describe_error(summary), _facts(summary), " ".join(summary["notes"])]),
        Section("Confusion matrix", [said, _confusion(summary["confusion"]), _miscalled(result)]),
        Section("Error against gene count", [curve]),
        _genes(genes, prepared, labels, summary["select"], summary),
        *_sample_sections(matrix, prepared, labels),
        inputs_section(summary),
    ]
    return render_page("Classification", sections)


def _class_sizes(summary: Mapping[str, Any]) -> str:
    return ", ".join(f"{size:,} {name}" for name, size in summary["classes"].items())


def _facts(summary: Mapping[str, Any]) -> dict[str, Any]:
    facts = {
        "Trained on": _class_sizes(summary),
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


def _confusion(counts: Mapping[str, Mapping[str, int]]) -> pd.DataFrame:
    table = pd.DataFrame.from_dict(counts, orient="index").add_prefix("called ")
    return table.reset_index(names="true class")


def _miscalled(result: Classification) -> str:
    """Worth a look, since a sample's label may be the thing that is wrong."""
    calls = result.predictions.reindex(columns=["sample", "label", "predicted"]).dropna()
    wrong = calls[(calls["label"] != "") & (calls["label"] != calls["predicted"])]
    named = [f"{row.sample} ({row.label}, called {row.predicted})" for row in wrong.itertuples()]
    return f"Miscalled: {some_of(named)}." if named else ""


def _genes(
    genes: pd.DataFrame,
    prepared: pd.DataFrame,
    labels: pd.Series,
    method: str,
    summary: Mapping[str, Any],
) -> Section:
    if genes.empty:
        return Section("Chosen genes", ["No gene passes the cut."])
    best = genes.head(_ROWS_SHOWN)
    leading = [name for name in ("gene", "symbol", "higher_in") if name in best]
    best = best[leading + [name for name in best if name not in leading]]
    shown = prepared.loc[best["gene"]].set_axis(plots.gene_names(best))
    heat_map = Picture(
        plots.heat_map(shown, labels),
        f"The best {len(best)} genes; grey is missing. Genes that were chosen "
        "to part the classes do so even in noise, so this picture is no evidence by itself.",
        wide=True,
    )
    signs = summary.get("signs", "")
    meanings = {"score": f"What the genes are ranked by: {SELECTORS[method].score}."} | {
        name: _COLUMN_MEANINGS[name].format(signs=signs)
        for name in best
        if name in _COLUMN_MEANINGS
    }
    signed = {name: f"{name} ({signs})" for name in ("difference", "t", "r")}
    return Section("Chosen genes", [heat_map, meanings, best.rename(columns=signed)])


def _sample_sections(
    given: pd.DataFrame, prepared: pd.DataFrame, labels: pd.Series
) -> list[Section]:
    return [
        _components(_first_components(prepared, log=False), labels),
        _distributions({"As given": given[prepared.columns], "As prepared": prepared}),
    ]


def _first_components(matrix: pd.DataFrame, log: bool) -> Reduced:
    as_it_is = Preparation(log="yes" if log else "no", counts="no", level="no")
    return reduce_matrix(matrix, options={"components": 2}, preparation=as_it_is)


def _distributions(matrices: Mapping[str, pd.DataFrame]) -> Section:
    caption = (
        "Each sample's median, middle half, and 5th to 95th percentile. Samples that can be "
        "compared have bars that are alike."
    )
    return Section("Distributions", [Picture(plots.distributions(matrices), caption, wide=True)])


def _components(reduced: Reduced, labels: pd.Series) -> Section:
    summary = reduced.summary
    figure = plots.components(reduced.scores, summary["variance_shares"], labels)
    caption = (
        "A point for each sample, along the two directions in which the samples differ most. They "
        f"were found from {summary['genes']['taken']:,} genes, blind to any labels. The outermost "
        "samples are named."
    )
    return Section("Principal components", [Picture(figure, caption)])
