"""The columns and sheets that the user named, and the runtime, for the tables read meanwhile.

They are in force around a whole request, so that every reader obeys them without passing them on.
A choice that no table could honour is an error. How each input was read comes back the same way.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.result import Read
from ppi.formats.source import as_file, is_file

COLUMNS_HELP = (
    "What a table calls its columns, as in protein_a=AD,protein_b=DB,strength=pInt. A number "
    "counts columns from 1, none reads no such column, and domains.protein=ORF is for one input."
)
SHEET_HELP = "The sheet to read from a workbook, or one for each input: interactions=S1,domains=S2."
SHEET = "sheet"


class Choice(NamedTuple):
    """`input` is empty where any table may take it. `key` is a tidy column's name, or `SHEET`."""

    input: str
    key: str
    name: str


@dataclass
class Choices:
    given: list[Choice] = field(default_factory=list)
    sources: dict[str, Any] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    runtime: Runtime = field(default_factory=Runtime)
    used: set[Choice] = field(default_factory=set)
    # By input, and without their tables, which would stay in memory.
    reads: dict[str, Read] = field(default_factory=dict)
    # What the tables had instead, for the message about a choice that none of them took.
    columns_seen: dict[str, str] = field(default_factory=dict)
    sheets_seen: dict[str, str] = field(default_factory=dict)

    def for_input(self, input: str) -> dict[str, Choice]:
        """By key. One for this input comes before one for any."""
        return {choice.key: choice for choice in sorted(self.given) if choice.input in ("", input)}

    def input_of(self, source: Any, role: str) -> str:
        """The request's name for a source, which its reader calls `role`."""
        names = [name for name, given in self.sources.items() if given is source]
        names = [name for name in names if name in self.unread] or names
        role = role.replace(" ", "_")
        return role if role in names or not names else names[0]

    def summary(self) -> dict[str, Any]:
        """How each input was read, in the order of the inputs."""
        return {name: self.reads[name].summary() for name in self.sources if name in self.reads}

    def is_repeated(self, name: str) -> bool:
        """Whether several inputs are the file of this name."""
        return (
            sum(as_file(each).name == name for each in filter(is_file, self.sources.values())) > 1
        )

    def done_with(self, input: str) -> None:
        """After the last input, so that a mistake shows before the long work and not after it."""
        if self.unread == {input}:
            self.check_all_used()
        self.unread.discard(input)

    def check_all_used(self) -> None:
        for input, key, name in (choice for choice in self.given if choice not in self.used):
            if key == SHEET:
                found = " ".join(self.sheets_seen.values()) or "No input is a workbook."
                raise InputError(f"The sheet {name!r} fits no input. {found}")
            typed = f"{input}.{key}={name}".lstrip(".")
            found = " ".join(self.columns_seen.values()) or "The formats have fixed columns."
            raise InputError(f"In `columns`, {typed} fits no input. {found}")


_IN_FORCE: ContextVar[Choices] = ContextVar("choices")


def choices_in_force() -> Choices:
    return _IN_FORCE.get(None) or Choices()


@contextmanager
def choosing(
    columns: Sequence[str] | Mapping[str, Any] = (),
    sheet: str | None = None,
    sources: Mapping[str, Any] | None = None,
    runtime: Runtime | None = None,
) -> Iterator[Choices]:
    """`sources` are the inputs that will be read, by the names that the user knows them by."""
    given, inputs = [*column_choices(columns), *sheet_choices(sheet)], dict(sources or {})
    choices = Choices(given, inputs, set(inputs), runtime or Runtime())
    token = _IN_FORCE.set(choices)
    try:
        yield choices
    finally:
        _IN_FORCE.reset(token)
    choices.check_all_used()


def as_entries(columns: Any) -> tuple[str, ...]:
    """("protein_a=AD", "protein_b=DB"), from a mapping, a list or one text with commas."""
    if isinstance(columns, Mapping):
        return tuple(f"{key}={name}" for key, name in columns.items())
    text = ",".join(map(str, columns)) if isinstance(columns, list | tuple) else str(columns or "")
    # A column's own name may hold a comma.
    return tuple(filter(None, map(str.strip, re.split(r",(?=\s*[\w.]+\s*=)", text))))


def column_choices(columns: Sequence[str] | Mapping[str, Any]) -> list[Choice]:
    found: dict[tuple[str, str], str] = {}
    for entry in as_entries(columns):
        if not (parts := re.fullmatch(r"(?:([\w.]+)\.)?(\w+)\s*=\s*(\S.*)", entry)):
            raise InputError(f"`columns` takes entries such as protein_a=AD, not {entry!r}.")
        if found.setdefault((parts[1] or "", parts[2].lower()), parts[3]) != parts[3]:
            raise InputError(f"`columns` names two columns for {parts[2]}.")
    return [Choice(input, key, name) for (input, key), name in found.items()]


def sheet_choices(sheet: str | None) -> list[Choice]:
    entries = (
        re.fullmatch(r"(?s)(?:([a-z][a-z_.\d]*)=)?(.*)", entry) for entry in as_entries(sheet)
    )
    return [Choice(parts[1] or "", SHEET, parts[2]) for parts in entries if parts]
