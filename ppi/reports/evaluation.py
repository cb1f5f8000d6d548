"""The report of an evaluation: each test's table beside its curves."""

import numpy as np
import pandas as pd

from ppi.core.results.layout import matching
from ppi.domains.evaluation.evaluate import Evaluation
from ppi.domains.methods.table import DEFAULT_METHOD, METHODS
from ppi.reports.figures import Plot, curve_styles
from ppi.reports.page import Block, Sections, meanings, render_page

_MEASURES = {
    "Precision": "The share of the pairs above a cut that are true.",
    "Recall": "The share of the true pairs that are above the cut.",
    "Average precision": "The mean precision as the cut is lowered past each true pair. The best "
    "is 1, and the baseline “constant” shows chance.",
}
_LEARNT_FROM_STRUCTURES = (
    f"The weights of “{DEFAULT_METHOD}” were learnt from structures of yeast and human proteins, "
    "so for those two organisms a reference of structures is not a wholly independent test."
)
_HELD_OUT = ["average_precision", "roc_auc", "screen_precision_*", "calibrated_bins", "expected_*"]
_AGAINST_REFERENCE = ["reference_*precision", "precision_at_*", "named_pair_accuracy"]
_OF_STRENGTHS = ["rmse", "mae"]
_PRECISION = {"Recall": "recall", "Precision": "precision"}
_ROC = {"False positive rate": "false_positive_rate", "Recall": "recall"}
_CALIBRATION = {"Predicted probability": "expected / pairs", "Observed share": "observed / pairs"}
_ERRORS = {"Absolute error": "(error_from + error_to) / 2", "Share of the pairs": "share"}
_BINS = "Calibration, in bins of equal predicted mass. A calibrated method lies on the diagonal."


def evaluation_report(evaluation: Evaluation) -> bytes:
    tests = {
        "Which proteins interact": ("average_precision", _interactions),
        "How strongly": ("rmse", _strengths),
        "Which domain pairs are known": ("reference_average_precision", _reference),
        "Which partners are direct": ("direct_average_precision", _direct),
    }
    made = {heading: test for heading, test in tests.items() if test[0] in evaluation.table}
    verdicts = {heading: _verdict(evaluation, measure) for heading, (measure, _) in made.items()}
    sections: Sections = {
        "What was found": [verdicts, *evaluation.summary["notes"]],
        "What was tested": _overview(evaluation),
        **{heading: blocks(evaluation) for heading, (_, blocks) in made.items()},
    }
    return render_page("Evaluation of domain inference methods", sections, evaluation.summary)


def _overview(evaluation: Evaluation) -> list[Block]:
    summary = evaluation.summary
    facts = {"Proteins": summary["proteins"], "Usable interactions": summary["interactions"]}
    if summary["hold_out"] != "none":
        turns = "once" if summary["folds"] == 1 else f"in each of {summary['folds']} folds, pooled"
        facts["Held out"] = f"{summary['test_share']:.0%} of the {summary['hold_out']}, {turns}"
    facts |= {f"Method {name}": METHODS[name].description for name in summary["methods"]}
    advice = (
        "A method is of use only where it beats the baselines, whose curves are dashed. The ranges "
        "in brackets are 95% intervals, which allow for pairs that share a protein or a domain. "
        "Pairs of a protein without domains are tested only with `--without-domains`."
    )
    measures = _MEASURES if len(evaluation.table.filter(like="average_precision").columns) else {}
    return [facts, advice, measures]


def _interactions(evaluation: Evaluation) -> list[Block]:
    summary = evaluation.summary
    negatives = (
        f"unlisted pairs, weighted to {summary['negatives_per_positive']:.3g} for each"
        if summary["network"]["negatives"] == "unlisted"
        else "listed negatives"
    )
    return [
        f"{summary['held_out_interactions']:,} held-out interactions against "
        f"{summary['held_out_negatives']:,} {negatives}. The baseline “degrees” multiplies "
        "the two proteins' numbers of partners in training, and “L3” counts the paths of three "
        "interactions between them.",
        *_table(evaluation, _HELD_OUT),
        _plot(evaluation, "curves", _PRECISION, "Precision and recall."),
        _plot(evaluation, "curves", _ROC, "ROC curves."),
        _plot(evaluation, "calibration", _CALIBRATION, _BINS),
    ]


def _strengths(evaluation: Evaluation) -> list[Block]:
    return [
        f"The errors in {evaluation.summary['held_out_strengths']:,} held-out strengths. The "
        "baseline “constant” is the mean strength in training.",
        *_table(evaluation, _OF_STRENGTHS),
        _plot(evaluation, "errors", _ERRORS, "The errors' distribution, in steps of 0.1."),
    ]


def _reference(evaluation: Evaluation) -> list[Block]:
    summary = evaluation.summary
    bins = evaluation.tables.get("reference_calibration", pd.DataFrame())
    return [
        f"The reference lists {summary['candidates_in_reference']:,} of the "
        f"{summary['candidates']:,} candidates of two different domains, and "
        f"{summary['self_candidates_in_reference']:,} of the {summary['self_candidates']:,} of "
        "a domain with itself, which are judged apart. The baseline “constant” is chance. A "
        "reference is incomplete, so true precision is higher.",
        "“Cosine, fusions first” is the best published score, with the pairs that share a "
        "protein put first. “Shuffled network” is the first method, fitted after the "
        "interactions were dealt out again at random: what it knows without the network. The "
        f"named pair is judged on the {summary['interactions_with_a_choice']:,} interactions "
        "that hold both a known contact and another domain pair.",
        _LEARNT_FROM_STRUCTURES if DEFAULT_METHOD in summary["methods"] else "",
        *_table(evaluation, _AGAINST_REFERENCE),
        _plot(evaluation, "reference_curves", _PRECISION, "For two different domains."),
        *(["How often the reference confirms each chance of contact:", bins] if len(bins) else []),
    ]


def _direct(evaluation: Evaluation) -> list[Block]:
    return [
        f"The reference shows {evaluation.summary['direct_interactions']:,} interactions in "
        "contact. “Top five” takes the proteins with 20 partners or more and a direct one: it "
        "is the direct partners among each one's first five, out of the most that there could "
        "be. A published method is judged by its probability. The baselines rank by the "
        "partners that two proteins share for their degrees, by the file's own strength, and "
        "by whether they hold a known contact.",
        *_table(evaluation, ["direct_average_precision", "direct_top_five"]),
    ]


def _verdict(evaluation: Evaluation, column: str) -> str:
    """The best method beside the best baseline, by the error or an average precision."""
    rows = evaluation.table.dropna(subset=column).sort_values(column, ascending=column == "rmse")
    if rows["baseline"].nunique() < 2:
        return "No method can be set against a baseline."
    best, rival = (rows[rows["baseline"] == kind].iloc[0] for kind in (False, True))
    by = "By the root mean square error" if column == "rmse" else "By average precision"
    named = f"the best baseline, “{rival['method']}”"
    if best[column] == rival[column] or rows["baseline"].iloc[0]:
        return f"{by}, no method beats {named}."
    apart = column == "rmse" or best[f"{column}_low"] > rival[f"{column}_high"]
    doubt = "." if apart else ", but their intervals do not set them apart."
    figures = f"{best[column]:.3f} against {rival[column]:.3f}"
    return f"{by}, “{best['method']}” beats {named}, with {figures}{doubt}"


def _table(evaluation: Evaluation, patterns: list[str]) -> list[Block]:
    """The rows that have any of these columns, each value with its interval, and their meanings."""
    columns = matching(patterns, evaluation.table.filter(regex="(?<!_low)(?<!_high)$"))
    rows = evaluation.table.dropna(subset=columns, how="all")
    shown = rows[["method", *columns]].copy()
    shown.loc[rows["baseline"], "method"] += " (baseline)"
    for name in columns:
        if f"{name}_low" in rows or name in _OF_STRENGTHS:
            figures = rows.reindex(columns=[name, f"{name}_low", f"{name}_high"]).to_numpy()
            shown[name] = [_with_interval(*row) for row in figures]
    return [shown, meanings("evaluate", columns)]


def _with_interval(value: float, low: float, high: float) -> str:
    if pd.isna(low):
        return "" if pd.isna(value) else f"{value:.3f}"
    # Joined so that a narrow column does not break it.
    return f"{value:.3f}\N{NO-BREAK SPACE}({low:.3f}–\N{WORD JOINER}{high:.3f})"


def _plot(evaluation: Evaluation, table: str, axis: dict[str, str], caption: str) -> Plot:
    """A curve for each method. `axis` leads from the labels of x and y to their formulas."""
    (xlabel, x), (ylabel, y) = axis.items()
    figure, styles = Plot(caption, height=3.2), curve_styles(evaluation.table["method"])
    axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel)
    for method, rows in evaluation.tables[table].groupby("method", sort=False):
        points, style = np.c_[rows.eval(x), rows.eval(y)], styles[method] | {"label": method}
        if method not in evaluation.summary["methods"]:
            style |= {"linestyle": "--", "linewidth": 1}
        if axis is _PRECISION:  # Steps, whose area is the average precision.
            points, style["drawstyle"] = points[points[:, 0] > 0], "steps-pre"
            points = np.r_[points[:1] * [0, 1], points]
        elif axis is _ROC:
            points = np.r_[[[0, 0]], points]
        elif axis is _CALIBRATION:
            points = points[points.all(axis=1)]
        axes.plot(*points.T, markersize=3.5, markevery=max(1, len(points) // 10), **style)
    figure.with_legend(list(axes.lines))
    if axis is _CALIBRATION:
        least = min(0.1, *axes.dataLim.min) / 2
        axes.loglog([least, 1], [least, 1], color="#c5cbd3", zorder=0)
    else:
        axes.set(xlim=(0, 1), ylim=(0, 1.02))
    return figure
