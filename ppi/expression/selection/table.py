"""The gene selectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.methods import Method, MethodTable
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
    Selector.of("robust-t", robust.robust_t, takes_design=True),
    Selector.of("t", t_tests.welch_t, takes_design=True, as_in_r=True),
    Selector.of("pooled-t", t_tests.pooled_t, takes_design=True, as_in_r=True),
    Selector.of("moderated-t", t_tests.limma_t, takes_design=True, as_in_r=True),
    Selector.of("snr", scores.signal_to_noise),
    Selector.of("fisher", scores.fisher_score),
    Selector.of("bss-wss", scores.between_to_within),
    Selector.of("tnom", scores.tnom),
    Selector.of("information-gain", scores.information_gain),
    Selector.of("naive-bayes", scores.naive_bayes_relevance),
    Selector.of("correlation", scores.correlation),
    Selector.of("forward", stepwise.forward),
    Selector.of("greedy-pairs", stepwise.greedy_pairs),
    Selector.of("all-pairs", stepwise.all_pairs),
    Selector.of("svm-rfe", elimination.svm_rfe),
    Selector.of("e-rfe", elimination.entropy_rfe),
    Selector.of("sampling", sampling.sampling),
    Selector.of("iterative-lda", stepwise.iterative_lda),
    Selector.of("signature", scores.signature),
    Selector.of("tissue-specific", scores.tissue_specific, needs_replicates=False),
    Selector.of("tissue-selective", scores.tissue_outlier, needs_replicates=False),
)
