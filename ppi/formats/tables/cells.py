"""What cells hold: numbers, flags, words and patterns."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\n\0\u00a0\u200b\u3000\ufeff"
DECIMAL = r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?"
_ONE_NUMBER = re.compile(DECIMAL, re.ASCII)
_ONE = r"1(?:[.,]0*)?(?:e[+-]?0+)?"
YES = rf"(?i)^(?:\+?{_ONE}|true|t|yes|y|positive|pos)$"
NO = rf"(?i)^(?:0(?:[.,]0*)?(?:e[+-]?0+)?|-{_ONE}|false|f|no|n|negative|neg)$"
# What a spreadsheet's last rows are called. MAX and MIN are genes.
TOTAL = r"(?i)^(?:(?:grand.?|sub)?totals?|sum|mean|average|median)"
_SIGN = r"[^A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]"  # No letter. \PL is slow to compile.
# A number, however it is written, and what stands for a missing or an infinite one.
NUMBER = rf"^{_SIGN}*\d{_SIGN}*(?:[eE]{_SIGN}+)?$"
_NO_WORD = rf"{NUMBER}|^{_SIGN}*(?i:n[/.]?[ad]|nan|null|none|inf|infinity|[a-z/0]+[!?])?{_SIGN}*$"


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    """Which cells hold a regular expression. Each distinct cell is tried once."""
    encoded = cells.dictionary_encode()
    return as_mask(pc.match_substring_regex(encoded.dictionary, pattern).take(encoded.indices))


def extract(cells: pa.Array, pattern: str) -> pa.Array:
    """What the pattern's one group, named `found`, matches in each cell; null where nothing."""
    encoded = cells.dictionary_encode()
    return pc.extract_regex(encoded.dictionary, pattern).flatten()[0].take(encoded.indices)


def is_number(cell: str) -> bool:
    """Whether one cell looks like a number, for telling a header from data."""
    return bool(_ONE_NUMBER.fullmatch(cell))


def is_decimal(cell: str) -> bool:
    """Whether it is a number that can be no id, as 7157 and 1e5 can."""
    return is_number(cell) and not cell.isalnum()


def are_words(column: pa.Array | list[str]) -> bool:
    """Whether words outweigh numbers in a whole column that does not start with mostly numbers."""
    first = pa.array(column[:12]).to_pylist()
    if 2 * sum(is_number(str(cell)) for cell in first) > len(first):
        return False
    cells = pa.array(column).cast(pa.string()).fill_null("")
    return bool((~matches(cells, _NO_WORD)).sum() > matches(cells, NUMBER).sum())


def as_mask(flags: Any) -> np.ndarray:
    is_arrow = isinstance(flags, pa.Array | pa.ChunkedArray)
    return np.asarray(flags.fill_null(False) if is_arrow else flags, dtype=bool)
