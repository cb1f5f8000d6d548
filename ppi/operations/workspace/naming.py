"""From the names in a request to the store's files."""

import dataclasses
from collections.abc import Callable
from typing import Any

from ppi.operations.framework.fields import Dataset, fields_of
from ppi.operations.framework.request import Request
from ppi.store.files import StoredFile
from ppi.store.store import Store


def names_stored(request: Request[Any]) -> bool:
    saved = request.given(fields_of(type(request), "stored")).values()
    return any(isinstance(value, str) for value in saved) or any(
        isinstance(value, Dataset) for value in request.sources().values()
    )


def find_stored(request: Request[Any], open_store: Callable[[], Store]) -> dict[str, StoredFile]:
    """The file for each field that names a data set or a saved thing."""
    found = {}
    for name, value in request.sources().items():
        if isinstance(value, Dataset) and value.temporary:
            upload = open_store().uploads.file(value.name)
            found[name] = dataclasses.replace(upload, name=value.shown_as or name)
        elif isinstance(value, Dataset):
            found[name] = open_store().datasets.file(value.name, "file")
    for info in fields_of(type(request), "stored"):
        if isinstance(value := getattr(request, info.name), str):
            found[info.name] = info.subject.catalogue_in(open_store()).file(
                value, info.subject.name
            )
    return found
