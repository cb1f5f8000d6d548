"""What a table of results says beside each gene: its p values, its direction and its score."""

import re
from dataclasses import replace

import numpy as np

from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches
from ppi.formats.tables.header import Header, columns_of, match_columns, plain_name, usual_width
from ppi.formats.tables.table import Table

_P = "p(val(ue)?)?"
_ADJUSTED = f"{_P}adj(ust(ed)?)?|(adj(usted)?|corrected){_P}|fdr|qval(ue)?"
# As DESeq2, limma, edgeR, Seurat, scanpy, sleuth, Cuffdiff and ppi itself call them.
_COLUMNS = {
    "q_value": [_ADJUSTED, f"q|pvalsadj|bh|(fdr|bh)({_P}|q)"],
    "p_value": [f"(raw)?{_P}s?"],
    "log_fold": [r"(avg)?log2?(fc|foldchanges?|ratio)|l2?fc", "difference|beta"],
    "fold": ["fc|foldchange|ratio"],
    "statistic": ["(test|wald)?stat(istic)?|[tz](score|stat|value)?"],
}
# The same with the name of a comparison before or after it.
_OF_A_COMPARISON = {
    "q_value": re.compile(f"(?!.*log10).*({_ADJUSTED}).*"),
    "log_fold": re.compile(".*log2?(fc|foldchange).*"),
}


def with_statistic_columns(table: Table, header: Header, needs_score: bool) -> Header:
    """The header with whichever of the statistics it names, or else with its one other column."""
    names = header.names
    found = columns_of(table, names, _COLUMNS)
    for key, pattern in _OF_A_COMPARISON.items():
        if table.choice(key):
            continue
        places = [at for at, name in enumerate(names) if pattern.fullmatch(plain_name(name[:200]))]
        if key == "q_value" and key not in found and len(places) > 1:
            raise table.error(
                f"Several columns hold adjusted p values: {', '.join(names[at] for at in places)}. "
                "Choose one, and its fold change, as in `columns='q_value=NAME,log_fold=NAME'`.",
                header.line,
            )
        if key not in found and len(places) == 1:
            found[key] = places[0]
    width = len(names) or usual_width(table.sample_below(header.line))
    found |= columns_of(table, names or [""] * width, {"score": ["scores?"]})
    others = [at for at in range(width) if at > header.columns["gene"] or any(names[at : at + 1])]
    others = [at for at in others if at not in {*header.columns.values(), *found.values()}]
    if needs_score and not found.keys() & {"score", "statistic", "log_fold"} and len(others) == 1:
        found["score"] = others[0]
    elif not found and width == 2:  # a ranking, as GSEA's RNK
        found["statistic"] = 1
    found |= match_columns(names, {"higher_in": ["higherin"]})
    usable = {key: at for key, at in found.items() if at not in header.columns.values()}
    return replace(header, columns=header.columns | usable)


def with_statistics(genes: Batch, header: Header, needs_score: bool) -> Batch:
    """Adds what it can of `score`, `p_value`, `q_value` and their `direction` (1, −1 or 0).

    A score without a sign, such as |t| or a likelihood ratio, gets that of the direction.
    """
    keys = [key for key in ("score", *_COLUMNS) if key in genes]
    keys = [key for key in keys if (needs_score and key == "score") or _is_numeric(genes, key)]
    numbers = dict(zip(keys, genes.matrix(keys).T, strict=True)) if keys else {}
    tidy: dict[str, np.ndarray] = {
        key: numbers[key] for key in ("p_value", "q_value") if key in numbers
    }
    for key, values in tidy.items():
        genes.refuse((values < 0) | (values > 1), key, "A p value lies from 0 to 1, unlike {}.")
    change = _change(numbers)
    if tidy and change is not None:
        tidy["direction"] = np.sign(np.nan_to_num(change))
    if change is not None and "higher_in" in genes:
        _note_direction(genes, change)
    if scored_by := _score_column(numbers):
        tidy["score"] = score = numbers[scored_by]
        if change is not None and not (score < 0).any():
            tidy["score"] = np.where(change < 0, -score, score)
        if needs_score and len(header.names) > 2:
            genes.table.note(
                f"The scores are those of {header.names[header.columns[scored_by]]!r}."
            )
    return genes.select("gene", "list").with_columns(**tidy)


def _score_column(numbers: dict[str, np.ndarray]) -> str | None:
    """A signed score is the better, and a fold change the last resort."""
    scores = [key for key in ("score", "statistic") if key in numbers]
    signed = [key for key in scores if (numbers[key] < 0).any()]
    return next((key for key in (*signed, *scores, "log_fold") if key in numbers), None)


def _note_direction(genes: Batch, change: np.ndarray) -> None:
    """The table of `select` says in which class each gene is higher."""
    up, down = (genes.text("higher_in").filter(side).unique() for side in (change > 0, change < 0))
    if len(up) == len(down) == 1:
        genes.table.note(f"'Up', or above 0, means higher in {up[0]} than in {down[0]}.")


def _change(numbers: dict[str, np.ndarray]) -> np.ndarray | None:
    """Values that are above 0 for the genes that went up."""
    if "log_fold" in numbers:
        return numbers["log_fold"]
    if "fold" in numbers:  # a halving is written as 0.5 or as −2
        return numbers["fold"] - 1
    signed = (numbers[key] for key in ("statistic", "score") if key in numbers)
    return next((values for values in signed if (values < 0).any()), None)


def _is_numeric(genes: Batch, key: str) -> bool:
    """Whether numbers outweigh words in the whole column."""
    cells = genes.text(key)
    words = matches(cells, r"^\pL") & ~matches(cells, "(?i)^(?:nan?|inf)$")
    return bool(words.sum() <= matches(cells, r"^\W*\d").sum())
