"""Saving a thing of an earlier format anew on its first use, since its upgrade may take long."""

import io
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ppi.core.errors import LimitError, StorageError
from ppi.core.runtime import Runtime, Work
from ppi.operations.framework.kinds import Kind, Product
from ppi.store.bundle import FORMAT_VERSION, read_bundle, write_bundle
from ppi.store.files import StoredFile
from ppi.store.store import Store


class Upgrades:
    """An upgrade may fit a model again, so a server sets `run` to use one of its workers."""

    def __init__(self) -> None:
        self.run: Callable[[Work, Any], Any] = lambda work, argument: work(argument, Runtime())
        self._lock = threading.Lock()
        # Where saving failed, the upgrade is done in memory at each load.
        self._tried: set[StoredFile] = set()

    def is_due(self, store: Store, kind: Kind[Any], file: StoredFile) -> bool:
        outdated = kind.upgrade is not Kind.upgrade and file.format_version != FORMAT_VERSION
        return outdated and not store.database.read_only and file not in self._tried

    def make(self, store: Store, kind: Kind[Any], name: str) -> None:
        """The new file takes the old one's place in one transaction, so a kill loses nothing."""
        catalogue = kind.catalogue_in(store)
        if not self.is_due(store, kind, catalogue.file(name, kind.name)):
            return
        with self._lock, store.files.using(lambda: catalogue.file(name, kind.name)) as old:
            if not self.is_due(store, kind, old):  # another thread came first
                return
            content, details = self.run(_upgraded, (kind, old))
            with (
                suppress(LimitError, StorageError),
                store.files.adding(name, content, FORMAT_VERSION) as new,
            ):
                catalogue.swap(old, new, details)
            self._tried.add(old)


def _upgraded(call: tuple[Kind[Any], StoredFile], runtime: Runtime) -> tuple[bytes, dict[str, Any]]:
    kind, old = call
    product, stream = Product(kind, kind.from_bundle(read_bundle(old), old.name)), io.BytesIO()
    write_bundle(product.bundle(), stream)
    return stream.getvalue(), product.details()
