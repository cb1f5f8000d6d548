"""What a computation returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ppi.formats.source import File
from ppi.operations.framework.kinds import Product
from ppi.store.bundle import Bundle, read_bundle

if TYPE_CHECKING:
    import pandas as pd


MAIN_TABLE = "table"


@dataclass(frozen=True)
class Result:
    """The main `table`, a `summary` of what was read and done, and any further tables and files.

    Tables carry nothing in their index. `product` stays with the process that computed it: from a
    server, save it by name.
    """

    table: pd.DataFrame
    summary: dict[str, Any] = field(default_factory=dict)
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    product: Product[Any] | None = field(default=None, repr=False)

    def _repr_html_(self) -> str:
        from ppi.core.results.notebook import notebook_html, paragraphs, pictures

        parts = {"tables": self.tables, "files": self.files}
        held = paragraphs(f"In .{name}: {', '.join(of)}." for name, of in parts.items() if of)
        return notebook_html(self.table, self.summary, "table", held + pictures(self.files))

    def __repr__(self) -> str:
        from ppi.core.results.terminal import as_text

        return as_text(self.table, self.summary)

    def bundle(self) -> Bundle:
        return Bundle("result", self.summary, {MAIN_TABLE: self.table, **self.tables}, self.files)

    @classmethod
    def read(cls, file: File) -> Result:
        bundle = read_bundle(file)
        tables = dict(bundle.tables)
        return cls(tables.pop(MAIN_TABLE), dict(bundle.metadata), tables, bundle.files)
