"""Telling a matrix's values from the words around them."""

from collections.abc import Sequence

from ppi.formats.tables.header import plain_name
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row

_NOT_WORDS = ("na", "nan", "null", "none", "inf", "infinity")


def is_text_row(row: Row) -> bool:
    """Words for most samples and a number for none, unlike a described gene with no values."""
    cells = row.cells[1:]
    return not any(map(is_value, cells)) and 2 * sum(map(is_word, cells)) > len(cells)


def is_text_column(data: Sequence[Row], position: int) -> bool:
    if all(is_number(row.cell(position)) for row in data[:3]):
        return False
    cells = [row.cell(position) for row in data]
    return sum(map(is_word, cells)) > sum(map(is_value, cells))


def is_value(cell: str) -> bool:
    """A number, however it is written: whether it can be read is for the table to say."""
    return any(character.isdigit() for character in cell) and not is_word(cell)


def is_word(cell: str) -> bool:
    """Text that is neither a number, however written, nor a mark for a missing one."""
    has_letter = any(character.isalpha() for character in cell)
    return has_letter and not is_number(cell) and plain_name(cell) not in _NOT_WORDS
