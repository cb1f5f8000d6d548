"""The report of an enrichment: what was found, by which test, and from what."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ppi.enrichment.analysis import SIGNIFICANT
from ppi.reports.dot_plot import dot_plot
from ppi.reports.page import (
    CORRECTIONS,
    REMARK,
    Block,
    Picture,
    Sections,
    meanings,
    render_page,
    some_of,
)
from ppi.reports.set_names import named_sets

_ROWS_SHOWN, _FEW_LISTS = 200, 10
_CAPTION = (
    "The sets of smallest p. A dot's area shows its number of genes, and its colour q; it is "
    f"hollow where q is above {SIGNIFICANT}."
)
_RUNNING_SUMS = (
    "The running sum rises at each gene of the set, marked below it, and falls at all others. Its "
    "furthest point from 0 is the enrichment score, and the shaded genes are the leading edge."
)
_LEFT_OUT = {
    "smaller than min_size": "Sets left out: too small",
    "larger than max_size": "Sets left out: too large",
    "no overlap": "Tested but not listed: no overlap",
    "q above max_q": "Tested but not listed: above the chosen q",
    "folded into a better term": "Tested but not listed: folded into a better set",
    "past top": "Tested but not listed: past the chosen number of rows",
}


@dataclass(frozen=True)
class _Wording:
    title: str
    test: str
    finding: str
    genes: str = "Overlapping genes"


_WORDINGS = {
    "enrichment": _Wording(
        "Gene set enrichment",
        "Fisher's exact test, one-sided, for more overlap than chance",
        "more of the listed genes than chance would give",
    ),
    "depletion": _Wording(
        "Gene set depletion",
        "Fisher's exact test, one-sided, for less overlap than chance",
        "fewer of the listed genes than chance would give",
    ),
    "two-sided": _Wording(
        "Gene set enrichment and depletion",
        "Fisher's exact test, two-sided",
        "more or fewer of the listed genes than chance would give",
    ),
    "z": _Wording(
        "Gene sets with high or low scores",
        "z test of each set's mean score, two-sided",
        "a higher or lower mean score than the other genes",
        "Genes",
    ),
    "gsea": _Wording(
        "Gene sets at the ends of a ranking",
        "GSEA of a ranking, against random sets of the same size",
        "more genes near one end of the ranking than chance would give",
        "Leading edge",
    ),
    "camera": _Wording(
        "Gene sets that differ between classes",
        "CAMERA, two-sided, which allows for the correlation between a set's genes",
        "genes that move up or down further than the other genes",
        "Selected genes",
    ),
}
_LEADING_EDGE = "The leading edge is the set's genes from its end of the ranking to the peak."
_COUNTS = ["fold_enrichment", "overlap", "expected"]
_SCORES = ["direction", "adjusted_z", "nes", "t", "correlation"]


def enrichment_report(
    table: pd.DataFrame,
    summary: Mapping[str, Any],
    symbols: Mapping[str, str],
    running_sums: Figure | None = None,
) -> bytes:
    """`symbols` has readable names for those of the table's genes that are known by another id."""
    wording = _WORDINGS[summary["test"]]
    # These say which class is "up", without which no result can be read.
    of_genes = summary.get("read", {}).get("genes", {}).get("notes", ())
    found: list[Block] = [summary.get("about", {}), _finding(summary, wording), *of_genes]
    found += summary["notes"]
    sections: Sections = {"What was found": found}
    if not table.empty:
        found.append(Picture(dot_plot(table), _CAPTION, wide=summary["lists"] > _FEW_LISTS))
        if "list" in table:
            sections["Each list's best set"] = _best_of_each(table, summary["lists"])
        found += [Picture(running_sums, _RUNNING_SUMS)] if running_sums else []
        best = named_sets(table.sort_values("p_value", kind="stable").head(_ROWS_SHOWN))
        # Beside a score, the overlap is the whole set or has no part in p.
        figures = ["q_value", "p_value", *(list(best.filter(_SCORES)) or _COUNTS), "set_size"]
        shown = best.filter(["list", "set", *figures])
        shown[REMARK] = [_remark(row, wording, symbols) for row in best.to_dict("records")]
        some = f"The best {len(best)} of {len(table):,} rows"
        heading = some if len(best) < len(table) else "The sets"
        explained = meanings("enrich", list(best.filter(figures)))
        sections[heading] = [explained, _LEADING_EDGE if "nes" in best else "", shown]
    sections["The test"] = [_facts(table, summary, wording)]
    return render_page(wording.title, sections, summary)


def _finding(summary: Mapping[str, Any], wording: _Wording) -> str:
    sets, lists = summary["sets"], summary["lists"]
    verb = "has" if sets["significant"] == 1 else "have"
    text = (
        f"At q ≤ {SIGNIFICANT}, {sets['significant']:,} of the {sets['tested']:,} tested sets "
        f"{verb} {wording.finding}."
    )
    if lists > 1:
        text += f" A set counts once for each of the {lists:,} lists."
    if sets["listed"] < sets["significant"]:
        text += f" The table was shortened to {sets['listed']:,} rows."
    return text


def _best_of_each(table: pd.DataFrame, lists: int) -> list[Block]:
    """The plot leaves out the lists without a significant set, and the weakest of very many."""
    best = named_sets(table.drop_duplicates("list").head(_ROWS_SHOWN))
    passing = table["list"][table["q_value"] <= SIGNIFICANT].nunique()
    said = f"{passing:,} of the {lists:,} lists have a set at q ≤ {SIGNIFICANT}."
    return [said, best[["list", "query_size", "set", "q_value"]]]


def _remark(row: Mapping[Any, Any], wording: _Wording, symbols: Mapping[str, str]) -> str:
    """A set's id, where it is from, and its genes."""
    genes = some_of([symbols.get(gene, gene) for gene in row["genes"].split("|")])
    parts = row["id"], row.get("namespace", ""), genes and f"{wording.genes}: {genes}"
    return " · ".join(filter(None, parts))


def _facts(table: pd.DataFrame, summary: Mapping[str, Any], wording: _Wording) -> dict[str, Any]:
    options, sets = summary["options"], summary["sets"]
    like_degree = ", among proteins with about as many partners" if "expected" in table else ""
    facts = {
        "Test": wording.test + like_degree,
        "Correction": CORRECTIONS[options["correction"]],
        "Genes used": summary["genes"]["taken"],
        "Genes in the universe": summary["universe_size"],
        "Of these, in a set": summary["annotated_universe_size"],
        "Sets in the library": sets["in_library"],
    }
    if (lists := summary["lists"]) > 1:
        facts[f"The same for {lists:,} lists, as counted below"] = lists * sets["in_library"]
    for reason, count in sets["left_out"].items():
        facts[_LEFT_OUT.get(reason, f"Sets left out: {reason}")] = count
    facts["Listed"] = sets["listed"]
    if "name" in summary["library"]:
        facts["Saved library"] = summary["library"]["name"]
    return facts
