"""Plain values to and from any message, by the names of its fields."""

import dataclasses
import json
from datetime import UTC
from typing import Any

import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message

from ppi.core.errors import InputError

# Protos only gain fields: where one took a single value, the further ones go in `more_NAME`.
_MORE = "more_"


def fill(message: Any, value: Any) -> Any:
    """Set a message from what `read` gives, or from a dataclass. None leaves a field out."""
    message.SetInParent()
    match message.DESCRIPTOR.name:
        case "Struct" | "Value":  # which hold what JSON does, so NaN becomes null
            text = msgspec.json.encode(value, enc_hook=lambda scalar: scalar.item())
            json_format.ParseDict(msgspec.json.decode(text), message)
        case "Timestamp":
            message.FromDatetime(value)
        case "Table":
            from ppi.service.tables import fill_table  # which needs pandas

            fill_table(message, value)
        case _ if wrapped := _wrapped(message, type(value)):
            fill(wrapped, value)
        case _ if isinstance(value, tuple):  # of files that go together
            fill(
                message, {f.name: v for f, v in zip(message.DESCRIPTOR.fields, value, strict=True)}
            )
        case _:
            fields = message.DESCRIPTOR.fields_by_name
            for name, item in (vars(value) if dataclasses.is_dataclass(value) else value).items():
                if _MORE + name in fields:
                    _set(message, fields[_MORE + name], item[1:])
                    item = next(iter(item), None)
                if item is not None and name in fields:
                    _set(message, fields[name], item)
    return message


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
            from ppi.service.tables import to_frame

            return to_frame(message)
    values = {field.name: _get(field, value) for field, value in message.ListFields()}
    for name in [name.removeprefix(_MORE) for name in values if name.startswith(_MORE)]:
        values[name] = [*([values[name]] if name in values else []), *values.pop(_MORE + name)]
    return values


def read_as(message: Message, response: type) -> Any:
    """The inverse of `fill` for a dataclass."""
    return msgspec.convert(read(_wrapped(message, response) or message), response)


def _wrapped(message: Message, value_type: type) -> Any:
    """The Job or the Item in a response that holds nothing else."""
    fields = message.DESCRIPTOR.fields
    held = fields[0].message_type if len(fields) == 1 else None
    return getattr(message, fields[0].name) if held and held.name == value_type.__name__ else None


def _set(message: Message, field: Any, value: Any) -> None:
    target = getattr(message, field.name)
    if field.message_type is None:
        try:
            if field.is_repeated:
                target.extend(value)
            else:
                prefix = field.enum_type and _prefix(field.enum_type)
                setattr(message, field.name, prefix + value.upper() if prefix else value)
        except (TypeError, ValueError) as error:
            raise InputError(f"{field.name} cannot be sent: {error}.") from error
    elif not field.is_repeated:
        fill(target, value)
    elif hasattr(target, "add"):
        for item in value:
            fill(target.add(), item)
    elif field.message_type.fields_by_name["value"].message_type:
        for key, item in value.items():
            fill(target[key], item)
    else:
        target.update(value)


def _get(field: Any, value: Any) -> Any:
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
