"""Models of an earlier release whose upgrade is a new fit. Each is fitted again only once.

The new fit is kept beside the stored file, which stays as it is for the release that wrote it.
"""

import dataclasses
from contextlib import suppress

from ppi.core.errors import StorageError
from ppi.core.files import atomic_write
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.requests.domains.model_kind import needs_refit, upgraded
from ppi.store.bundle import bundle_bytes, read_bundle, read_manifest, verify_whole
from ppi.store.files import StoredFile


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
    """Where the store is full or read-only, the new fit is returned as bytes."""
    runtime.step(f"Fitting {file.name} again, for this release")
    content = bundle_bytes(upgraded(read_bundle(file), runtime))
    with suppress(StorageError), atomic_write(file.refit_path) as stream:
        stream.write(content)
    return usable_file(file) or File(file.name, content)
