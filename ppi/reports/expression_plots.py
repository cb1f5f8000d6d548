"""The pictures of the expression reports. A matrix is genes by samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ppi.core.errors import InputError
from ppi.expression.arrays import sample_rows
from ppi.expression.scale import apparent_scale
from ppi.expression.selection.select import USUAL_Q, Selection
from ppi.reports import figures
from ppi.reports.figures import COLOURS, Plot, shortened
from ppi.reports.heat_maps import Side, heat_map

_NAMED_IN_VOLCANO = 10
_NAMED_AMONG_SAMPLES = 6
_DISTRIBUTIONS = (
    "Each sample's median, middle half, and 5th to 95th percentile. Samples that can be compared "
    "have bars that are alike."
)


def distributions(matrices: Mapping[str, pd.DataFrame]) -> Plot:
    """A panel for each of two matrices, with a bar for each sample."""
    samples = next(iter(matrices.values())).columns
    width, places = figures.room_for_samples(len(samples)), np.arange(len(samples))
    figure, thickness = Plot(_DISTRIBUTIONS, width, 4), min(8, 45 * width / len(samples))
    figure.subplots(2, sharex=True, subplot_kw={"ylabel": "value", "xlim": (-1, len(samples))})
    for axes, (title, matrix) in zip(figure.axes, matrices.items(), strict=True):
        low, lower, median, upper, high = matrix.quantile([0.05, 0.25, 0.5, 0.75, 0.95]).to_numpy()
        axes.vlines(places, low, high, color=COLOURS[5], linewidth=thickness / 4)
        axes.vlines(places, lower, upper, color=COLOURS[0], linewidth=thickness)
        axes.plot(places, median, "_", color="black", markersize=thickness + 1)
        axes.set_title(title, loc="left")
        if is_unlogged(matrix):
            # Logarithmic away from 0, so that zeros and negative intensities show as they are.
            linear = 10 ** np.floor(np.log10(np.nanmedian(high) / 30 or 1))
            axes.set_yscale("symlog", linthresh=linear)
    figures.name_ticks(axes.xaxis, samples, "samples")
    return figure


def is_unlogged(matrix: pd.DataFrame) -> bool:
    return apparent_scale(sample_rows(matrix)) == "intensities"


def volcano(selection: Selection) -> Plot:
    """Every tested gene, whatever the table was cut to, with the best of each side named."""
    genes, sides, summary = selection.ranked, selection.comparison.study.sides, selection.summary
    if "q_value" not in genes:
        raise InputError(f"A volcano plot needs p values, which {summary['method']} lacks.")
    x, y = genes["difference" if sides else "spread"], -np.log10(genes["p_value"].clip(1e-300))
    cut = np.log2(summary.get("fold_change", {}).get("cut", 1))
    passing = (genes["q_value"] <= USUAL_Q) & (x.abs() >= cut)
    kinds = [("differ between the classes", x >= 0)]
    if sides is not None:
        higher, lower = map(shortened, sides)
        kinds = [(f"higher in {lower}", x < 0), (f"higher in {higher}", x > 0)]
    unit = "log2 fold change" if summary["values"]["log"] else "difference"
    signs = summary.get("signs", "highest class minus lowest")[:70]
    passed = f"q ≤ {USUAL_Q}" + " and pass the fold-change cut" * bool(cut)
    caption = f"A point for each gene. Those in colour have {passed}."
    figure = Plot(f"{caption} The higher a point, the surer its difference.")
    axes = figure.add_subplot(xlabel=f"{unit}, {signs}", ylabel="−log10 of the p value")
    axes.scatter(x[~passing], y[~passing], s=5, c="0.7", linewidths=0, rasterized=True)
    for (kind, chosen), colour in zip(kinds, COLOURS, strict=False):
        shown = passing & chosen
        axes.scatter(x[shown], y[shown], 8, colour, linewidths=0, label=f"{shown.sum():,} {kind}")
    for edge in [cut, -cut][: len(kinds)] if cut else []:
        axes.axvline(edge, color="0.4", linestyle="--", linewidth=0.8)
    best = genes.assign(x=x, y=y)[passing].groupby(x[passing] > 0).head(_NAMED_IN_VOLCANO)
    _name_points(axes, best[["x", "y"]].set_axis(gene_names(best)))
    return figure.with_legend(axes.collections[1:], markerscale=2)


def _name_points(axes: Axes, points: pd.DataFrame) -> None:
    """Each row's x and y, named away from 0 or else towards it, where the name covers nothing."""
    axes.margins(x=0.15)
    axes.autoscale_view()
    dots = axes.transData.transform(np.vstack([each.get_offsets() for each in axes.collections]))
    style: Any = {"textcoords": "offset points", "va": "center", "size": 8, "parse_math": False}
    for name, x, y in points.itertuples():
        taken = [text.get_window_extent() for text in axes.texts]
        for shift, side in [(4, "left"), (-4, "right")][:: 1 if x > 0 else -1]:
            text = axes.annotate(shortened(name), (x, y), (shift, 0), ha=side, **style)
            box = text.get_window_extent().padded(2)
            is_inside = axes.bbox.count_contains(box.corners()) == 4
            if is_inside and not box.count_overlaps(taken) and not box.count_contains(dots):
                break
            text.remove()


def gene_names(genes: pd.DataFrame) -> pd.Series:
    """Each gene's symbol, or else its id."""
    return genes.get("symbol", genes["gene"]).replace("", None).fillna(genes["gene"])


def components(scores: pd.DataFrame, summary: Mapping[str, Any], labels: pd.Series) -> Plot:
    """The samples on their first two components, with the outermost named."""
    points = scores.set_index("sample").reindex(columns=["PC1", "PC2"], fill_value=0)
    classes, shares = labels.reindex(points.index), [*summary["variance_shares"], 0]
    caption = (
        "A point for each sample, along the two directions in which the samples differ most. They "
        f"were found from {summary['genes']['taken']:,} genes, blind to any labels. The "
        "outermost samples are named."
    )
    figure, groups = Plot(caption), points.groupby(classes.fillna("no label")).indices
    axes = figure.add_subplot(xlabel=f"PC1 ({shares[0]:.0%} of the variance)")
    axes.set_ylabel(f"PC2 ({shares[1]:.0%})")
    for name, style in figures.curve_styles(groups).items():
        axes.scatter(
            "PC1", "PC2", 24, data=points.iloc[groups[name]], label=shortened(name), **style
        )
    outermost = np.argsort(-(points**2).sum(axis=1).to_numpy())[:_NAMED_AMONG_SAMPLES]
    _name_points(axes, points.iloc[outermost])
    return figure.with_legend(axes.collections if classes.notna().any() else [])


def class_map(matrix: pd.DataFrame, labels: pd.Series) -> Plot:
    """The heat map with samples by class, and genes by the class in which they are highest."""
    classes = labels.reindex(matrix.columns).dropna().sort_values(kind="stable")
    shown = matrix[classes.index]
    highest_in = shown.T.groupby(classes).mean().fillna(-np.inf).to_numpy().argmax(axis=0)
    genes, samples = Side(np.argsort(highest_in, kind="stable")), Side(groups=classes.to_numpy())
    caption = (
        f"The best {len(matrix)} genes; grey is missing. Genes that were chosen to part the "
        "classes do so even in noise, so this picture is no evidence by itself."
    )
    return heat_map(shown, genes, samples, caption)


def error_curve(curve: Mapping[str, list[float]], chance: float) -> Plot:
    caption = (
        "Genes are chosen again in every fold of the training samples. The lowest point is "
        "optimistic, because it is the best of several tries."
    )
    axes = (figure := Plot(caption, height=2.4)).add_subplot(xlabel="genes", ylabel="error (%)")
    errors, label = np.multiply(curve["error"], 100), "error on unseen samples"
    axes.plot(curve["genes"], errors, "o-", color=COLOURS[0], label=label, clip_on=False)
    axes.axhline(100 * chance, color="0.4", linestyle="--", label="always the largest class")
    axes.set_xscale("log", base=2)
    axes.set_ylim(0, 110 * max(chance, *curve["error"]))
    return figure.with_legend(axes.lines)
