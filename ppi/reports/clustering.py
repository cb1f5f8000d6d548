"""The clustered heat map, and the report around it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ppi.expression.clustering.cluster import CLUSTERING_METHODS, Clusters
from ppi.reports.cells import LABEL_INCHES, LABEL_POINTS, MOST_LABELS, draw_cells
from ppi.reports.figures import COLOURS, new_figure
from ppi.reports.inputs import inputs_section
from ppi.reports.page import Block, Picture, Section, render_page
from ppi.reports.words import in_words, some_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CLUSTERS_LISTED = 100


def heat_map(matrix: pd.DataFrame, genes: Clusters | None, samples: Clusters | None) -> "Figure":
    """An axis that was not clustered keeps the matrix's order."""
    shown = matrix.iloc[_drawn(genes), _drawn(samples)]
    rows, columns = shown.shape
    height = max(2.5, LABEL_INCHES * rows) if rows <= MOST_LABELS else 9
    width = max(5, LABEL_INCHES * columns) if columns <= MOST_LABELS else 6.5
    left, top = ([_tree_room(each), 0.45 if each else 0.001] for each in (genes, samples))
    names = 1 if rows <= MOST_LABELS else 0.3
    figure = new_figure(sum(left) + width + names + 1, sum(top) + height + 1)
    figure.set_layout_engine("constrained", w_pad=0.02, h_pad=0.02, wspace=0, hspace=0)
    panels = figure.subplot_mosaic(
        [[".", ".", "top tree"], [".", ".", "top"], ["left tree", "left", "map"]],
        width_ratios=[*left, width],
        height_ratios=[*top, height],
    )
    _draw_values(panels["map"], shown)
    for side, clusters, inches in (("left", genes, height), ("top", samples, width)):
        panels[side].set_axis_off()
        panels[f"{side} tree"].set_axis_off()
        if clusters is not None and len(clusters.partition.rows):
            _draw_clusters(panels[side], clusters.partition.clusters, inches, side == "left")
            if (tree := clusters.partition.tree) is not None:
                _draw_tree(panels[f"{side} tree"], tree, clusters.partition.rows, side == "left")
    return figure


def cluster_report(
    matrix: pd.DataFrame,
    genes: Clusters | None,
    samples: Clusters | None,
    summary: Mapping[str, Any],
) -> bytes:
    caption = (
        "Each gene is scaled to mean 0 and variance 1: red is high, blue low and grey missing. The "
        "coloured bands are the clusters, numbered as in the table."
    )
    picture = Picture(heat_map(matrix, genes, samples), caption, "svg", wide=True)
    notes = list(summary["preparation"]["notes"])
    if fewer := summary.get("less_variable_genes"):
        notes.append(f"Only the most variable genes were used, which left out {fewer:,}.")
    sections = [Section("Heat map", [picture, " ".join(notes)])]
    for clusters in filter(None, (genes, samples)):
        own, profiles = clusters.summary, clusters.profiles
        facts = {"Method": in_words(CLUSTERING_METHODS, own["method"])}
        if linkage := own["options"].get("linkage"):
            facts["Linkage between clusters"] = linkage
        facts["Distance"] = f"{profiles.distance.score}. {profiles.distance.description}"
        facts |= {"Clusters": own["clusters"], f"{profiles.axis.capitalize()}s": own["taken"]}
        if "agreement" in own:
            facts["Agreement with the annotation (1 is chance)"] = own["agreement"]["ratio"]
        listed = f"The table has the {_CLUSTERS_LISTED} largest." * (
            own["clusters"] > _CLUSTERS_LISTED
        )
        blocks: list[Block] = [facts, listed, _largest(clusters)]
        sections.append(Section(f"Clusters of {profiles.axis}s", blocks))
    return render_page("Clusters", [*sections, inputs_section(summary)])


def _largest(clusters: Clusters) -> pd.DataFrame:
    table, axis = clusters.table.sort_values("order"), clusters.profiles.axis
    groups = table.groupby("cluster")
    listing = groups.first().drop(columns=[axis, "order"]).assign(size=groups.size())
    listing["members"] = groups[axis].agg(lambda ids: some_of(ids.tolist(), 8))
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
    if not len(shown):
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No cluster was found.", ha="center", transform=axes.transAxes)
        return
    axes.yaxis.tick_right()
    axes.yaxis.set_label_position("right")
    draw_cells(axes, shown)


def _draw_clusters(axes: "Axes", clusters: np.ndarray, inches: float, upright: bool) -> None:
    """A band of colour for each cluster, and a line to its number. Of too many, the largest."""
    from matplotlib.colors import to_rgba_array
    from scipy.optimize import isotonic_regression

    count, starts = len(clusters), np.flatnonzero(np.diff(clusters, prepend=-1))
    sizes = np.diff(starts, append=count)
    colours = to_rgba_array(COLOURS[:4])[np.arange(len(starts)) % 4]
    strip = np.repeat(colours, sizes, axis=0)
    extent = (0.75, 1, count, 0) if upright else (0, count, 0, 0.25)
    pixels = strip[:, None] if upright else strip[None]
    axes.imshow(pixels, aspect="auto", interpolation="nearest", extent=extent)
    room = count * LABEL_INCHES * (1 if upright else 1.5) / inches
    named = np.sort(np.argsort(-sizes, kind="stable")[: int(count / room)])
    middles, stacked = (starts + sizes / 2)[named], room * (np.arange(len(named)) + 0.5)
    # As near to their clusters as they can stand without touching.
    shifts = np.clip(isotonic_regression(middles - stacked).x, 0, count - room * len(named))
    for band, middle, place in zip(named, middles, stacked + shifts, strict=True):
        number = str(clusters[starts[band]] + 1)
        if upright:
            axes.plot([0.45, 0.75], [place, middle], color=colours[band], linewidth=0.7)
            axes.text(0.42, place, number, ha="right", va="center", size=LABEL_POINTS)
        else:
            axes.plot([place, middle], [0.55, 0.25], color=colours[band], linewidth=0.7)
            axes.text(place, 0.6, number, ha="center", va="bottom", size=LABEL_POINTS)
    axes.set_xlim((0, 1) if upright else (0, count))
    axes.set_ylim((count, 0) if upright else (0, 1))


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
    axes.add_collection(
        LineCollection(list(lines), colors="0.15", linewidths=width, rasterized=leaves > 200)
    )
    top = 1.02 * heights.max() or 1
    axes.set_xlim((top, 0) if upright else (0, leaves))
    axes.set_ylim((leaves, 0) if upright else (0, top))
