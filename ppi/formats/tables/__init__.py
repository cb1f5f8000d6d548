"""The one table reader that lies under every format.

A reader opens a source with `open_table`, finds its `Header` by names or through a `Dialect`,
tidies the rows as a `Batch`, which counts what it drops, and ends with `Table.result`.
"""

from ppi.formats.tables.batch import Batch
from ppi.formats.tables.dialect import Dialect
from ppi.formats.tables.header import Header, find_header, find_id_columns, named_id_columns
from ppi.formats.tables.opening import open_table, read_named
from ppi.formats.tables.table import Row, Table

__all__ = ["Batch", "Dialect", "Header", "Row", "Table", "open_table", "read_named"]
__all__ += ["find_header", "find_id_columns", "named_id_columns"]
