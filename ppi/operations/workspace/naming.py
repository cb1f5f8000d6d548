"""From the names in a request to the store's files."""

import dataclasses
from typing import Any

from ppi.operations.framework.fields import Dataset, fields_of
from ppi.operations.framework.kinds import Kind
from ppi.operations.framework.request import Request
from ppi.store.catalogue import PLAIN_FILE
from ppi.store.files import StoredFile
from ppi.store.store import Store

# By the input that it is given for: a data set, or a saved thing's kind and name.
Names = dict[str, Dataset | tuple[Kind[Any], str]]


def stored_names(request: Request[Any]) -> Names:
    names: Names = {role: s for role, s in request.sources().items() if isinstance(s, Dataset)}
    for info in fields_of(type(request), "stored"):
        if isinstance(name := getattr(request, info.name), str):
            names[info.name] = (info.subject, name)
    return names


def find_stored(names: Names, store: Store) -> dict[str, StoredFile]:
    def find(role: str) -> StoredFile:
        if not isinstance(named := names[role], Dataset):
            kind, name = named
            return kind.catalogue_in(store).file(name, kind.name)
        if named.temporary:
            return dataclasses.replace(store.uploads.file(named.name), name=named.shown_as or role)
        return store.datasets.file(named.name, PLAIN_FILE)

    return {role: find(role) for role in names}
