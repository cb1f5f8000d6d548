"""The options that every request which reads tables has."""

from dataclasses import dataclass

from ppi.core.options import Options, option
from ppi.formats.choices import COLUMNS_HELP, SHEET_HELP, as_entries, column_choices


@dataclass(frozen=True)
class TableChoices(Options):
    columns: tuple[str, ...] = option((), COLUMNS_HELP)
    sheet: str | None = option(None, SHEET_HELP)

    def __post_init__(self) -> None:
        if self.columns:
            object.__setattr__(self, "columns", as_entries(self.columns))
            column_choices(self.columns)  # refuses bad entries before a job is queued
        super().__post_init__()
