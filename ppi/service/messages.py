"""Plain values to and from any message, by the names of its fields."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable, Mapping
from datetime import UTC
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from ppi.core.errors import InputError


def fill(message: Message, values: Any) -> Any:
    """Set a message from a mapping or a dataclass. None leaves a field out."""
    fields: Any = message.DESCRIPTOR.fields_by_name
    if dataclasses.is_dataclass(values):
        wrapped = _wrapped_field(message, type(values))
        values = {wrapped: values} if wrapped else vars(values)
    for name, value in values.items():
        if value is not None and not _is_empty_extra(name in fields, value):
            _set(message, fields[name], value)
    return message


def read(message: Message) -> dict[str, Any]:
    """The fields that are set."""
    return {field.name: _get(field, value) for field, value in message.ListFields()}


def read_as(message: Message, response: type) -> Any:
    """The inverse of `fill` for a dataclass."""
    import msgspec

    values = read(message)
    wrapped = _wrapped_field(message, response)
    return msgspec.convert(values[wrapped] if wrapped else values, response)


def _wrapped_field(message: Message, value_type: type) -> str | None:
    """The field of a response that holds nothing but a Job or an Item."""
    fields = message.DESCRIPTOR.fields
    held = fields[0].message_type if len(fields) == 1 else None
    return fields[0].name if held and held.name == value_type.__name__ else None


def _is_empty_extra(in_message: bool, value: Any) -> bool:
    return not in_message and isinstance(value, Mapping) and not value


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
            if isinstance(item, str):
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


def _fill_struct(struct: Any, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        _fill_value(struct.fields[str(name)], value)


def _fill_value(target: Any, value: Any) -> None:
    if isinstance(value, str):
        target.string_value = value
    elif isinstance(value, bool):
        target.bool_value = value
    elif isinstance(value, Mapping):
        target.struct_value.SetInParent()
        _fill_struct(target.struct_value, value)
    elif isinstance(value, list | tuple):
        target.list_value.SetInParent()
        for item in value:
            _fill_value(target.list_value.values.add(), item)
    elif value is None or not math.isfinite(value):  # JSON has no NaN
        target.null_value = 0
    else:
        target.number_value = value


def _read_struct(struct: Any) -> dict[str, Any]:
    return {name: _read_value(struct.fields[name]) for name in sorted(struct.fields)}


def _read_value(value: Any) -> Any:
    match value.WhichOneof("kind"):
        case "struct_value":
            return _read_struct(value.struct_value)
        case "list_value":
            return [_read_value(item) for item in value.list_value.values]
        case "number_value":  # which is a double even for a count
            number = value.number_value
            return int(number) if number.is_integer() and abs(number) < 2**53 else number
        case "null_value" | None:
            return None
        case kind:
            return getattr(value, kind)


def _tables() -> Any:
    from ppi.service import tables  # which needs pandas

    return tables


_CONVERTED: dict[str, tuple[Callable[[Any, Any], object], Callable[[Any], Any]]] = {
    "Struct": (_fill_struct, _read_struct),
    "Value": (_fill_value, _read_value),
    "Timestamp": (lambda stamp, time: stamp.FromDatetime(time), lambda s: s.ToDatetime(UTC)),
    "Table": (
        lambda table, frame: _tables().fill_table(table, frame),
        lambda t: _tables().to_frame(t),
    ),
}
