"""van 't Veer's prognosis signature: genes by correlation, as many as leave-one-out favours."""

from dataclasses import dataclass

import numpy as np

from ppi.core.options import Options, option
from ppi.expression.arrays import standardized, unit_rows
from ppi.expression.moments import ClassMoments
from ppi.expression.selection.ranking import Ranking
from ppi.expression.selection.separation import outcome_correlation
from ppi.expression.study import Study


@dataclass(frozen=True)
class SignatureOptions(Options):
    increment: int = option(5, "Genes added at a time.", at_least=1)
    longest: int = option(230, "The longest signature that is tried.", at_least=1)


def signature(study: Study, count: int, options: SignatureOptions) -> Ranking:
    correlations = outcome_correlation(ClassMoments.of(study))
    order = np.argsort(-np.abs(correlations), kind="stable")
    values = standardized(study.values[:, order[: options.longest]])
    templates = [_means_without_own_group(study, values, index) for index in range(2)]
    sizes = [*range(options.increment, values.shape[1], options.increment), values.shape[1]]
    errors = []
    for size in sizes:
        samples = unit_rows(values[:, :size])
        first, second = ((samples * unit_rows(mean[:, :size])).sum(axis=1) for mean in templates)
        errors.append(np.count_nonzero((second > first) != study.classes))
    size = sizes[int(np.argmin(errors))]
    return Ranking.in_order(order, np.abs(correlations), {"r": correlations}, size)


def _means_without_own_group(study: Study, values: np.ndarray, chosen: int) -> np.ndarray:
    """For each sample, the class's mean profile over the samples of other groups."""
    members = study.classes == chosen
    others = study.groups[:, None] != study.groups[members]
    return others @ values[members] / np.maximum(others.sum(axis=1, keepdims=True), 1)
