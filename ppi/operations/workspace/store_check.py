"""Verifying a store, and giving the files that have no record a name again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppi.core.errors import PpiError, StorageError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework import Kind
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.operations.requests.genes.classification import CLASSIFIER
from ppi.operations.requests.genes.gene_sets import GENE_SETS
from ppi.store.bundle import looks_like_bundle, read_bundle, verify_whole
from ppi.store.catalogue import PLAIN_FILE, Catalogue
from ppi.store.files import StoredFile, sha256_of
from ppi.store.store import Store

_KINDS: dict[str, Kind[Any]] = {kind.name: kind for kind in (MODEL, CLASSIFIER, GENE_SETS)}


@dataclass(frozen=True)
class Finding:
    """`state` is "damaged" or "recovered"."""

    state: str
    name: str
    file: str
    message: str


def check_store(store: Store, runtime: Runtime) -> list[Finding]:
    """Nothing is deleted."""
    store.database.verify()
    return [*_recover(store, runtime), *_find_damage(store, runtime)]


def _find_damage(store: Store, runtime: Runtime) -> Iterator[Finding]:
    files = store.files.in_use()
    for number, file in enumerate(files):
        runtime.step("Verifying", number, len(files))
        try:
            verify_whole(file)
        except StorageError as error:
            if store.files.is_in_use(file.id):  # and not deleted meanwhile
                yield Finding("damaged", file.name, file.id, str(error))


def _recover(store: Store, runtime: Runtime) -> Iterator[Finding]:
    paths = [store.files.folder / file_id for file_id in store.files.nameless()]
    # Of two that were saved under one name, the later gets it.
    for number, path in enumerate(sorted(paths, key=lambda path: -path.stat().st_mtime)):
        runtime.step("Naming files", number, len(paths))
        try:
            yield _name_again(store, path)
        except (PpiError, OSError) as error:
            yield Finding("damaged", "", path.name, f"It has no record, and is left alone: {error}")


def _name_again(store: Store, path: Path) -> Finding:
    name, size = f"recovered-{path.name[:8]}", path.stat().st_size
    if not looks_like_bundle(path):
        file = StoredFile(name, path, size, sha256_of(path))
        store.datasets.put(name, PLAIN_FILE, file, {})
        return Finding("recovered", name, path.name, "A data set, or an input of a job.")
    bundle = read_bundle(File(path.name, path))
    file = StoredFile(name, path, size, format_version=bundle.format_version)
    if bundle.kind not in _KINDS:
        job = store.jobs.add_recovered(file, _request_in(bundle.metadata))
        return Finding("recovered", job.id, path.name, f"A result. See: ppi jobs wait {job.id}")
    kind = _KINDS[bundle.kind]
    details = kind.describe(kind.from_bundle(bundle, path.name))
    catalogue = kind.catalogue_in(store)
    with store.database.transaction():
        if saved_as := _request_in(bundle.metadata).get("save"):
            name = saved_as if _is_vacant(catalogue, saved_as) else f"{saved_as[:150]}-{name}"
        catalogue.put(name, kind.name, file, details, overwrite=name == saved_as)
    return Finding("recovered", name, path.name, f"A {kind.name}.")


def _request_in(metadata: Mapping[str, Any]) -> dict[str, Any]:
    return metadata.get("summary", metadata).get("provenance", {}).get("request", {})


def _is_vacant(catalogue: Catalogue, name: str) -> bool:
    """An older index may give the name to a file that was replaced since."""
    return name not in catalogue or not catalogue.file(name).content.exists()
