"""The dot plot of an enrichment table, and the report around it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ppi.reports.figures import new_figure
from ppi.reports.page import Picture, Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_SETS = 20
_MOST_LISTS = 16
_SETS_A_LIST = 3
_SIGNIFICANT = 0.05
_SMALLEST_DOT, _LARGEST_DOT = 12, 200  # square points
_ROWS_LISTED = 200
_CAPTION = (
    "The sets of smallest p. A dot's area shows its genes, and its colour q; "
    f"it is hollow where q is above {_SIGNIFICANT}."
)


def dot_plot(table: pd.DataFrame) -> "Figure":
    """The best sets by their effect or, for several lists, the best of each by list."""
    several = "list" in table and table["list"].nunique() > 1
    shown = _best_of_lists(table) if several else table.head(_MOST_SETS)
    rows, terms = pd.factorize(shown["term"])
    figure = new_figure(9, max(3.6, 1.2 + 0.25 * len(terms)))
    axes = figure.subplots()
    if shown.empty:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "No set is listed.", ha="center")
        return figure
    if several:
        across, names = pd.factorize(shown["list"])
        labels = [str(name)[:20] for name in names]
        turn = 90 * (max(map(len, labels)) > 3)
        axes.set_xticks(range(len(names)), labels, rotation=turn)
        axes.set(xlim=(-0.6, len(names) - 0.4), xlabel="list")
    else:
        effect = "z" if "z" in shown else "fold_enrichment"
        across = shown[effect].to_numpy()
        axes.axvline(0 if effect == "z" else 1, color="0.5", linewidth=0.8)
        axes.set_xlabel(effect.replace("_", " "))
        axes.margins(x=0.08)
    labels = [_label(row.term, row.name) for row in shown.drop_duplicates("term").itertuples()]
    axes.set_yticks(range(len(terms)), labels, fontsize=8)
    axes.set_ylim(len(terms) - 0.4, -0.6)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    _draw_dots(axes, across, rows, shown)
    return figure


def enrichment_sections(table: pd.DataFrame, summary: Mapping[str, Any]) -> list[Section]:
    facts = {
        "Lists": summary["lists"],
        "Genes used": summary["genes"]["taken"],
        "Genes in the universe": summary["universe_size"],
        "Of these, in a set": summary["annotated_universe_size"],
        "Tests": summary["sets"]["tested"],
        f"Sets with q ≤ {_SIGNIFICANT}": int((table["q_value"] <= _SIGNIFICANT).sum()),
    }
    best = table.sort_values("p_value", kind="stable").head(_ROWS_LISTED)
    columns = [
        "list",
        "term",
        "name",
        "overlap",
        "set_size",
        "fold_enrichment",
        "z",
        "p_value",
        "q_value",
    ]
    return [
        Section("Enrichment", [facts, *summary["notes"], Picture(dot_plot(table), _CAPTION)]),
        Section(f"The best {len(best):,} of {len(table):,} rows", [best.filter(columns)]),
    ]


def _best_of_lists(table: pd.DataFrame) -> pd.DataFrame:
    """The lists with the best sets, those sets, and wherever else these are significant."""
    leaders = table.groupby("list", sort=False).head(_SETS_A_LIST)
    if (significant := leaders["q_value"] <= _SIGNIFICANT).any():
        leaders = leaders[significant]
    lists = leaders.groupby("list", sort=False)["p_value"].min().nsmallest(_MOST_LISTS).index
    leaders = leaders[leaders["list"].isin(lists)]
    others = table[table["q_value"] <= _SIGNIFICANT].drop(leaders.index, errors="ignore")
    others = others[others["list"].isin(lists) & others["term"].isin(leaders["term"])]
    return pd.concat([leaders, others])


def _draw_dots(axes: "Axes", across: np.ndarray, rows: np.ndarray, shown: pd.DataFrame) -> None:
    from matplotlib.colors import PowerNorm
    from matplotlib.ticker import MaxNLocator

    genes = shown["overlap"].to_numpy()
    most = max(genes.max(), 1)
    sizes = _SMALLEST_DOT + _LARGEST_DOT * genes / most
    q_values = shown["q_value"].to_numpy()
    filled = q_values <= _SIGNIFICANT
    axes.scatter(across[~filled], rows[~filled], sizes[~filled], "none", edgecolors="0.4")
    if filled.any():
        evidence = -np.log10(np.maximum(q_values[filled], np.finfo(float).tiny))
        dots = axes.scatter(
            across[filled],
            rows[filled],
            sizes[filled],
            evidence,
            norm=PowerNorm(0.5, vmin=0),  # so that one tiny q leaves colours for the rest
            edgecolors="0.2",
            linewidths=0.4,
        )
        axes.figure.colorbar(dots, shrink=0.6, label="−log₁₀ q")
    steps = np.array(MaxNLocator(4, integer=True).tick_values(0, most))
    for count in steps[(steps > 0) & (steps <= most)]:
        axes.scatter(
            [], [], _SMALLEST_DOT + _LARGEST_DOT * count / most, "0.6", label=f"{count:,.0f}"
        )
    axes.figure.legend(title="genes", loc="outside upper right", ncols=5, frameon=False)


def _label(term: str, name: str) -> str:
    """A GMT's second column is as often an id or an address as a name."""
    is_name = (
        name
        and not name.startswith("http")
        and (" " in name or not any(map(str.isdigit, name)) or ":" in term)
    )
    text = name if is_name else term.partition("%")[0]
    return text if len(text) <= 60 else text[:59] + "…"
