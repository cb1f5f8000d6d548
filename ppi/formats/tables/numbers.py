"""Cells as numbers, with a decimal point or a decimal comma, never guessing between the two.

A cell such as 1,234 or 1.000 reads two ways. All the other cells settle it, so that the order of
the rows cannot matter.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.errors import InputError
from ppi.formats.tables.cells import DECIMAL, as_mask

# What is known beforehand: that the numbers are whole; that they are never thousands; or which
# mark is the usual decimal one, as the comma is between semicolons. A workbook's always is a point.
Hint = Literal["whole", "small", ",", "workbook", ""]

_MISSING = pa.array(["", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"])
_OTHER = {".": ",", ",": "."}
_SPACE = "[ '\u00a0\u202f]"
# The cells in which a thousands separator can be nothing else.
_GROUPED = {
    ",": r"^[+-]?[1-9]\d{0,2},\d{3}((,\d{3})+|(,\d{3})*\.\d+)$",
    ".": r"^[+-]?[1-9]\d{0,2}\.\d{3}((\.\d{3})+|(\.\d{3})*,\d+)$",
    _SPACE: rf"^[+-]?[1-9]\d{{0,2}}({_SPACE}\d{{3}})+([.,]\d+)?$",
}
NO_NUMBER = "is not a number"
_TWO_WAYS = (
    "could hold a decimal mark or a thousands separator; "
    "save the numbers with a decimal point and no separator"
)


def parse_numbers(
    cells: pa.ChunkedArray, hint: Hint, error_at: Callable[[np.ndarray, str], InputError]
) -> np.ndarray:
    """NaN where missing. `error_at` tells of the first cell of a mask."""
    grouped: dict[str, np.ndarray] = {}
    if (values := _floats(cells)) is None:
        cells = pc.utf8_trim_whitespace(cells)
        cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), _MISSING), "nan", cells).fill_null("nan")
        values = _floats(cells)
    # Usually the first cells show that the point is decimal.
    if values is not None and (
        hint == "small" or _holding(cells[:5000], r"\b0\.|\.\d\d?$|\.\d{4}").any()
    ):
        return values
    if values is None:
        cells = pc.replace_substring(cells, "−", "-")
        for mark, pattern in _GROUPED.items():
            if (found := _holding(cells, pattern)).any():
                bare = pc.replace_substring_regex(cells, mark.replace(".", r"\."), "")
                cells, grouped[mark] = pc.if_else(found, bare, cells), found
        if (values := _floats(pc.replace_substring(cells, ",", "."))) is None:
            raise error_at(~_holding(cells, f"(?i)^(?:{DECIMAL}|[+-]?inf(inity)?|nan)$"), NO_NUMBER)
    if hint == "small":
        return values
    marked = {mark: as_mask(pc.match_substring(cells, mark)) for mark in _OTHER}
    two_way = {
        m: _holding(cells, rf"^[+-]?[1-9]\d?\d?\{m}\d{{3}}$") for m in _OTHER if marked[m].any()
    }
    decimal = {mark for mark in two_way if (marked[mark] & ~two_way[mark]).any()}
    for mark in sorted(decimal & grouped.keys()):
        raise error_at(grouped[mark], "parts its thousands by others' decimal mark")
    decimal |= {_OTHER[mark] for mark in grouped if mark in _OTHER}
    decimal |= {"."} if hint == "workbook" and not grouped else set()
    doubts = {mark: found for mark, found in two_way.items() if found.any() and decimal != {mark}}
    for mark, found in doubts.items():
        # Among decimal commas 1.234 is a thousand only if other numbers are grouped too.
        are_thousands = decimal == {_OTHER[mark]} and (mark == "," or mark in grouped)
        if not decimal and len(doubts) == 1:
            # Three decimals throughout are usual, but not beside counts such as 7 or 250.
            beside_counts = (np.abs(values[~found]) >= 2).any()
            if not beside_counts and (mark == "." or mark == hint):
                continue
            are_thousands = hint == "whole" and bool((values[found] % 1).any())
        if not are_thousands:
            raise error_at(found, _TWO_WAYS)
        values = np.where(found, np.round(1000 * values), values)
    return values


def _floats(cells: pa.ChunkedArray) -> np.ndarray | None:
    with suppress(pa.ArrowInvalid):
        return np.require(cells.cast(pa.float64()).to_numpy(), requirements="W")
    return None


def _holding(cells: pa.ChunkedArray, pattern: str) -> np.ndarray:
    return as_mask(pc.match_substring_regex(cells, pattern))
