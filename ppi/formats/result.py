"""What a reader returns, and the line that says how its input was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from ppi.core.account import Account

if TYPE_CHECKING:
    import pandas as pd

# The two columns of a tidy table of protein pairs.
ENDS = ["protein_a", "protein_b"]
# Any other format is called by its abbreviation in capitals, as MITAB and GMT are.
_FORMAT_NAMES = {
    "table": "a table",
    "list": "a list",
    "biogrid": "BioGRID",
    "interproscan": "InterProScan",
    "pfam": "Pfam's hits",
    "pfam clans": "Pfam's clans",
    "uniprot": "a UniProt export",
    "geo": "GEO's table",
    **{name: name for name in ("3did", "protein2ipr", "gene2go", "pfam2go")},
}
# Columns that are one thing together.
_ROLE_NAMES = {
    **dict.fromkeys(("protein_a", "protein_b", "domain_a", "domain_b", "edge"), "pairs"),
    **dict.fromkeys(("taxon_a", "taxon_b"), "organisms"),
    **dict.fromkeys(("start", "end"), "positions"),
}
_FEW, _MANY, _LONGEST_NAME = 6, 20, 40


@dataclass(frozen=True)
class Read:
    """A tidy table, with what was left out of it and what the reader decided on the way."""

    table: "pd.DataFrame"
    account: Account
    format: str
    name: str
    notes: list[str] = field(default_factory=list)
    # The file's columns that were taken for each role, and those that were not read.
    columns: dict[str, list[str]] = field(default_factory=dict)
    not_read: list[str] = field(default_factory=list)
    # What `account.taken` counts, in the singular.
    unit: str = "row"
    # The first cells of the columns that were not read, for advice where no id matches.
    other_cells: dict[str, list[str]] = field(default_factory=dict, repr=False)
    # What else the file holds, as a UniProt export does proteins and sequences.
    side_tables: dict[str, "pd.DataFrame"] = field(default_factory=dict, repr=False)

    def summary(self) -> dict[str, Any]:
        """Without the file's folder, since summaries are saved in models and passed on."""
        return {
            "file": PurePath(self.name).name,
            "format": self.format,
            "reading": self.reading(),
            "columns": self.columns,
            "not_read": self.not_read,
            **self.account.as_dict(),
            "notes": list(self.notes),
        }

    def reading(self) -> str:
        """One line with the format, the rows, the columns that were taken and the others."""
        format = _FORMAT_NAMES.get(self.format) or (
            self.format.upper() if self.format.isalnum() and self.format.islower() else self.format
        )
        count = f"{self.account.taken:,} {self.unit}{'s' * (self.account.taken != 1)}"
        line = f"{PurePath(self.name).name}: {format}, {count}"
        line += " taken." if self.account.left_out else "."
        roles: dict[str, list[str]] = {}
        for key in sorted(self.columns, key=lambda key: _ROLE_NAMES.get(key) != "pairs"):
            roles.setdefault(_ROLE_NAMES.get(key, key), []).extend(self.columns[key])
        # A column that is called what it was taken for needs no more words.
        others = {_ROLE_NAMES.get(k, k) for k, v in self.columns.items() if v != [k]}
        plain = ", ".join(key for key in self.columns if _ROLE_NAMES.get(key, key) not in others)
        named = ", ".join(f"{k} from {_listing(v, _FEW)}" for k, v in roles.items() if k in others)
        taken = "; ".join(filter(None, [plain and f"columns: {plain}", named]))
        line += f" {taken[0].upper()}{taken[1:]}." if taken else ""
        # A database's other columns are many, and hold no surprise.
        unread = _listing(self.not_read, _MANY if self.format == "table" else _FEW, ", ")
        return f"{line} Not read: {unread}." if unread else line


def _listing(names: Sequence[str], most: int, last: str = " and ") -> str:
    """Of a long list, only the count and the ends."""
    shown = [" ".join(name.split())[:_LONGEST_NAME] for name in names]
    is_numbered = len(shown) > 1 and all(name.startswith("column ") for name in shown)
    if len(shown) > most:
        ends = ", ".join([*shown[:3], "...", shown[-1]])
        ends = ends if len(ends) <= 2 * _LONGEST_NAME else f"{shown[0]}, ..."
        return f"{len(shown):,} columns" + ("" if is_numbered else f" ({ends})")
    if is_numbered:
        shown = [f"columns {shown[0].split()[1]}", *(name.split()[1] for name in shown[1:])]
    return last.join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
