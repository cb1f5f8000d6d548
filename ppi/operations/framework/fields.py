"""All that a request declares its fields with.

A field without a default is a command's argument; the others are its flags.
"""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass
from typing import Any, Literal

from ppi.core.methods import MethodTable
from ppi.core.options import Options, declare
from ppi.core.options import option as option

DATASET_PREFIX = "dataset:"
# The format of an attachment of many files. A command takes a folder, and unpacks it there.
FOLDER = "zip"


@dataclass(frozen=True)
class Dataset:
    """A stored data set, given in place of a file. Commands write it as dataset:NAME."""

    name: str
    # For a file that a client uploaded for one request: what messages call it.
    temporary: bool = False
    shown_as: str = ""


def text(help: str) -> Any:
    """A string that must be given."""
    return declare(help, role="text")


def source(
    help: str, *, optional: bool = False, parts: Sequence[str] = (), repeated: bool = False
) -> Any:
    """A file, table or data set. By the time the request runs, it is what a reader takes.

    With `parts` it is a tuple of one source for each. If `repeated`, it is a tuple of any number
    of sources or of such tuples, and empty by default.
    """
    # As text, since a source may be a DataFrame and not every operation imports pandas.
    hint = f"tuple[{', '.join(['Input'] * len(parts))}]" if parts else "Input"
    hint += f" | Sequence[{hint}]" if repeated else " | None" * optional
    note = f" Give {' and '.join(parts)} together." * bool(parts) + " It may be a list." * repeated
    declared = {"annotation": hint, "in_code": note, "parts": tuple(parts), "repeated": repeated}
    return declare(
        help, () if repeated else None if optional else MISSING, role="source", **declared
    )


def stored(kind: object, help: str, *, optional: bool = False) -> Any:
    """The name of a saved thing, or in Python the thing itself; `Context.load` takes either."""
    return declare(help, None if optional else MISSING, role="stored", subject=kind)


def group(options: type[Options]) -> Any:
    """Options that several requests share: flat as flags and keywords, a message in the proto."""
    return declare("", options(), kw_only=True, role="group", subject=options)


def method_options(table: MethodTable[Any], chosen_by: str) -> Any:
    """The own options of the method or methods that the field `chosen_by` names."""
    help = f"The own options of what `{chosen_by}` names. They may also go as keywords."
    declared = {"annotation": Mapping[str, Any] | None, "subject": table, "chosen_by": chosen_by}
    return declare(help, None, kw_only=True, role="method_options", **declared)


def attachment(help: str, *formats: str) -> Any:
    """The format of a report or picture, if wanted. Commands take a path and use its ending."""
    hint, note = Literal[formats] | None, f" Give its format: {' or '.join(formats)}."
    return declare(help, None, role="attachment", annotation=hint, in_code=note, choices=formats)
