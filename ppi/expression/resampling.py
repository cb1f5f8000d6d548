"""Folds, bootstrap draws and shuffled labels, all of which keep a group's samples together.

scikit-learn's splitters refuse a study whose classes are all smaller than the number of folds, and
have no bootstrap.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator, default_rng

from ppi.core.errors import InputError
from ppi.core.methods import Method, MethodTable
from ppi.core.options import Options, option
from ppi.expression.study import Study

DEFAULT_ESTIMATE = "cv"
_INNER_FOLDS = 5
_MOST_REDRAWS = 1000


class FoldOptions(Options):
    folds: int = option(10, "Folds; fewer if there are fewer samples or groups.", at_least=2)
    repeats: int = option(1, "Times that the folds are drawn.", at_least=1, at_most=1000)


class BootstrapOptions(Options):
    draws: int = option(50, "Bootstrap samples.", at_least=1, at_most=10_000)


class Split(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def stratified_folds(study: Study, count: int, random: Generator) -> list[Split]:
    """Groups are sorted by what classes they hold and dealt out; so at most a fold a group."""
    group_count = study.groups.max() + 1
    composition = np.zeros((study.class_count, group_count))
    np.add.at(composition, (study.classes, study.groups), 1)
    dealt = np.lexsort([random.permutation(group_count), *composition])
    fold_of = (np.argsort(dealt) % count)[study.groups]
    return [
        Split(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold))
        for fold in range(min(count, group_count))
    ]


def inner_folds(study: Study) -> list[Split]:
    """Folds for tuning within a training set. A tiny one may have none that can be trained on."""
    return trainable(study, stratified_folds(study, _INNER_FOLDS, default_rng(study.seed)))


def trainable(study: Study, splits: list[Split]) -> list[Split]:
    """Those that leave two classes or more to train on."""
    return [split for split in splits if np.ptp(study.classes[split.train])]


def repeated_folds(study: Study, options: FoldOptions, random: Generator) -> list[Split]:
    """Stratified cross-validation, with everything fitted inside each fold.

    Source: Ambroise and McLachlan 2002.
    """
    draws = (stratified_folds(study, options.folds, random) for _ in range(options.repeats))
    return [split for folds in draws for split in folds]


def leave_one_out(study: Study, options: Options, random: Generator) -> list[Split]:
    """Leave one sample, or one group, out at a time."""
    return stratified_folds(study, len(study.values), random)


def bootstrap(study: Study, options: BootstrapOptions, random: Generator) -> list[Split]:
    """The .632+ bootstrap.

    Groups are drawn with replacement `draws` times, and on until each was left out of a draw.
    Source: Efron and Tibshirani 1997.
    """
    members = [np.flatnonzero(study.groups == each) for each in np.unique(study.groups)]
    everyone = np.arange(len(study.classes))
    never_tested = np.ones(len(everyone), dtype=bool)
    splits: list[Split] = []
    for _ in range(options.draws + _MOST_REDRAWS):
        drawn = random.integers(len(members), size=len(members))
        train = np.sort(np.concatenate([members[group] for group in drawn]))
        split = Split(train, np.setdiff1d(everyone, train))
        if split.test.size and trainable(study, [split]):
            splits.append(split)
            never_tested[split.test] = False
        if len(splits) >= options.draws and not never_tested.any():
            return splits
    raise InputError("There are too few samples or groups in a class for the bootstrap.")


def shuffled_labels(study: Study, random: Generator) -> Study:
    """The same study with no tie between values and labels, but with the same design.

    Where each group has one class, groups swap classes. Otherwise groups of one size swap their
    labels, which are then shuffled within the group.
    """
    members = [np.flatnonzero(study.groups == each) for each in np.unique(study.groups)]
    firsts = study.classes[[rows[0] for rows in members]]
    if np.array_equal(firsts[study.groups], study.classes):
        return replace(study, classes=random.permutation(firsts)[study.groups])
    classes = study.classes.copy()
    for size in sorted({len(rows) for rows in members}):
        alike = np.array([rows for rows in members if len(rows) == size])
        classes[alike] = random.permuted(random.permutation(study.classes[alike]), axis=1)
    return replace(study, classes=classes)


# Each draws the splits from which a classifier's error is estimated.
ESTIMATES: MethodTable[Method[Callable[[Study, Any, Generator], list[Split]]]] = MethodTable(
    "error estimate",
    Method.of("cv", repeated_folds),
    Method.of("loo", leave_one_out),
    Method.of("632plus", bootstrap),
)
