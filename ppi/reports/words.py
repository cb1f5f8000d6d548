"""What the reports call methods and corrections, and how they list names."""

from collections.abc import Sequence
from typing import Any

from ppi.core.methods import MethodTable

_MOST_NAMED = 20
CORRECTIONS = {
    "bh": "Benjamini and Hochberg's false discovery rate",
    "by": "Benjamini and Yekutieli's false discovery rate",
    "holm": "Holm's family-wise error rate",
    "bonferroni": "Bonferroni's family-wise error rate",
}


def in_words(table: MethodTable[Any], name: str) -> str:
    """A method's name, with what it stands for."""
    return f"{name}: {table[name].description}"


def some_of(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
