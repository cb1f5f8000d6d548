"""Matching sample ids between files that spell them a little differently."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from unicodedata import normalize

import pandas as pd

_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")
_WORDS_AND_NUMBERS = re.compile(r"\d+|[^\W\d_]+")


def id_key(name: str) -> str:
    """The same for `S-1`, `s.1` and `S1`, and for `7` and `7.0`, but not for `S1.1` and `S11`."""
    name = normalize("NFKC", name).casefold()
    if whole := _WHOLE_NUMBER.fullmatch(name):
        return whole[1]
    return " ".join(_WORDS_AND_NUMBERS.findall(name))


def known_share(ids: pd.Index, known: Collection[str]) -> float:
    keys = set(map(id_key, known))
    return sum(id_key(name) in keys for name in ids.tolist()) / len(ids) if keys else 0


def respelt(ids: Sequence[str], samples: pd.Index) -> pd.Index:
    """Ids as the matrix spells them, where there is no doubt which sample is meant."""
    exact = set(ids) & set(samples)
    given, wanted = (_by_key(set(side) - exact) for side in (ids, samples))
    spelling = {name: wanted.get(key, name) for key, name in given.items()}
    return pd.Index([spelling.get(name, name) for name in ids], name="sample")


def _by_key(names: set[str]) -> dict[str, str]:
    """Without the names that could be taken for one another."""
    counts = Counter(map(id_key, names))
    return {key: name for name in names if counts[key := id_key(name)] == 1}
