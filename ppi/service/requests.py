"""Requests to and from their messages."""

from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf.message import Message

from ppi.core.errors import InputError
from ppi.core.options import describe
from ppi.formats.source import File
from ppi.operations.framework.fields import Dataset
from ppi.operations.framework.inputs import checked_sources, map_sources, named_sources
from ppi.operations.framework.request import TABLE_CHOICES, Request
from ppi.operations.table import Operation
from ppi.operations.workspace.submission import check_sendable
from ppi.service.messages import fill, read


def read_request(operation: Operation, message: Message) -> Request[Any]:
    """No string in the message becomes a source, so none can be taken for a path."""
    values = read(message)
    values.pop("typed", None)  # which chooses the response's form, and is no part of the work
    inputs: dict[str, Any] = {}
    for info in describe(operation.request, "source"):
        given = checked_sources(info, values.pop(info.public_name, None))
        inputs |= named_sources(info, given)
        values[info.name] = map_sources(info, given, _source)
    for info in describe(operation.request, "group"):
        given = _table_choices(inputs) if info.name == TABLE_CHOICES else values.get(info.name, {})
        values[info.name] = info.subject.parse(given)
    return operation.request.from_flat(**values)


def fill_request(
    message: Message, request: Request[Any], to_input: Callable[[Any, str], Mapping[str, Any]]
) -> Any:
    """`to_input` gives the fields of an Input for a source and its role, uploading if it must."""
    check_sendable(request)
    values = dict(vars(request))
    choices = values.get(TABLE_CHOICES)

    def with_choices(source: Any, name: str) -> dict[str, Any]:
        return {**to_input(source, name), **(vars(choices) if choices else {})}

    for info in describe(type(request), "source"):
        values[info.public_name] = map_sources(info, values[info.name], with_choices)
    return fill(message, values)


def _table_choices(inputs: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """What every Input says goes to whichever it fits, and anything else to its own alone."""
    columns, sheets = [], []
    for name, given in inputs.items():
        for entry in given.get("columns", ()):
            everywhere = all(entry in other.get("columns", ()) for other in inputs.values())
            columns.append(entry if everywhere else f"{name}.{entry}")
        if sheet := given.get("sheet"):
            everywhere = all(other.get("sheet") == sheet for other in inputs.values())
            sheets.append(sheet if everywhere else f"{name}={sheet}")
    sheet = ",".join(dict.fromkeys(sheets)) or None
    return {"columns": tuple(dict.fromkeys(columns)), "sheet": sheet}


def _source(given: Mapping[str, Any], role: str) -> Any:
    name = given.get("name", role)
    if "table" in given:
        return given["table"]
    if "text" in given:
        return File(name, given["text"].encode())
    if "dataset" in given:
        return Dataset(given["dataset"])
    if "upload" in given:
        return Dataset(given["upload"], temporary=True, shown_as=name)
    raise InputError(f"{role} needs one of table, text, dataset and upload.")
