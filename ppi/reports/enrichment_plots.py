"""The pictures of an enrichment table: the dot plot, and GSEA's running sums."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.ticker import MaxNLocator

from ppi.enrichment.analysis import SIGNIFICANT
from ppi.reports.figures import COLOURS, LABEL_POINTS, Plot, inches_of, saying, shortened
from ppi.reports.set_names import named_sets

_MOST_SETS = 20
_MOST_LISTS = 40
_SETS_DRAWN = 4
_LEAST_WIDTH, _LIST_INCHES, _SET_INCHES = 2.8, 0.24, 0.32
_SMALLEST_DOT, _LARGEST_DOT = 12, 200  # square points
_DOTS = (
    "The sets of smallest p. A dot's area shows its number of genes, and its colour q; it is "
    f"hollow where q is above {SIGNIFICANT}."
)
_RUNNING_SUM = (
    "The running sum rises at each gene of the set, marked below it, and falls at all others. Its "
    "furthest point from 0 is the enrichment score, and the shaded genes are the leading edge."
)
# The first of these columns that a table has is its effect: its label, and its value by chance.
_EFFECTS = {
    "nes": ("normalised enrichment score", 0),
    "adjusted_z": ("adjusted z of the mean score", 0),
    "t": ("t of the set (down ← 0 → up)", 0),
    "fold_enrichment": ("overlap ÷ that by chance", 1),
}


def dot_plot(table: pd.DataFrame, lists: int = 1) -> Plot:
    """The best sets by their effect or, for several `lists`, the best of each by list."""
    if table.empty:
        return saying("No set is listed.")
    # Two libraries may have a term in common.
    table = table.assign(key=table.get("namespace", "") + "\n" + table["term"])
    shown = named_sets(_best_of_lists(table) if lists > 1 else table.head(_MOST_SETS))
    rows, terms = pd.factorize(shown["key"])
    across, names = pd.factorize(shown.get("list", shown["key"][:0]))
    width, height = max(_LEAST_WIDTH, _LIST_INCHES * len(names)), _SET_INCHES * max(len(terms), 6)
    figure = Plot(_DOTS, width, height)
    axes = figure.add_subplot(axisbelow=True, ylim=(len(terms) - 0.4, -0.6))
    effect = next(name for name in _EFFECTS if name in table)
    if lists > 1:
        labels = [shortened(name) for name in names]
        turn = 90 * (inches_of(labels) * len(names) > width)
        axes.set_xticks(range(len(names)), labels, rotation=turn, fontsize=LABEL_POINTS)
        some = f"the {len(names)} of {lists:,} lists with the clearest sets"
        axes.set(xlim=(-0.5, len(names) - 0.5), xlabel=some if len(names) < lists else "list")
    else:
        (label, by_chance), across = _EFFECTS[effect], shown[effect].to_numpy()
        axes.axvline(by_chance, color="0.5", linewidth=0.8)
        axes.set(xlabel=", list ".join([label, *map(shortened, names)]), xmargin=0.08)
    # On two lines at most, so that the plot stays narrow enough for a phone.
    wrapper = textwrap.TextWrapper(32, max_lines=2, placeholder=" …")
    labels = shown.drop_duplicates("key")["set"].map(wrapper.fill)
    axes.set_yticks(range(len(terms)), labels, fontsize=9, linespacing=1)
    axes.grid(color="0.92")
    # The most depleted sets have no overlap, and would have the smallest dots.
    by_size = effect != "fold_enrichment" or (shown[effect] < 1).any()
    _draw_dots(axes, across, rows, shown["set_size" if by_size else "overlap"], shown["q_value"])
    title = "genes in the set" if by_size else "listed genes in the set"
    return figure.with_legend(axes.collections[1:], title=title, borderpad=0.7)


def _best_of_lists(table: pd.DataFrame) -> pd.DataFrame:
    """The lists with the best sets, those sets, and wherever else these are significant."""
    each = -(-_MOST_SETS // table["list"].nunique())
    leaders = table.groupby("list", sort=False).head(each)
    if (significant := leaders["q_value"] <= SIGNIFICANT).any():
        leaders = leaders[significant]
    lists = leaders.groupby("list", sort=False)["p_value"].min().nsmallest(_MOST_LISTS).index
    leaders = leaders[leaders["list"].isin(lists)]
    others = table[table["q_value"] <= SIGNIFICANT].drop(leaders.index, errors="ignore")
    others = others[others["list"].isin(lists) & others["key"].isin(leaders["key"])]
    return pd.concat([leaders, others])


def _draw_dots(axes: Axes, x: np.ndarray, y: np.ndarray, genes: pd.Series, q: pd.Series) -> None:
    evidence = -np.log10(q.clip(np.finfo(float).tiny))
    area = _LARGEST_DOT / max(genes.max(), 1)
    dots = axes.scatter(
        x,
        y,
        _SMALLEST_DOT + area * genes,
        evidence,
        # The root leaves colours for the rest beside one tiny q. Under the scale, dots are hollow.
        norm=PowerNorm(0.5, -np.log10(SIGNIFICANT), max(evidence.max(), 3)),
        cmap=colormaps["viridis"].with_extremes(under="none"),
        edgecolors="0.2",
        linewidths=0.6,
    )
    if (q <= SIGNIFICANT).any():
        key = axes.inset_axes((1.03, 0.2, 0.12 * axes.figure.dpi / axes.bbox.width, 0.6))
        axes.figure.colorbar(dots, key, label="−log₁₀ q", ticks=MaxNLocator(4))
    for count in MaxNLocator(3, integer=True).tick_values(0, max(genes.max(), 1)):
        if 0 < count <= genes.max():
            axes.scatter([], [], _SMALLEST_DOT + area * count, "0.6", label=f"{count:,.0f}")


def running_sum_plot(table: pd.DataFrame) -> Plot:
    """A panel for each of the best sets, from the columns of `gsea.WALK`."""
    if table.empty:
        return saying("No set is listed.")
    best = named_sets(table.nsmallest(_SETS_DRAWN, "p_value"))
    figure = Plot(_RUNNING_SUM, height=1.7 * len(best))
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
