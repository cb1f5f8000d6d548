"""A family's table of methods: the one place where a method is given its name."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from ppi.core.errors import unknown_name
from ppi.core.options import OptionInfo, Options, describe

Function = TypeVar("Function")


@dataclass(frozen=True, kw_only=True)
class Method(Generic[Function]):
    """One row. A family that needs more columns subclasses it."""

    name: str
    function: Function
    description: str
    options: type[Options] = Options
    score: str = ""
    citation: str = ""

    @classmethod
    def of(cls, name: str, function: Callable[..., Any], **more: Any) -> Self:
        """From the type of the function's `options`, and its docstring's opening and labels."""
        text, parameters = inspect.getdoc(function) or "", inspect.signature(function).parameters
        labelled = dict(re.findall(r"^(Score|Source): (.*?)\.$", text, re.MULTILINE | re.DOTALL))
        more |= {"function": function, "options": parameters["options"].annotation}
        description = text.partition("\n\n")[0].replace("\n", " ")
        score, citation = (labelled.get(key, "").replace("\n", " ") for key in ("Score", "Source"))
        return cls(name=name, description=description, score=score, citation=citation, **more)

    def parse(self, values: Mapping[str, Any]) -> Any:
        """This method's options, checked, from what a user gave."""
        return self.options.parse(values, self.name)


def options_by_name(methods: Iterable[Method[Any]]) -> dict[str, dict[str, OptionInfo]]:
    """For each option's name, the methods that have it and how each declares it."""
    declared: dict[str, dict[str, OptionInfo]] = {}
    for method in methods:
        for info in describe(method.options):
            declared.setdefault(info.name, {})[method.name] = info
    return declared


Row = TypeVar("Row", bound=Method[Any])


class MethodTable(Generic[Row]):
    """Iterates over rows, and looks one up by name with a helpful error."""

    def __init__(self, family: str, *rows: Row) -> None:
        self.family = family
        self._rows = {row.name: row for row in rows}

    def __getitem__(self, name: str) -> Row:
        if name not in self._rows:
            raise unknown_name(self.family, name, self._rows)
        return self._rows[name]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows.values())

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._rows)
