"""Reading a pull-down as SAINT, CompPASS, MiST or a plain table gives it."""

import re
from dataclasses import replace

import pandas as pd

from ppi.formats.result import Read
from ppi.formats.tables import Batch, Header, Table, find_header
from ppi.formats.tables.cells import DECIMAL
from ppi.formats.tables.names import plain_name

_ID, _NAME = "(id|ac|acc|accession|uniprot(id|ac)?|protein)?", "(gene(name|symbol)?|symbol|name)"
_LOWER_IS_BETTER = "b?fdr|qval(ue)?|padj|adjp(val(ue)?)?"
# The scores that say whether a prey is specific, the most telling first, and their usual cuts.
CUTS = {
    _LOWER_IS_BETTER: 0.05,
    "pint(eraction)?": 0.75,
    "mist(score|hiv|self)?": 0.75,
    "saintscore": 0.8,
    "avgp": 0.8,
    "(score)?nwd(score)?|normali[sz]edwd(score)?": 1.0,
    "(score)?wd(score)?": 1.0,
}
_COLUMNS = {
    "prey": [f"(id)?preys?{_ID}", f"prey{_NAME}"],
    "bait": [f"(id)?baits?{_ID}", f"bait{_NAME}"],
    "prey_name": [f"prey{_NAME}"],
    "bait_name": [f"bait{_NAME}"],
    "score": list(CUTS),
    "change": ["log2?f(old)?c(hange)?"],
}
# A table of one bait need not call its proteins preys.
_OF_ONE_BAIT = _COLUMNS | {
    "prey": [*_COLUMNS["prey"], f"(protein|uniprot|accession|interactor){_ID}s?", f"{_NAME}s?"],
    "prey_name": [f"(prey)?{_NAME}s?"],
}
# What the user's columns are called in the tidy table, before their own names.
GIVEN = "given "


def pulldown_header(table: Table, has_bait: bool) -> Header | None:
    """`has_bait` says that the user has named the bait."""
    return find_header(table, _OF_ONE_BAIT if has_bait else _COLUMNS, ["prey"])


def pulldown(table: Table, header: Header, cut: float | None) -> Read:
    """The rows that pass the cut: prey, perhaps bait and a name for either, and all the columns."""
    given = {f"{GIVEN}{table_name}": at for at, table_name in enumerate(header.names) if table_name}
    table.record_columns(header.names, header.columns)
    ids = [key for key in ("prey", "bait") if key in header.columns]
    rows = (
        replace(header, columns=header.columns | given).gather(table, *ids).without_totals("prey")
    )
    numbers = {key: _as_numbers(rows, key) for key in given}
    rows = passing(rows.with_columns(**{k: v for k, v in numbers.items() if v is not None}), cut)
    names = {key: rows.text(key) for key in ("prey_name", "bait_name") if key in rows}
    rows = rows.with_columns(**names).select(*ids, *names, *given)
    frame = rows.frame()
    whole = frame.select_dtypes("number").convert_dtypes().select_dtypes("integer")
    return replace(table.result(frame.assign(**whole), "a pull-down"), not_read=[])


def passing(rows: Batch, cut: float | None) -> Batch:
    """Those whose `score` passes the cut, which by default is the usual one for that score."""
    table = rows.table
    if "score" not in rows:
        if cut is not None:
            raise table.missing_columns("a score to which `cut` applies", "score")
        table.note("It has no score with a usual cut, so every prey was taken.")
        return rows
    name = table.name_of("score")
    if cut is None:
        cut = next((CUTS[known] for known in CUTS if re.fullmatch(known, plain_name(name))), None)
    if cut is None:
        raise table.error(f"{name} has no usual cut. Give one with `cut`.")
    scores = rows.numbers("score")
    if not re.fullmatch(f".*({_LOWER_IS_BETTER}|pval(ue)?)|p", plain_name(name)):
        return rows.keep(scores >= cut, f"{name} is not at least {cut:g}")
    rows = rows.keep(scores <= cut, f"{name} is not at most {cut:g}")
    # A two-sided test also finds what the control has more of.
    return rows.drop(rows.numbers("change") < 0, "depleted, and not enriched")


def _as_numbers(rows: Batch, key: str) -> pd.Series | None:
    """Unless a cell is text, or an id that would lose its zeros or its last digits."""
    is_number = rows.matches(key, rf"^(?:{DECIMAL}|NA|NaN|)$") & ~rows.matches(key, r"^0\d|^\d{16}")
    return (
        pd.Series(rows.numbers(key)) if is_number.all() and rows.matches(key, ".").any() else None
    )
