"""Which HMMs a request scans with, loaded only if it meets a new sequence."""

from __future__ import annotations

import functools
import sys
from typing import TYPE_CHECKING, Any

from ppi.core.errors import InputError, NotFoundError, StateError
from ppi.core.runtime import Runtime
from ppi.formats.source import File, Source, as_file
from ppi.operations.framework.context import Context
from ppi.operations.framework.loaded import LOADED
from ppi.operations.framework.sources import is_file
from ppi.store.files import StoredFile

if TYPE_CHECKING:
    from ppi.domains.queries.lookup.index import Region
    from ppi.domains.queries.lookup.sequences import Scanner

DEFAULT_HMMS = "hmms"


def scanner_for(hmms: Source | None, context: Context) -> Scanner:
    from ppi.domains.queries.lookup.scanning import scan

    loaded: list[Any] = []

    def scanner(sequence: str) -> list[Region]:
        if not loaded:
            loaded.append(_load(hmms, context))
        return scan(sequence, loaded[0])

    return scanner


def _load(hmms: Any, context: Context) -> Any:
    if hmms is None:
        find = functools.partial(context.store.datasets.file, DEFAULT_HMMS, "file")
        try:
            with context.store.files.using(find) as stored:
                return _load(stored, context)
        except NotFoundError:
            raise StateError(
                "The model does not have this sequence, and there are no HMMs to find its domains "
                f"with. Store Pfam's once: ppi datasets add {DEFAULT_HMMS} Pfam-A.hmm.gz"
            ) from None
    if not is_file(hmms):
        raise InputError("Give a file of HMMs, not a table.", "hmms")
    if not isinstance(hmms, StoredFile):
        return _read(as_file(hmms), context.runtime)[0]
    return LOADED.get(hmms, "HMMs", lambda: _read(hmms))


def _read(file: File, runtime: Runtime | None = None) -> tuple[Any, int]:
    from ppi.formats.hmms import read_hmms

    profiles = read_hmms(file, runtime=runtime)
    return profiles, sum(map(sys.getsizeof, profiles))
