"""The dot plot of an enrichment table."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ppi.enrichment.analysis import SIGNIFICANT
from ppi.reports.figures import NARROW, new_figure, shortened
from ppi.reports.set_names import named_sets

_MOST_SETS = 20
_MOST_LISTS = 40
_LIST_INCHES, _BESIDE_INCHES = 0.22, 3.6  # for each list, and for the names and the key
_SMALLEST_DOT, _LARGEST_DOT = 12, 200  # square points
# The first of these columns that a table has is its effect: its label, and its value by chance.
_EFFECTS = {
    "nes": ("normalised enrichment score", 0),
    "adjusted_z": ("adjusted z of the mean score", 0),
    "t": ("t of the set (down ← 0 → up)", 0),
    "fold_enrichment": ("overlap ÷ that by chance", 1),
}


def dot_plot(table: pd.DataFrame) -> Figure:
    """The best sets by their effect or, for several lists, the best of each by list."""
    several = "list" in table and table["list"].nunique() > 1
    # Two libraries may have a term in common.
    table = table.assign(key=table.get("namespace", "") + "\n" + table["term"])
    shown = named_sets(_best_of_lists(table) if several else table.head(_MOST_SETS))
    rows, terms = pd.factorize(shown["key"])
    width = max(NARROW, _BESIDE_INCHES + _LIST_INCHES * len(set(shown.get("list", ()))))
    figure = new_figure(width, max(3.4, 1.2 + 0.32 * len(terms)) + 0.8 * several)
    axes = figure.subplots()
    if shown.empty:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No set is listed.", ha="center")
        return figure
    if several:
        across, names = pd.factorize(shown["list"])
        labels = [shortened(name) for name in names]
        turn = 90 * (0.08 * len(labels) * (max(map(len, labels)) + 0.5) > width - _BESIDE_INCHES)
        axes.set_xticks(range(len(names)), labels, rotation=turn, fontsize=9)
        axes.set(xlim=(-0.6, len(names) - 0.4), xlabel="list")
    else:
        (label, by_chance), across = _EFFECTS[_effect(shown)], shown[_effect(shown)].to_numpy()
        axes.axvline(by_chance, color="0.5", linewidth=0.8)
        axes.set_xlabel(label + (f", list {shown['list'].iloc[0]}"[:40] if "list" in shown else ""))
        axes.margins(x=0.08)
    # On two lines at most, so that the plot stays narrow enough for a phone.
    wrapper = textwrap.TextWrapper(32, max_lines=2, placeholder=" …")
    labels = shown.drop_duplicates("key")["set"].map(wrapper.fill)
    axes.set_yticks(range(len(terms)), labels, fontsize=9, linespacing=1)
    axes.set_ylim(len(terms) - 0.4, -0.6)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    _draw_dots(axes, across, rows, shown)
    return figure


def _effect(table: pd.DataFrame) -> str:
    return next(name for name in _EFFECTS if name in table)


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


def _draw_dots(axes: Axes, across: np.ndarray, rows: np.ndarray, shown: pd.DataFrame) -> None:
    # The most depleted sets have no overlap, and would have the smallest dots.
    by_size = _effect(shown) != "fold_enrichment" or (shown["fold_enrichment"] < 1).any()
    genes = shown["set_size" if by_size else "overlap"]
    evidence = -np.log10(shown["q_value"].clip(np.finfo(float).tiny))
    area = _LARGEST_DOT / max(genes.max(), 1)
    dots = axes.scatter(
        across,
        rows,
        _SMALLEST_DOT + area * genes,
        evidence,
        # The root leaves colours for the rest beside one tiny q. Under the scale, dots are hollow.
        norm=PowerNorm(0.5, -np.log10(SIGNIFICANT), max(evidence.max(), 3)),
        cmap=colormaps["viridis"].with_extremes(under="none"),
        edgecolors="0.2",
        linewidths=0.6,
    )
    if (shown["q_value"] <= SIGNIFICANT).any():
        axes.figure.colorbar(dots, shrink=0.6, label="−log₁₀ q")
    for count in MaxNLocator(4, integer=True).tick_values(0, max(genes.max(), 1)):
        if 0 < count <= genes.max():
            axes.scatter([], [], _SMALLEST_DOT + area * count, "0.6", label=f"{count:,.0f}")
    title = "genes in the set" if by_size else "listed genes in the set"
    axes.figure.legend(title=title, loc="outside upper right", ncols=5, frameon=False)
