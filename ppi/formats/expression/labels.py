"""Reading labels, and joining them to a matrix by sample id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from unicodedata import normalize

import pandas as pd

from ppi.core.errors import InputError
from ppi.expression.arrays import account_of
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.expression.roles import NO_VALUE, refuse_unnamed_patients, used_columns
from ppi.formats.expression.sample_ids import decorated_names, same_names
from ppi.formats.expression.sheets import Sheet, has_labels, read_sheet
from ppi.formats.options import LabelColumns
from ppi.formats.source import Source
from ppi.formats.tables import Table, open_table

_COVARIATE = "covariate "


@dataclass(frozen=True)
class Labelled:
    """A matrix and what the labels file says of every sample that it lists.

    All go by the matrix's spelling of the ids, with NaN where the file does not say. `others` has
    the file's columns beside the id and the label, such as a batch.
    """

    matrix: pd.DataFrame
    labels: pd.Series
    groups: pd.Series
    split: pd.Series
    covariates: pd.DataFrame
    others: pd.DataFrame

    def labelled_by(self, other: "Labelled") -> "Labelled":
        """This matrix, with what another's labels file says of its samples."""
        ids = same_names(other.labels.index, self.matrix.columns)
        return replace(self, labels=other.labels.rename(ids), groups=other.groups.rename(ids))

    def train_and_test(self) -> tuple["Labelled", "Labelled", dict[str, Any]]:
        parts = self.split.reindex(self.matrix.columns).fillna("").str.lower()
        train, test = (parts.str.startswith(word).to_numpy() for word in ("train", "test"))
        if not (train.any() and test.any()):
            found = parts.unique()[:5].tolist()
            raise InputError(f"The split column must say train or test, but it has {found}.")
        first, second = (replace(self, matrix=self.matrix.loc[:, part]) for part in (train, test))
        return first, second, account_of(parts.index, {"neither train nor test": ~(train | test)})


def read_labelled(
    matrix: Source,
    labels: Source | None,
    columns: LabelColumns | None = None,
    *,
    split_column: str | None = None,
    covariates: Sequence[str] = (),
    independent: bool = True,
    needs_label: bool = True,
    **how: Any,
) -> Labelled:
    """With no `labels`, no sample has one. `how` goes to `read_matrix`.

    `independent` says that the work takes samples of different groups to be independent. Unless it
    `needs_label`, a file of which no column is clearly the label gives no sample one.
    """
    columns = columns or LabelColumns()
    listed, labelled = set(), None
    if labels is not None:
        with open_table(labels, "labels", has_labels) as table:
            sheet = read_sheet(table)
        if (id_column := sheet.id_column) is not None:
            listed, labelled = set(sheet.cells[id_column]) - {""}, partial(_joined, sheet)
    read = read_matrix(matrix, samples=columns.samples, listed=listed, labelled=labelled, **how)
    if labels is None:
        unsaid = pd.Series()
        return Labelled(read.table, unsaid, unsaid, unsaid, pd.DataFrame(), pd.DataFrame())
    samples = read.table.columns
    asked = {"split": split_column} | {_COVARIATE + name: name for name in covariates}
    used = used_columns(sheet, columns, asked, needs_label)
    label, group = used["label"], used["group"]
    tidy = _tidy(sheet, used, samples.tolist())
    others = sheet.cells.iloc[tidy.pop("row")].set_axis(tidy.index)
    others = others.drop(columns=[id_column, label], errors="ignore")
    if len(elsewhere := tidy.index[~tidy.index.isin(samples)]):
        table.note(
            f"It also lists {len(elsewhere):,} samples that are not in {read.name}, "
            f"such as {elsewhere[0]!r}."
        )
    if tidy["group"].dropna().duplicated().any():
        table.note(f"Samples with the same {group!r} are taken to be related.")
    elif independent and label and columns.groups is None:
        refuse_unnamed_patients(sheet, label, [id_column, *used.values()])
    if id_column is not None:
        every, taken = list(sheet.cells), {"sample": id_column, **used}
        table.record_columns(every, {key: every.index(n) for key, n in taken.items() if n in every})
    values = read.table
    # With samples in rows one file may be both, and the answer must not be among the genes.
    for role, column in used.items():
        if column in values.index:
            values = values.drop(index=column)
            read.account.leave_out(f"it is the {role}", 1, [column])
    table.result(tidy, sheet.format, "sample")
    named = tidy[[_COVARIATE + name for name in covariates]].set_axis([*covariates], axis=1)
    others = others.mask(others.isin(NO_VALUE))
    return Labelled(values, tidy["label"], tidy["group"], tidy["split"], named, others)


def _joined(sheet: Sheet, every: list[str], usual: list[str]) -> dict[str, str]:
    """The id for each sample that is listed: one of `every` name, or a `usual` one with it."""
    table, ids = sheet.table, sheet.cells[sheet.id_column]
    if same := same_names(ids, every):
        return {name: id for id, name in same.items()}
    if not (fits := decorated_names(ids, usual)):
        others = [name for name, cells in sheet.cells.items() if same_names(cells, usual)]
        best = max(others, key=lambda name: len(same_names(sheet.cells[name], usual)), default=None)
        raise table.error(
            f"Its column {sheet.id_column!r} names none of the matrix's {len(usual)} samples. The "
            f"matrix has {usual[:3]}, and this file has {ids.head(3).tolist()}."
            + (f" {best} would match: give `columns='sample={best}'`." if best else "")
        )
    owners: dict[str, str] = {}
    for id, (name, *others) in fits.items():
        if others:
            pattern = re.sub(r"\d+", "*", name.replace(id, "*")).replace(",", "?")
            raise table.error(
                f"The sample {id!r} fits several of the matrix's columns: {[name, *others][:6]}. "
                f"Choose among them, as in `samples={pattern!r}`."
            )
        if owners.setdefault(name, id) != id:
            raise table.error(f"Both {owners[name]!r} and {id!r} fit the matrix's {name!r}.")
    table.note(f"Its samples were found within the matrix's names, as {id!r} in {name!r}.")
    return owners


def _tidy(sheet: Sheet, used: dict[str, str | None], names: list[str]) -> pd.DataFrame:
    """Each sample, under the matrix's `names`, with its roles and its `row` in the file."""
    table, cells = sheet.table, sheet.cells
    tidy = pd.DataFrame({role: cells.get(name, "") for role, name in used.items()}, cells.index)
    tidy = tidy.mask(tidy.isin(NO_VALUE))
    _refuse_near_twins(table, tidy["label"])
    # P1 and p1 are one patient, who would otherwise vouch for itself.
    patients = tidy["group"].astype(str).str.casefold().array
    tidy["group"] = tidy["group"].groupby(patients).transform("first")
    if sheet.id_column is None:
        if len(tidy) != len(names):
            raise table.error(f"It has {len(tidy)} labels for the matrix's {len(names)} samples.")
        return tidy.assign(row=range(len(tidy))).set_axis(names)
    spelling = {id: name for name, id in _joined(sheet, names, names).items()}
    tidy["sample"] = [spelling.get(id, id) for id in cells[sheet.id_column]]
    nameless = tidy["sample"] == ""
    repeated = tidy.duplicated() & ~nameless
    table.account.leave_out("an id is missing", nameless.sum())
    table.account.leave_out("a repeated row", repeated.sum(), tidy["sample"][repeated])
    tidy = tidy.assign(row=range(len(tidy)))[~(nameless | repeated)]
    for line, sample in tidy["sample"][tidy["sample"].duplicated()].items():
        raise table.error(f"The sample {sample!r} is listed twice, and differently.", line)
    return tidy.set_index("sample")


def _refuse_near_twins(table: Table, labels: pd.Series) -> None:
    spellings: dict[str, str] = {}
    for label in labels.dropna().unique():
        first = spellings.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        # Short labels may be genotypes, such as Aa and aa.
        if first != label and len(label) > 2:
            raise table.error(
                f"The labels {first!r} and {label!r} look like one. Spell them alike, "
                "or name them apart."
            )
