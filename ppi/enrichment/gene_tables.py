"""From a table with statistics beside its genes to the lists that Fisher's test takes."""

from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.core.multiple_testing import adjust
from ppi.enrichment.options import GeneTableOptions

# Among all the genes of a study, some have a p value above this.
_LARGE_P = 0.5
_FEWEST_RANKED = 100
_NEAR_ZERO = 0.05
_DIRECTIONS = {1: "up", -1: "down", 0: "unchanged"}


def is_table_of_results(genes: pd.DataFrame) -> bool:
    return any(key in genes and genes[key].notna().any() for key in ("q_value", "p_value"))


def is_whole_ranking(genes: pd.DataFrame) -> bool:
    """Whether the scores run through 0, as those of a list of hits do not."""
    scores = genes["score"].dropna() if "score" in genes else ()
    if len(scores) < _FEWEST_RANKED:
        return False
    sizes = np.abs(scores)
    return min(scores) < 0 < max(scores) and sizes.min() <= _NEAR_ZERO * np.median(sizes)


def _is_already_cut(results: pd.DataFrame) -> bool:
    """Whether the genes that showed nothing have been taken out."""
    return not (results.filter(["p_value", "q_value"]).bfill(axis=1).iloc[:, 0] > _LARGE_P).any()


def ranking_notes(genes: pd.DataFrame) -> list[str]:
    note = "The table holds only genes with a small p. A ranking should hold all that were tested."
    return [note] if is_table_of_results(genes) and _is_already_cut(genes) else []


def cut_results(
    results: pd.DataFrame, options: GeneTableOptions, has_background: bool
) -> tuple[pd.DataFrame, list[str] | None, dict[str, Any]]:
    """The genes that pass, by direction; all the tested, if the table tells; and a summary."""
    whole, notes = not _is_already_cut(results), []
    has_q = "q_value" in results and results["q_value"].notna().any()
    if has_q:
        q_values = results["q_value"]
    elif whole:
        q_values = results["p_value"].groupby(_lists(results)).transform(adjust)
        notes.append("The table has no adjusted p, so Benjamini and Hochberg's was computed.")
    else:  # The number of tests is lost, so the table's own cut has to stand.
        q_values = pd.Series(0.0, results.index)
    passing = results[q_values <= options.gene_q]
    if passing.empty:
        raise InputError(
            f"No gene has an adjusted p up to {options.gene_q:g}; the smallest is "
            f"{q_values.min():.2g}. Raise `gene_q`, or give `test='gsea'`, which needs no cut."
        )
    tested = results["gene"][q_values.notna()]
    lists, counts, apart = passing.filter(["gene", "list"]), {}, ""
    if "direction" in passing and options.directions == "apart":
        directions = passing["direction"].map(_DIRECTIONS)
        counts = {name: int((directions == name).sum()) for name in ("up", "down")}
        lists["list"] = (_lists(passing) + " " + directions).str.strip()
        order = np.lexsort((-passing["direction"], pd.factorize(_lists(passing))[0]))
        lists = lists.iloc[order]
        apart = f": {counts['up']:,} with a positive change (up)"
        apart += f" and {counts['down']:,} with a negative one (down)"
    if has_q or whole:
        notes.append(
            f"{len(passing):,} of {len(tested):,} rows have an adjusted p up to "
            f"{options.gene_q:g}{apart}."
        )
    if not has_background:
        notes.append(
            "The table's tested genes are the background."
            if whole
            else "The table holds only genes with a small p, so the universe is every gene in a "
            "set. Give the whole table, or the measured genes as `background`."
        )
    if untested := len(results) - len(tested):
        notes.append(f"{untested:,} rows have no adjusted p, and count as not tested.")
    summary = {"tested": len(tested), "untested": untested, "passing": len(passing), **counts}
    return lists, tested.tolist() if whole else None, {"cut": summary, "notes": notes}


def best_genes(genes: pd.DataFrame, count: int | None) -> tuple[list[str], list[str]]:
    """A list's first genes, or a table's best `count` or significant ones; and a note on that."""
    if not is_table_of_results(genes):
        return genes["gene"].unique()[:count].tolist(), []
    ranked = genes.sort_values(list(genes.filter(["q_value", "p_value"])), kind="stable")
    if count:
        ids = ranked["gene"].unique()[:count].tolist()
        return ids, [f"The table's {len(ids):,} genes of smallest p were taken."]
    try:
        passing, _, about = cut_results(ranked, GeneTableOptions(), has_background=True)
    except InputError:
        raise InputError("No gene has an adjusted p up to 0.05. `genes` takes the best.") from None
    return passing["gene"].unique().tolist(), about["notes"]


def _lists(genes: pd.DataFrame) -> pd.Series:
    return genes["list"] if "list" in genes else pd.Series("", genes.index)
