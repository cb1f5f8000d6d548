"""Labelled samples, as selectors and classifiers are given them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.errors import InputError
from ppi.expression.arrays import account_of, column_moments, sample_rows
from ppi.expression.scale import FEWEST_TO_TELL


def unreported(done: int, total: int) -> None:
    """The `step` of work that nobody watches. Unlike a lambda, it can be sent to a cluster."""


@dataclass(frozen=True)
class Study:
    """`values` is samples by genes. `classes` index `class_names`, and every class has a sample.

    Samples of one group, a patient's say, are never parted by a fold. Long loops call
    `step(done, total)`, which reports progress and raises if the work was cancelled.

    The rest is for tests. `counts` says that the values are logarithms of counts, which were
    divided by `depths` and have a negative binomial `dispersion`. `paired` says that classes are
    compared within a group that has several. `covariates` is samples by terms. What is tested is
    the slope on `trend`, or else the classes, weighed by `contrast`; or whether that depends on
    the terms of `interaction`. With `ranks_only`, no p value will be read.
    """

    values: np.ndarray
    classes: np.ndarray
    class_names: np.ndarray
    groups: np.ndarray
    seed: int = 0
    step: Callable[[int, int], None] = unreported
    counts: bool = False
    paired: bool = True
    covariates: np.ndarray | None = None
    contrast: np.ndarray | None = None
    trend: np.ndarray | None = None
    interaction: np.ndarray | None = None
    depths: np.ndarray | None = None
    dispersion: float = 0.02
    ranks_only: bool = False

    @classmethod
    def of(cls, values: np.ndarray, labels: Any, groups: Any = None, seed: int = 0) -> "Study":
        class_names, classes = np.unique(labels, return_inverse=True)
        units = np.arange(len(values)) if groups is None else np.asarray(groups)
        return cls(values, classes, class_names, np.unique(units, return_inverse=True)[1], seed)

    @property
    def labels(self) -> np.ndarray:
        return self.class_names[self.classes]

    @property
    def class_count(self) -> int:
        return len(self.class_names)

    @property
    def class_sizes(self) -> np.ndarray:
        return np.bincount(self.classes)

    @property
    def gene_count(self) -> int:
        return int(self.values.shape[1])

    @property
    def weights(self) -> np.ndarray | None:
        """Of the classes in the one contrast that is tested; None if all of several are."""
        if self.contrast is None and self.class_count == 2:
            return np.array([-1.0, 1.0])
        return self.contrast

    @property
    def sides(self) -> list[str] | None:
        """The classes that a positive difference finds higher, and lower; None if no class is."""
        if self.weights is None or self.interaction is not None:
            return None
        return [" + ".join(self.class_names[sign * self.weights > 0]) for sign in (1, -1)]

    def class_means(self) -> tuple[np.ndarray, np.ndarray]:
        """Classes by genes: how many values are present, and their mean, or 0 if there are none."""
        rows = (self.values[self.classes == each] for each in range(self.class_count))
        counts, means, _ = np.stack([column_moments(values) for values in rows], axis=1)
        return counts, means

    def of_samples(self, rows: np.ndarray) -> "Study":
        """Those samples alone, without the classes that they lack."""
        part = Study.of(self.values[rows], self.labels[rows], self.groups[rows], self.seed)
        return replace(part, step=self.step)

    def one_against_rest(self) -> list["Study"]:
        """For each class, a study that has it as class 1 and all others as 0. Two need only one."""
        chosen = [1] if self.class_count == 2 else range(self.class_count)
        names = np.array([0, 1])
        return [replace(self, classes=1 * (self.classes == c), class_names=names) for c in chosen]

    def as_part(self, part: int, parts: int) -> "Study":
        """The study for one of several passes, whose steps report the percentage of them all."""
        return replace(self, step=lambda i, n: self.step(int(100 * (part + i / n) / parts), 100))


@dataclass(frozen=True)
class NamedStudy:
    """A study with the ids of its genes and samples, and the summary of how it was made."""

    study: Study
    genes: pd.Index
    samples: pd.Index
    summary: dict[str, Any]


def join_labels(
    matrix: pd.DataFrame,
    labels: pd.Series,
    groups: pd.Series | None = None,
    seed: int = 0,
    needs_replicates: bool = True,
) -> NamedStudy:
    """Join by sample id, and set aside the samples that have no label or no values."""
    values = sample_rows(matrix)
    labelled = labels.reindex(matrix.columns).notna().to_numpy()
    if not labelled.any():
        raise InputError(
            f"No sample has a label. The matrix has {some(matrix.columns)}, "
            f"and the labels have {some(labels.index)}."
        )
    # A failed library has 0 for every gene, which no depth can make up for.
    blank = np.isnan(values) | ((values == 0) & (values.shape[1] >= FEWEST_TO_TELL))
    empty = blank.all(axis=1)
    usable = labelled & ~empty
    samples = matrix.columns[usable]
    study = Study.of(
        values if usable.all() else values[usable],
        labels[samples].astype(str).to_numpy(dtype=str),
        group_codes(groups, samples),
        seed,
    )
    sizes = dict(zip(study.class_names.tolist(), study.class_sizes.tolist(), strict=True))
    if len(sizes) < 2:
        found = some(list(sizes)) or "none"
        raise InputError(f"Two classes or more are needed, but the samples have only: {found}.")
    if needs_replicates and (single := [name for name, size in sizes.items() if size < 2]):
        raise InputError(
            f"Every class needs two samples or more, but {len(single)} of them have one: "
            f"{some(single)}. Correct those labels, or remove them."
            + (" To test a column of numbers, give it as `trend`." if len(single) > 3 else "")
        )
    account = account_of(matrix.columns, {"no label": ~labelled, "no values": empty})
    return NamedStudy(study, matrix.index, samples, {"samples": account, "classes": sizes})


def group_codes(groups: pd.Series | None, samples: pd.Index) -> np.ndarray:
    """A sample without a group is a group of its own."""
    codes = pd.factorize((pd.Series() if groups is None else groups).reindex(samples))[0]
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)


def some(names: list[Any] | pd.Index) -> str:
    """The first few, for a message."""
    return ", ".join(map(repr, list(names[:3]))) + (", ..." if len(names) > 3 else "")


def sample_hashes(matrix: pd.DataFrame) -> np.ndarray:
    # Single precision, so that a spreadsheet's 15 digits make no difference.
    rows = (np.nan_to_num(row.astype(np.float32)) + 0 for row in sample_rows(matrix))
    return np.array([hashlib.sha256(row.tobytes()).hexdigest()[:16] for row in rows])


def with_duplicates_grouped(matrix: pd.DataFrame, groups: pd.Series | None) -> pd.Series:
    """Each sample's group, where groups that hold copies of one array have become one."""
    hashes, codes = sample_hashes(matrix), group_codes(groups, matrix.columns)
    for repeated in np.unique(hashes[pd.Index(hashes).duplicated()]):
        joined = codes[hashes == repeated]
        codes[np.isin(codes, joined)] = joined[0]
    return pd.Series(codes, matrix.columns)
