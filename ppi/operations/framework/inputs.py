"""A source field's value, which may hold several files, and the name of each file in it.

A lone file is named after its field. Those of a field with several are `sets` and `sets.2`,
`motifs.classes`, or `with.1.interactions`. Jobs, uploads and provenance know only these names.
"""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from ppi.core.errors import InputError
from ppi.core.options import OptionInfo
from ppi.formats.source import File, Source
from ppi.operations.framework.fields import DATASET_PREFIX, Dataset

if TYPE_CHECKING:
    import pandas as pd

# What a caller may give for a source. A collection of strings is a list of genes or proteins.
Input: TypeAlias = "Source | Dataset | Collection[str] | pd.Series"


def checked_sources(info: OptionInfo, value: Any) -> Any:
    """What a caller gave, in the field's shape and with each file as a source."""
    if not info.repeated:
        return None if value is None else _checked_entry(info, value, 1)
    entries = value if _is_list(value) else [] if value is None else [value]
    if info.parts and entries and not _is_list(entries[0]) and not isinstance(entries[0], Mapping):
        entries = [entries]
    return tuple(_checked_entry(info, entry, number) for number, entry in enumerate(entries, 1))


def map_sources(info: OptionInfo, value: Any, convert: Callable[[Any, str], Any]) -> Any:
    """The value, with `convert(source, name)` in the place of each source."""

    def converted(entry: Any, number: int) -> Any:
        names = _names(info, number)
        return tuple(map(convert, entry, names)) if info.parts else convert(entry, names[0])

    if info.repeated:
        return tuple(converted(entry, number) for number, entry in enumerate(value, 1))
    return None if value is None else converted(value, 1)


def gather_sources(info: OptionInfo, values: dict[str, Any]) -> None:
    """Moves a field's files, which `values` has by their own names, under the field's name."""
    if info.public_name in values and info.name not in values:
        values[info.name] = values.pop(info.public_name)
    entries = [values[info.name]] if info.name in values else []
    gathered = len(entries)
    while all(name in values for name in _names(info, len(entries) + 1)):
        names = _names(info, len(entries) + 1)
        if names == [info.name]:
            return
        files = [values.pop(name) for name in names]
        entries.append(files if info.parts else files[0])
    if len(entries) > gathered:
        values[info.name] = entries if info.repeated else entries[0]


def _names(info: OptionInfo, number: int) -> list[str]:
    numbered = info.repeated and (info.parts or number > 1)
    stem = f"{info.public_name}.{number}" if numbered else info.public_name
    return [f"{stem}.{part}" for part in info.parts] or [stem]


def _checked_entry(info: OptionInfo, entry: Any, number: int) -> Any:
    if info.parts and isinstance(entry, Mapping) and entry.keys() == set(info.parts):
        entry = [entry[part] for part in info.parts]
    files, names = entry if info.parts else [entry], _names(info, number)
    if not _is_list(files) or len(files) != len(names) or any(file is None for file in files):
        needed = " and ".join(info.parts) or "a file or a table"
        each = " each time" if info.repeated else ""
        raise InputError(f"`{info.name}` needs {needed}{each}.")
    sources = tuple(map(_as_source, files, names))
    return sources if info.parts else sources[0]


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _as_source(value: Any, role: str) -> Any:
    if isinstance(value, str) and value.startswith(DATASET_PREFIX):
        return Dataset(value.removeprefix(DATASET_PREFIX))
    if isinstance(value, list | tuple | set) and all(isinstance(item, str) for item in value):
        return File(role, "\n".join(sorted(value) if isinstance(value, set) else value).encode())
    if getattr(value, "ndim", None) != 1:
        return value
    # A Series whose index says something holds samples' labels or genes' scores.
    if role.endswith("labels") and hasattr(value, "rename_axis"):
        return value.rename_axis("sample").reset_index(name="label")
    if hasattr(value, "index") and value.index.dtype.kind not in "iu":
        return value.to_frame()
    return _as_source([str(item) for item in value], role)
