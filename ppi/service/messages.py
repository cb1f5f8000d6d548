"""Plain values to and from any message, by the names of its fields."""

import dataclasses
import json
from datetime import UTC
from typing import Any

import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from ppi.core.errors import InputError
from ppi.service.tables import to_frame, to_message

# Protos only gain fields: where one took a single value, the further ones go in `more_NAME`.
_MORE = "more_"


def message_of(kind: Any, value: Any) -> Any:
    """A message of a class, from what `read` gives or from a dataclass. None leaves a field out."""
    fields = {field.name: field for field in kind.DESCRIPTOR.fields}
    match kind.DESCRIPTOR.name:
        case "Struct" | "Value":  # which hold what JSON does, so NaN becomes null
            text = msgspec.json.encode(value, enc_hook=lambda scalar: scalar.item())
            return json_format.ParseDict(msgspec.json.decode(text), kind())
        case "Timestamp":
            return value
        case "Table":
            return to_message(value)
    if isinstance(value, tuple):  # of files that go together
        value = dict(zip(fields, value, strict=True))
    elif name := _wrapping_field(kind, type(value)):
        value = {name: value}
    values = dict(vars(value) if dataclasses.is_dataclass(value) else value)
    for name in [name for name in values if _MORE + name in fields and values[name] is not None]:
        values[name], *values[_MORE + name] = values[name] or [None]
    given = {n: _encoded(f, values[n]) for n, f in fields.items() if values.get(n) is not None}
    try:
        return kind(**given)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {kind.__name__} cannot be sent: {error}.") from error


def read(message: Any) -> Any:
    """A JSON value, a time, a DataFrame, or else a dict of the fields that are set."""
    match isinstance(message, Message) and message.DESCRIPTOR.name:
        case False:
            return message
        case "Struct" | "Value":
            return _read_json(message)
        case "Timestamp":
            return message.ToDatetime(UTC)
        case "Table":
            return to_frame(message)
    values = {field.name: _decoded(field, value) for field, value in message.ListFields()}
    for name in [name.removeprefix(_MORE) for name in values if name.startswith(_MORE)]:
        values[name] = [*([values[name]] if name in values else []), *values.pop(_MORE + name)]
    return values


def read_as(message: Message, response: type) -> Any:
    """The inverse of `message_of` for a dataclass."""
    values = read(message)
    return msgspec.convert(values.get(_wrapping_field(message, response), values), response)


def _wrapping_field(message: Any, value_type: type) -> str | None:
    """That of the Job or the Item, in a response that holds nothing else."""
    fields = message.DESCRIPTOR.fields
    held = fields[0].message_type if len(fields) == 1 else None
    return fields[0].name if held and held.name == value_type.__name__ else None


def _encoded(field: Any, value: Any) -> Any:
    if not (held := field.message_type):
        return _prefix(field.enum_type) + value.upper() if field.enum_type else value
    if held.GetOptions().map_entry:
        return {key: _encoded(held.fields_by_name["value"], item) for key, item in value.items()}
    kind = GetMessageClass(held)
    return [message_of(kind, v) for v in value] if field.is_repeated else message_of(kind, value)


def _decoded(field: Any, value: Any) -> Any:
    if field.enum_type:
        if (member := field.enum_type.values_by_number.get(value)) is None:
            raise InputError(f"{field.name} cannot be {value}.")
        return member.name.removeprefix(_prefix(field.enum_type)).lower()
    if field.is_repeated and hasattr(value, "items"):
        return {key: read(item) for key, item in value.items()}
    return list(map(read, value)) if field.is_repeated else read(value)


def _prefix(enum: Any) -> str:
    return enum.values[0].name.removesuffix("UNSPECIFIED")


def _read_json(message: Message) -> Any:
    def number(text: str) -> float:  # which is a double even for a count
        return int(value) if (value := float(text)).is_integer() and abs(value) < 2**53 else value

    try:
        text = json_format.MessageToJson(message, indent=None, sort_keys=True)
    except ValueError as error:
        raise InputError(f"An option cannot be read: {error}") from error
    return json.loads(text, parse_float=number)
