"""Training: preparation, selection, reduction and a classifier, fitted to one set of samples.

Every error estimate calls `train` on a fold's training samples, so nothing is fitted outside one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ppi.core.errors import InputError
from ppi.expression.classifiers.rules import Rule
from ppi.expression.classifiers.table import CLASSIFIERS, DEFAULT_CLASSIFIER
from ppi.expression.levels import levels_of
from ppi.expression.options import Preparation
from ppi.expression.preparation import Prepared, prepare
from ppi.expression.reduction import REDUCTIONS, Projection
from ppi.expression.selection.ranking import DEFAULT_GENES, GeneRanking
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.study import Study
from ppi.expression.transforms import ArrayTransform, GeneScaling, ValueTransform


@dataclass(frozen=True)
class Recipe:
    """How a classifier is made. With `genes` None, the selector's own number, or else 50."""

    select: str = DEFAULT_SELECTOR
    genes: int | None = None
    classifier: str = DEFAULT_CLASSIFIER
    reduce: str | None = None
    select_options: Mapping[str, Any] = field(default_factory=dict)
    classifier_options: Mapping[str, Any] = field(default_factory=dict)
    reduce_options: Mapping[str, Any] = field(default_factory=dict)
    preparation: Preparation = field(default_factory=Preparation)

    def check(self, study: Study) -> None:
        if CLASSIFIERS[self.classifier].two_classes_only and study.class_count > 2:
            raise InputError(f"{self.classifier} needs two classes, not {study.class_count}.")
        if self.genes is not None and self.genes < self.fewest_genes:
            raise InputError(f"{self.classifier} needs at least {self.fewest_genes} genes.")

    @property
    def fewest_genes(self) -> int:
        return CLASSIFIERS[self.classifier].fewest_genes

    def summary(self) -> dict[str, Any]:
        """With every option that held, defaults included."""
        selector, classifier = SELECTORS[self.select], CLASSIFIERS[self.classifier]
        reduction = self.reduce and REDUCTIONS[self.reduce].parse(self.reduce_options).as_dict()
        return {
            "select": self.select,
            "select_options": selector.parse(self.select_options).as_dict(),
            "reduce": self.reduce,
            "reduce_options": reduction or {},
            "classifier": self.classifier,
            "classifier_options": classifier.parse(self.classifier_options).as_dict(),
        }


@dataclass(frozen=True)
class Caller:
    """From the prepared values of the chosen genes to a class."""

    scaling: GeneScaling
    projection: Projection | None
    rule: Rule
    class_names: tuple[str, ...]

    @classmethod
    def fit(cls, study: Study, recipe: Recipe) -> "Caller":
        preparation = recipe.preparation
        standardize = preparation.standardizes_for_classifier
        scaling = GeneScaling.fit(study.values, preparation.impute, standardize)
        features = scaling.apply_in_place(study.values.copy())
        projection = None
        if recipe.reduce:
            reduction = REDUCTIONS[recipe.reduce]
            components = reduction.function(features, reduction.parse(recipe.reduce_options))
            projection = components.projection
            features = projection.apply(features)
        classifier = CLASSIFIERS[recipe.classifier]
        options = classifier.parse(recipe.classifier_options)
        rule = classifier.function(study.with_values(features), options)
        return cls(scaling, projection, rule, tuple(study.class_names.tolist()))

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Samples by classes."""
        features = self.scaling.apply_in_place(values.copy())
        if self.projection is not None:
            features = self.projection.apply(features)
        return self.rule.scores(features)

    def calls(self, scores: np.ndarray) -> np.ndarray:
        return np.array(self.class_names)[scores.argmax(axis=1)]

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.calls(self.scores(values))


@dataclass(frozen=True)
class Model:
    """From the raw values of the genes that it needs to a class. `chosen` indexes those genes."""

    value_transform: ValueTransform
    array_transform: ArrayTransform
    chosen: np.ndarray
    caller: Caller

    def chosen_values(self, values: np.ndarray, levels: np.ndarray | None) -> np.ndarray:
        prepared = self.array_transform.apply_in_place(self.value_transform.apply(values, levels))
        return prepared[:, self.chosen]


@dataclass(frozen=True)
class Fit:
    """`needed` and the genes of `ranking` are columns of the study that was trained on."""

    model: Model
    needed: np.ndarray
    ranking: GeneRanking
    prepared: Prepared

    def chosen_values(self, values: np.ndarray) -> np.ndarray:
        levels = levels_of(values, self.prepared.reference)
        return self.model.chosen_values(values[:, self.needed], levels)

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.model.caller.predict(self.chosen_values(values))


def train(study: Study, recipe: Recipe, other_sizes: Sequence[int] = ()) -> list[Fit]:
    """The recipe's classifier, then one for each other number of genes from the same ranking."""
    prepared = prepare(study.values, recipe.preparation, study.smallest_class, "new too")
    selector = SELECTORS[recipe.select]
    # A new sample is called alone, so a gene that differs only within a patient is of no use.
    ranking = selector.rank(
        replace(
            study, values=prepared.values, counts=prepared.value_transform.counts, paired=False
        ),
        max([recipe.genes or DEFAULT_GENES, *other_sizes]),
        selector.parse(recipe.select_options),
    )
    own_size = max(ranking.size_for_classifier, recipe.fewest_genes)
    whole_arrays = prepared.array_transform.needs_all_genes
    fits = []
    for size in (recipe.genes or own_size, *other_sizes):
        top = ranking.take(slice(size))
        caller = Caller.fit(study.with_values(prepared.values[:, top.genes]), recipe)
        columns = prepared.kept[top.genes]
        chosen = top.genes if whole_arrays else np.arange(len(columns))
        model = Model(prepared.value_transform, prepared.array_transform, chosen, caller)
        needed = prepared.kept if whole_arrays else columns
        in_study = GeneRanking(columns, top.scores, top.columns)
        fits.append(Fit(model, needed, in_study, prepared))
    return fits
