"""Nearest neighbours, the nearest centroid, and correlation with one class's centroid."""

from dataclasses import dataclass

import numpy as np

from ppi.core.errors import unknown_name
from ppi.core.options import Options, option
from ppi.expression.arrays import unit_rows
from ppi.expression.classifiers.rules import LinearRule, NeighbourRule
from ppi.expression.study import Study


@dataclass(frozen=True)
class NeighbourOptions(Options):
    neighbours: int = option(3, "How many of the nearest samples vote.", at_least=1)


@dataclass(frozen=True)
class PrognosisOptions(Options):
    good: str | None = option(None, "The good outcome's label. By default, the larger class.")
    sensitivity: float | None = option(
        None,
        "Set the cut to catch this share of poor outcomes. By default, for the fewest errors.",
        above=0,
        at_most=1,
    )


def nearest_neighbours(study: Study, options: NeighbourOptions) -> NeighbourRule:
    """A vote of the nearest training samples, by Euclidean distance."""
    return NeighbourRule(study.values, np.eye(study.class_count)[study.classes], options.neighbours)


def nearest_centroid(study: Study, options: Options) -> LinearRule:
    """The class whose mean is best correlated with the sample."""
    centroids = unit_rows(study.class_means()[1])
    return LinearRule(centroids, np.zeros(study.class_count), correlate=True)


def prognosis(study: Study, options: PrognosisOptions) -> LinearRule:
    """Good outcome if the correlation with that class's mean is over a cut.

    The cut gives the fewest errors in training, or the `sensitivity` that was asked for.
    Source: van 't Veer et al. 2002.
    """
    names = [str(name) for name in study.class_names]
    if options.good is not None and options.good not in names:
        raise unknown_name("class", options.good, names)
    good = int(study.class_sizes.argmax()) if options.good is None else names.index(options.good)
    is_good = study.classes == good
    total = study.values[is_good].sum(axis=0)
    # A good sample is compared with the mean of the others, as a new one will be.
    templates = unit_rows(total - study.values * is_good[:, None])
    correlations = (unit_rows(study.values) * templates).sum(axis=1)
    weights, intercepts = np.zeros((2, study.gene_count)), np.zeros(2)
    weights[good] = unit_rows(total[None])[0]
    intercepts[1 - good] = _cut(correlations, is_good, options.sensitivity)
    return LinearRule(weights, intercepts, correlate=True)


def _cut(correlations: np.ndarray, is_good: np.ndarray, sensitivity: float | None) -> float:
    edges = np.concatenate([[-1.001], np.unique(correlations), [1.001]])
    cuts = (edges[1:] + edges[:-1]) / 2
    called_good = correlations > cuts[:, None]
    if sensitivity is not None:
        caught = (~called_good[:, ~is_good]).mean(axis=1)
        return float(cuts[np.argmax(caught >= sensitivity)])
    errors = (called_good != is_good).sum(axis=1)
    best = cuts[errors == errors.min()]
    return float(best[len(best) // 2])
