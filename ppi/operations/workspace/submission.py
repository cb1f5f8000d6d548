"""Turning requests into queued jobs: all of a batch or none, and once however often it is sent."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from ppi.core.errors import AlreadyExistsError, InputError
from ppi.core.options import describe
from ppi.core.runtime import Runtime
from ppi.operations.framework import Request, Result, SavingRequest
from ppi.operations.framework.fields import Dataset
from ppi.operations.framework.sources import chunks_of, to_file
from ppi.operations.table import JOB_OPERATIONS, operation_of
from ppi.operations.workspace.limits import Limits
from ppi.operations.workspace.naming import find_stored, stored_names
from ppi.store.files import StoredFile
from ppi.store.jobs import UNFINISHED, Job
from ppi.store.store import Store

MAX_REQUEST_ID_LENGTH = 200
MAX_BRIEF_BYTES = 16 * 2**20


def submit(
    store: Store,
    requests: Sequence[Request[Result]],
    request_id: str,
    limits: Limits,
    runtime: Runtime | None,
) -> list[Job]:
    check_batch(requests)
    if len(request_id) > MAX_REQUEST_ID_LENGTH:
        raise InputError(f"A request id may have {MAX_REQUEST_ID_LENGTH} characters at most.")
    limits.check_queue(len(requests))
    with ExitStack() as copies:
        copied = _copy_in(store, requests, copies, runtime)
        store.files.check_room()
        # In one transaction, so that nothing is deleted between finding it and holding it.
        with store.database.transaction():
            inputs = [
                own | find_stored(stored_names(request), store)
                for request, own in zip(requests, copied, strict=True)
            ]
            fingerprint = _fingerprint(requests, inputs) if request_id else ""
            if earlier := store.jobs.submitted_as(request_id, fingerprint):
                return earlier
            limits.check_queue(store.jobs.count(UNFINISHED) + len(requests))
            jobs = []
            for request, files in zip(requests, inputs, strict=True):
                _check_name(store, request)
                name, options = operation_of(request).name, request.flat_options()
                brief = _is_brief(request, files)
                jobs.append(store.jobs.add(name, options, files, request_id, fingerprint, brief))
    store.jobs.announce_change()
    return jobs


def check_batch(requests: Sequence[Request[Any]]) -> None:
    if not requests:
        raise InputError("A batch needs at least one job.")
    for request in requests:
        if (name := operation_of(request).name) not in JOB_OPERATIONS:
            raise InputError(f"{name} does not run as a job.")
        check_sendable(request)
    names = Counter(r.save for r in requests if isinstance(r, SavingRequest) and r.save)
    for saved, count in names.items():
        if count > 1:
            raise AlreadyExistsError(
                f"{count} jobs of the batch would save {saved!r}. Put $number in the name."
            )


def check_sendable(request: Request[Any]) -> None:
    for info in describe(type(request), "stored"):
        if not isinstance(getattr(request, info.name), str | None):
            raise InputError(f"A job or a server needs {info.name} by name: save it first.")


def _is_brief(request: Request[Any], inputs: dict[str, StoredFile]) -> bool:
    """Whether it may pass the queue, on the worker that is kept for that."""
    size = sum(inputs[role].size_bytes for role in request.sources())
    return request.is_quick() and size <= MAX_BRIEF_BYTES


def _copy_in(
    store: Store, requests: Sequence[Request[Result]], copies: ExitStack, runtime: Runtime | None
) -> list[dict[str, StoredFile]]:
    """Store the sources that are not stored yet, each once however many requests share it."""
    known: dict[int, StoredFile] = {}

    def copy(source: Any, role: str) -> StoredFile:
        if id(source) not in known:
            file = to_file(source, role)
            adding = store.files.adding(file.name, chunks_of(file, runtime), None)
            known[id(source)] = copies.enter_context(adding)
        return known[id(source)]

    return [
        {role: copy(s, role) for role, s in request.sources().items() if not isinstance(s, Dataset)}
        for request in requests
    ]


def _fingerprint(requests: Sequence[Request[Result]], inputs: list[dict[str, StoredFile]]) -> str:
    """An input counts by its content and not by its name, which may have passed to another."""
    described = [
        (
            operation_of(request).name,
            # A retry may need `overwrite` for the files that the first try wrote.
            request.flat_options() | {"overwrite": None},
            {role: file.sha256 or file.id for role, file in files.items()},
        )
        for request, files in zip(requests, inputs, strict=True)
    ]
    return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()


def _check_name(store: Store, request: Request[Result]) -> None:
    if not isinstance(request, SavingRequest) or request.save is None:
        return
    request.saves.catalogue_in(store).check_free(request.save, request.overwrite)
    if not request.overwrite and store.jobs.will_save(request.save):
        raise AlreadyExistsError(f"Another job is about to save {request.save!r}.")
