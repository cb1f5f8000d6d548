"""Whole commands, each from a request type, that work in this process or on a server."""

import inspect
import sys
from functools import partial
from typing import Any

import click

import ppi
from ppi.cli.flags import Flag, SectionedCommand, given, output_flag, request_parameters
from ppi.cli.outputs import Outputs, output_flags
from ppi.cli.waiting import interruptibly
from ppi.core.errors import InputError
from ppi.core.options import describe
from ppi.core.runtime import Runtime
from ppi.operations.framework import Request, Result
from ppi.operations.framework.fields import FOLDER
from ppi.operations.table import operation_of
from ppi.operations.workspace.base import Workspace

_SERVER = "Have this server do the work. Or set PPI_SERVER."
_AUTHORITY = "Use TLS, and trust this certificate authority. Or set PPI_CA_FILE."
_SERVER_FLAGS = (
    Flag(["--server"], "Server", metavar="HOST:PORT", envvar="PPI_SERVER", help=_SERVER),
    Flag(["--ca-file"], "Server", metavar="FILE", help=_AUTHORITY),
)
_JOB_FLAGS = (
    Flag(["--no-wait"], "Server", is_flag=True, help="Print the job's id and return."),
    Flag(["--request-id"], "Server", help="Makes a retry safe: the same id is the same job."),
)


class WorkspaceCommand(SectionedCommand):
    """Has the server flags, and gives its function the `workspace` that they choose."""

    def __init__(self, name: str, local_only: bool = False, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.params += () if local_only else _SERVER_FLAGS

    def invoke(self, ctx: click.Context) -> Any:
        server, ca_file = ctx.params.pop("server", None), ctx.params.pop("ca_file", None)
        workspace = ppi.Client(server, ca_file=ca_file) if server else ppi.LocalWorkspace()
        ctx.params["workspace"] = workspace
        return super().invoke(ctx)


class WorkspaceGroup(click.Group):
    command_class = WorkspaceCommand


def build_command(request: type[Request[Any]], name: str, is_job: bool = False) -> click.Command:
    params = request_parameters(request)
    own = {parameter.name for parameter in params}
    params += [output_flag(table, help) for table, help in request.extra_tables.items()]
    params += [flag for flag in output_flags() if flag.name not in own]
    params += _JOB_FLAGS if is_job else ()

    about, run = inspect.getdoc(request), partial(_run, request, own)
    return WorkspaceCommand(name, request.local_only, params=params, help=about, callback=run)


def _run(kind: type[Request[Any]], own: set[str], /, workspace: Workspace, **flags: Any) -> None:
    """`own` names the request's flags. The others say where the work and its output go."""
    keywords = {name: flags.pop(name) for name in own}
    no_wait, request_id = flags.pop("no_wait", None), flags.pop("request_id", None) or ""
    parts = given({name: flags.pop(name, None) for name in kind.extra_tables})
    tables, folders = list(parts), {}
    for info in describe(kind, "attachment"):
        if (path := keywords[info.name]) and FOLDER in info.choices:
            folders[info.name], keywords[info.name] = path, FOLDER
        elif path:
            parts[info.name], keywords[info.name] = path, path.suffix[1:].lower()
    flags.setdefault("overwrite", keywords.get("overwrite"))
    # An operation's own `top` chooses the rows, and a terminal then shows them all.
    shown = sys.maxsize if keywords.get("top") else None
    outputs = Outputs(**flags, parts=parts, folders=folders, rows_shown=shown)
    request = kind.from_flat(**given(keywords))
    outputs.check(request.inputs().values(), tables, operation_of(request).name)
    if (no_wait or request_id) and isinstance(workspace, ppi.LocalWorkspace):
        raise InputError("--no-wait and --request-id need --server: only a server runs jobs.")
    if no_wait:
        if outputs.paths() or folders:
            raise InputError("With --no-wait nothing is written. Later, use: ppi jobs wait ID")
        [job] = interruptibly(lambda runtime: workspace.submit([request], request_id, runtime))
        click.echo(job.id)
        return

    def result(runtime: Runtime) -> Result:
        if not request_id:
            return workspace.run(request, runtime)
        [job] = workspace.submit([request], request_id, runtime)
        return workspace.job_result(workspace.wait_for_job(job.id, runtime).id, runtime)

    outputs.write_from(result)
    if saved := keywords.get("save"):
        click.echo(f"Saved as {saved}.", err=True)
