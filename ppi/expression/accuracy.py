"""A classifier's error, confusion matrix and ROC area, from its calls and the true labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_Z_95 = 1.959964
ESTIMATE_WORDS = {
    "cv": "by cross-validation",
    "loo": "leaving one out at a time",
    "632plus": "by the .632+ bootstrap",
    "test": "none of them seen in training",
}


def accuracy_summary(
    calls: pd.DataFrame, error: float | None = None, independent: int | None = None
) -> dict[str, Any]:
    """From a table of label, predicted and any class probabilities.

    `error` is given where the estimate is more than the share of these calls that is wrong, and
    `independent` where repeats of one patient make the calls worth fewer than their number.
    """
    from sklearn.metrics import roc_auc_score

    truth, called = (calls[column].to_numpy(str) for column in ("label", "predicted"))
    wrong, names = truth != called, np.union1d(truth, called).tolist()
    error = float(wrong.mean()) if error is None else error
    by_class = {name: float(wrong[truth == name].mean()) for name in np.unique(truth).tolist()}
    areas = [
        roc_auc_score(truth == name, calls[f"probability_{name}"])
        for name in by_class
        if len(by_class) > 1 and f"probability_{name}" in calls
    ]
    confusion = pd.crosstab(truth, called).reindex(columns=names, fill_value=0)
    return {
        "error": error,
        "error_interval": wilson_interval(error, independent or len(truth)),
        "tested": len(truth),
        "wrong": int(wrong.sum()),
        "class_errors": by_class,
        "balanced_error": float(np.mean(list(by_class.values()))),
        "roc_area": float(np.mean(areas)) if areas else None,
        "chance_error": float(1 - confusion.sum(axis=1).max() / len(truth)),
        "confusion": confusion.to_dict("index"),
    }


def wilson_interval(share: float, count: int) -> list[float]:
    """Wilson's 95% interval. Unlike scipy's, it takes a share that is no whole count of trials."""
    pull = _Z_95**2 / count
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return [float(np.clip((share + pull / 2 + side * half) / (1 + pull), 0, 1)) for side in (-1, 1)]


def describe_error(summary: Mapping[str, Any]) -> str:
    """In words, from an `accuracy_summary`."""
    low, high = summary["error_interval"]
    how = ESTIMATE_WORDS[summary.get("estimate", "test")]
    area = summary["roc_area"]
    return (
        f"Error on {summary['tested']:,} samples, {how}: {summary['error']:.1%}, with a 95% "
        f"interval of about {low:.0%} to {high:.0%}. Always calling the largest class would give "
        f"{summary['chance_error']:.1%}."
    ) + ("" if area is None else f" The ROC area is {area:.2f}, where chance gives 0.5.")
