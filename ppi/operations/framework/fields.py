"""The kinds of field that a request has besides plain options.

A field without a default is a command's argument; the others are its flags.
"""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import MISSING, dataclass
from typing import Any, Literal

from ppi.core.methods import MethodTable
from ppi.core.options import Options

Role = Literal["text", "source", "stored", "group", "method_options", "attachment"]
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


@dataclass(frozen=True)
class FieldInfo:
    role: Role
    help: str = ""
    name: str = ""
    required: bool = False
    # By role: the stored Kind, the group's class, the method table, or the file formats.
    subject: Any = None
    chosen_by: str = ""
    # For a source of several files: the names of those that go together, and whether it repeats.
    parts: tuple[str, ...] = ()
    repeated: bool = False

    @property
    def public_name(self) -> str:
        """As a flag and a proto spell it, where `with` is no reserved word."""
        return self.name.removesuffix("_")


def text(help: str) -> Any:
    """A string that must be given."""
    return _field(FieldInfo("text", help))


def source(
    help: str, *, optional: bool = False, parts: Sequence[str] = (), repeated: bool = False
) -> Any:
    """A file, table or data set. By the time the request runs, it is what a reader takes.

    With `parts` it is a tuple of one source for each. If `repeated`, it is a tuple of any number
    of sources or of such tuples, and empty by default.
    """
    info = FieldInfo("source", help, parts=tuple(parts), repeated=repeated)
    return _field(info, default=() if repeated else None if optional else MISSING)


def stored(kind: object, help: str, *, optional: bool = False) -> Any:
    """The name of a saved thing, or in Python the thing itself; `Context.load` takes either."""
    return _field(FieldInfo("stored", help, subject=kind), default=None if optional else MISSING)


def group(options: type[Options], *, kw_only: Any = MISSING) -> Any:
    """Options that several requests share: flat as flags and keywords, a message in the proto."""
    return _field(FieldInfo("group", subject=options), default_factory=options, kw_only=kw_only)


def method_options(table: MethodTable[Any], chosen_by: str) -> Any:
    """The own options of the method or methods that the field `chosen_by` names."""
    info = FieldInfo("method_options", subject=table, chosen_by=chosen_by)
    return _field(info, default_factory=dict)


def attachment(help: str, *formats: str) -> Any:
    """The format of a report or picture, if wanted. Commands take a path and use its ending."""
    return _field(FieldInfo("attachment", help, subject=formats), default=None)


def _field(info: FieldInfo, **default: Any) -> Any:
    return dataclasses.field(metadata={"info": info}, **default)


def fields_of(request: type, *roles: Role) -> tuple[FieldInfo, ...]:
    return _declared(request, roles)


@functools.cache
def _declared(request: type, roles: tuple[Role, ...]) -> tuple[FieldInfo, ...]:
    return tuple(
        dataclasses.replace(
            field.metadata["info"],
            name=field.name,
            required=field.default is MISSING and field.default_factory is MISSING,
        )
        for field in dataclasses.fields(request)
        if "info" in field.metadata and field.metadata["info"].role in roles
    )
