"""What calls and true labels say of a classifier."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_Z_95 = 1.959964


def accuracy_summary(
    truth: np.ndarray, called: np.ndarray, error: float | None = None
) -> dict[str, Any]:
    """`error` is given where the estimate is more than the share of these calls that is wrong."""
    wrong = truth != called
    error = float(wrong.mean()) if error is None else error
    names = np.union1d(truth, called).tolist()
    by_class = {name: float(wrong[truth == name].mean()) for name in np.unique(truth).tolist()}
    return {
        "error": error,
        "error_interval": wilson_interval(error, len(truth)),
        "tested": len(truth),
        "wrong": int(wrong.sum()),
        "class_errors": by_class,
        "balanced_error": float(np.mean(list(by_class.values()))),
        "chance_error": float(1 - pd.Series(truth).value_counts(normalize=True).max()),
        "confusion": {
            label: {call: int(np.sum(called[truth == label] == call)) for call in names}
            for label in by_class
        },
    }


def wilson_interval(share: float, count: int) -> list[float]:
    """The 95% interval of a share of `count` independent trials."""
    pull = _Z_95**2 / count
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return [float(np.clip((share + pull / 2 + side * half) / (1 + pull), 0, 1)) for side in (-1, 1)]


def describe_error(summary: Mapping[str, Any]) -> str:
    """One sentence, from an `accuracy_summary`."""
    low, high = summary["error_interval"]
    return (
        f"Error on {summary['tested']:,} samples ({summary.get('estimate', 'test')}): "
        f"{summary['error']:.1%}, with a 95% interval of about {low:.0%} to {high:.0%}. "
        f"Always calling the largest class would give {summary['chance_error']:.1%}."
    )
