"""Knowing a column by its name, however that is spelt."""

import functools
import re
from collections.abc import Mapping, Sequence

# Each column's usual names, the likeliest first, as one regular expression each over `plain_name`s.
ColumnNames = Mapping[str, Sequence[str]]
# R and pandas write these above their row names or numbers.
ROW_NAMES = ("", "unnamed0", "index", "indexlevel0", "rn")


@functools.lru_cache(4096)
def plain_name(name: str) -> str:
    """`Protein 1`, `#protein_1` and `PROTEIN.1` are all `protein1`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def match_columns(names: Sequence[str], wanted: ColumnNames) -> dict[str, int]:
    """The position of each wanted column that is among these names."""
    plain = [plain_name(name[:200]) for name in names]
    found: dict[str, int] = {}
    for key, patterns in wanted.items():
        for pattern in map(re.compile, patterns):
            for at, name in enumerate(plain):
                if pattern.fullmatch(name) and at not in found.values():
                    found.setdefault(key, at)
    return found


def listing(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:40]) + ", ..." * (len(names) > 40)
