"""What a table of results says beside each gene: its p values, its direction and its score."""

import re

import numpy as np

from ppi.formats.tables import Batch, Header, Table
from ppi.formats.tables.cells import are_words
from ppi.formats.tables.names import plain_name
from ppi.formats.tables.table import usual_width

_P = "p(val(ue)?)?"
_ADJUSTED = f"{_P}adj(ust(ed)?)?|(adj(usted)?|corrected){_P}|fdr|qval(ue)?"
_LOG_FOLD = "log2?(fc|foldchange)|(fc|foldchange)log2?"
# The same with the name of a comparison before or after it.
_OF_A_COMPARISON = {"q_value": f"(?!.*log10).*({_ADJUSTED}).*", "log_fold": f".*({_LOG_FOLD}).*"}
# As DESeq2, limma, edgeR, Seurat, scanpy, sleuth, Cuffdiff and ppi itself call them.
_COLUMNS = {
    "q_value": [_ADJUSTED, f"q|pvalsadj|bh|(fdr|bh)({_P}|q)", _OF_A_COMPARISON["q_value"]],
    "p_value": [f"(raw)?{_P}s?"],
    "log_fold": [
        f"(avg)?({_LOG_FOLD})s?|log2?ratio|l2?fc",
        "difference|beta",
        _OF_A_COMPARISON["log_fold"],
    ],
    "fold": ["fc|foldchange|ratio"],
    "statistic": ["(test|wald)?stat(istic)?|[tz](score|stat|value)?"],
    "score": ["scores?"],
    "higher_in": ["higherin"],
}
_RANK = re.compile("rank(ing|s|order)?|position|order")
_SCORES = ("score", "statistic", "log_fold")


def statistic_columns(table: Table, header: Header, needs_score: bool) -> dict[str, int]:
    """Those that the header names, or else the second of two, as in GSEA's RNK."""
    width = len(header.names) or usual_width(table.sample_below(header.line))
    names = header.names or [""] * width
    found = table.columns_of(names, _COLUMNS)
    for key, pattern in _OF_A_COMPARISON.items():
        alike = [name for name in names if re.fullmatch(pattern, plain_name(name[:200]))]
        plain = any(re.fullmatch(each, plain_name(n)) for each in _COLUMNS[key][:2] for n in names)
        if len(alike) > 1 and not (plain or key in table.choices):
            raise table.error(
                f"Several columns could be the {key}: {', '.join(alike)}. Choose a comparison, as "
                "in `columns='q_value=NAME,log_fold=NAME'`.",
                header.line,
            )
    found = {key: at for key, at in found.items() if at not in header.columns.values()}
    others = [at for at in range(width) if at > header.columns["gene"] or names[at]]
    others = [at for at in others if at not in header.columns.values()]
    ranks = [at for at in others if _RANK.fullmatch(plain_name(names[at]))]
    # Under a name that is not known, a column serves only to tell a ranking from a list of hits.
    is_alone = not found and len(others) == 1
    if is_alone and not (needs_score and names[others[0]].strip("0123456789")):
        found["score"] = others[0]
    if needs_score and found.keys().isdisjoint(_SCORES):
        if not ranks:
            expected = "a signed score for each gene, as GSEA and z tests need"
            raise table.missing_columns(expected, "score")
        found["score"] = ranks[0]
    return found


def with_statistics(genes: Batch, header: Header, needs_score: bool) -> Batch:
    """Adds what it can of `score`, `p_value`, `q_value` and their `direction` (1, −1 or 0).

    A score without a sign, such as |t| or a likelihood ratio, gets that of the direction.
    """
    keys = [key for key in _COLUMNS if key in genes and key != "higher_in"]
    for key in [key for key in keys if not (needs_score and key == "score")]:
        if are_words(genes.columns[key]):
            keys.remove(key)
            genes.table.unread(key)
    numbers = dict(zip(keys, genes.matrix(keys).T, strict=True)) if keys else {}
    tidy: dict[str, np.ndarray] = {k: numbers[k] for k in ("p_value", "q_value") if k in numbers}
    for key, values in tidy.items():
        genes.refuse((values < 0) | (values > 1), key, "A p value lies from 0 to 1, unlike {}.")
    signed = [key for key in _SCORES[:2] if key in numbers and (numbers[key] < 0).any()]
    if "fold" in numbers:  # A halving is written as 0.5 or as −2.
        numbers["fold"] = numbers["fold"] - 1
    change = next((numbers[k] for k in ("log_fold", "fold", *signed[::-1]) if k in numbers), None)
    if tidy and change is not None:
        tidy["direction"] = np.sign(np.nan_to_num(change))
    if change is not None and "higher_in" in genes:  # as in the table of `select`
        up, down = (genes.text("higher_in").filter(at).unique() for at in (change > 0, change < 0))
        if len(up) == len(down) == 1:
            genes.table.note(f"'Up', or above 0, means higher in {up[0]} than in {down[0]}.")
    # A signed score is the better, and a fold change the last resort.
    if scored_by := next((key for key in (*signed, *_SCORES) if key in numbers), None):
        tidy["score"] = score = numbers[scored_by]
        if change is not None and not (score < 0).any():
            tidy["score"] = np.where(change < 0, -score, score)
    genes = genes.select("gene", "list").with_columns(**tidy)
    if not needs_score:
        return genes
    if scored_by is None:
        raise genes.table.error("Its scores are not numbers. Choose as in `columns='score=NAME'`.")
    name = header.names[header.columns[scored_by]] if header.names else ""
    if len(header.names) > 2:
        genes.table.note(f"The scores are those of {name!r}.")
    return _ranking(genes.drop(np.isnan(tidy["score"]), "no score"), name)


def _ranking(genes: Batch, name: str) -> Batch:
    """Ranks run against scores, and would reverse every sign. Infinite scores go to the ends."""
    table, scores = genes.table, genes.columns["score"].to_numpy()
    is_order = np.isfinite(scores).all() and (scores == np.abs(2 * scores).round() / 2).all()
    if is_order and len(scores) and _RANK.fullmatch(plain_name(name)):
        table.note(f"{name} is an order, so the lowest number was taken for the top.")
        return genes.with_columns(score=scores.mean() - scores)
    unnamed = not (name.strip("0123456789") or "score" in table.choices)
    if is_order and unnamed and len(set(scores)) > 0.9 * len(scores) > 3 and scores.min() <= 1:
        raise table.error(
            "Its scores count up like ranks. If 1 is the top, call that column rank. If the "
            "highest is the top, name the column, as in `columns='score=2'`."
        )
    if (infinite := np.isinf(scores)).any():  # as the logarithm of a p of 0
        end = np.nextafter(np.abs(scores[~infinite]).max(initial=0), np.inf)
        table.note(
            f"Infinite scores ({infinite.sum():,}) were put at the ends of the ranking, "
            f"just beyond ±{end:.3g}."
        )
        return genes.with_columns(score=scores.clip(-end, end))
    return genes
