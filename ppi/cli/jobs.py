"""`ppi jobs`."""

import itertools
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click

from ppi.cli.building import WorkspaceGroup
from ppi.cli.flags import OUTPUT_PATH, given, request_parameters
from ppi.cli.outputs import Outputs, output_flags, write_rows
from ppi.cli.waiting import interruptibly
from ppi.core.errors import InputError
from ppi.core.runtime import Progress, Runtime
from ppi.operations.requests.stored.jobs import ClearJobsRequest, ListJobsRequest
from ppi.operations.workspace.base import Workspace
from ppi.operations.workspace.batch import batch
from ppi.operations.workspace.local import LocalWorkspace
from ppi.service.access import is_served
from ppi.store.jobs import Job

_COLUMNS = ("id", "state", "operation", "method", "inputs", "save", "created", "seconds", "message")
jobs = WorkspaceGroup(help="A server's jobs. Without --server, those in this PPI_HOME.")


@jobs.command()
@click.argument("file", type=click.File("rb"))
@click.option("--request-id", default="", help="Makes a retry safe: the same id is the same jobs.")
def submit(workspace: Workspace, file: Any, request_id: str) -> None:
    """Queue the batch that a TOML FILE describes, and list its jobs.

    The file gives `operation` and its options. Under [each], options have lists, and there is a
    job for every combination.
    """
    try:
        plan = tomllib.loads(file.read().decode("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"It is not TOML: {error}.", file.name) from error
    operation, each = plan.pop("operation", "infer"), plan.pop("each", {})
    if not isinstance(each, dict) or not isinstance(operation, str):
        raise InputError("`operation` must be a name, and `each` a table of lists.", file.name)
    requests = batch(operation, each, **plan)
    _write_jobs(interruptibly(lambda runtime: workspace.submit(requests, request_id, runtime)))
    _warn_if_unserved(workspace)


@jobs.command("list", params=[p for p in request_parameters(ListJobsRequest) if p.name == "state"])
@click.option("--top", type=click.IntRange(1), help="Only this many of the newest.")
def list_jobs(workspace: Workspace, state: Any, top: int | None) -> None:
    """List jobs, newest first."""
    write_rows(map(_row, itertools.islice(_every_job(workspace, state), top)), _COLUMNS, top)


@jobs.command(params=output_flags())
@click.argument("ids", nargs=-1)
@click.option(
    "--part",
    "parts",
    type=(str, OUTPUT_PATH),
    multiple=True,
    metavar="NAME FILE",
    help="Write a further table or report of the result, named as the command's flag for it is.",
)
def wait(workspace: Workspace, ids: tuple[str, ...], parts: Any, **flags: Any) -> None:
    """Wait for one job and give its result, as its command would have.

    Given several ids, or none for all that have not ended, wait for them and list how each ended;
    the exit code is then 1 unless all are done.
    """
    outputs = Outputs(**flags, parts={name.replace("-", "_"): path for name, path in parts})
    if len(ids) != 1 and outputs.paths():
        raise InputError("Results are written for one job at a time: give one id.")
    outputs.check()
    unfinished = (job.id for state in ("queued", "running") for job in _every_job(workspace, state))
    awaited = list(dict.fromkeys(ids or unfinished))
    if not all(workspace.get_job(job_id).finished for job_id in awaited):
        _warn_if_unserved(workspace)
    ended = interruptibly(lambda runtime: _wait_for_all(workspace, awaited, runtime))
    if len(ids) == 1:
        outputs.write_from(lambda runtime: workspace.job_result(ids[0], runtime))
        return
    _write_jobs(ended)
    if any(job.state != "done" for job in ended):
        raise click.exceptions.Exit(1)


@jobs.command()
@click.argument("ids", nargs=-1, required=True)
def cancel(workspace: Workspace, ids: tuple[str, ...]) -> None:
    """Stop queued or running jobs."""
    _write_jobs([workspace.cancel_job(id) for id in ids])


@jobs.command(params=request_parameters(ClearJobsRequest), help=ClearJobsRequest.__doc__)
def clear(workspace: Workspace, **values: Any) -> None:
    cleared = workspace.clear_jobs(**given(values))
    click.echo(
        f"Cleared {cleared.jobs:,} jobs and {cleared.freed_bytes / 2**20:,.1f} MiB.", err=True
    )


def _wait_for_all(workspace: Workspace, ids: list[str], runtime: Runtime) -> list[Job]:
    """For a batch the bar counts the jobs, beside the stage of the one that is awaited."""
    ended: list[Job] = []

    def report(now: Progress) -> None:
        stage = f"Job {len(ended) + 1} of {len(ids)}: {now.stage}"
        runtime.report(Progress(stage, len(ended), len(ids)) if len(ids) > 1 else now)

    for id in ids:
        ended.append(workspace.wait_for_job(id, replace(runtime, report=report)))
    return ended


def _warn_if_unserved(workspace: Workspace) -> None:
    if isinstance(workspace, LocalWorkspace) and not is_served(workspace.store.home):
        click.echo("No server is running on this PPI_HOME. Jobs wait for `ppi serve`.", err=True)


def _every_job(workspace: Workspace, state: Any) -> Iterable[Job]:
    return (job for page in ListJobsRequest(state=state).pages(workspace.run) for job in page.jobs)


def _write_jobs(listed: Iterable[Job]) -> None:
    write_rows(map(_row, listed), _COLUMNS)


def _row(job: Job) -> dict[str, Any]:
    method = job.options.get("method")
    return {
        "id": job.id,
        "state": job.state,
        "operation": job.operation,
        "method": ",".join(method) if isinstance(method, list) else method,
        "inputs": " ".join(f"{role}={name}" for role, name in sorted(job.inputs.items())),
        "save": job.options.get("save"),
        "created": job.create_time.isoformat(timespec="seconds"),
        "seconds": job.seconds,
        "message": job.error_message or ("" if job.finished else job.status.stage),
    }
