"""Listing, cancelling and clearing jobs."""

from dataclasses import dataclass, field

from ppi.operations.framework import Context, PageRequest, Request
from ppi.operations.framework.fields import option, text
from ppi.operations.framework.paging import position_in
from ppi.store.jobs import Job, JobState

_SECONDS_A_DAY = 24 * 3600


@dataclass(frozen=True)
class JobPage:
    jobs: list[Job] = field(default_factory=list)
    next_page_token: str = ""


@dataclass(frozen=True)
class Cleared:
    jobs: int = 0
    freed_bytes: int = 0


class ListJobsRequest(PageRequest[JobPage]):
    """List jobs, newest first."""

    state: JobState | None = option(None, "Only jobs in this state.")

    def run(self, context: Context) -> JobPage:
        before = position_in(self.page_token) if self.page_token else 2**62
        found = context.store.jobs.page(before, self.page_size + 1, self.state)
        page = found[: self.page_size]
        return JobPage([job for _, job in page], str(page[-1][0]) if found != page else "")


class GetJobRequest(Request[Job]):
    """One job as it stands."""

    id: str = text("The job's id.")

    def run(self, context: Context) -> Job:
        return context.store.jobs.get(self.id)


class CancelJobRequest(Request[Job]):
    """Stop a queued or running job. One that has ended stays as it is."""

    id: str = text("The job's id.")

    def run(self, context: Context) -> Job:
        return context.store.jobs.cancel(self.id)


class ClearJobsRequest(Request[Cleared]):
    """Delete ended jobs with their results, and abandoned uploads. Saved models stay."""

    older_than_days: float = option(30.0, "Only jobs that ended this long ago.", at_least=0)

    def run(self, context: Context) -> Cleared:
        store = context.store
        before = store.files.size_bytes()
        jobs = store.jobs.delete_older(self.older_than_days * _SECONDS_A_DAY)
        unrecorded = store.clear_abandoned()
        return Cleared(jobs, max(0, before - store.files.size_bytes()) + unrecorded)
