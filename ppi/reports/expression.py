"""The HTML reports of normalising, selecting, classifying and reducing."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ppi.expression.accuracy import ESTIMATE_WORDS, describe_error
from ppi.expression.arrays import as_matrix
from ppi.expression.classifiers import CLASSIFIERS
from ppi.expression.classify import Classification
from ppi.expression.normalization import NORMALIZATIONS
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.reduction import REDUCTIONS, Reduced, reduce_matrix
from ppi.expression.selection.select import USUAL_Q, Selection
from ppi.expression.selection.table import SELECTORS
from ppi.expression.study import join_labels
from ppi.reports import expression_plots as plots
from ppi.reports.page import (
    CORRECTIONS,
    Block,
    Picture,
    Sections,
    in_words,
    meanings,
    render_page,
    some_of,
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
    facts = {
        "Method": in_words(NORMALIZATIONS, summary["method"]),
        "Matrix": "{:,} genes by {:,} samples".format(*after.shape),
    }
    sections: Sections = {
        "What was done": [facts, " ".join(summary["notes"])],
        **_distributions({"As given": before, "After normalisation": after}),
        **_components(_first_components(after, log=plots.is_unlogged(after)), pd.Series()),
    }
    return render_page("Normalisation", sections, summary)


def reduction_report(reduced: Reduced, labels: pd.Series, summary: Mapping[str, Any]) -> bytes:
    shares = 100 * pd.Series(summary["variance_shares"], reduced.scores.columns[1:])
    table = pd.DataFrame({"% of the variance": shares, "with those before it": shares.cumsum()})
    facts = {"Method": in_words(REDUCTIONS, summary["method"]), "Components kept": len(table)}
    sections: Sections = {
        "What was done": [facts, " ".join(summary["notes"])],
        **_components(reduced, labels),
        "Variance": [table.head(_ROWS_SHOWN).reset_index(names="component")],
    }
    return render_page("Reduction", sections, summary)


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
    chosen = selection.table
    if "q_value" in chosen and len(chosen) > _ROWS_SHOWN:  # A whole ranking, and no choice.
        chosen = chosen[chosen["q_value"] <= USUAL_Q]
    sections: Sections = {
        "What was found": found,
        "Chosen genes": _genes(chosen, prepared, labels, summary["method"], summary),
        **_sample_sections(matrix, prepared, labels),
    }
    return render_page("Gene selection", sections, summary)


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
    confusion = pd.DataFrame.from_dict(summary["confusion"], orient="index").add_prefix("called ")
    sections: Sections = {
        "Error": [describe_error(summary), _facts(summary), " ".join(summary["notes"])],
        "Confusion matrix": [said, confusion.reset_index(names="true class"), _miscalled(result)],
        "Error against gene count": [curve],
        "Chosen genes": _genes(genes, prepared, labels, summary["select"], summary),
        **_sample_sections(matrix, prepared, labels),
    }
    return render_page("Classification", sections, summary)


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
) -> list[Block]:
    if genes.empty:
        return ["No gene passes the cut."]
    best = genes.head(_ROWS_SHOWN)
    leading = [name for name in ("gene", "symbol", "higher_in") if name in best]
    best = best[leading + [name for name in best if name not in leading]]
    shown = prepared.loc[best["gene"]].set_axis(plots.gene_names(best))
    heat_map = Picture(
        plots.class_map(shown, labels),
        f"The best {len(best)} genes; grey is missing. Genes that were chosen "
        "to part the classes do so even in noise, so this picture is no evidence by itself.",
        wide=True,
    )
    explained = meanings("select_genes", list(best.columns.drop("gene")))
    explained["score"] = f"What the genes are ranked by: {SELECTORS[method].score}."
    if "frequency" in best:
        explained["frequency"] = _FREQUENCY
    signed = {name: f"{name} ({summary.get('signs', '')})" for name in ("difference", "t", "r")}
    return [heat_map, explained, best.rename(columns=signed)]


def _sample_sections(given: pd.DataFrame, prepared: pd.DataFrame, labels: pd.Series) -> Sections:
    matrices = {"As given": given[prepared.columns], "As prepared": prepared}
    return _components(_first_components(prepared, log=False), labels) | _distributions(matrices)


def _first_components(matrix: pd.DataFrame, log: bool) -> Reduced:
    as_it_is = Preparation(log="yes" if log else "no", counts="no", level="no")
    return reduce_matrix(matrix, options={"components": 2}, preparation=as_it_is)


def _distributions(matrices: Mapping[str, pd.DataFrame]) -> Sections:
    caption = (
        "Each sample's median, middle half, and 5th to 95th percentile. Samples that can be "
        "compared have bars that are alike."
    )
    return {"Distributions": [Picture(plots.distributions(matrices), caption, wide=True)]}


def _components(reduced: Reduced, labels: pd.Series) -> Sections:
    summary = reduced.summary
    figure = plots.components(reduced.scores, summary["variance_shares"], labels)
    caption = (
        "A point for each sample, along the two directions in which the samples differ most. They "
        f"were found from {summary['genes']['taken']:,} genes, blind to any labels. The outermost "
        "samples are named."
    )
    return {"Principal components": [Picture(figure, caption)]}
