"""What a reader returns."""

from dataclasses import dataclass, field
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
        counts = self.account.as_dict()
        return {"file": self.name, "format": self.format, **counts, "notes": list(self.notes)}
