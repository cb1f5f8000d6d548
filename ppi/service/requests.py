"""Requests to and from their messages."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf.message import Message

from ppi.core.errors import InputError
from ppi.core.options import Options, describe
from ppi.formats.source import File
from ppi.operations.framework.fields import Dataset
from ppi.operations.framework.request import TABLE_CHOICES, Request, TableChoices
from ppi.operations.table import Operation
from ppi.operations.workspace.submission import check_sendable
from ppi.service.messages import read


def read_request(operation: Operation, message: Message) -> Request[Any]:
    """No string in the message becomes a source, so none can be taken for a path."""
    values = read(message)
    values.pop("typed", None)  # which chooses the response's form, and is no part of the work
    for info in describe(operation.request, "group"):
        values[info.name] = info.subject.parse(values.get(info.name, {}))
    request = operation.request.from_flat(**values)
    inputs = request.sources()  # so far, the fields of each Input
    if hasattr(request, TABLE_CHOICES):
        request = dataclasses.replace(request, **{TABLE_CHOICES: _table_choices(inputs)})
    return request.with_inputs({role: _source(given, role) for role, given in inputs.items()})


def request_values(
    request: Request[Any], to_input: Callable[[Any, str], dict[str, Any]]
) -> dict[str, Any]:
    """`to_input` gives the fields of an Input for a source and its role, uploading if it must."""
    check_sendable(request)
    choices = getattr(request, TABLE_CHOICES, Options()).as_dict()
    inputs = {role: to_input(source, role) | choices for role, source in request.sources().items()}
    return {name.removesuffix("_"): v for name, v in vars(request.with_inputs(inputs)).items()}


def _table_choices(inputs: Mapping[str, Mapping[str, Any]]) -> Any:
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
    return TableChoices(tuple(dict.fromkeys(columns)), sheet)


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
