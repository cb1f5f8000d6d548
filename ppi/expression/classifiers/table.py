"""The classifiers. Each is given a study whose values are complete and already scaled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ppi.core.methods import Method, MethodTable
from ppi.expression.classifiers import discriminants, nearest, svm
from ppi.expression.classifiers.rules import Rule
from ppi.expression.study import Study

DEFAULT_CLASSIFIER = "dlda"


@dataclass(frozen=True, kw_only=True)
class Classifier(Method[Callable[[Study, Any], Rule]]):
    two_classes_only: bool = False
    # A correlation over fewer than three features says next to nothing.
    fewest_genes: int = 1


CLASSIFIERS = MethodTable(
    "classifier",
    Classifier(
        name="dlda",
        function=discriminants.diagonal_discriminant,
        description="The diagonal linear discriminant.",
        citation="Dudoit et al. 2002",
    ),
    Classifier(
        name="lda",
        function=discriminants.fisher_discriminant,
        options=discriminants.FisherOptions,
        description="Fisher's linear discriminant, with a shrunken covariance.",
    ),
    Classifier(
        name="knn",
        function=nearest.nearest_neighbours,
        options=nearest.NeighbourOptions,
        description="A vote of the nearest training samples.",
    ),
    Classifier(
        name="centroid",
        function=nearest.nearest_centroid,
        description="The class whose mean is best correlated with the sample.",
        fewest_genes=3,
    ),
    Classifier(
        name="prognosis",
        function=nearest.prognosis,
        options=nearest.PrognosisOptions,
        description="Good outcome if the correlation with that class's mean is over a cut.",
        citation="van 't Veer et al. 2002",
        two_classes_only=True,
        fewest_genes=3,
    ),
    Classifier(
        name="svm",
        function=svm.support_vector_machine,
        options=svm.SvmOptions,
        description="A support vector machine, tuned by inner cross-validation.",
    ),
)
