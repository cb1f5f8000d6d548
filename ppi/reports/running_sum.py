"""GSEA's running-sum plot."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ppi.reports.figures import COLOURS, NARROW, new_figure
from ppi.reports.set_names import named_sets

SETS_DRAWN = 4


def running_sum_plot(best: pd.DataFrame, walks: list[np.ndarray]) -> Figure:
    """A panel for each row of `best`, whose walk has the set's weight at each rank, or 0."""
    figure = new_figure(NARROW, 0.7 + 1.8 * max(len(best), 1))
    if best.empty:
        figure.text(0.5, 0.5, "No set is listed.", ha="center")
        return figure
    panels = figure.subplots(len(best), squeeze=False, sharex=True)[:, 0]
    for axes, row, walk in zip(panels, named_sets(best).to_dict("records"), walks, strict=True):
        heights = np.r_[0, np.cumsum(walk / walk.sum() - (walk == 0) / max((walk == 0).sum(), 1))]
        up, colour = row["es"] > 0, COLOURS[int(row["es"] > 0)]
        edge = (0, heights.argmax()) if up else (heights.argmin(), len(walk))
        axes.axvspan(*edge, color=colour, alpha=0.12, linewidth=0)
        axes.axhline(0, color="0.5", linewidth=0.8)
        axes.plot(heights, color=colour)
        low, span = heights.min(), np.ptp(heights)
        axes.vlines(np.flatnonzero(walk) + 1, low - 0.22 * span, low - 0.06 * span, "0.1", lw=0.5)
        name = f"{row['list']}: {row['set']}" if "list" in row else row["set"]
        name = textwrap.fill(name, 60, max_lines=1, placeholder=" …")
        title = f"{name}\nNES = {row['nes']:.2f}, q = {row['q_value']:.2g}"
        axes.set_title(title, loc="left", fontsize=9)
        axes.set(xlim=(0, len(walk)), ylabel="running sum")
    panels[-1].set_xlabel("rank, from the highest score to the lowest")
    return figure
