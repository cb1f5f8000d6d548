"""Options, declared once. Flags, checks and the listing over gRPC all come from the declaration."""

import dataclasses
import functools
import re
import sys
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from types import NoneType
from typing import Annotated, Any, Literal, Self, TypedDict, TypeVar, Unpack, get_args, get_origin

import msgspec

from ppi.core.errors import InputError, unknown_name

T = TypeVar("T")


class Range(TypedDict, total=False):
    at_least: float
    above: float
    at_most: float
    below: float


_CONSTRAINTS = {"at_least": "ge", "above": "gt", "at_most": "le", "below": "lt"}
# What JSON and a protobuf Struct hold exactly. It keeps NaN and infinity out too.
_LARGEST = {int: 2**53 - 1, float: sys.float_info.max}


def option(default: T, help: str, **limits: Unpack[Range]) -> T:
    """A field of an `Options` dataclass. Its choices, if any, are a `Literal` annotation."""
    return dataclasses.field(default=default, metadata={"help": help, "limits": limits})


@dataclass(frozen=True)
class OptionInfo:
    """One declared option. `kind` is its type without None, or its items' type if `repeated`."""

    name: str
    kind: type
    repeated: bool
    choices: tuple[str, ...]
    default: Any
    help: str
    limits: Mapping[str, float]
    annotation: Any

    @property
    def range(self) -> str:
        return " and ".join(f"{k.replace('_', ' ')} {v:.12g}" for k, v in self.limits.items())

    @property
    def stated_default(self) -> str:
        """The default as help gives it; empty where it is off, empty or not set."""
        if self.default is None or self.default is False:
            return ""
        items = self.default if self.repeated else [self.default]
        return ",".join(f"{item:.12g}" if type(item) is float else str(item) for item in items)

    def checked(self, value: Any) -> Any:
        """The value as the declared type: 3 for 3.0, a tuple for a list."""
        if hasattr(value, "tolist"):  # numpy scalars and arrays
            value = value.tolist()
        if self.repeated and isinstance(value, str | int | float):
            value = (value,)
        if value is None and self.default == ():
            return ()
        try:
            return msgspec.convert(value, self._constrained, strict=False)
        except msgspec.ValidationError as error:
            for item in value if isinstance(value, list | tuple) else (value,):
                if self.choices and isinstance(item, str) and item not in self.choices:
                    raise unknown_name(f"`{self.name}`", item, self.choices) from None
            if self.limits and re.search("[<>]", str(error)):
                raise InputError(f"`{self.name}` must be {self.range}, not {value}.") from None
            raise InputError(f"`{self.name}` cannot be {value!r}. {error}.") from None

    @functools.cached_property
    def _constrained(self) -> Any:
        """The annotation with the range, for msgspec to enforce."""
        if self.kind not in _LARGEST:
            return self.annotation
        limits: dict[str, Any] = {_CONSTRAINTS[name]: at for name, at in self.limits.items()}
        if not limits.keys() & {"ge", "gt"}:
            limits["ge"] = -_LARGEST[self.kind]
        if not limits.keys() & {"le", "lt"}:
            limits["le"] = _LARGEST[self.kind]
        item: Any = Annotated[self.kind, msgspec.Meta(**limits)]
        whole = tuple[item, ...] if self.repeated else item
        return whole | None if NoneType in get_args(self.annotation) else whole


@typing.dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Options:
    """Every subclass is a frozen dataclass, whose `option` fields are checked on construction."""

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, kw_only=kw_only)(cls)

    def __post_init__(self) -> None:
        for info in describe(type(self)):
            value = getattr(self, info.name)
            if value is not info.default:
                object.__setattr__(self, info.name, info.checked(value))

    @classmethod
    def parse(cls, values: Mapping[str, Any], owner: str = "") -> Self:
        """From names and values that a user gave; `owner` names the method in messages."""
        known = [info.name for info in describe(cls)]
        if unknown := values.keys() - known:
            raise unknown_name(f"{owner} option".strip(), min(unknown), known)
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        return {info.name: getattr(self, info.name) for info in describe(type(self))}


@functools.cache
def _described(options: type) -> tuple[OptionInfo, ...]:
    fields = (field for field in dataclasses.fields(options) if "limits" in field.metadata)
    return tuple(_info(field, _annotation(options, field)) for field in fields)


def describe(options: type) -> tuple[OptionInfo, ...]:
    """The fields of a dataclass that were declared with `option`."""
    return _described(options)


def _info(field: dataclasses.Field[Any], annotation: Any) -> OptionInfo:
    kind = get_args(annotation)[0] if NoneType in get_args(annotation) else annotation
    if repeated := get_origin(kind) is tuple:
        kind = get_args(kind)[0]
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    declared = {"default": field.default, "annotation": annotation, **field.metadata}
    return OptionInfo(field.name, str if choices else kind, repeated, choices, **declared)


def _annotation(options: type, field: dataclasses.Field[Any]) -> Any:
    """One field's type. Its neighbours may name pandas, which is imported only for mypy."""
    if not isinstance(field.type, str):
        return field.type
    owner = next(c for c in options.__mro__ if field.name in vars(c).get("__annotations__", {}))
    return eval(field.type, vars(sys.modules[owner.__module__]))
