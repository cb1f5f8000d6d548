"""Which HMMs a request scans with, loaded only if it meets a new sequence."""

import functools
import sys
from typing import Any

import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError, NotFoundError, StateError
from ppi.core.runtime import Runtime
from ppi.domains.queries.lookup.free_text import Scanner, scan
from ppi.formats.result import Read
from ppi.formats.source import File, Source, as_file, is_file
from ppi.operations.framework import Context
from ppi.operations.framework.loaded import LOADED
from ppi.store.files import StoredFile

DEFAULT_HMMS = "hmms"
HMMS_HELP = (
    "Profile HMMs, or a folder of them, that find a new sequence's domains. "
    f"Default: the data set {DEFAULT_HMMS}."
)


def scanner_of(hmms: Source | None, context: Context, summary: dict[str, Any]) -> Scanner:
    """It tells the summary how the HMMs were read, if they are needed."""

    @functools.cache
    def profiles() -> Any:
        loaded, summary.setdefault("read", {})["hmms"] = _load(hmms, context)
        return loaded

    return lambda sequence: scan(sequence, profiles())


def _load(hmms: Any, context: Context) -> Any:
    if hmms is None:
        find = functools.partial(context.store.datasets.file, DEFAULT_HMMS, "file")
        try:
            with context.store.files.using(find) as stored:
                return _load(stored, context)
        except NotFoundError:
            raise StateError(
                "The model does not have this sequence, and there are no HMMs to scan it "
                f"with. Store Pfam's once: ppi datasets add {DEFAULT_HMMS} Pfam-A.hmm.gz"
            ) from None
    if not is_file(hmms):
        raise InputError("Give a file of HMMs, not a table.", "hmms")
    if isinstance(hmms, StoredFile):
        return LOADED.get(hmms, "HMMs", lambda: _read(hmms))
    return _read(as_file(hmms), context.runtime)[0]


def _read(file: File, runtime: Runtime | None = None) -> tuple[Any, int]:
    from ppi.formats.hmms import read_hmms

    profiles = read_hmms(file, runtime=runtime)
    read = Read(pd.DataFrame(), Account(len(profiles)), "hmmer", file.name, unit="HMM")
    return (profiles, read.summary()), sum(map(sys.getsizeof, profiles))
