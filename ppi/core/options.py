"""Options, declared once. Flags, checks and the listing over gRPC all come from the declaration."""

import dataclasses
import functools
import re
import sys
import typing
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, replace
from types import MappingProxyType, NoneType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    Self,
    TypedDict,
    TypeVar,
    Unpack,
    get_args,
    get_origin,
)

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
    return declare(help, default, limits=limits)


def declare(help: str, default: Any = MISSING, kw_only: Any = MISSING, **declared: Any) -> Any:
    """A field of any role."""
    metadata = {"info": OptionInfo(help, **declared)}
    return dataclasses.field(default=default, kw_only=kw_only, metadata=metadata)


@dataclass(frozen=True)
class OptionInfo:
    """One declared field. What its declaration does not say is filled in when its class is made."""

    help: str
    limits: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    # A request has other fields too, whose role is the name of the function that declares them.
    role: str = "option"
    name: str = ""
    default: Any = None
    annotation: Any = None
    kw_only: bool = True
    # Its type without None, or its items' type if it is `repeated`.
    kind: type = str
    repeated: bool = False
    choices: tuple[str, ...] = ()
    # Its heading in a command's help, and what its help adds for those who call it from code.
    section: str = "Options"
    in_code: str = ""
    # By role: the stored Kind, the group's class, or the method table and the option that chooses.
    subject: Any = None
    chosen_by: str = ""
    # For a source of several files: the names of those that go together.
    parts: tuple[str, ...] = ()

    @property
    def public_name(self) -> str:
        """As a flag and a proto spell it, where `with` is no reserved word."""
        return self.name.removesuffix("_")

    @property
    def required(self) -> bool:
        return self.default is MISSING

    @property
    def meaning(self) -> str:
        """The help, for places that show no signature."""
        return "Required. " * self.required + self.help + self.in_code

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

    declared: ClassVar[tuple[OptionInfo, ...]] = ()

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, kw_only=kw_only)(cls)
        fields = [field for field in dataclasses.fields(cls) if "info" in field.metadata]
        for field in (field for field in fields if field.name in cls.__annotations__):
            field.metadata = MappingProxyType({"info": _completed(field, cls.__module__)})
        cls.declared = tuple(field.metadata["info"] for field in fields)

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


def describe(options: type[Options], *roles: str) -> list[OptionInfo]:
    """The fields that have these roles; by default, the options."""
    return [info for info in options.declared if info.role in (roles or ("option",))]


def _completed(field: dataclasses.Field[Any], module: str) -> OptionInfo:
    info = field.metadata["info"]
    info = replace(info, name=field.name, default=field.default, kw_only=field.kw_only)
    if info.role != "option":  # whose type may name pandas, which is imported only for mypy
        return replace(info, annotation=info.annotation or field.type)
    hint = eval(field.type, vars(sys.modules[module])) if type(field.type) is str else field.type
    kind = get_args(hint)[0] if NoneType in get_args(hint) else hint
    if repeated := get_origin(kind) is tuple:
        kind = get_args(kind)[0]
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    kind = str if choices else kind
    return replace(info, annotation=hint, kind=kind, repeated=repeated, choices=choices)
