"""Telling a column of values from one of words."""

from collections.abc import Sequence

import pyarrow as pa

from ppi.formats.tables.cells import matches
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row

_SIGN = r"[^A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]"  # No letter. \PL is slow to compile.
# A number, however it is written, and what stands for a missing or an infinite one.
NUMBER = rf"^{_SIGN}*\d{_SIGN}*(?:[eE]{_SIGN}+)?$"
_NO_WORD = rf"{NUMBER}|^{_SIGN}*(?i:n[/.]?[ad]|nan|null|none|inf|infinity|[a-z/0]+[!?])?{_SIGN}*$"


def are_words(cells: pa.Array) -> bool:
    """Whether words outweigh numbers in a whole column that does not start with mostly numbers."""
    first = cells[:12].to_pylist()
    if 2 * sum(is_number(str(cell)) for cell in first) > len(first):
        return False
    cells = cells.cast(pa.string()).fill_null("")
    return bool((~matches(cells, _NO_WORD)).sum() > matches(cells, NUMBER).sum())


def holds_words(rows: Sequence[Row], position: int) -> bool:
    return are_words(pa.array([row.cell(position) for row in rows], pa.string()))
