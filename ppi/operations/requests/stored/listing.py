"""The methods and solvers on offer, with their options."""

from dataclasses import dataclass, field
from typing import Any

from ppi.core.errors import unknown_name
from ppi.core.methods import MethodTable
from ppi.core.options import OptionInfo, describe, option
from ppi.operations.framework import Context, Request
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS

_TYPE_NAMES = {bool: "boolean", int: "integer", float: "number", str: "string"}


@dataclass(frozen=True)
class OptionListing:
    name: str
    type: str
    help: str = ""
    default_value: Any = None
    range: str = ""
    choices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class MethodListing:
    family: str
    name: str
    description: str = ""
    score: str = ""
    citation: str = ""
    options: list[OptionListing] = field(default_factory=list)


@dataclass(frozen=True)
class MethodList:
    methods: list[MethodListing] = field(default_factory=list)


@dataclass(frozen=True)
class SolverListing:
    name: str
    description: str = ""
    installed: bool = False


@dataclass(frozen=True)
class SolverList:
    solvers: list[SolverListing] = field(default_factory=list)


class ListMethodsRequest(Request[MethodList]):
    """List the methods of every family, with their options."""

    family: str | None = option(None, "Only this family.")

    def run(self, context: Context) -> MethodList:
        tables = _families()
        if self.family is not None and self.family not in tables:
            raise unknown_name("family", self.family, tables)
        return MethodList(
            [
                MethodListing(
                    *(family, row.name, row.description, row.score, row.citation),
                    [_listed(info) for info in describe(row.options)],
                )
                for family, table in tables.items()
                if self.family in (None, family)
                for row in table
            ]
        )


class ListSolversRequest(Request[SolverList]):
    """List the LP solvers, and whether each is installed."""

    def run(self, context: Context) -> SolverList:
        from ppi_solvers.backends.table import all_backends

        rows = [SolverListing(row.name, row.description, row.installed()) for row in all_backends()]
        return SolverList(rows)


def _families() -> dict[str, MethodTable[Any]]:
    requests = [row.request for row in OPERATIONS.values() if row.name in JOB_OPERATIONS]
    tables = [info.subject for r in requests for info in describe(r, "method_options")]
    return {table.family: table for table in tables}


def _listed(info: OptionInfo) -> OptionListing:
    kind = f"list of {_TYPE_NAMES[info.kind]}" if info.repeated else _TYPE_NAMES[info.kind]
    default = list(info.default) if isinstance(info.default, tuple) else info.default
    return OptionListing(info.name, kind, info.help, default, info.range, list(info.choices))
