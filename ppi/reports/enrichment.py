"""The report of an enrichment: what was found, by which test, and from what."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ppi.enrichment.analysis import SIGNIFICANT
from ppi.enrichment.library import Library
from ppi.reports import page
from ppi.reports.enrichment_plots import dot_plot, running_sum_plot
from ppi.reports.page import CORRECTIONS, REMARK, Block, Sections
from ppi.reports.set_names import named_sets

_ROWS_SHOWN = 200
_TESTS = {
    "enrichment": "Fisher's exact test, one-sided, for more overlap than chance",
    "depletion": "Fisher's exact test, one-sided, for less overlap than chance",
    "two-sided": "Fisher's exact test, two-sided",
    "z": "z test of each set's mean score, two-sided",
    "gsea": "GSEA of a ranking, against random sets of the same size",
    "camera": "CAMERA, two-sided, which allows for the correlation between a set's genes",
}
_FINDINGS = {
    "enrichment": "more of the listed genes than chance would give",
    "depletion": "fewer of the listed genes than chance would give",
    "two-sided": "more or fewer of the listed genes than chance would give",
    "z": "a higher or lower mean score than the other genes",
    "gsea": "more genes near one end of the ranking than chance would give",
    "camera": "genes that move up or down further than the other genes",
}
_GENES = {"z": "Genes", "gsea": "Leading edge", "camera": "Selected genes"}
_COUNTS = ["fold_enrichment", "overlap", "expected"]
_SIGNED = ["adjusted_z", "nes", "t"]
_SCORES = ["direction", *_SIGNED, "correlation"]


def enrichment_report(
    table: pd.DataFrame, summary: Mapping[str, Any], library: Library, symbols: dict[str, str]
) -> bytes:
    """`symbols` has readable names for the table's genes, beyond those that the library knows."""

    def remark(row: Mapping[Any, Any]) -> str:
        """A set's id, where it is from, and its genes."""
        genes = page.genes_listed(ids := row["genes"].split("|"), library.symbols(ids) | symbols)
        genes = genes and f"{_GENES.get(summary['test'], 'Overlapping genes')}: {genes}"
        return " · ".join(filter(None, (row["id"], row.get("namespace"), genes)))

    by_p = table.sort_values("p_value", kind="stable")
    best = named_sets(by_p.head(_ROWS_SHOWN))
    # These say which class is "up", without which no result can be read.
    notes = [*summary["read"].get("genes", {}).get("notes", ()), *summary["notes"]]
    found: list[Block] = [_finding(by_p, summary), summary.get("about", {}), " ".join(notes)]
    sections: Sections = {"What was found": found}
    if not table.empty:
        found.append(dot_plot(table, summary["lists"]))
        found += [running_sum_plot(table)] if "nes" in table else []
        if "list" in table:  # The plot leaves out the lists without a significant set.
            each = named_sets(by_p.drop_duplicates("list").head(_ROWS_SHOWN))
            which = "each" if len(each) == summary["lists"] else f"{len(each):,}"
            heading = f"The best set of {which} of the {summary['lists']:,} lists"
            sections[heading] = [each[["list", "query_size", "set", "q_value"]]]
        # Beside a score, the overlap is the whole set or has no part in p.
        figures = ["q_value", "p_value", *(list(best.filter(_SCORES)) or _COUNTS), "set_size"]
        shown = best.filter(["list", "set", *figures])
        shown[REMARK] = list(map(remark, best.to_dict("records")))
        some = f"The best {len(best)} of {len(table):,} rows"
        explained = page.meanings("enrich", list(best.filter(figures)))
        sections[some if len(best) < len(table) else "The sets"] = [explained, shown]
    sections["The test"] = [_facts(table, summary)]
    return page.render_page("Gene sets", sections, summary)


def _finding(table: pd.DataFrame, summary: Mapping[str, Any]) -> str:
    """`table` has the smallest p first."""
    sets, lists = summary["sets"], summary["lists"]
    text = (
        f"At q ≤ {SIGNIFICANT}, {sets['significant']:,} of the {sets['tested']:,} tested sets "
        f"{'has' if sets['significant'] == 1 else 'have'} {_FINDINGS[summary['test']]}."
    )
    passing, cut = table[table["q_value"] <= SIGNIFICANT], summary["options"]["max_q"]
    if lists > 1:
        passing = passing.drop_duplicates("list")
        text += f" A set counts once for each list, and {len(passing):,} of the {lists:,} lists"
        text += f" have one at q ≤ {min(cut, SIGNIFICANT)}."
    if sets["listed"] < sets["significant"]:
        text += f" The table was shortened to {sets['listed']:,} rows."
    clearest = "; ".join(map(_in_brief, named_sets(passing.head(3)).to_dict("records")))
    return f"{text} The clearest: {clearest}." if clearest else text


def _in_brief(row: Mapping[Any, Any]) -> str:
    where = [f"list “{row['list']}”"] if "list" in row else []
    where += ["down" if row[name] < 0 else "up" for name in _SIGNED if name in row]
    return f"{row['set']} ({', '.join([*where, 'q'])} = {row['q_value']:.2g})"


def _facts(table: pd.DataFrame, summary: Mapping[str, Any]) -> dict[str, Any]:
    like_degree = ", among proteins with about as many partners" if "expected" in table else ""
    sets, lists, library = summary["sets"], summary["lists"], summary["library"].get("name", "")
    facts = {
        "Test": _TESTS[summary["test"]] + like_degree,
        "Correction": CORRECTIONS[summary["options"]["correction"]],
        "Genes used" + ", summed over the lists" * (lists > 1): summary["genes"]["taken"],
        "Genes in the universe": summary["universe_size"],
        "Of these, in a set": summary["annotated_universe_size"],
        f"Sets in the library {library}": sets["in_library"],
    }
    left = lists * sets["in_library"]
    if lists > 1:
        facts[f"The same for {lists:,} lists, as counted below"] = left
    for reason, count in sets["left_out"].items():  # in the order in which they were left out
        fate = "Not tested" if left > sets["tested"] else "Tested but not listed"
        facts[f"{fate}: {reason}"], left = count, left - count
    return facts | {"Listed": sets["listed"]}
