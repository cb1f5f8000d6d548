"""Work on whole columns of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats.tables.batch import Batch, as_mask
from ppi.formats.tables.numbers import is_number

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


def first_ids(batch: Batch, *keys: str) -> pa.Array:
    """In each row, the first id that these columns list."""
    columns = (batch.text(key) for key in keys if key in batch)
    return pc.coalesce(*(extract(cells, r"^(?P<found>[^|,;-][^|,;]*)") for cells in columns))


def one_item_a_row(batch: Batch, key: str, separator: str) -> Batch:
    """A row for each item of a column of lists, such as `PF1;PF2;`."""
    lists = pc.split_pattern_regex(batch.text(key), separator)
    items = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    filled = pc.not_equal(items, "")
    rows = pc.list_parent_indices(lists).filter(filled).to_numpy()
    return batch.take(rows).with_columns(**{key: items.filter(filled)})


def without_totals(batch: Batch, key: str) -> Batch:
    return batch.drop(matches(batch.text(key), rf"{TOTAL}\W*$"), "a row of totals")


def yes_or_no(batch: Batch, key: str) -> np.ndarray:
    """A column of flags. A cell that is neither is an error."""
    cells = batch.text(key)
    yes, no = matches(cells, YES), matches(cells, NO)
    batch.refuse(~(yes | no), key, f"Column {key} holds '{{}}', but must be 1 or 0.")
    return yes


def whole_numbers(batch: Batch, key: str) -> pa.Array:
    """A whole column of counts or positions, null where missing."""
    missing = np.isnan(values := batch.numbers(key, "whole"))
    whole = (values >= 0) & (values < 2**53) & (values == np.floor(values))
    batch.refuse(~(whole | missing), key, f"Column {key} holds {{}}, but must be a whole number.")
    return pa.array(np.where(missing, 0, values).astype(np.int64), mask=missing)


def are_words(cells: pa.Array) -> bool:
    """Whether words outweigh numbers in a whole column that does not start with mostly numbers."""
    first = cells[:12].to_pylist()
    if 2 * sum(is_number(str(cell)) for cell in first) > len(first):
        return False
    cells = cells.cast(pa.string()).fill_null("")
    return bool((~matches(cells, _NO_WORD)).sum() > matches(cells, NUMBER).sum())
