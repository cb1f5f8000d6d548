"""What is known and decided about a table as it is read, for its messages and its summary."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.choices import Choice, choices_in_force

NOT_UTF_8 = "This is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8, or .xlsx)."
_UNDECODED, _MOST_UNDECODED_LINES = "\ufffd", 5000


class Reading:
    # A tab, a comma, a semicolon, or " " for any run of white space. A format that knows better
    # than the guess may set it.
    delimiter = "\t"
    is_sheet = False
    # What the request calls this table, as in `domains.protein=ORF`.
    input = ""
    # A sentence about its header, for the message about a choice that does not fit it.
    columns_seen = ""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.name, self.runtime = name, runtime
        self.account = Account()
        self.notes: list[str] = []
        # The header's names, and the positions that were taken for each role.
        self.header_names: Sequence[str] = ()
        self.columns_read: dict[str, list[int]] = {}
        # The user's choices for this table alone, and those that it has followed.
        self.own_choices: dict[str, Choice] = {}
        self.keys_offered: dict[str, None] = {}
        self.honoured: set[Choice] = set()
        self._undecoded: dict[int, str] = {}

    def error(self, cause: str, line: int | None = None) -> InputError:
        garbled = line in self._undecoded and _UNDECODED in cause
        return InputError(NOT_UTF_8 if garbled else cause, self.name, line)

    def choice(self, key: str) -> Choice | None:
        """Which column the user says that `key` is in."""
        return self.own_choices.get(key) or choices_in_force().find(self.input, key)

    def columns_option(self, *entries: str) -> str:
        """The option for a message. Two screens can each need one, so a further one is named."""
        prefix = f"{self.input}." if self.input.startswith("with.") else ""
        return f"`columns='{','.join(prefix + entry for entry in entries)}'`"

    def record_columns(self, names: Sequence[str], used: Mapping[str, int | Sequence[int]]) -> None:
        """Keep the position, or positions, taken for each role, for the line on how it was read.

        `names` are the header's. Without a header, give an empty name for each column.
        """
        self.header_names = names
        self.columns_read = {
            key: [at] if isinstance(at, int) else [*at] for key, at in used.items()
        }

    def merge_roles(self, role: str, keys: Iterable[str]) -> None:
        """Show these columns under one role."""
        self.columns_read[role] = [at for key in keys for at in self.columns_read.pop(key, [])]

    def name_at(self, position: int) -> str:
        return "".join(self.header_names[position : position + 1]) or f"column {position + 1}"

    def name_of(self, role: str) -> str:
        """What the table calls the column of this role, if it has one."""
        return "".join(map(self.name_at, self.columns_read.get(role, [])[:1]))

    def remember_undecoded(self, lines: Iterable[tuple[int, str]]) -> None:
        """Bytes that are not UTF-8 were replaced in some of these, which may not matter."""
        garbled = ((line, text) for line, text in lines if _UNDECODED in text)
        room = max(_MOST_UNDECODED_LINES - len(self._undecoded), 0)
        self._undecoded.update(list(islice(garbled, room)))  # At once, since threads share it.

    def check_decoded(self, frame: pd.DataFrame) -> None:
        """Refuse a result that holds any of those bytes."""
        if not self._undecoded:
            return
        texts = frame.select_dtypes(exclude=["number", "bool"]).items()
        for cells in (frame.columns, frame.index, *(cells for _, cells in texts)):
            for garbled in list(cells[cells.astype(str).str.contains(_UNDECODED)])[:1]:
                word = next(word for word in re.split(r"[|\s]", garbled) if _UNDECODED in word)
                lines = (line for line, text in self._undecoded.items() if word in text)
                raise self.error(NOT_UTF_8, min(lines, default=None))
        self.note(f"Line {min(self._undecoded)} is not UTF-8, but in a part that is not used.")

    def note(self, sentence: str) -> None:
        """Tell the user, once, of something that was decided or that may matter."""
        if sentence not in self.notes:
            self.notes.append(sentence)
