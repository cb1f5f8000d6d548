"""A result that makes its DataFrame only for a caller who wants one."""

import pandas as pd

from ppi.core.frames import Columns, frame_of
from ppi.operations.result import Result


class LazyResult(Result):
    """Takes plain columns as its table. A server sends a response's fields as they are stored, so
    it is spared a DataFrame, which to build and take apart again is a fifth of a lookup's work."""

    @property
    def table(self) -> pd.DataFrame:
        stored = vars(self)
        if isinstance(table := stored["table"], dict):
            stored["table"] = frame_of(table)
        return stored["table"]

    @table.setter
    def table(self, columns: Columns) -> None:
        vars(self)["table"] = columns
