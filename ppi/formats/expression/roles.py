"""Which columns of a labels file hold the labels, the patients and the covariates.

A wrong guess here gives a confident wrong answer, so whatever is in doubt is asked.
"""

import math
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

import pandas as pd

from ppi.core.errors import InputError, unknown_name
from ppi.formats.expression.sheets import LABEL_NAMES, Sheet
from ppi.formats.options import LabelColumns
from ppi.formats.tables.names import plain_name

NO_VALUE = ("", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "?")

_ID = r"(id|identifier|no|nr|num|number|code|barcode|name)"
_PATIENT = re.compile(
    rf"(patient|subject|donor|individual|participant|volunteer|person|pair){_ID}?"
    rf"|(case|mouse|rat|animal){_ID}"
)
# As often a class as an id: case or control, wild type or knockout.
_PATIENT_OR_CLASS = re.compile(r"case|mouse|rat|animal")
# ArrayExpress writes Characteristics[individual], and GEOquery patient:ch1.
_WRAPPED = re.compile(
    r"(?:characteristics|factor[ ._]?value|comment) ?[\[.]+(.+?)[\].]*|(.+)[:._ ]ch[12]", re.I
)
_FEW_REPEATS = 6
_SIGNIFICANCE = 0.01


def used_columns(
    sheet: Sheet, columns: LabelColumns, others: dict[str, str | None], needs_label: bool
) -> dict[str, str | None]:
    """The column of the label, the group and `others`. Those that the user named come first."""
    group = None if columns.groups == "none" else columns.groups
    asked = {"label": columns.label_column or sheet.label_column, "group": group} | others
    used = {role: name and _named_column(sheet, name) for role, name in asked.items()}
    if columns.groups is None:
        used["group"] = _patient_column(sheet, [sheet.id_column, *used.values()])
    with suppress(*[] if needs_label else [InputError]):
        used["label"] = used["label"] or _label_column(sheet, [sheet.id_column, *used.values()])
    return used


def _named_column(sheet: Sheet, name: str) -> str:
    columns = sheet.cells.columns
    for spelling in (str, plain_name, _bare_name):
        if found := [column for column in columns if spelling(column) == spelling(name)]:
            return str(found[0])
    raise sheet.table.error(unknown_name("column", name, columns[:40]).cause)


def _patient_column(sheet: Sheet, taken: Collection[str | None]) -> str | None:
    """The column that is named as patients are. Several must agree."""
    cells = sheet.cells
    found = [name for name in cells if name not in taken and _names_patients(name, cells[name])]
    repeating = [name for name in found if _filled(cells[name]).duplicated().any()]
    if len(_distinct(cells, repeating)) > 1:
        choices = ", ".join(repeating)
        raise sheet.table.error(f"Say with `groups` which column names the patients: {choices}.")
    return next(iter(repeating + found), None)


def _label_column(sheet: Sheet, taken: Collection[str | None]) -> str:
    """The column that is called so, or else a table's only one that tells samples apart."""
    cells = sheet.cells
    names = [name for name in cells if name not in taken]
    names = [name for name in names if cells[name].nunique() > 1] or names
    called = ([n for n in names if re.fullmatch(usual, _bare_name(n))] for usual in LABEL_NAMES)
    # A series lists sex and age whatever it is about, and may hide the rest in its titles.
    found = next(filter(None, called), [] if sheet.format == "geo" else names)
    if len(_distinct(cells, found)) != 1:
        choices = ", ".join((found or names or list(cells))[:30])
        cause = f"Say which column holds the labels, with `label_column`: {choices}."
        raise sheet.table.error(cause)
    return found[0]


def refuse_unnamed_patients(sheet: Sheet, label: str, taken: Collection[str | None]) -> None:
    """Repeats of one patient, taken for independent samples, make noise look like a finding."""
    cells = sheet.cells.drop_duplicates()
    for name in cells:
        if name not in taken and _groups_within_classes(cells[name], cells[label]):
            sizes = _filled(cells[name]).value_counts()
            raise sheet.table.error(
                f"The column {name!r} puts the samples in {len(sizes):,} groups within the "
                f"classes, as patients would ({sizes.index[0]!r} has {sizes.iloc[0]}). If such "
                f"samples come from one patient, animal or culture, give `groups={name!r}`. If "
                "they are independent, give `groups='none'`."
            )


def _bare_name(name: str) -> str:
    wrapped = _WRAPPED.fullmatch(name.strip())
    return plain_name(wrapped[1] or wrapped[2] if wrapped else name)


def _names_patients(name: str, cells: pd.Series) -> bool:
    bare = _bare_name(name)
    if bare.startswith("characteristics"):  # GEOquery leaves the name in the cells.
        bare = plain_name(cells.iloc[0].partition(":")[0])
    kinds = _filled(cells).nunique()
    if _PATIENT_OR_CLASS.fullmatch(bare):
        return bool(kinds > 2)
    return bool(_PATIENT.fullmatch(bare) and (kinds > 1 or len(cells) == 1))


def _filled(cells: pd.Series) -> pd.Series:
    return cells[~cells.isin(NO_VALUE)]


def _distinct(cells: pd.DataFrame, names: Sequence[str]) -> set[bytes]:
    """The ways in which these columns divide the samples."""
    return {pd.factorize(cells[name])[0].tobytes() for name in names}


def _groups_within_classes(cells: pd.Series, labels: pd.Series) -> bool:
    """Many small groups, which keep to one class more than chance would have them.

    Subtypes and centres keep to classes too, but they are few and large.
    """
    known = ~(cells.isin(NO_VALUE) | labels.isin(NO_VALUE)).to_numpy()
    groups, classes = pd.factorize(cells[known])[0], pd.Series(labels[known].to_numpy())
    by_group = classes.groupby(groups)
    sizes, pure = by_group.size(), by_group.nunique() == 1
    repeated = sizes > 1
    if 2 * known.sum() < len(cells) or not repeated.any():
        return False
    small = sizes.max() <= max(_FEW_REPEATS, len(sizes)) or sizes.nunique() == 1
    if not small or len(sizes) < 2 * _filled(labels).nunique() or pure[repeated].mean() < 0.8:
        return False
    shares = classes.value_counts(normalize=True).to_numpy()
    # The log probability that so many groups would be pure, with any choice of those that are not.
    log_p = sum(math.log((shares**size).sum()) for size in sizes[repeated & pure])
    log_p += math.log(math.comb(int(repeated.sum()), int((repeated & ~pure).sum())))
    return bool(log_p < math.log(_SIGNIFICANCE) or (repeated.all() and pure.all()))
