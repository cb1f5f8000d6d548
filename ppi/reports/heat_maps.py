"""The heat map of a matrix, with bands for its clusters or classes, and their trees."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D, Transform
from scipy.optimize import isotonic_regression

from ppi.expression.clustering.correlation import z_scores
from ppi.reports import figures
from ppi.reports.figures import COLOURS, LABEL_INCHES, LABEL_POINTS, Plot, shortened

_MOST_PIXELS = 1200  # more rows than this are averaged in runs, which a screen would do anyway
_GENES_NAMED = 80
_COLOUR_RANGE = 2.5  # standard deviations
_BAND, _TREE = 0.15, 1.1  # inches


class Side(NamedTuple):
    """One axis: the rows or columns in the order to draw, each one's group, and scipy's tree."""

    order: Any = slice(None)
    groups: np.ndarray | None = None
    tree: np.ndarray | None = None


def heat_map(
    matrix: pd.DataFrame,
    genes: Side,
    samples: Side,
    caption: str,
    classes: np.ndarray | None = None,
) -> Plot:
    """Genes by samples, with each gene scaled to mean 0 and variance 1. `classes` get a bar."""
    shown = matrix.iloc[genes.order, samples.order]
    if shown.empty:
        return figures.saying("No cluster was found.")
    rows, columns = shown.shape
    height = max(2.5, LABEL_INCHES * rows) if rows <= _GENES_NAMED else 9
    figure = Plot(caption, width := figures.room_for_samples(columns), height)
    _draw_cells(axes := figure.add_subplot(), shown)
    axes.yaxis.set_ticks_position("left" if genes.groups is None else "right")
    # What stands beside the map is placed by row or column, and by inches from the map's edge.
    left = Affine2D.from_values(0, 1, -1 / width, 0, 0, 0) + axes.get_yaxis_transform()
    top = Affine2D().scale(1, 1 / height).translate(0, 1) + axes.get_xaxis_transform()
    bars = [] if classes is None else _draw_classes(axes, top, classes[samples.order])
    # Where colours mean classes, nothing else has them.
    palette = ("0.3", "0.7") if bars else COLOURS[:4]
    for side, edge, depth in ((genes, left, 0.03), (samples, top, 0.03 + _BAND * bool(bars))):
        if side.groups is not None:
            depth += _draw_groups(axes, _beyond(edge, depth), side.groups, edge is left, palette)
        if side.tree is not None:
            _draw_tree(axes, _beyond(edge, depth), side.tree, side.order)
            depth += _TREE
    # The keys stand at the top left, which a narrow screen shows without scrolling.
    key = axes.inset_axes((0, 1 + (depth + 0.6) / height, 3.2 / width, 0.1 / height))
    label = "standard deviations from the gene's mean"
    figure.colorbar(axes.images[0], key, orientation="horizontal", label=label)
    return figure.with_legend(bars, 1 + (depth + 0.75) / height)


def _beyond(edge: Transform, inches: float) -> dict[str, Any]:
    """The keywords that draw from this far outside an edge."""
    return {"transform": Affine2D().translate(0, inches) + edge, "clip_on": False}


def _draw_classes(axes: Axes, top: Transform, classes: np.ndarray) -> list[Any]:
    (codes, names), outside = pd.factorize(classes, sort=True), _beyond(top, 0.02)
    many = colormaps["turbo"](np.linspace(0, 1, len(names)))
    colours = COLOURS if len(names) <= len(COLOURS) else many
    return [
        axes.bar(np.flatnonzero(codes == at), _BAND, 1, fc=colours[at], label=label, **outside)
        for at, label in enumerate(map(shortened, names))
    ]


def _draw_cells(axes: Axes, matrix: pd.DataFrame) -> None:
    rows, columns = matrix.shape
    scaled = pd.DataFrame(z_scores(matrix.to_numpy(dtype=float))).fillna(0)
    runs = np.arange(rows) * min(rows, _MOST_PIXELS) // rows
    axes.imshow(
        scaled.mask(matrix.isna().to_numpy()).groupby(runs).mean(),
        cmap=colormaps["RdBu_r"].with_extremes(bad="0.6"),
        clim=(-_COLOUR_RANGE, _COLOUR_RANGE),
        aspect="auto",
        interpolation="nearest",
        extent=(-0.5, columns - 0.5, rows - 0.5, -0.5),
    )
    axes.set_yticks([])
    if rows <= _GENES_NAMED:
        figures.name_ticks(axes.yaxis, matrix.index, "genes")
    figures.name_ticks(axes.xaxis, matrix.columns, "samples")
    axes.tick_params(length=0)
    axes.autoscale(False)


def _draw_groups(
    axes: Axes, outside: dict[str, Any], groups: np.ndarray, left: bool, palette: tuple[str, ...]
) -> float:
    """A band for each group, with a line to its name, or to the largest ones'; and their depth."""
    count, starts = len(groups), np.flatnonzero(np.diff(pd.factorize(groups)[0], prepend=-1))
    sizes, names = np.diff(starts, append=count), [shortened(name) for name in groups[starts]]
    colours, length = np.resize(palette, len(starts)), figures.inches_of(names)
    inches = axes.bbox.size[int(left)] / axes.figure.dpi
    stacked = left or length * len(names) > inches
    room = count / inches * (LABEL_INCHES if stacked else length)
    named = np.sort(np.argsort(-sizes, kind="stable")[: int(count / room)])
    middles, packed = (starts + sizes / 2)[named], room * (np.arange(len(named)) + 0.5)
    # As near to their bands as they can stand without touching.
    shifts = np.clip(isotonic_regression(middles - packed).x, 0, count - room * len(named))
    style: dict[str, Any] = {"ha": "right", "va": "center"}
    if not left:
        style = {"ha": "center", "va": "bottom", "rotation": 90 * stacked}
    axes.bar(starts - 0.5, 0.1, sizes, align="edge", color=colours, **outside)
    for band, middle, place in zip(named, middles - 0.5, packed + shifts - 0.5, strict=True):
        axes.plot([place, middle], [0.23, 0.1], color=colours[band], linewidth=0.7, **outside)
        axes.text(place, 0.25, names[band], size=LABEL_POINTS, **style, **outside)
    return 0.25 + (length if stacked else LABEL_INCHES)


def _draw_tree(axes: Axes, outside: dict[str, Any], tree: np.ndarray, order: np.ndarray) -> None:
    """Without recursion, unlike scipy's `dendrogram`, which a deep tree overflows."""
    children, places = tree[:, :2].astype(np.int64), np.argsort(order).tolist()
    for left, right in children.tolist():
        places.append((places[left] + places[right]) / 2)
    heights = np.append(np.zeros(len(order)), tree[:, 2]) * _TREE / (tree[:, 2].max() or 1)
    # One line goes up, across and down for each merge, and breaks at NaN.
    merged, gap = heights[len(order) :], np.full(len(tree), np.nan)
    along = np.c_[np.array(places)[children[:, [0, 0, 1, 1]]], gap]
    up = np.c_[heights[children[:, 0]], merged, merged, heights[children[:, 1]], gap]
    axes.plot(along.ravel(), up.ravel(), "0.15", lw=0.3 if len(order) > 300 else 0.8, **outside)
