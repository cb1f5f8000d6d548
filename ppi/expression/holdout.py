"""The error on a test set, counting only the samples that training knew nothing of."""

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
    call_unlike: bool = False,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Calls for every sample, and their accuracy if some are labelled and new.

    `related` marks the samples that share an id or a group with a training sample.
    """
    predictions, summary = classifier.predict(matrix, max_absent, call_unlike)
    table = predictions.copy()
    table.insert(2, "label", labels.reindex(matrix.columns).to_numpy())
    labelled = table["label"].notna().to_numpy()
    if not labelled.any():
        return predictions, summary
    seen = related | classifier.was_trained_on(matrix)
    uncalled = labelled & ~seen & table["predicted"].isna().to_numpy()
    counted = table[labelled & ~seen & ~uncalled]
    account = Account(taken=len(counted))
    account.leave_out("not new to the classifier", seen.sum(), table["sample"][seen])
    account.leave_out("no label", (~labelled & ~seen).sum(), table["sample"][~labelled & ~seen])
    account.leave_out("not called", uncalled.sum(), table["sample"][uncalled])
    summary["scored"] = account.as_dict()
    if counted.empty:
        return table, summary
    # A new class counts as errors, but a class that is only spelt differently must not.
    given = pd.Index(np.unique(counted["label"].to_numpy(str)))
    classes = pd.Index(classifier.model.caller.class_names)
    unknown = given.difference(classes)
    if unknown.equals(given) or unknown.str.casefold().isin(classes.str.casefold()).any():
        raise InputError(
            f"The labels ({some(unknown)}) are none of the classifier's classes ({some(classes)})."
        )
    return table, accuracy_summary(counted) | summary


def assess_on_test_set(
    trained: Classification, matrix: pd.DataFrame, labels: pd.Series, related: np.ndarray
) -> Classification:
    """Predictions become the test set's, and so does the error if the set gives one."""
    # Leaving out the samples that are hard to call would flatter the error.
    predictions, tested = call_and_score(
        trained.classifier, matrix, labels, related, call_unlike=True
    )
    notes = [*trained.summary["notes"], *tested.pop("notes")]
    summary = trained.summary | tested | {"notes": notes}
    if "error" in tested:
        replaced = {key: value for key, value in trained.summary.items() if key in tested}
        summary["resampled"] = replaced | {"estimate": trained.summary["estimate"]}
        summary["estimate"] = "test"
    return replace(trained, predictions=predictions, summary=summary)
