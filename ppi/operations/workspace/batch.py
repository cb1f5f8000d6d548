"""A batch: one operation over every combination of data sets, methods and options."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from ppi.core.errors import InputError, LimitError
from ppi.operations.framework import Request
from ppi.operations.framework.fields import DATASET_PREFIX, Dataset
from ppi.operations.table import operation_named

MAX_COMBINATIONS = 10_000


def batch(operation: str, each: Mapping[str, Sequence[Any]], **shared: Any) -> list[Request[Any]]:
    """A request for every combination of the values in `each`, to pass to `submit`.

    An option in either place goes only to the methods that have it. In `save`, `$method` and the
    like stand for that combination's values, and `$number` for its place in the batch.
    """
    request = operation_named(operation).request
    count = 1
    for name, listed in each.items():
        if not isinstance(listed, list | tuple) or not listed:
            raise InputError(f"In a batch, {name} needs a list of values.")
        count *= len(listed)
    if count > MAX_COMBINATIONS:
        raise LimitError(f"A batch may have {MAX_COMBINATIONS:,} combinations, not {count:,}.")
    requests: list[Request[Any]] = []
    seen: set[tuple[Any, ...]] = set()
    used: set[str] = set()
    for places in itertools.product(*(range(len(values)) for values in each.values())):
        chosen = dict(zip(each, places, strict=True))
        values = request.applicable(shared | {name: each[name][at] for name, at in chosen.items()})
        used |= values.keys()
        key = tuple((name, at) for name, at in chosen.items() if name in values)
        if key not in seen:
            seen.add(key)
            if isinstance(values.get("save"), str):
                labels = {name: _label(values.get(name, "")) for name in each}
                values["save"] = _filled(values["save"], labels | {"number": len(seen)})
            requests.append(request.from_flat(**values))
    if unused := (shared.keys() | each.keys()) - used:
        raise InputError(f"No method in the batch has the option {min(unused)}.")
    return requests


def _label(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "-".join(map(_label, value))
    if isinstance(value, Dataset):
        return value.name
    if isinstance(value, str) and value.startswith(DATASET_PREFIX):
        return value.removeprefix(DATASET_PREFIX)
    is_file = isinstance(value, Path) or (isinstance(value, str) and Path(value).is_file())
    return Path(str(value).removesuffix(".gz")).stem if is_file else str(value)


def _filled(template: str, labels: Mapping[str, object]) -> str:
    try:
        return Template(template).substitute(labels)
    except (KeyError, ValueError):
        known = ", ".join(f"${name}" for name in labels)
        raise InputError(f"The name {template!r} can use only {known}.") from None
