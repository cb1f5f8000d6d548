"""The classifiers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ppi.core.methods import Method, MethodTable
from ppi.expression.classifiers import fitting
from ppi.expression.classifiers.rules import Rule
from ppi.expression.methods import documented
from ppi.expression.study import Study

DEFAULT_CLASSIFIER = "dlda"


@dataclass(frozen=True, kw_only=True)
class Classifier(Method[Callable[[Study, Any], Rule]]):
    binary: bool = False
    # A correlation over fewer than three features says next to nothing.
    fewest_genes: int = 1


CLASSIFIERS = MethodTable(
    "classifier",
    Classifier(name="dlda", **documented(fitting.diagonal_discriminant)),
    Classifier(name="lda", **documented(fitting.fisher_discriminant)),
    Classifier(name="knn", **documented(fitting.nearest_neighbours)),
    Classifier(name="centroid", **documented(fitting.nearest_centroid), fewest_genes=3),
    Classifier(name="prognosis", **documented(fitting.prognosis), binary=True, fewest_genes=3),
    Classifier(name="svm", **documented(fitting.support_vector_machine)),
)
