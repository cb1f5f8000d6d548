"""The saved models and the jobs."""

from itertools import islice

from starlette.responses import Response

from ppi.core.errors import PpiError
from ppi.operations.requests.stored.jobs import ListJobsRequest
from ppi.store.jobs import Job, JobState
from ppi.web.request import ViewRequest

# Each has a list of its own, so that a long queue hides neither what runs nor what failed.
_GROUPS: dict[str, tuple[JobState, ...]] = {
    "Running": ("running",),
    "Ended": ("done", "failed", "cancelled"),
    "Queued": ("queued",),
}


def models_and_jobs(request: ViewRequest) -> Response:
    inputs = {item.name: _inputs(request, item.name) for item in request.saved}
    jobs = {title: _newest(request, states) for title, states in _GROUPS.items()}
    return request.show("models.html", inputs=inputs, jobs=jobs)


def _inputs(request: ViewRequest, name: str) -> dict[str, str]:
    """The file that each input was read from."""
    try:
        summary = request.workspace.get_model(name).summary
    except PpiError as error:
        return {"unreadable": str(error)}
    files = {role: read["file"] for role, read in summary.get("read", {}).items() if "file" in read}
    is_update = "earlier" in summary.get("provenance", {})
    return {"an earlier model, and": ""} | files if is_update else files


def _newest(request: ViewRequest, states: tuple[JobState, ...]) -> list[Job]:
    found: list[Job] = []
    for state in states:
        pages = ListJobsRequest(state=state).pages(request.workspace.run)
        found += islice((job for page in pages for job in page.jobs), request.top)
    return sorted(found, key=lambda job: job.create_time, reverse=True)[: request.top]
