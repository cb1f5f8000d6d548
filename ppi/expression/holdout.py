"""The error on a test set, counting only the samples that training knew nothing of."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.expression.accuracy import accuracy_summary
from ppi.expression.classify import Classification
from ppi.expression.study import some
from ppi.expression.trained import TrainedClassifier


def call_and_score(
    classifier: TrainedClassifier,
    matrix: pd.DataFrame,
    labels: pd.Series,
    related: np.ndarray | bool = False,
    max_absent: float = 0,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Calls for every sample, and their accuracy if some are labelled and new.

    `related` marks the samples that share an id or a group with a training sample.
    """
    predictions, summary = classifier.predict(matrix, max_absent)
    table = predictions.assign(label=labels.reindex(matrix.columns).to_numpy())
    labelled = table["label"].notna().to_numpy()
    if not labelled.any():
        return predictions, summary
    seen = related | classifier.fingerprints.recognise(matrix)
    counted = table[labelled & ~seen]
    account = Account(taken=len(counted))
    account.leave_out("not new to the classifier", seen.sum(), table["sample"][seen])
    account.leave_out("no label", (~labelled & ~seen).sum(), table["sample"][~labelled & ~seen])
    summary["scored"] = account.as_dict()
    if counted.empty:
        return table, summary
    truth, called = (counted[column].to_numpy(str) for column in ("label", "predicted"))
    _check_labels(np.unique(truth).tolist(), classifier.model.caller.class_names)
    return table, accuracy_summary(truth, called) | summary


def _check_labels(labels: list[str], classes: Sequence[str]) -> None:
    """A new class counts as errors, but a class that is only spelt differently must not."""
    strangers = [label for label in labels if label not in classes]
    folded = {name.casefold() for name in classes}
    if strangers == labels or any(label.casefold() in folded for label in strangers):
        raise InputError(
            f"The labels ({some(strangers)}) are none of the classifier's classes "
            f"({some(list(classes))})."
        )


def assess_on_test_set(
    trained: Classification, matrix: pd.DataFrame, labels: pd.Series, related: np.ndarray
) -> Classification:
    """Predictions become the test set's, and so does the error if the set gives one."""
    predictions, tested = call_and_score(trained.classifier, matrix, labels, related)
    summary = trained.summary | tested
    if "error" in tested:
        replaced = {key: value for key, value in trained.summary.items() if key in tested}
        summary["resampled"] = replaced | {"estimate": trained.summary["estimate"]}
        summary["estimate"] = "test"
    return replace(trained, predictions=predictions, summary=summary)
