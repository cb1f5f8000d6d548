"""Work on whole columns of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats.tables.batch import Batch, as_mask

_YES = pa.array(["1", "1.0", "true", "t", "yes", "y", "positive", "pos", "+", "+1"])
_NO = pa.array(["0", "0.0", "false", "f", "no", "n", "negative", "neg", "-1"])


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    """Which cells hold a regular expression. Each distinct cell is tried once."""
    encoded = cells.dictionary_encode()
    return as_mask(pc.match_substring_regex(encoded.dictionary, pattern).take(encoded.indices))


def extract(cells: pa.Array, pattern: str) -> pa.Array:
    """What the pattern's one group, named `found`, matches in each cell; null where nothing."""
    encoded = cells.dictionary_encode()
    return pc.extract_regex(encoded.dictionary, pattern).flatten()[0].take(encoded.indices)


def one_item_a_row(batch: Batch, key: str, separator: str) -> Batch:
    """A row for each item of a column of lists, such as `PF1;PF2;`."""
    lists = pc.split_pattern_regex(batch.text(key), separator)
    items = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    filled = pc.not_equal(items, "")
    rows = pc.list_parent_indices(lists).filter(filled).to_numpy()
    return batch.take(rows).with_columns(**{key: items.filter(filled)})


def yes_or_no(batch: Batch, key: str) -> np.ndarray:
    """A column of flags. A cell that is neither is an error."""
    cells = pc.ascii_lower(batch.text(key))
    yes, no = as_mask(pc.is_in(cells, _YES)), as_mask(pc.is_in(cells, _NO))
    batch.refuse(~(yes | no), key, f"Column {key} holds '{{}}', but must be 1 or 0.")
    return yes


def is_flag(cell: str) -> bool:
    return cell.lower() in _YES.to_pylist() + _NO.to_pylist()


def whole_numbers(batch: Batch, key: str) -> pa.Array:
    """A column of counts or positions, null where missing."""
    values = batch.numbers(key)
    missing = np.isnan(values)
    whole = (values >= 0) & (values < 2**53) & (values == np.floor(values))
    batch.refuse(~(whole | missing), key, f"Column {key} holds {{}}, but must be a whole number.")
    return pa.array(np.where(missing, 0, values).astype(np.int64), mask=missing)
