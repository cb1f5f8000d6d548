"""Job records. The queue is this table, so what was acknowledged survives a crash."""

import json
import sqlite3
import threading
import time
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec

from ppi.core.errors import (
    AlreadyExistsError,
    CancelledError,
    NotFoundError,
    PpiError,
    StateError,
    error_for,
)
from ppi.core.runtime import Progress
from ppi.store.database import Database
from ppi.store.files import Files, StoredFile

JobState = Literal["queued", "running", "done", "failed", "cancelled"]
UNFINISHED = "state IN ('queued', 'running')"
LONG_RUNNING = "state = 'running' AND NOT brief"
_RESULT, _HELD = "(result)", "job_files WHERE job = ?"
# A brief job waits only for other brief ones.
_SELECT = f"""SELECT *, iif(state = 'queued', (
    SELECT count(*) FROM jobs AS earlier WHERE earlier.{UNFINISHED}
        AND earlier.position < jobs.position AND earlier.brief >= jobs.brief
), 0) AS jobs_ahead FROM jobs"""
# Of the jobs whose callers waited and were sent the outcome, so many stay for a second try.
DELIVERED_KEPT = 20


@dataclass(frozen=True)
class Job:
    """`options` and `inputs` are the request: its values, and the name of each input."""

    id: str
    operation: str
    state: JobState
    create_time: datetime
    start_time: datetime | None = None
    end_time: datetime | None = None
    progress: Progress = field(default_factory=Progress)
    error_reason: str = ""
    error_message: str = ""
    crashes: int = 0
    request_id: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    # While it is queued: the earlier jobs that have not ended.
    jobs_ahead: int = 0

    @property
    def finished(self) -> bool:
        return self.state not in ("queued", "running")

    @property
    def seconds(self) -> float | None:
        """How long it ran, or has run so far."""
        if self.start_time is None:
            return None
        return round(((self.end_time or datetime.now(UTC)) - self.start_time).total_seconds(), 2)

    @property
    def status(self) -> Progress:
        """The progress, or failing that the state, for a progress bar."""
        if ahead := self.jobs_ahead:
            return Progress(f"Queued behind {ahead:,} {'job' if ahead == 1 else 'jobs'}")
        return self.progress if self.progress.stage else Progress(self.state.capitalize())

    def raise_unless_done(self) -> None:
        if not self.finished:
            raise StateError(f"Job {self.id} is still {self.state}.")
        if self.state != "done":
            raise error_for(self.error_reason, self.error_message)


class Jobs:
    def __init__(self, database: Database, files: Files) -> None:
        self._database = database
        self._files = files
        self._changed = threading.Condition()
        self.revision = 0

    def wait_for_change(self, revision: int, seconds: float) -> None:
        """Wakes at once for this process's changes; another's are seen after `seconds`."""
        with self._changed:
            self._changed.wait_for(lambda: self.revision != revision, seconds)

    def announce_change(self) -> None:
        with self._changed:
            self.revision += 1
            self._changed.notify_all()

    def add(
        self,
        operation: str,
        options: Mapping[str, Any],
        inputs: Mapping[str, StoredFile],
        request_id: str,
        fingerprint: str,
        brief: bool,
    ) -> Job:
        """Queue a job, which holds on to its stored inputs until it ends."""
        job_id = uuid.uuid4().hex[:12]
        names = {role: file.name for role, file in inputs.items()}
        with self._database.transaction():
            self._database.query(
                "INSERT INTO jobs (id, request_id, fingerprint, operation, options, inputs,"
                " brief, create_time) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                *(job_id, request_id, fingerprint, operation),
                *(json.dumps(options), json.dumps(names), brief, time.time()),
            )
            for role, file in inputs.items():
                self._hold(job_id, role, file)
            return self.get(job_id)

    def add_recovered(self, result: StoredFile, options: Mapping[str, Any]) -> Job:
        """A finished job for a result whose own record was lost."""
        with self._database.transaction():
            job = self.add("recovered", options, {}, request_id="", fingerprint="", brief=False)
            self.finish(job.id, result)
            return self.get(job.id)

    def submitted_as(self, request_id: str, fingerprint: str) -> list[Job]:
        """The jobs of an earlier try at the same request."""
        if not request_id:
            return []
        rows = self._database.query(f"{_SELECT} WHERE request_id = ? ORDER BY position", request_id)
        if rows and rows[0]["fingerprint"] != fingerprint:
            raise AlreadyExistsError(f"Request id {request_id!r} was used for another request.")
        return [_job(row) for row in rows]

    def get(self, job_id: str) -> Job:
        if rows := self._database.query(f"{_SELECT} WHERE id = ?", job_id):
            return _job(rows[0])
        raise NotFoundError(f"No job has the id {job_id!r}.")

    def page(self, before: int, size: int, state: JobState | None) -> list[tuple[int, Job]]:
        """Newest first, each with the position that the next page would start before."""
        rows = self._database.query(
            f"{_SELECT} WHERE position < ? AND state = coalesce(?, state)"
            " ORDER BY position DESC LIMIT ?",
            *(before, state, size),
        )
        return [(row["position"], _job(row)) for row in rows]

    def count(self, condition: str) -> int:
        return self._database.query(f"SELECT count(*) FROM jobs WHERE {condition}")[0][0]

    def will_save(self, name: str) -> bool:
        query = f"SELECT 1 FROM jobs WHERE {UNFINISHED} AND json_extract(options, '$.save') = ?"
        return bool(self._database.query(query, name))

    def inputs(self, job: Job) -> dict[str, StoredFile]:
        held = self._held(job.id)
        return {role: replace(held[role], name=n) for role, n in job.inputs.items() if role in held}

    def result(self, job_id: str) -> StoredFile:
        """A job that failed only in saving its model has one too."""
        with self._database.transaction(reading=True):
            if _RESULT not in (held := self._held(job_id)):
                self.get(job_id).raise_unless_done()
            return held[_RESULT]

    def claim(self, brief_only: bool = False) -> Job | None:
        """The oldest queued job, now marked as running."""
        rows = self._database.query(
            "UPDATE jobs SET state = 'running', start_time = ? WHERE position ="
            " (SELECT min(position) FROM jobs WHERE state = 'queued' AND brief >= ?) RETURNING id",
            *(time.time(), brief_only),
        )
        if not rows:
            return None
        self.announce_change()
        return self.get(rows[0][0])

    def set_progress(self, job_id: str, progress: Progress) -> None:
        self._database.query(
            "UPDATE jobs SET progress = ? WHERE id = ? AND state = 'running'",
            *(json.dumps(asdict(progress)), job_id),
        )
        self.announce_change()

    def requeue(self, job_id: str | None = None) -> None:
        """Put back one running job, or all of them."""
        self._database.query(
            "UPDATE jobs SET state = 'queued', start_time = NULL, progress = '{}'"
            " WHERE state = 'running' AND id = coalesce(?, id)",
            job_id,
        )
        self.announce_change()

    def count_crash(self, job_id: str) -> int:
        self._database.query(
            "UPDATE jobs SET crashes = crashes + 1, progress = '{}' WHERE id = ?", job_id
        )
        return self.get(job_id).crashes

    def finish(self, job_id: str, result: StoredFile, error: PpiError | None = None) -> None:
        """End a job with its result, and with the error that kept its model from being saved."""
        with self._database.transaction():
            if self.get(job_id).finished:
                raise CancelledError("The job was cancelled.")
            self.end(job_id, error)
            self._hold(job_id, _RESULT, result)

    def end(self, job_id: str, error: PpiError | None) -> Job:
        """End a job and let its inputs go, unless it has ended already."""
        ending = ("done", "", "")
        if error:
            state = "cancelled" if isinstance(error, CancelledError) else "failed"
            ending = (state, error.reason, str(error))
        with self._database.transaction():
            if self._database.query(
                "UPDATE jobs SET state = ?, error_reason = ?, error_message = ?, end_time = ?,"
                f" progress = '{{}}' WHERE id = ? AND {UNFINISHED} RETURNING id",
                *(*ending, time.time(), job_id),
            ):
                self._files.delete_references(_HELD, job_id)
                self._database.after_commit(self.announce_change)
            return self.get(job_id)

    def cancel(self, job_id: str) -> Job:
        return self.end(job_id, CancelledError(f"Job {job_id} was cancelled."))

    def mark_delivered(self, job_id: str) -> None:
        with self._database.transaction():
            self._database.query("UPDATE jobs SET delivered = 1 WHERE id = ?", job_id)
            self.delete_delivered(keep=DELIVERED_KEPT)

    def delete_delivered(self, older_than: float = 0, keep: int = 0) -> None:
        self._delete(
            "delivered AND end_time <= ? ORDER BY end_time DESC LIMIT -1 OFFSET ?",
            *(time.time() - older_than, keep),
        )

    def delete_older(self, seconds: float) -> int:
        """Forget the jobs that ended that long ago, and return their number."""
        return self._delete("end_time <= ?", time.time() - seconds)

    def _delete(self, condition: str, *values: float) -> int:
        rows = self._database.query(f"SELECT id FROM jobs WHERE {condition}", *values)
        # One at a time: on a full disk a long transaction would find no room for its journal.
        for (job_id,) in rows:
            with self._database.transaction():
                self._database.query("DELETE FROM jobs WHERE id = ?", job_id)
                self._files.delete_references(_HELD, job_id)
        return len(rows)

    def _hold(self, job_id: str, role: str, file: StoredFile) -> None:
        self._files.record(file)
        self._database.query("INSERT INTO job_files VALUES (?, ?, ?)", job_id, role, file.id)

    def _held(self, job_id: str) -> dict[str, StoredFile]:
        query = "SELECT * FROM job_files JOIN files ON id = file WHERE job = ?"
        rows = self._database.query(query, job_id)
        return {row["role"]: self._files.of_row(row, f"job {job_id}") for row in rows}


def _job(row: sqlite3.Row) -> Job:
    values = dict(row) | {name: json.loads(row[name]) for name in ("progress", "options", "inputs")}
    for name in ("create_time", "start_time", "end_time"):
        values[name] = row[name] and datetime.fromtimestamp(row[name], UTC)
    return msgspec.convert(values, Job)
