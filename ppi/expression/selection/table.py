"""The gene selectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.methods import Method, MethodTable
from ppi.expression.methods import documented
from ppi.expression.selection import elimination, robust, sampling, scores, stepwise, t_tests
from ppi.expression.selection.ranking import DEFAULT_GENES, Rank, for_every_pair
from ppi.expression.study import Study

DEFAULT_SELECTOR = "robust-t"


@dataclass(frozen=True, kw_only=True)
class Selector(Method[Rank]):
    needs_replicates: bool = True
    # Whether it is a test under a linear model, which can have covariates and a contrast.
    takes_design: bool = False
    # Such a test gives R's answer for logarithms, and so leaves their levels in unless asked.
    as_in_r: bool = False

    def rank(self, study: Study, count: int | None, options: Mapping[str, Any]) -> pd.DataFrame:
        if count is not None and count < 1:
            raise InputError(f"The number of genes must be at least 1, not {count}.")
        count = min(count or DEFAULT_GENES, study.gene_count)
        return self.function(study, count, self.parse(options))

    def rank_to_classify(
        self, study: Study, count: int | None, options: Mapping[str, Any]
    ) -> pd.DataFrame:
        """An F test's best genes may all mark one class, so every pair of classes gets its own."""
        ranking = self.rank(study, count, options)
        by_f_test = self.takes_design and study.class_count > 2
        return for_every_pair(study, ranking) if by_f_test else ranking


SELECTORS = MethodTable(
    "selector",
    Selector(name="robust-t", **documented(robust.robust_t), takes_design=True),
    Selector(name="t", **documented(t_tests.welch_t), takes_design=True, as_in_r=True),
    Selector(name="pooled-t", **documented(t_tests.pooled_t), takes_design=True, as_in_r=True),
    Selector(name="moderated-t", **documented(t_tests.limma_t), takes_design=True, as_in_r=True),
    Selector(name="snr", **documented(scores.signal_to_noise)),
    Selector(name="fisher", **documented(scores.fisher_score)),
    Selector(name="bss-wss", **documented(scores.between_to_within)),
    Selector(name="tnom", **documented(scores.tnom)),
    Selector(name="information-gain", **documented(scores.information_gain)),
    Selector(name="naive-bayes", **documented(scores.naive_bayes_relevance)),
    Selector(name="correlation", **documented(scores.correlation)),
    Selector(name="forward", **documented(stepwise.forward)),
    Selector(name="greedy-pairs", **documented(stepwise.greedy_pairs)),
    Selector(name="all-pairs", **documented(stepwise.all_pairs)),
    Selector(name="svm-rfe", **documented(elimination.svm_rfe)),
    Selector(name="e-rfe", **documented(elimination.entropy_rfe)),
    Selector(name="sampling", **documented(sampling.sampling)),
    Selector(name="iterative-lda", **documented(stepwise.iterative_lda)),
    Selector(name="signature", **documented(scores.signature)),
    Selector(name="tissue-specific", **documented(scores.tissue_specific), needs_replicates=False),
    Selector(name="tissue-selective", **documented(scores.tissue_outlier), needs_replicates=False),
)
