"""The account of a read or a filter, so that nothing is dropped in silence."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

EXAMPLES_KEPT = 3
_EXAMPLE_LENGTH = 120


@dataclass
class Omission:
    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass
class Account:
    """How many rows were taken, and how many were left out for each reason."""

    taken: int = 0
    left_out: dict[str, Omission] = field(default_factory=dict)

    def leave_out(self, reason: str, count: int, examples: Iterable[object] = ()) -> None:
        if not count:
            return
        omission = self.left_out.setdefault(reason, Omission())
        omission.count += int(count)
        wanted = islice(examples, EXAMPLES_KEPT - len(omission.examples))
        omission.examples += [str(example)[:_EXAMPLE_LENGTH] for example in wanted]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)
