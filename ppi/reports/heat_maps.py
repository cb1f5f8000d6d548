"""The heat map of a matrix, with bands for its clusters or classes, and their trees."""

from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.optimize import isotonic_regression

from ppi.expression.clustering.correlation import z_scores
from ppi.reports.figures import (
    COLOURS,
    LABEL_INCHES,
    LABEL_POINTS,
    MOST_LABELS,
    name_ticks,
    new_figure,
    shortened,
    with_legend,
)

_MOST_PIXELS = 1200  # more rows than this are averaged in runs, which a screen would do anyway
_COLOUR_RANGE = 2.5  # standard deviations
_LETTER_INCHES = 0.07


class Side(NamedTuple):
    """One axis: the rows or columns in the order to draw, each one's group, and scipy's tree."""

    order: Any = slice(None)
    groups: np.ndarray | None = None
    tree: np.ndarray | None = None


def heat_map(
    matrix: pd.DataFrame, genes: Side, samples: Side, classes: np.ndarray | None = None
) -> Figure:
    """Genes by samples, with each gene scaled to mean 0 and variance 1. `classes` get a bar."""
    shown = matrix.iloc[genes.order, samples.order]
    rows, columns = shown.shape
    height = max(2.5, LABEL_INCHES * rows) if rows <= MOST_LABELS else 9
    width = max(5, LABEL_INCHES * columns) if columns <= MOST_LABELS else 6.5
    left, top = (
        [0.001 if side.tree is None else 1.1, 0.001 if side.groups is None else 0.45]
        for side in (genes, samples)
    )
    top.append(0.001 if classes is None else 0.18)
    names = 1 if rows <= MOST_LABELS else 0.3
    figure = new_figure(sum(left) + width + names + 1, sum(top) + height + 1)
    figure.set_layout_engine("constrained", w_pad=0.02, h_pad=0.02, wspace=0, hspace=0)
    panels = figure.subplot_mosaic(
        [
            [".", ".", "top tree"],
            [".", ".", "top"],
            [".", ".", "classes"],
            ["left tree", "left", "map"],
        ],
        width_ratios=[*left, width],
        height_ratios=[*top, height],
    )
    for name, axes in panels.items():
        axes.axis(name == "map" and rows > 0)
    if not rows:
        panels["map"].text(0.5, 0.5, "No cluster was found.", ha="center")
        return figure
    _draw_cells(panels["map"], shown)
    for name, side, inches in (("left", genes, height), ("top", samples, width)):
        if side.groups is not None:
            # Where colours mean classes, nothing else has them.
            colours = COLOURS[:4] if classes is None else ("0.3", "0.7")
            _draw_groups(panels[name], side.groups, inches, name == "left", colours)
        if side.tree is not None:
            _draw_tree(panels[f"{name} tree"], side.tree, side.order, name == "left")
    if classes is not None:
        _draw_classes(panels["classes"], classes[samples.order])
    return figure


def _draw_classes(axes: Axes, classes: np.ndarray) -> None:
    codes, names = pd.factorize(classes)
    many = colormaps["turbo"](np.linspace(0, 1, len(names)))
    colours = COLOURS if len(names) <= len(COLOURS) else many
    bars = [
        axes.bar(
            np.flatnonzero(codes == code) + 0.5, 1, 1, color=colours[code], label=shortened(name)
        )
        for code, name in enumerate(names)
    ]
    axes.axis((0, len(codes), 0, 1))
    with_legend(cast(Figure, axes.figure), cast(list, bars))


def _draw_cells(axes: Axes, matrix: pd.DataFrame) -> None:
    rows, columns = matrix.shape
    scaled = pd.DataFrame(z_scores(matrix.to_numpy(dtype=float))).fillna(0)
    runs = np.arange(rows) * min(rows, _MOST_PIXELS) // rows
    image = axes.imshow(
        scaled.mask(matrix.isna().to_numpy()).groupby(runs).mean(),
        cmap=colormaps["RdBu_r"].with_extremes(bad="0.6"),
        clim=(-_COLOUR_RANGE, _COLOUR_RANGE),
        aspect="auto",
        interpolation="nearest",
        extent=(-0.5, columns - 0.5, rows - 0.5, -0.5),
    )
    axes.yaxis.set(ticks_position="right", label_position="right")
    name_ticks(axes.yaxis, matrix.index, "genes")
    name_ticks(axes.xaxis, matrix.columns, "samples")
    axes.tick_params(length=0)
    label = "standard deviations from the gene's mean"
    axes.figure.colorbar(image, ax=axes, shrink=0.5, aspect=30, pad=0.02, label=label)


def _draw_groups(
    axes: Axes, groups: np.ndarray, inches: float, upright: bool, palette: tuple[str, ...]
) -> None:
    """A band of colour for each group, and a line to its name. Of too many, the largest."""
    count, starts = len(groups), np.flatnonzero(np.diff(pd.factorize(groups)[0], prepend=-1))
    sizes, names = np.diff(starts, append=count), [shortened(name) for name in groups[starts]]
    colours = np.resize(palette, len(starts))
    length = _LETTER_INCHES * (max(map(len, names)) + 1)
    stacked = upright or length * len(names) > inches
    room = count / inches * (LABEL_INCHES if stacked else length)
    named = np.sort(np.argsort(-sizes, kind="stable")[: int(count / room)])
    middles, packed = (starts + sizes / 2)[named], room * (np.arange(len(named)) + 0.5)
    # As near to their bands as they can stand without touching.
    shifts = np.clip(isotonic_regression(middles - packed).x, 0, count - room * len(named))
    turn = slice(None, None, -1 if upright else 1)  # (along, outwards) as (x, y)
    style: dict[str, Any] = {"ha": "right", "va": "center"}
    if not upright:
        style = {"ha": "center", "va": "bottom", "rotation": 90 * stacked}
    (axes.barh if upright else axes.bar)(starts, 0.25, sizes, align="edge", color=colours)
    for band, middle, place in zip(named, middles, packed + shifts, strict=True):
        axes.plot(*([place, middle], [0.55, 0.25])[turn], color=colours[band], linewidth=0.7)
        x, y = [place, 0.6][turn]
        axes.text(x, y, names[band], size=LABEL_POINTS, **style)
    axes.axis((1, 0, count, 0) if upright else (0, count, 0, 1))


def _draw_tree(axes: Axes, tree: np.ndarray, order: np.ndarray, upright: bool) -> None:
    """Without recursion, unlike scipy's `dendrogram`, which a deep tree overflows."""
    leaves, children = len(order), tree[:, :2].astype(np.int64)
    places = (np.argsort(order) + 0.5).tolist()
    for left, right in children.tolist():
        places.append((places[left] + places[right]) / 2)
    heights = np.append(np.zeros(leaves), tree[:, 2])
    along = np.array(places)[children[:, [0, 0, 1, 1]]]
    up = np.column_stack([heights[children[:, 0]], tree[:, 2], tree[:, 2], heights[children[:, 1]]])
    lines, dense = list(np.dstack([up, along] if upright else [along, up])), leaves > 200
    axes.add_collection(
        LineCollection(lines, colors="0.15", lw=0.3 if dense else 0.8, rasterized=dense)
    )
    top = 1.02 * heights.max() or 1
    axes.axis((top, 0, leaves, 0) if upright else (0, leaves, 0, top))
