"""The method tables as scikit-learn estimators. As there, X is samples by genes."""

from collections.abc import Mapping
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
from ppi.expression.classifiers.table import CLASSIFIERS, DEFAULT_CLASSIFIER
from ppi.expression.levels import levels_of
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare
from ppi.expression.reduction import REDUCTIONS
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


class Preparer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Level, floor, filter, logarithm, imputation and scaling, with `Preparation`'s options."""

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        self.options = options

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        preparation = Preparation.parse(self.options or {})
        values = validate_data(self, X, ensure_min_samples=2, **_WITH_MISSING)
        smallest_class = 2 if y is None else np.unique(np.asarray(y), return_counts=True)[1].min()
        prepared = prepare(values, preparation, smallest_class, "new too")
        self.reference_ = prepared.reference
        self.kept_ = prepared.kept
        self.value_transform_ = prepared.value_transform
        self.array_transform_ = prepared.array_transform
        standardize = preparation.standardizes_for_classifier
        self.scaling_ = GeneScaling.fit(prepared.values, preparation.impute, standardize)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **_WITH_MISSING)
        values = self.value_transform_.apply(
            values[:, self.kept_], levels_of(values, self.reference_)
        )
        return self.scaling_.apply_in_place(self.array_transform_.apply_in_place(values))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        check_is_fitted(self)
        return super().get_feature_names_out(input_features)[self.kept_]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class GeneSelector(SelectorMixin, BaseEstimator):
    """Any selector by name. `selected_` holds the chosen columns, best first, and `scores_` theirs.

    With `genes` None it keeps the method's own number of genes, or else 50.
    """

    def __init__(
        self,
        method: str = DEFAULT_SELECTOR,
        genes: int | None = None,
        options: Mapping[str, Any] | None = None,
        seed: int = 0,
    ) -> None:
        self.method, self.genes, self.options, self.seed = method, genes, options, seed

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        selector = SELECTORS[self.method]
        values, y = validate_data(self, X, y, **_WITH_MISSING)
        study = _study(values, y, groups, self.seed)
        ranking = selector.rank(study, self.genes, selector.parse(self.options or {}))
        top = ranking.take(slice(self.genes or ranking.size_for_classifier))
        self.selected_, self.scores_ = top.genes, top.scores
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags


class Reducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """PCA or kernel PCA by name."""

    def __init__(self, method: str = "pca", options: Mapping[str, Any] | None = None) -> None:
        self.method, self.options = method, options

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        reduction = REDUCTIONS[self.method]
        values = validate_data(self, X, dtype=float, ensure_min_samples=2, copy=True)
        components = reduction.function(values, reduction.parse(self.options or {}))
        self.projection_, self.explained_variance_ = components.projection, components.variances
        self._n_features_out = len(components.variances)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.projection_.apply(validate_data(self, X, dtype=float, reset=False))


class SampleClassifier(ClassifierMixin, BaseEstimator):
    """Any classifier by name. It scales nothing: put a `Preparer` before it."""

    def __init__(
        self,
        method: str = DEFAULT_CLASSIFIER,
        options: Mapping[str, Any] | None = None,
        seed: int = 0,
    ) -> None:
        self.method, self.options, self.seed = method, options, seed

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        classifier = CLASSIFIERS[self.method]
        values, y = validate_data(self, X, y, dtype=float, copy=True)
        study = _study(values, y, groups, self.seed)
        if classifier.two_classes_only and study.class_count > 2:
            raise InputError(f"Only binary classification is supported by {self.method}.")
        self.rule_ = classifier.function(study, classifier.parse(self.options or {}))
        self.classes_ = study.class_names
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        scores = self.rule_.scores(validate_data(self, X, dtype=float, reset=False))
        return self.classes_[scores.argmax(axis=1)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        classifier = CLASSIFIERS[self.method]
        tags.classifier_tags.multi_class = not classifier.two_classes_only
        # The checks' data has two features.
        tags.classifier_tags.poor_score = classifier.fewest_genes > 2
        return tags
