"""GSEA's running-sum plot."""

import textwrap

import numpy as np
import pandas as pd

from ppi.reports.figures import COLOURS, Plot, saying
from ppi.reports.set_names import named_sets

_SETS_DRAWN = 4
_CAPTION = (
    "The running sum rises at each gene of the set, marked below it, and falls at all others. Its "
    "furthest point from 0 is the enrichment score, and the shaded genes are the leading edge."
)


def running_sum_plot(table: pd.DataFrame) -> Plot:
    """A panel for each of the best sets, from the columns of `gsea.WALK`."""
    if table.empty:
        return saying("No set is listed.")
    best = named_sets(table.nsmallest(_SETS_DRAWN, "p_value"))
    figure = Plot(_CAPTION, height=1.7 * len(best))
    figure.subplots(len(best), sharex=True, subplot_kw={"ylabel": "running sum"})
    for axes, row in zip(figure.axes, best.to_dict("records"), strict=True):
        steps = np.full(row["universe_size"], -1 / max(row["universe_size"] - row["set_size"], 1))
        steps[row["ranks"]] = row["weights"] / row["weights"].sum()
        heights, up = np.r_[0, np.cumsum(steps)], int(row["es"] > 0)
        edge = (0, heights.argmax()) if up else (heights.argmin(), len(steps))
        axes.axvspan(*edge, color=COLOURS[up], alpha=0.12, linewidth=0)
        axes.axhline(0, color="0.5", linewidth=0.8)
        axes.plot(heights, color=COLOURS[up])
        low, span = heights.min(), np.ptp(heights)
        axes.vlines(row["ranks"] + 1, low - 0.22 * span, low - 0.06 * span, "0.1", lw=0.5)
        name = f"{row['list']}: {row['set']}" if "list" in row else row["set"]
        name = textwrap.fill(name, 60, max_lines=1, placeholder=" …")
        title = f"{name}\nNES = {row['nes']:.2f}, q = {row['q_value']:.2g}"
        axes.set_title(title, loc="left", fontsize=9)
    axes.set(xlim=(0, best["universe_size"].max()), xlabel="rank, from the highest score down")
    return figure
