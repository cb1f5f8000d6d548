"""Every kind of table, found by its operation or by its columns."""

from collections.abc import Iterable

from ppi.core.results import domains, genes
from ppi.core.results.layout import Columns, Layout

_FILE: Columns = {"file": (str, "A file that was written.")}
# What is saved or on offer. The commands that list it choose the columns.
_LISTINGS = (
    Layout(
        key=("id", "state"),
        short=("id", "state", "operation", "method", "message", "save", "seconds", "created"),
        uncut=("id", "message"),
    ),
    Layout(
        key=("family", "citation"), short=("family", "name", "description"), uncut=("description",)
    ),
    Layout(key=("installed",), uncut=("description",)),
    Layout(key=("kind", "bytes"), uncut=("name",)),
    Layout(("example",), key=("file",), columns=_FILE),
    Layout(
        ("download",),
        key=("file", "database"),
        columns={
            **_FILE,
            "database": (str, "A database that it was made from."),
            "release": (str, "That database's release."),
            "licence": (str, "The terms of its use."),
            "url": (str, "Where it was fetched from."),
            "retrieved": (str, "The day on which it was fetched."),
        },
        short=("file", "database", "release", "licence"),
    ),
)
LAYOUTS = (*domains.LAYOUTS, *genes.LAYOUTS, *_LISTINGS, Layout())
BY_OPERATION = {operation: layout for layout in LAYOUTS for operation in layout.operations}


def layout_of(columns: Iterable[object]) -> Layout:
    """A table is known by its columns, wherever it comes from. The longest key decides."""
    present = set(columns)
    fitting = (layout for layout in LAYOUTS if present.issuperset(layout.key))
    return max(fitting, key=lambda layout: len(layout.key))
