"""The classifiers. Each is given a study whose values are complete and already scaled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ppi.core.methods import Method, MethodTable
from ppi.expression.classifiers import discriminants, nearest, svm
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
    Classifier(name="dlda", **documented(discriminants.diagonal_discriminant)),
    Classifier(name="lda", **documented(discriminants.fisher_discriminant)),
    Classifier(name="knn", **documented(nearest.nearest_neighbours)),
    Classifier(name="centroid", **documented(nearest.nearest_centroid), fewest_genes=3),
    Classifier(name="prognosis", **documented(nearest.prognosis), binary=True, fewest_genes=3),
    Classifier(name="svm", **documented(svm.support_vector_machine)),
)
