"""Genes that mark tissues (Ge et al. 2005). The classes are the tissues, and values are log2."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppi.core.options import Options, option
from ppi.expression.linear_model import one_way
from ppi.expression.selection.ranking import ranked
from ppi.expression.selection.t_tests import p_values, pooled_test
from ppi.expression.study import Study


@dataclass(frozen=True)
class SpecificOptions(Options):
    fold: float = option(2.0, "The least fold of the top tissue over the runner-up.", at_least=1)
    alpha: float = option(0.05, "The level of the method's tests.", above=0, below=1)


@dataclass(frozen=True)
class SelectiveOptions(Options):
    deviations: float = option(5.0, "An outlier is over this many MADs from the median.", above=0)


def specific(study: Study, count: int, options: SpecificOptions) -> pd.DataFrame:
    """Genes that are high in one class alone.

    The top class is `fold` times the runner-up, and above the rest by a one-sided t test.
    Score: log2 fold over the runner-up.
    Source: Ge et al. 2005.
    """
    counts, means = study.class_means()
    means = np.where(counts > 0, means, means.min(axis=0))
    top, (runner_up, highest) = means.argmax(axis=0), np.sort(means, axis=0)[-2:]
    lead, p = np.where((counts > 0).all(axis=0), highest - runner_up, 0), np.ones(len(top))
    for tissue in np.unique(top):
        two = Study.of(study.values[:, top == tissue], study.classes == tissue)
        # The tissue was picked for being highest, so all of them count as tested.
        p[top == tissue] = np.minimum(p_values(pooled_test(one_way(two))) / 2 * len(means), 1)
    passes = (lead >= np.log2(options.fold)) & (p < options.alpha)
    columns = {"score": lead, "class": study.class_names[top], "p_value": p, "passes": passes}
    return ranked(columns, passes, lead)


def selective(study: Study, count: int, options: SelectiveOptions) -> pd.DataFrame:
    """Genes for which some class is an outlier among the classes, by Sprent's rule.

    Score: |x − median| / MAD.
    Source: Ge et al. 2005.
    """
    counts, means = study.class_means()
    means = np.where(counts > 0, means, np.nan)
    # Of two tissues neither is an outlier, so there the arrays give the median and the MAD.
    population = pd.DataFrame(means if study.class_count > 2 else study.values)
    median = population.median().to_numpy()
    mad = (population - median).abs().median()
    # Where most tissues agree exactly, on a floor say, the MAD is 0 and a typical one stands in.
    mad = mad.where(mad > 1e-12 * np.fmax.reduce(np.abs(means)))
    distances = np.nan_to_num((means - median) / mad.fillna(mad.median()).fillna(1).to_numpy())
    furthest = np.abs(distances).argmax(axis=0)
    signed = distances[furthest, np.arange(study.gene_count)]
    columns = {"score": np.abs(signed), "class": study.class_names[furthest]}
    columns["direction"] = np.where(signed < 0, "low", "high")
    return ranked(columns | {"passes": np.abs(signed) > options.deviations})
