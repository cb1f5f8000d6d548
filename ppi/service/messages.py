"""Plain values to and from any message, by the names of its fields."""

import dataclasses
import functools
import json
from collections.abc import Callable
from datetime import UTC
from typing import Any

import msgspec
from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from ppi.core.errors import InputError

# Protos only gain fields: where one took a single value, the further ones go in `more_NAME`.
_MORE = "more_"


def fill(message: Message, values: Any) -> Any:
    """Set a message from a mapping or a dataclass. None leaves a field out."""
    fields: Any = message.DESCRIPTOR.fields_by_name
    if dataclasses.is_dataclass(values):
        wrapped = _wrapped_field(message, type(values))
        values = {wrapped: values} if wrapped else vars(values)
    for name, value in values.items():
        if _MORE + name in fields:
            _set(message, fields[_MORE + name], value[1:])
            value = next(iter(value), None)
        # A Result has `tables` and `files` even where its message has no field for them.
        if value is not None and (name in fields or value != {}):
            _set(message, fields[name], value)
    return message


def read(message: Message) -> dict[str, Any]:
    """The fields that are set."""
    values = {field.name: _get(field, value) for field, value in message.ListFields()}
    for name in [name.removeprefix(_MORE) for name in values if name.startswith(_MORE)]:
        values[name] = [*([values[name]] if name in values else []), *values.pop(_MORE + name)]
    return values


def read_as(message: Message, response: type) -> Any:
    """The inverse of `fill` for a dataclass."""
    values = read(message)
    wrapped = _wrapped_field(message, response)
    return msgspec.convert(values[wrapped] if wrapped else values, response)


def _wrapped_field(message: Message, value_type: type) -> str | None:
    """The field of a response that holds nothing but a Job or an Item."""
    fields = message.DESCRIPTOR.fields
    held = fields[0].message_type if len(fields) == 1 else None
    return fields[0].name if held and held.name == value_type.__name__ else None


@functools.cache
def _is_map(field: FieldDescriptor) -> bool:
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def _set(message: Message, field: FieldDescriptor, value: Any) -> None:
    if field.message_type is None:
        try:
            if field.enum_type:
                prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
                value = field.enum_type.values_by_name[prefix + value.upper()].number
            if field.is_repeated:
                getattr(message, field.name).extend(value)
            else:
                setattr(message, field.name, value)
        except (TypeError, ValueError) as error:
            raise InputError(f"{field.name} cannot be sent: {error}.") from error
        return
    target = getattr(message, field.name)
    if _is_map(field):
        for key, item in value.items():
            if isinstance(item, str | bytes):
                target[key] = item
            else:
                _set_message(target[key], item)
    elif field.is_repeated:
        for item in value:
            _set_message(target.add(), item)
    else:
        _set_message(target, value)


def _set_message(target: Any, value: Any) -> None:
    target.SetInParent()
    _CONVERTED.get(target.DESCRIPTOR.name, (fill,))[0](target, value)


def _get(field: FieldDescriptor, value: Any) -> Any:
    if field.enum_type:
        if (member := field.enum_type.values_by_number.get(value)) is None:
            raise InputError(f"{field.name} cannot be {value}.")
        prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
        return member.name.removeprefix(prefix).lower()
    if _is_map(field):
        return {key: _get_item(item) for key, item in value.items()}
    return [_get_item(item) for item in value] if field.is_repeated else _get_item(value)


def _get_item(value: Any) -> Any:
    if not isinstance(value, Message):
        return value
    return _CONVERTED.get(value.DESCRIPTOR.name, (fill, read))[1](value)


def _fill_json(target: Any, value: Any) -> None:
    """A Struct or a Value holds what JSON does, so NaN becomes null."""
    plain = msgspec.json.decode(msgspec.json.encode(value, enc_hook=lambda scalar: scalar.item()))
    json_format.ParseDict(plain, target)


def _read_json(message: Message) -> Any:
    def number(text: str) -> float:  # which is a double even for a count
        return int(value) if (value := float(text)).is_integer() and abs(value) < 2**53 else value

    try:
        text = json_format.MessageToJson(message, indent=None, sort_keys=True)
    except ValueError as error:
        raise InputError(f"An option cannot be read: {error}") from error
    return json.loads(text, parse_float=number)


def _tables(function: str, *arguments: Any) -> Any:
    from ppi.service import tables  # which needs pandas

    return getattr(tables, function)(*arguments)


_CONVERTED: dict[str, tuple[Callable[[Any, Any], object], Callable[[Any], Any]]] = {
    "Struct": (_fill_json, _read_json),
    "Value": (_fill_json, _read_json),
    "Timestamp": (lambda stamp, time: stamp.FromDatetime(time), lambda s: s.ToDatetime(UTC)),
    "Table": (functools.partial(_tables, "fill_table"), functools.partial(_tables, "to_frame")),
}
