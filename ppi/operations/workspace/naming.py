"""From the names in a request to the stored files that it reads."""

import dataclasses
from contextlib import suppress
from typing import Any

from ppi.core.errors import StorageError
from ppi.core.files import atomic_write
from ppi.core.options import describe
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework import Kind, Request
from ppi.operations.framework.fields import Dataset
from ppi.operations.requests.domains.model_kind import needs_refit, upgraded
from ppi.store.bundle import bundle_bytes, read_bundle, read_manifest, verify_whole
from ppi.store.catalogue import PLAIN_FILE
from ppi.store.files import StoredFile
from ppi.store.store import Store

# By the input that it is given for: a data set, or a saved thing's kind and name.
Names = dict[str, Dataset | tuple[Kind[Any], str]]


def stored_names(request: Request[Any]) -> Names:
    names: Names = {role: s for role, s in request.sources().items() if isinstance(s, Dataset)}
    for info in describe(type(request), "stored"):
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


def usable_file(file: StoredFile) -> StoredFile | None:
    """The file, or the refit that stands in for it. None if one is needed, and none is whole."""
    if not (file.format_version and needs_refit(read_manifest(file))):
        return file
    with suppress(OSError, StorageError):
        size = file.refit_path.stat().st_size
        verify_whole(kept := dataclasses.replace(file, content=file.refit_path, size_bytes=size))
        return None if needs_refit(read_manifest(kept)) else kept
    return None


def refit(file: StoredFile, runtime: Runtime) -> File:
    """Fit an earlier release's model again, only once: the new fit is kept beside the stored file.

    That file stays as it is for the release that wrote it. Where the store is full or read-only,
    the new fit is returned as bytes.
    """
    runtime.step(f"Fitting {file.name} again, for this release")
    content = bundle_bytes(upgraded(read_bundle(file), runtime))
    with suppress(StorageError), atomic_write(file.refit_path) as stream:
        stream.write(content)
    return usable_file(file) or File(file.name, content)
