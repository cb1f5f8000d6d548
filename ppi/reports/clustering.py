"""The clustered heat map, and the report around it."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ppi.expression.clustering.cluster import Clusters
from ppi.expression.clustering.distances.pearson import standardized
from ppi.reports.figures import COLOURS, new_figure
from ppi.reports.page import Picture, Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_LABELS = 80
_MOST_PIXELS = 1200  # more rows than this are averaged in runs, which a screen would do anyway
_COLOUR_RANGE = 2.5  # standard deviations
_LABELLED_SHARE = 0.015  # a smaller cluster has no room for its number
_CLUSTERS_LISTED = 100


def heat_map(matrix: pd.DataFrame, genes: Clusters | None, samples: Clusters | None) -> "Figure":
    """An axis that was not clustered keeps the matrix's order."""
    shown = matrix.iloc[_drawn(genes), _drawn(samples)]
    height = float(np.clip(2.5 + 0.12 * len(shown), 4.5, 11))
    figure = new_figure(9, height)
    figure.set_layout_engine("constrained", w_pad=0.02, h_pad=0.02, wspace=0, hspace=0)
    panels = figure.subplot_mosaic(
        [[".", ".", "top tree"], [".", ".", "top"], ["left tree", "left", "map"]],
        width_ratios=[_tree_room(genes), 0.16 if genes else 0.001, 6],
        height_ratios=[_tree_room(samples), 0.16 if samples else 0.001, height - 2],
    )
    _draw_values(panels["map"], shown)
    for side, clusters in (("left", genes), ("top", samples)):
        panels[side].set_axis_off()
        panels[f"{side} tree"].set_axis_off()
        if clusters is not None and len(clusters.partition.rows):
            _draw_clusters(panels[side], clusters.partition.clusters, upright=side == "left")
            if (tree := clusters.partition.tree) is not None:
                _draw_tree(panels[f"{side} tree"], tree, clusters.partition.rows, side == "left")
    return figure


def cluster_sections(
    matrix: pd.DataFrame, genes: Clusters | None, samples: Clusters | None
) -> list[Section]:
    caption = "Each gene is scaled to mean 0 and variance 1. Grey is missing."
    sections = [Section("Heat map", [Picture(heat_map(matrix, genes, samples), caption)])]
    for clusters in filter(None, (genes, samples)):
        summary, axis = clusters.summary, clusters.profiles.axis
        facts = {name.capitalize(): summary[name] for name in ("method", "distance", "clusters")}
        facts[f"{axis.capitalize()}s"] = summary["taken"]
        if "agreement" in summary:
            facts["Agreement with the annotation (1 is chance)"] = summary["agreement"]["ratio"]
        sections.append(Section(f"Clusters of {axis}s", [facts, _largest(clusters)]))
    return sections


def _largest(clusters: Clusters) -> pd.DataFrame:
    table, axis = clusters.table.sort_values("order"), clusters.profiles.axis
    groups = table.groupby("cluster")
    listing = groups.first().drop(columns=[axis, "order"]).assign(size=groups.size())
    listing["members"] = groups[axis].agg(lambda ids: ", ".join(ids[:8]) + ", …" * (len(ids) > 8))
    return (
        listing.sort_values("size", ascending=False, kind="stable")
        .head(_CLUSTERS_LISTED)
        .reset_index()
    )


def _drawn(clusters: Clusters | None) -> np.ndarray | slice:
    return (
        slice(None) if clusters is None else clusters.profiles.source_rows[clusters.partition.rows]
    )


def _tree_room(clusters: Clusters | None) -> float:
    return 1.1 if clusters is not None and clusters.partition.tree is not None else 0.001


def _draw_values(axes: "Axes", shown: pd.DataFrame) -> None:
    from matplotlib import colormaps

    rows, columns = shown.shape
    if not rows:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No cluster was found.", ha="center", transform=axes.transAxes)
        return
    values = shown.to_numpy(dtype=float)
    scaled = np.where(np.isnan(values), np.nan, np.nan_to_num(standardized(values)))
    runs = np.arange(rows) * min(rows, _MOST_PIXELS) // rows
    image = axes.imshow(
        pd.DataFrame(scaled).groupby(runs).mean(),
        cmap=colormaps["RdBu_r"].with_extremes(bad="0.6"),
        vmin=-_COLOUR_RANGE,
        vmax=_COLOUR_RANGE,
        aspect="auto",
        interpolation="nearest",
        extent=(0, columns, rows, 0),
    )
    axes.yaxis.tick_right()
    axes.yaxis.set_label_position("right")
    for ticks, names, kind, turn in (
        (axes.yaxis, shown.index, "genes", 0),
        (axes.xaxis, shown.columns, "samples", 90),
    ):
        if len(names) <= _MOST_LABELS:
            labels = [str(name)[:24] for name in names]
            ticks.set_ticks(np.arange(len(names)) + 0.5, labels, fontsize=6, rotation=turn)
        else:
            ticks.set_ticks([])
            ticks.set_label_text(f"{len(names):,} {kind}")
    axes.tick_params(length=0)
    label = "standard deviations from the gene's mean"
    axes.figure.colorbar(image, ax=axes, shrink=0.5, aspect=30, pad=0.02, label=label)


def _draw_clusters(axes: "Axes", clusters: np.ndarray, upright: bool) -> None:
    """A band of colour for each cluster, with its number where that fits."""
    from matplotlib.colors import to_rgba_array

    starts = np.flatnonzero(np.diff(clusters, prepend=-1))
    sizes = np.diff(starts, append=len(clusters))
    colours = to_rgba_array(COLOURS[:4])  # those that white text shows on
    strip = np.repeat(colours[np.arange(len(starts)) % len(colours)], sizes, axis=0)
    extent = (0, 1, len(clusters), 0) if upright else (0, len(clusters), 0, 1)
    pixels = strip[:, None] if upright else strip[None]
    axes.imshow(pixels, aspect="auto", interpolation="nearest", extent=extent)
    for start, size in zip(starts, sizes, strict=True):
        if size >= _LABELLED_SHARE * len(clusters):
            x, y = (0.5, start + size / 2) if upright else (start + size / 2, 0.5)
            axes.text(x, y, str(clusters[start] + 1), ha="center", va="center", size=6, color="w")


def _draw_tree(axes: "Axes", tree: np.ndarray, order: np.ndarray, upright: bool) -> None:
    """Without recursion, unlike scipy's `dendrogram`, which a deep tree overflows."""
    from matplotlib.collections import LineCollection

    leaves, children = len(order), tree[:, :2].astype(np.int64)
    places = (np.argsort(order) + 0.5).tolist()
    for left, right in children.tolist():
        places.append((places[left] + places[right]) / 2)
    heights = np.append(np.zeros(leaves), tree[:, 2])
    along = np.array(places)[children[:, [0, 0, 1, 1]]]
    up = np.column_stack([heights[children[:, 0]], tree[:, 2], tree[:, 2], heights[children[:, 1]]])
    lines = np.dstack([up, along] if upright else [along, up])
    width = 0.8 if leaves <= 200 else 0.3
    axes.add_collection(LineCollection(list(lines), colors="0.15", linewidths=width))
    top = 1.02 * heights.max() or 1
    axes.set_xlim((top, 0) if upright else (0, leaves))
    axes.set_ylim((leaves, 0) if upright else (0, top))
