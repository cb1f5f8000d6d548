"""Some rows of a table's chosen columns, which still know their lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.errors import InputError
from ppi.formats.tables.cells import NO, PADDING, TOTAL, YES, as_mask, extract, matches
from ppi.formats.tables.numbers import NO_NUMBER, Hint, parse_numbers

_NO_ID = pa.array(["", "-", "#N/A", "#REF!", "#NAME?", "#VALUE!"])


@dataclass(frozen=True)
class Batch:
    table: Any  # The `Table` that made it, whose module imports this one.
    lines: np.ndarray
    columns: dict[str, pa.Array]

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, key: str) -> bool:
        return key in self.columns

    def text(self, key: str) -> pa.Array:
        """A column as typed, without padding. A missing cell or column is the empty string."""
        cells = self.columns[key].cast(pa.string()) if key in self else pa.repeat("", len(self))
        return pc.utf8_trim(cells.fill_null("") if cells.null_count else cells, PADDING)

    def strings(self, key: str) -> list[str]:
        return self.text(key).to_pylist()

    def matches(self, key: str, pattern: str) -> np.ndarray:
        return matches(self.text(key), pattern)

    def extract(self, key: str, pattern: str) -> pa.Array:
        return extract(self.text(key), pattern)

    def unwrapped(self, key: str, pattern: str) -> "Batch":
        """With only what the pattern extracts, in those cells of a column that match it."""
        return self.with_columns(**{key: pc.coalesce(self.extract(key, pattern), self.text(key))})

    def first_ids(self, *keys: str) -> pa.Array:
        """In each row, the first id that these columns list."""
        first = r"^(?P<found>[^|,;-][^|,;]*)"
        return pc.coalesce(*(self.extract(key, first) for key in keys if key in self))

    def yes_or_no(self, key: str) -> np.ndarray:
        """A column of flags. A cell that is neither is an error."""
        yes, no = self.matches(key, YES), self.matches(key, NO)
        self.refuse(~(yes | no), key, f"Column {key} holds '{{}}', but must be 1 or 0.")
        return yes

    def whole_numbers(self, key: str) -> pa.Array:
        """A whole column of counts or positions, null where missing."""
        missing = np.isnan(values := self.numbers(key, "whole"))
        fits = missing | ((values >= 0) & (values < 2**53) & (values == np.floor(values)))
        self.refuse(~fits, key, f"Column {key} holds {{}}, but must be a whole number.")
        return pa.array(np.where(missing, 0, values).astype(np.int64), mask=missing)

    def numbers(self, key: str, hint: Hint = "", advice: str = "") -> np.ndarray:
        """A column as floats, NaN where missing. A cell that is no number is an error."""
        return self.matrix([key], hint, advice)[:, 0] if key in self else np.full(len(self), np.nan)

    def matrix(self, keys: Sequence[str], hint: Hint = "", advice: str = "") -> np.ndarray:
        """Floats, rows by columns. These cells alone settle 1,234, so gather all rows first."""
        texts = [key for key in keys if pa.types.is_string(self.columns[key].type)]

        def error_at(wrong: np.ndarray, fault: str) -> InputError:
            column, row = divmod(int(wrong.argmax()), len(self))
            cell, name = self.columns[texts[column]][row].as_py()[:60], texts[column]
            name = (any(self.table.header_names) and self.table.name_of(name)) or name
            way_out = advice * (fault == NO_NUMBER)
            return self.error(row, f"In column {name}, {cell!r} {fault}. {way_out}".strip())

        usual: Hint = "," if self.table.delimiter == ";" else ""
        hint = hint or ("workbook" if self.table.kind == "excel" else usual)
        cells = pa.chunked_array([self.columns[key] for key in texts], pa.string())
        parsed = parse_numbers(cells, hint, error_at) if texts else np.empty(0)
        parsed = parsed.reshape(len(texts), len(self))
        if len(texts) == len(keys):
            return parsed.T
        found = self.columns | dict(zip(texts, parsed, strict=True))
        return np.array([np.asarray(found[key], float) for key in keys]).T

    def frame(self) -> pd.DataFrame:
        return pa.table(self.columns).to_pandas()

    def with_columns(self, **columns: Any) -> "Batch":
        """With columns added or replaced, from Arrow or numpy arrays."""
        added = {key: pa.array(column) for key, column in columns.items()}
        return replace(self, columns=self.columns | added)

    def select(self, *keys: str) -> "Batch":
        """With only those of these columns that it has."""
        return replace(self, columns={key: self.columns[key] for key in keys if key in self})

    def texts(self, *keys: str) -> "Batch":
        """With only these columns, as `text` gives them."""
        return replace(self, columns={key: self.text(key) for key in keys})

    def take(self, rows: np.ndarray) -> "Batch":
        columns = {key: column.take(rows) for key, column in self.columns.items()}
        return Batch(self.table, self.lines[rows], columns)

    def drop(self, unwanted: Any, reason: str) -> "Batch":
        """Without the rows of a mask, which go into the table's account."""
        rows = np.flatnonzero(unwanted := as_mask(unwanted))
        if not len(rows):
            return self
        self.table.account.leave_out(reason, len(rows), map(self._example, rows))
        return self.take(np.flatnonzero(~unwanted))

    def keep(self, wanted: Any, reason: str) -> "Batch":
        """With only the rows of a mask. `reason` says what is wrong with the others."""
        return self.drop(~as_mask(wanted), reason)

    def with_ids(self, *keys: str, reason: str = "an id is missing") -> "Batch":
        """With these columns as text, and without the rows in which one of them is empty."""
        ids = {key: self.text(key) for key in keys}
        missing = [as_mask(pc.is_in(column, _NO_ID)) for column in ids.values()]
        return self.with_columns(**ids).drop(np.logical_or.reduce(missing), reason)

    def without_totals(self, key: str) -> "Batch":
        return self.drop(self.matches(key, rf"{TOTAL}\W*$"), "a row of totals")

    def one_item_a_row(self, key: str, separator: str) -> "Batch":
        """A row for each item of a column of lists, such as `PF1;PF2;`."""
        lists = pc.split_pattern_regex(self.text(key), separator)
        items = pc.utf8_trim_whitespace(pc.list_flatten(lists))
        filled = pc.not_equal(items, "")
        rows = pc.list_parent_indices(lists).filter(filled).to_numpy()
        return self.take(rows).with_columns(**{key: items.filter(filled)})

    def refuse(self, wrong: Any, key: str, cause: str) -> None:
        """Raise for the first row of a mask. `{}` in `cause` stands for its cell under `key`."""
        for row in np.flatnonzero(as_mask(wrong))[:1]:
            raise self.error(row, cause.replace("{}", self.text(key)[row].as_py()[:60]))

    def error(self, row: int, cause: str) -> InputError:
        return self.table.error(cause, int(self.lines[row]))

    def _example(self, row: np.integer) -> str:
        cells = (str(column[row].as_py() or "") for column in [*self.columns.values()][:2])
        return f"line {self.lines[row]}: {' '.join(cells)}".strip()


def joined(batches: Sequence[Batch]) -> Batch:
    first = batches[0]
    if len(batches) == 1:
        return first
    columns = {key: pa.concat_arrays([b.columns[key] for b in batches]) for key in first.columns}
    return Batch(first.table, np.concatenate([batch.lines for batch in batches]), columns)
