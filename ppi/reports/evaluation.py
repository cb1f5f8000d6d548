"""The report of an evaluation: each test's table beside its curves."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ppi.core.results.layout import matching
from ppi.domains.evaluation.evaluate import Evaluation
from ppi.domains.methods.table import DEFAULT_METHOD, METHODS
from ppi.reports.figures import NARROW, curve_styles, new_figure, with_legend
from ppi.reports.page import Block, Picture, Sections, meanings, render_page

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


def evaluation_report(evaluation: Evaluation) -> bytes:
    tests = {
        "curves": ("Which proteins interact", _interactions),
        "errors": ("How strongly", _strengths),
        "reference_curves": ("Which domain pairs are known", _reference),
        "direct_top_five": ("Which partners are direct", _direct),
    }
    sections: Sections = {"What was tested": _overview(evaluation)}
    for result, (heading, blocks) in tests.items():
        if result in evaluation.tables or result in evaluation.table:
            sections[heading] = blocks(evaluation)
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
    return [facts, advice, measures, *summary["notes"]]


def _interactions(evaluation: Evaluation) -> list[Block]:
    summary = evaluation.summary
    negatives = (
        f"unlisted pairs, weighted to {summary['negatives_per_positive']:.3g} for each"
        if summary["network"]["negatives"] == "unlisted"
        else "listed negatives"
    )
    figure = new_figure(11, 3.7)
    precision, roc, calibration = figure.subplots(1, 3)
    _draw_precision(precision, evaluation, "curves")
    for curve, style in _by_method(evaluation, "curves"):
        roc.plot([0, *curve["false_positive_rate"]], [0, *curve["recall"]], **style)
    roc.set(xlabel="False positive rate", ylabel="Recall", xlim=(0, 1), ylim=(0, 1.02))
    for bins, style in _by_method(evaluation, "calibration"):
        shown = bins[(bins["expected"] > 0) & (bins["observed"] > 0)]
        rates = shown["expected"] / shown["pairs"], shown["observed"] / shown["pairs"]
        calibration.plot(*rates, **_marked(style))
    least = min(0.1, calibration.dataLim.x0, calibration.dataLim.y0) / 2
    calibration.plot([least, 1], [least, 1], color="#c5cbd3", zorder=0)
    calibration.set(
        xlabel="Predicted probability", ylabel="Observed share", xscale="log", yscale="log"
    )
    caption = (
        "Precision and recall, ROC curves, and calibration in bins of equal predicted mass. A "
        "calibrated method lies on the diagonal."
    )
    return [
        f"{summary['held_out_interactions']:,} held-out interactions against "
        f"{summary['held_out_negatives']:,} {negatives}. The baseline “degrees” multiplies "
        "the two proteins' numbers of partners in training, and “L3” counts the paths of three "
        "interactions between them.",
        _verdict(evaluation, "average_precision"),
        *_table(evaluation, _HELD_OUT),
        Picture(with_legend(figure, precision.lines), caption, wide=True),
    ]


def _strengths(evaluation: Evaluation) -> list[Block]:
    figure = new_figure(NARROW, 4)
    axes = figure.subplots()
    for errors, style in _by_method(evaluation, "errors"):
        middles = (errors["error_from"] + errors["error_to"]) / 2
        axes.plot(middles, errors["share"], **_marked(style))
    axes.set(xlabel="Absolute error", ylabel="Share of the pairs", xlim=(0, 1), ylim=(0, None))
    return [
        f"The errors in {evaluation.summary['held_out_strengths']:,} held-out strengths. The "
        "baseline “constant” is the mean strength in training.",
        *_table(evaluation, ["rmse", "mae"]),
        Picture(with_legend(figure, axes.lines), "The errors' distribution, in steps of 0.1."),
    ]


def _reference(evaluation: Evaluation) -> list[Block]:
    summary = evaluation.summary
    bins = evaluation.tables.get("reference_calibration", pd.DataFrame())
    figure = new_figure(NARROW, 4)
    _draw_precision(axes := figure.subplots(), evaluation, "reference_curves")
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
        _verdict(evaluation, "reference_average_precision"),
        *_table(evaluation, _AGAINST_REFERENCE),
        Picture(
            with_legend(figure, axes.lines), "Precision and recall, for two different domains."
        ),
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
        _verdict(evaluation, "direct_average_precision"),
        *_table(evaluation, ["direct_average_precision", "direct_top_five"]),
    ]


def _verdict(evaluation: Evaluation, column: str) -> str:
    """The best method beside the best baseline, by a column of average precision."""
    rows = evaluation.table.dropna(subset=column).sort_values(column, ascending=False)
    if rows["baseline"].nunique() < 2:
        return ""
    best, rival = (rows[rows["baseline"] == kind].iloc[0] for kind in (False, True))
    named = f"the best baseline, “{rival['method']}”"
    if best[column] <= rival[column]:
        return f"By average precision, no method beats {named}."
    apart = best[f"{column}_low"] > rival[f"{column}_high"]
    doubt = "." if apart else ", but their intervals do not set them apart."
    figures = f"{best[column]:.3f} against {rival[column]:.3f}"
    return f"By average precision, “{best['method']}” beats {named}, with {figures}{doubt}"


def _table(evaluation: Evaluation, patterns: list[str]) -> list[Block]:
    """The rows that have any of these columns, each value with its interval, and their meanings."""
    columns = [
        name
        for name in matching(patterns, evaluation.table)
        if not name.endswith(("_low", "_high"))
    ]
    rows = evaluation.table.dropna(subset=columns, how="all")
    shown = rows[["method", *columns]].copy()
    shown.loc[rows["baseline"], "method"] += " (baseline)"
    for name in (name for name in columns if f"{name}_low" in rows):
        shown[name] = list(
            map(_with_interval, rows[name], rows[f"{name}_low"], rows[f"{name}_high"])
        )
    return [shown, meanings("evaluate", columns)]


def _with_interval(value: float, low: float, high: float) -> str:
    if pd.isna(low):
        return "" if pd.isna(value) else f"{value:.3f}"
    # Joined so that a narrow column does not break it.
    return f"{value:.3f}\N{NO-BREAK SPACE}({low:.3f}–\N{WORD JOINER}{high:.3f})"


def _by_method(evaluation: Evaluation, table: str) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    """Each method's rows of a table, and the style that it has in every figure."""
    methods = evaluation.summary["methods"]
    styles = curve_styles(evaluation.table["method"])
    for method, rows in evaluation.tables[table].groupby("method", sort=False):
        line = {} if method in methods else {"linestyle": "--", "linewidth": 1}
        yield rows, {"label": method, **styles[method], **line}


def _marked(style: dict[str, Any]) -> dict[str, Any]:
    """For a curve of few points, or of one."""
    return style | {"marker": style["marker"] or ".", "markevery": None}


def _draw_precision(axes: Axes, evaluation: Evaluation, table: str) -> None:
    for curve, style in _by_method(evaluation, table):
        # Steps, whose area is the average precision.
        reached = curve[curve["recall"] > 0]
        precision = [*reached["precision"][:1], *reached["precision"]]
        axes.step([0, *reached["recall"]][: len(precision)], precision, where="pre", **style)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
