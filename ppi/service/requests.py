"""Requests to and from their messages."""

from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf.message import Message

from ppi.core.errors import InputError
from ppi.formats.source import File
from ppi.operations.fields import Dataset, fields_of
from ppi.operations.request import Request
from ppi.operations.submission import check_sendable
from ppi.operations.table import Operation
from ppi.service.messages import fill, read


def read_request(operation: Operation, message: Message) -> Request[Any]:
    """No string in the message becomes a source, so none can be taken for a path."""
    values = read(message)
    for info in fields_of(operation.request, "source"):
        if info.name in values:
            values[info.name] = _source(values[info.name], info.name)
    return operation.request.from_flat(**values)


def fill_request(
    message: Message, request: Request[Any], to_input: Callable[[Any, str], Mapping[str, Any]]
) -> Any:
    """`to_input` gives the fields of an Input for a source and its role, uploading if it must."""
    check_sendable(request)
    values = dict(vars(request))
    for info in fields_of(type(request), "source"):
        if values[info.name] is not None:
            values[info.name] = to_input(values[info.name], info.name)
    message.SetInParent()
    return fill(message, values)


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
