"""Requests to and from their messages."""

from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf.message import Message

from ppi.core.errors import InputError
from ppi.formats.source import File
from ppi.operations.framework.fields import Dataset, FieldInfo, fields_of
from ppi.operations.framework.inputs import map_sources, named_sources
from ppi.operations.framework.request import TABLE_CHOICES, Request
from ppi.operations.table import Operation
from ppi.operations.workspace.submission import check_sendable
from ppi.service.messages import fill, read


def read_request(operation: Operation, message: Message) -> Request[Any]:
    """No string in the message becomes a source, so none can be taken for a path."""
    values = read(message)
    inputs: dict[str, Any] = {}
    for info in fields_of(operation.request, "source"):
        first = values.pop(info.public_name, [])
        entries = first if isinstance(first, list) else [first]
        if info.parts:
            entries = [[entry.get(part, {}) for part in info.parts] for entry in entries]
        if entries:
            given = entries if info.repeated else entries[0]
            inputs |= named_sources(info, given)
            values[info.name] = map_sources(info, given, _source)
    for info in fields_of(operation.request, "group"):
        if info.name in values:
            values[info.name] = info.subject.parse(values[info.name])
    if choices := _table_choices(inputs):
        values[TABLE_CHOICES] = choices
    return operation.request.from_flat(**values)


def fill_request(
    message: Message, request: Request[Any], to_input: Callable[[Any, str], Mapping[str, Any]]
) -> Any:
    """`to_input` gives the fields of an Input for a source and its role, uploading if it must."""
    check_sendable(request)
    values = dict(vars(request))
    choices = values.pop(TABLE_CHOICES, None)
    chosen = {name: value for name, value in vars(choices).items() if value} if choices else {}

    def with_choices(source: Any, name: str) -> dict[str, Any]:
        return {**to_input(source, name), **chosen}

    for info in fields_of(type(request), "source"):
        if inputs := map_sources(info, values.pop(info.name), with_choices):
            values |= _input_fields(info, inputs)
    message.SetInParent()
    return fill(message, values)


def _input_fields(info: FieldInfo, inputs: Any) -> dict[str, Any]:
    name, entries = info.public_name, inputs if info.repeated else [inputs]
    if info.parts:
        entries = [dict(zip(info.parts, entry, strict=True)) for entry in entries]
    return {name: entries if info.repeated else entries[0]}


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
    choices = {"columns": list(dict.fromkeys(columns)), "sheet": ",".join(dict.fromkeys(sheets))}
    return {name: value for name, value in choices.items() if value}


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
