"""The pictures of the expression reports. A matrix is genes by samples."""

from collections.abc import Mapping
from itertools import cycle, product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ppi.core.errors import InputError
from ppi.expression.arrays import sample_rows
from ppi.expression.scale import apparent_scale
from ppi.expression.selection.select import USUAL_Q, Selection
from ppi.reports.figures import (
    COLOURS,
    LABEL_INCHES,
    MOST_LABELS,
    NARROW,
    name_ticks,
    new_figure,
    shortened,
    with_legend,
)
from ppi.reports.heat_maps import Side, heat_map

_NAMED_IN_VOLCANO = 10
_NAMED_AMONG_SAMPLES = 6


def distributions(matrices: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each matrix, with a bar for each sample."""
    samples = next(iter(matrices.values())).columns
    width = max(NARROW, 1 + LABEL_INCHES * len(samples)) if len(samples) <= MOST_LABELS else 9
    figure = new_figure(width, 2.2 * len(matrices) + 0.6)
    places, thickness = np.arange(len(samples)), min(8, 400 / len(samples))
    panels = figure.subplots(len(matrices), sharex=True, squeeze=False)[:, 0]
    for axes, (title, matrix) in zip(panels, matrices.items(), strict=True):
        low, lower, median, upper, high = matrix.quantile([0.05, 0.25, 0.5, 0.75, 0.95]).to_numpy()
        axes.vlines(places, low, high, color=COLOURS[5], linewidth=thickness / 4)
        axes.vlines(places, lower, upper, color=COLOURS[0], linewidth=thickness)
        axes.plot(places, median, "_", color="black", markersize=thickness + 1)
        axes.set_title(title, loc="left")
        axes.set_ylabel("value")
        if is_unlogged(matrix):
            # Logarithmic away from 0, so that zeros and negative intensities show as they are.
            linear = 10 ** np.floor(np.log10(np.nanmedian(high) / 30 or 1))
            axes.set_yscale("symlog", linthresh=linear)
    panels[-1].set_xlim(-1, len(samples))
    name_ticks(panels[-1].xaxis, samples, "samples")
    return figure


def is_unlogged(matrix: pd.DataFrame) -> bool:
    return apparent_scale(sample_rows(matrix)) == "intensities"


def volcano(selection: Selection) -> Figure:
    """Every tested gene, whatever the table was cut to, with the best of each side named."""
    genes, sides = selection.ranked, selection.comparison.sides
    if "q_value" not in genes:
        raise InputError(
            f"A volcano plot needs p values, which {selection.summary['method']} lacks."
        )
    changes = genes["spread" if sides is None else "difference"]
    heights = -np.log10(genes["p_value"].clip(lower=1e-300))
    cut = np.log2(selection.summary.get("fold_change", {}).get("cut", 1))
    passing = (genes["q_value"] <= USUAL_Q) & (changes.abs() >= cut)
    kinds = [("differ between the classes", changes >= 0)]
    if sides is not None:
        higher, lower = map(shortened, sides)
        kinds = [(f"higher in {lower}", changes < 0), (f"higher in {higher}", changes > 0)]
    figure = new_figure(NARROW, 4.8)
    axes = figure.subplots()
    axes.scatter(changes[~passing], heights[~passing], s=5, c="0.7", linewidths=0, rasterized=True)
    named = []
    for (kind, chosen), colour in zip(kinds, COLOURS, strict=False):
        shown = passing & chosen
        label = f"{shown.sum():,} {kind}"
        axes.scatter(changes[shown], heights[shown], s=8, c=colour, linewidths=0, label=label)
        best = genes[shown].head(_NAMED_IN_VOLCANO)
        points = pd.DataFrame({"x": changes[best.index], "y": heights[best.index]})
        named.append(points.set_axis(gene_names(best, alone=True)))
    for edge in [cut, -cut][: len(kinds)] if cut else []:
        axes.axvline(edge, color="0.4", linestyle="--", linewidth=0.8)
    values = selection.summary["values"]
    unit = "log2 fold change" if values["log"] else "difference"
    signs = selection.summary.get("signs", "highest class minus lowest")
    axes.set(xlabel=f"{unit}, {signs[:70]}", ylabel="−log10 of the p value")
    axes.margins(x=0.2)
    for side in named:
        _name_points(axes, side)
    return with_legend(figure, axes.collections[1:], marker_scale=2)


def _name_points(axes: Axes, points: pd.DataFrame) -> None:
    """Each row's x and y, named on the side away from 0, unless an earlier name is in the way."""
    width, height = np.ptp(axes.get_xlim()), np.ptp(axes.get_ylim())
    taken: list[tuple[float, float]] = []
    for name, x, y in points.itertuples():
        if all(abs(y - b) > 0.03 * height or abs(x - a) > 0.25 * width for a, b in taken):
            taken.append((x, y))
            shift, side = (4, "left") if x > 0 else (-4, "right")
            style: Any = {"textcoords": "offset points", "ha": side, "va": "center", "size": 8}
            axes.annotate(shortened(name), (x, y), (shift, 0), **style)


def gene_names(genes: pd.DataFrame, alone: bool = False) -> pd.Index:
    """Each gene's symbol where it has one: `alone`, or with its id."""
    ids = genes["gene"].astype(str)
    if "symbol" not in genes:
        return pd.Index(ids)
    named = genes["symbol"] if alone else genes["symbol"] + " " + ids
    return pd.Index(named.where(genes["symbol"] != "", ids))


def components(scores: pd.DataFrame, shares: list[float], labels: pd.Series) -> Figure:
    """The samples on their first two components, with the outermost named."""
    figure = new_figure(NARROW, 4.4)
    axes = figure.subplots()
    points = scores.set_index("sample").reindex(columns=["PC1", "PC2"], fill_value=0)
    classes = labels.reindex(points.index)
    for (name, group), (marker, colour) in zip(
        points.groupby(classes.fillna("no label")), cycle(product("o^sD", COLOURS)), strict=False
    ):
        axes.scatter(group["PC1"], group["PC2"], 24, colour, marker=marker, label=shortened(name))
    axes.margins(x=0.12)
    outermost = np.argsort(-(points**2).sum(axis=1).to_numpy())[:_NAMED_AMONG_SAMPLES]
    _name_points(axes, points.iloc[outermost])
    first, second, *_ = [*shares, 0]
    axes.set(xlabel=f"PC1 ({first:.0%} of the variance)", ylabel=f"PC2 ({second:.0%})")
    return with_legend(figure, axes.collections if classes.notna().any() else [])


def class_map(matrix: pd.DataFrame, labels: pd.Series) -> Figure:
    """The heat map with samples by class, and genes by the class in which they are highest."""
    classes = labels.reindex(matrix.columns).dropna().sort_values(kind="stable")
    shown = matrix[classes.index]
    highest_in = shown.T.groupby(classes).mean().fillna(-np.inf).to_numpy().argmax(axis=0)
    return heat_map(
        shown, Side(np.argsort(highest_in, kind="stable")), Side(groups=classes.to_numpy())
    )


def error_curve(curve: Mapping[str, list[float]], chance: float) -> Figure:
    figure = new_figure(NARROW, 3.2)
    axes = figure.subplots()
    errors = np.multiply(curve["error"], 100)
    axes.plot(curve["genes"], errors, "o-", color=COLOURS[0], label="error on unseen samples")
    axes.axhline(100 * chance, color="0.4", linestyle="--", label="always the largest class")
    axes.set_xscale("log", base=2)
    axes.set_xticks(curve["genes"])
    axes.set(xlabel="genes", ylabel="error (%)", ylim=(0, None))
    return with_legend(figure, axes.lines)
