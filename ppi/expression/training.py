"""Training: preparation, selection, reduction and a classifier, fitted to one set of samples.

Every error estimate calls `train` on a fold's training samples, so nothing is fitted outside one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ppi.expression.classifiers import CLASSIFIERS, DEFAULT_CLASSIFIER, Rule
from ppi.expression.linear_model import with_depths
from ppi.expression.options import Preparation
from ppi.expression.preparation import Prepared, prepare
from ppi.expression.reduction import REDUCTIONS, Projection
from ppi.expression.selection.ranking import DEFAULT_GENES, own_size
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.study import Study
from ppi.expression.transforms import GeneScaling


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
class Pipeline:
    """From the prepared values of the chosen genes to a class: scaling, projection and a rule."""

    scaling: GeneScaling
    projection: Projection | None
    rule: Rule
    class_names: tuple[str, ...]

    @classmethod
    def fit(cls, study: Study, recipe: Recipe) -> "Pipeline":
        scaling = GeneScaling.fit(study.values, recipe.preparation, by_default=True)
        features = scaling.apply_in_place(study.values.copy())
        projection = None
        if recipe.reduce:
            reduction = REDUCTIONS[recipe.reduce]
            projection, _ = reduction.function(features, reduction.parse(recipe.reduce_options))
            features = projection.apply(features)
        study = replace(study, values=features)
        rule = CLASSIFIERS[recipe.classifier].fit(study, recipe.classifier_options)
        return cls(scaling, projection, rule, tuple(study.class_names.tolist()))

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Samples by classes."""
        features = self.scaling.apply_in_place(values.copy())
        if self.projection is not None:
            features = self.projection.apply(features)
        return self.rule.scores(features)

    def predict(self, values: np.ndarray) -> np.ndarray:
        return np.array(self.class_names)[self.scores(values).argmax(axis=1)]


@dataclass(frozen=True)
class Fit:
    """`pipelines` has the recipe's classifier, then one for each other number of genes.

    Each reads the best genes of `ranking`, whose index counts the genes that `prepared` kept.
    """

    prepared: Prepared
    ranking: pd.DataFrame
    pipelines: list[Pipeline]

    @property
    def chosen(self) -> np.ndarray:
        return self.ranking.index.to_numpy()[: len(self.pipelines[0].scaling.fill)]

    def calls(self, prepared: np.ndarray) -> np.ndarray:
        """Pipelines by samples, from the samples' prepared values."""
        best = prepared[:, self.ranking.index]
        return np.array([p.predict(best[:, : len(p.scaling.fill)]) for p in self.pipelines])


def train(study: Study, recipe: Recipe, other_sizes: Sequence[int] = ()) -> Fit:
    prepared = prepare(study.values, recipe.preparation, study.class_sizes.min(), "new too")
    counts, parts = prepared.value_transform.counts, 2 + len(other_sizes)
    # A new sample is called alone, so a gene that differs only within a patient is of no use.
    study = replace(study, values=prepared.values, counts=counts, paired=False)
    most = max([recipe.genes or DEFAULT_GENES, *other_sizes])
    weighted = with_depths(study, prepared.depths).as_part(0, parts)
    ranking = SELECTORS[recipe.select].rank_to_classify(weighted, most, recipe.select_options)
    own = recipe.genes or max(own_size(ranking), CLASSIFIERS[recipe.classifier].fewest_genes)
    sizes, pipelines = [own, *other_sizes], []
    for part, size in enumerate(sizes, 1):
        chosen = replace(study.as_part(part, parts), values=study.values[:, ranking.index[:size]])
        pipelines.append(Pipeline.fit(chosen, recipe))
    return Fit(prepared, ranking.head(max(sizes)), pipelines)
