"""The diagonal linear discriminant and Fisher's."""

from dataclasses import dataclass

import numpy as np

from ppi.core.errors import InputError, LimitError
from ppi.core.options import Options, option
from ppi.expression.arrays import ratio
from ppi.expression.classifiers.rules import LinearRule
from ppi.expression.linear_model import one_way
from ppi.expression.study import Study

# Fisher's discriminant forms and solves a covariance matrix of the features.
_MOST_FEATURES = 5000


@dataclass(frozen=True)
class FisherOptions(Options):
    shrinkage: float | None = option(
        None,
        "How far the covariance is shrunk. By default, Ledoit and Wolf's estimate.",
        at_least=0,
        at_most=1,
    )


def diagonal_terms(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """Classes by genes: a gene adds weight × value + offset to a class's log-likelihood."""
    means = study.class_means()[1]
    weights = ratio(means, one_way(study).variance)
    return weights, -0.5 * weights * means


def diagonal_discriminant(study: Study, options: Options) -> LinearRule:
    """The diagonal linear discriminant.

    Class k scores ln nₖ − Σ (x − μₖ)² / 2σ² over the genes, each with its pooled variance.
    Source: Dudoit et al. 2002.
    """
    weights, offsets = diagonal_terms(study)
    return LinearRule(weights, offsets.sum(axis=1) + np.log(study.class_sizes))


def fisher_discriminant(study: Study, options: FisherOptions) -> LinearRule:
    """Fisher's linear discriminant, with a shrunken covariance.

    Class k scores ln nₖ − (x − μₖ)ᵀΣ⁻¹(x − μₖ) / 2, where `shrinkage` pulls Σ to a diagonal.
    """
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    if study.gene_count > _MOST_FEATURES:
        raise LimitError(f"lda takes at most {_MOST_FEATURES:,} genes. Use fewer, or dlda.")
    if len(study.values) <= study.class_count:
        raise InputError("lda needs more training samples than classes.")
    shrinkage = "auto" if options.shrinkage is None else options.shrinkage
    # scikit-learn warns of a class with one sample. A twin adds nothing to its scatter.
    rows = np.repeat(np.arange(len(study.values)), 1 + (study.class_sizes[study.classes] == 1))
    priors = study.class_sizes / len(study.values)
    fitted = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage, priors=priors)
    fitted.fit(study.values[rows], study.classes[rows])
    weights, intercepts = fitted.coef_, fitted.intercept_
    if study.class_count == 2:
        weights, intercepts = np.vstack([-weights, weights]), np.hstack([-intercepts, intercepts])
    return LinearRule(weights, intercepts)
