"""What a reader returns."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from ppi.core.account import Account

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Read:
    """A tidy table, with what was left out of it and what the reader decided on the way."""

    table: "pd.DataFrame"
    account: Account
    format: str
    name: str
    notes: list[str] = field(default_factory=list)

    def summary(self) -> dict[str, Any]:
        """Without the file's folder, since summaries are saved in models and passed on."""
        file, counts = PurePath(self.name).name, self.account.as_dict()
        return {"file": file, "format": self.format, **counts, "notes": list(self.notes)}
