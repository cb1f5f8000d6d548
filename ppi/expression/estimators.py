"""The method tables as scikit-learn estimators. As there, X is samples by genes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    OneToOneFeatureMixin,
    TransformerMixin,
)
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ppi.core.errors import InputError
from ppi.expression.classifiers import CLASSIFIERS, DEFAULT_CLASSIFIER
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare
from ppi.expression.reduction import REDUCTIONS
from ppi.expression.selection.ranking import own_size
from ppi.expression.selection.table import DEFAULT_SELECTOR, SELECTORS
from ppi.expression.study import Study
from ppi.expression.transforms import GeneScaling

_WITH_MISSING: dict[str, Any] = {"dtype": float, "ensure_all_finite": "allow-nan"}


def _study(values: np.ndarray, y: ArrayLike, groups: ArrayLike | None, seed: int) -> Study:
    check_classification_targets(y)
    study = Study.of(values, y, groups, seed)
    if study.class_count < 2:
        raise InputError("Two classes or more are needed, but y has one class.")
    return study


@dataclass(repr=False, eq=False)
class Preparer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Level, floor, filter, logarithm, imputation and scaling, with `Preparation`'s options."""

    options: Mapping[str, Any] | None = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        preparation = Preparation.parse(self.options or {})
        values = validate_data(self, X, ensure_min_samples=2, **_WITH_MISSING)
        smallest_class = 2 if y is None else np.unique(np.asarray(y), return_counts=True)[1].min()
        prepared = prepare(values, preparation, smallest_class, "new too")
        self.scaling_ = GeneScaling.fit(prepared.values, preparation, by_default=True)
        self.prepared_, self.kept_ = replace(prepared, values=np.empty(0)), prepared.kept
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **_WITH_MISSING)
        return self.scaling_.apply_in_place(self.prepared_.apply(values))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        check_is_fitted(self)
        return super().get_feature_names_out(input_features)[self.kept_]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


@dataclass(repr=False, eq=False)
class GeneSelector(SelectorMixin, BaseEstimator):
    """Any selector by name. `selected_` holds the chosen columns, best first, and `scores_` theirs.

    With `genes` None it keeps the method's own number of genes, or else 50.
    """

    method: str = DEFAULT_SELECTOR
    genes: int | None = None
    options: Mapping[str, Any] | None = None
    seed: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        values, y = validate_data(self, X, y, **_WITH_MISSING)
        study = _study(values, y, groups, self.seed)
        ranking = SELECTORS[self.method].rank_to_classify(study, self.genes, self.options or {})
        top = ranking.head(self.genes or own_size(ranking) or 1)
        self.selected_, self.scores_ = top.index.to_numpy(), top["score"].to_numpy()
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


@dataclass(repr=False, eq=False)
class Reducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """PCA or kernel PCA by name."""

    method: str = "pca"
    options: Mapping[str, Any] | None = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        reduction = REDUCTIONS[self.method]
        values = validate_data(self, X, dtype=float, ensure_min_samples=2, copy=True)
        self.projection_, shares = reduction.function(values, reduction.parse(self.options or {}))
        self.explained_variance_ = self.projection_.apply(values).var(axis=0, ddof=1)
        self._n_features_out = len(shares)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.projection_.apply(validate_data(self, X, dtype=float, reset=False))


@dataclass(repr=False, eq=False)
class SampleClassifier(ClassifierMixin, BaseEstimator):
    """Any classifier by name. It scales nothing: put a `Preparer` before it."""

    method: str = DEFAULT_CLASSIFIER
    options: Mapping[str, Any] | None = None
    seed: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        values, y = validate_data(self, X, y, dtype=float, copy=True)
        study = _study(values, y, groups, self.seed)
        self.rule_ = CLASSIFIERS[self.method].fit(study, self.options or {})
        self.classes_ = study.class_names
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        scores = self.rule_.scores(validate_data(self, X, dtype=float, reset=False))
        return self.classes_[scores.argmax(axis=1)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        classifier = CLASSIFIERS[self.method]
        tags.classifier_tags.multi_class = not classifier.binary
        # The checks' data has two features.
        tags.classifier_tags.poor_score = classifier.fewest_genes > 2
        return tags
