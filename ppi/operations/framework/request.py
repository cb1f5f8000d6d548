"""What every request has: checks on construction, and a flat form of names and values."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, get_args

from ppi.core.errors import InputError, unknown_name
from ppi.core.methods import Method, options_by_name
from ppi.core.options import OptionInfo, Options, describe, option
from ppi.formats import choices
from ppi.operations.framework.fields import group
from ppi.operations.framework.inputs import checked_sources, gather_sources, map_sources
from ppi.operations.framework.kinds import Kind
from ppi.operations.framework.result import Result

if TYPE_CHECKING:
    from ppi.operations.framework.context import Context

Response = TypeVar("Response")
TABLE_CHOICES = "table_choices"


class TableChoices(Options):
    """The options that every request which reads tables has."""

    columns: tuple[str, ...] = option((), choices.COLUMNS_HELP)
    sheet: str | None = option(None, choices.SHEET_HELP)

    def __post_init__(self) -> None:
        if self.columns:
            object.__setattr__(self, "columns", choices.as_entries(self.columns))
            choices.column_choices(self.columns)  # refuses bad entries before a job is queued
        super().__post_init__()


class Request(Options, Generic[Response]):
    """One thing that a user can ask for. Its docstring is the command's help."""

    # Fields with a default that commands still take by position.
    optional_arguments: ClassVar[tuple[str, ...]] = ()
    # Names in `Result.tables` and their help; each becomes a flag that takes a file to write.
    extra_tables: ClassVar[Mapping[str, str]] = {}
    # For work on the caller's own files, which no server may do.
    local_only: ClassVar[bool] = False
    # False where the sources are no tables, so that there are no columns or sheets to choose.
    reads_tables: ClassVar[bool] = True

    def __init_subclass__(cls, **settings: Any) -> None:
        """A request with a source gains the field `table_choices`."""
        fields = [value for value in vars(cls).values() if isinstance(value, dataclasses.Field)]
        infos = [field.metadata["info"] for field in fields if "info" in field.metadata]
        if cls.reads_tables and any(info.role == "source" for info in infos):
            cls.__annotations__[TABLE_CHOICES] = TableChoices
            setattr(cls, TABLE_CHOICES, group(TableChoices))
        super().__init_subclass__(**settings)

    def run(self, context: Context) -> Response:
        """The work itself. Callers use `execute`."""
        raise NotImplementedError

    def execute(self, context: Context) -> Response:
        """Run, with the chosen columns and sheets and the runtime in force for every reader."""
        chosen = getattr(self, TABLE_CHOICES, None) or TableChoices()
        with choices.choosing(chosen.columns, chosen.sheet, self.sources(), context.runtime):
            response = self.run(context)
            if isinstance(response, Result) and (reads := self.reads()):
                response.summary["read"] = reads | response.summary.get("read", {})
        return response

    def reads(self) -> dict[str, Any]:
        """How each input was read so far. A result gets this unasked, but not a report or model."""
        return choices.choices_in_force().summary()

    def estimated_bytes(self, context: Context) -> int:
        """About the memory that a small request's answer needs, beyond the loaded model."""
        return 0

    def is_quick(self) -> bool:
        """Whether small inputs make it small work, which a server does ahead of its queue."""
        return False

    @classmethod
    def response_type(cls) -> type:
        bases = (base for parent in cls.__mro__ for base in getattr(parent, "__orig_bases__", ()))
        return next(kind for base in bases for kind in get_args(base) if isinstance(kind, type))

    def __post_init__(self) -> None:
        super().__post_init__()
        for info in describe(type(self), "source"):
            object.__setattr__(self, info.name, checked_sources(info, getattr(self, info.name)))
        for info in describe(type(self), "attachment"):
            if getattr(self, info.name) not in (None, *info.choices):
                raise unknown_name(f"`{info.name}` format", getattr(self, info.name), info.choices)
        for info in describe(type(self), "method_options"):
            object.__setattr__(self, info.name, self._checked_method_options(info))

    @classmethod
    def from_flat(cls, *arguments: Any, **values: Any) -> Self:
        """A request from keywords, among them the options of its groups and methods."""
        names = [field.name for field in dataclasses.fields(cls) if not field.kw_only]
        if len(arguments) > len(names) or not values.keys().isdisjoint(names[: len(arguments)]):
            raise InputError(f"Too many arguments. In order, they are: {', '.join(names)}.")
        values |= dict(zip(names, arguments, strict=False))
        for info in describe(cls, "method_options"):
            # None leaves the choice of a method to the default.
            if values.get(info.chosen_by) is None:
                values.pop(info.chosen_by, None)
        for info in describe(cls, "source"):
            gather_sources(info, values)
        # `columns` is both a shared option and, in some requests, the field of a group.
        shared = cls.shared_options().keys() & {info.name for info in describe(cls, "group")}
        own = {
            name: values.pop(name)
            for name in (field.name for field in dataclasses.fields(cls) if field.name in values)
            if name not in shared or isinstance(values[name], Options)
        }
        for info in describe(cls, "text", "source", "stored"):
            if info.required and own.get(info.name) is None:
                raise InputError(f"The request needs `{info.name}`: {info.help}")
        for info in describe(cls, "group"):
            given = own.get(info.name, {})
            given = given.as_dict() if isinstance(given, Options) else given
            flat = {o.name: values.pop(o.name) for o in describe(info.subject) if o.name in values}
            own[info.name] = info.subject.parse({**given, **flat})
        unclaimed, takers = set(values), []
        for info in describe(cls, "method_options"):
            methods = cls.chosen(info, own)
            takers += methods
            taken = {name: values[name] for name in options_by_name(methods) if name in values}
            own[info.name] = {**(own.get(info.name) or {}), **taken}
            unclaimed -= taken.keys()
        if unclaimed:
            raise cls._not_an_option(min(unclaimed), takers)
        return cls(**own)

    def flat_options(self) -> dict[str, Any]:
        """Everything but the inputs, in a form that `from_flat` takes and JSON holds."""
        values = self.as_dict()
        for info in describe(type(self), "group"):
            values |= getattr(self, info.name).as_dict()
        for info in describe(type(self), "text", "attachment", "method_options"):
            values[info.name] = getattr(self, info.name)
        return values

    def inputs(self) -> dict[str, Any]:
        """The sources and the saved things that were given, by names that `from_flat` takes."""
        saved = {info.name: getattr(self, info.name) for info in describe(type(self), "stored")}
        return self.sources() | {name: value for name, value in saved.items() if value is not None}

    def sources(self) -> dict[str, Any]:
        """Each file, table or data set that was given, under a name of its own, the main first."""
        named: dict[str, Any] = {}
        for info in sorted(describe(type(self), "source"), key=lambda info: info.kw_only):
            map_sources(info, getattr(self, info.name), lambda s, name: named.setdefault(name, s))
        return named

    def with_inputs(self, inputs: Mapping[str, Any]) -> Self:
        """A copy in which these take the places of the `inputs()` of the same names."""
        request = copy.copy(self)
        for info in describe(type(self), "source", "stored"):
            vars(request)[info.name] = map_sources(
                info, getattr(self, info.name), lambda given, name: inputs.get(name, given)
            )
        return request

    @classmethod
    def chosen(cls, info: OptionInfo, values: Mapping[str, Any]) -> list[Method[Any]]:
        """The methods that these values choose for a `method_options` field."""
        chooser = next(o for o in describe(cls) if o.name == info.chosen_by)
        names = chooser.checked(values.get(chooser.name, chooser.default))
        return [info.subject[name] for name in ([names] if isinstance(names, str) else names or ())]

    @classmethod
    def method_options_offered(cls) -> dict[str, dict[str, OptionInfo]]:
        """`options_by_name`, of every method that can be chosen."""
        return options_by_name(row for i in describe(cls, "method_options") for row in i.subject)

    @classmethod
    def applicable(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """Keywords for `from_flat`, without those that belong only to methods not chosen."""
        infos = describe(cls, "method_options")
        taken = options_by_name(row for info in infos for row in cls.chosen(info, values))
        foreign = cls.method_options_offered().keys() - taken.keys() - cls.shared_options().keys()
        return {name: value for name, value in values.items() if name not in foreign}

    @classmethod
    def shared_options(cls) -> dict[str, Any]:
        """The default of each of the request's own options and its groups'."""
        groups = [info.subject for info in describe(cls, "group")]
        return {info.name: info.default for options in (cls, *groups) for info in describe(options)}

    def _checked_method_options(self, info: OptionInfo) -> dict[str, Any]:
        """A shared option holds for a method's own of the same name, unless that was given."""
        given, methods = getattr(self, info.name) or {}, self.chosen(info, vars(self))
        if unknown := given.keys() - options_by_name(methods):
            raise self._not_an_option(min(unknown), methods)
        flat, defaults = self.flat_options(), self.shared_options()
        given = {**{name: flat[name] for name in defaults if flat[name] != defaults[name]}, **given}
        checked: dict[str, Any] = {}
        for method in methods:
            parsed = method.parse(own := options_of(method, given))
            checked |= {name: getattr(parsed, name) for name in own}
        return checked

    @classmethod
    def _not_an_option(cls, name: str, chosen: list[Method[Any]]) -> InputError:
        if owners := cls.method_options_offered().get(name):
            subject = " or ".join(method.name for method in chosen) or "the default"
            return InputError(f"`{name}` is no option of {subject}, only of: {', '.join(owners)}.")
        inputs = [info.name for info in describe(cls, "source", "stored", "text", "attachment")]
        known = dict.fromkeys([*inputs, *cls.shared_options(), *options_by_name(chosen)])
        return unknown_name("option", name, known)


class SavingRequest(Request[Result], kw_only=True):
    """A request whose `Result.product` can be saved under a name."""

    saves: ClassVar[Kind[Any]]

    save: str | None = option(None, "Save the outcome under this name.")
    overwrite: bool = option(False, "Replace what is saved under that name.")


def options_of(method: Method[Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the given options that one method declares."""
    return {name: given[name] for name in options_by_name([method]) if name in given}
