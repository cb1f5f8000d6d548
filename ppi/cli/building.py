"""Whole commands, each from a request type, that work in this process or on a server."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import click

import ppi
from ppi.cli.flags import (
    Flag,
    SectionedCommand,
    given,
    is_argument,
    output_flag,
    request_parameters,
)
from ppi.cli.folders import check_folder, unpack
from ppi.cli.outputs import Outputs, output_flags
from ppi.cli.spelling import help_with_flags
from ppi.cli.waiting import interruptibly
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.operations.framework.fields import FOLDER, fields_of
from ppi.operations.framework.keywords import all_keywords, own_keywords
from ppi.operations.framework.request import Request, SavingRequest
from ppi.operations.framework.result import Result
from ppi.operations.table import operation_of
from ppi.operations.workspace.base import Workspace


def build_command(request: type[Request[Any]], name: str) -> click.Command:
    parameters = request_parameters(request)
    parameters += [output_flag(table, help) for table, help in request.extra_tables.items()]
    names_taken = {parameter.name for parameter in parameters}
    parameters += [flag for flag in output_flags() if flag.name not in names_taken]
    if not request.local_only:
        parameters += [*server_flags(), *job_flags()]
    return SectionedCommand(
        name,
        params=parameters,
        help=help_with_flags(_help(request), parameters),
        callback=lambda **values: run_request(request, given(values)),
    )


def job_flags() -> list[click.Parameter]:
    return [
        Flag(["--no-wait"], "Server", is_flag=True, help="Print the job's id and return."),
        Flag(["--request-id"], "Server", help="Makes a retry safe: the same id is the same job."),
    ]


def run_request(request_type: type[Request[Any]], values: dict[str, Any]) -> None:
    """Translate a command's values to a request, and its result to output."""
    infos = fields_of(request_type, "attachment")
    folders = given({i.name: values.pop(i.name, None) for i in infos if FOLDER in i.subject})
    attachments = given({info.name: values.pop(info.name, None) for info in infos})
    tables = given({name: values.pop(name, None) for name in request_type.extra_tables})
    # An operation's own `top` chooses the rows, and a terminal then shows them all.
    own_top = "top" in values and any(k.name == "top" for k in all_keywords(request_type))
    out, summary = values.pop("out", None), values.pop("summary", None)
    top, shown = (None, sys.maxsize) if own_top else (values.pop("top", None), None)
    overwrite = values.get("overwrite", False)
    outputs = Outputs(out, summary, top, overwrite, tables | attachments, shown)
    if not hasattr(request_type, "overwrite"):
        values.pop("overwrite", None)
    server, no_wait = values.pop("server", None), values.pop("no_wait", False)
    request_id = values.pop("request_id", "")
    workspace = open_workspace(server, values.pop("ca_file", None))
    formats = {name: path.suffix[1:].lower() for name, path in attachments.items()}
    request = request_type.from_flat(**values, **formats, **dict.fromkeys(folders, FOLDER))
    outputs.check(request.inputs().values(), tables, operation_of(request).name)
    for folder in folders.values():
        check_folder(folder, overwrite)
    if (no_wait or request_id) and not server:
        raise InputError("--no-wait and --request-id need --server: only a server runs jobs.")
    if no_wait:
        if outputs.paths() or folders:
            raise InputError("With --no-wait nothing is written. Later, use: ppi jobs wait ID")
        [job] = interruptibly(lambda runtime: workspace.submit([request], request_id, runtime))
        click.echo(job.id)
        return

    def unpacked_result() -> Result:
        result = interruptibly(lambda runtime: _result(workspace, request, request_id, runtime))
        for name, folder in folders.items():
            unpack(result.files[name], folder)
        return result

    outputs.write_from(unpacked_result)
    if isinstance(request, SavingRequest) and request.save:
        click.echo(f"Saved as {request.save}.", err=True)


def _result(
    workspace: Workspace, request: Request[Result], request_id: str, runtime: Runtime
) -> Result:
    if not request_id:
        return workspace.run(request, runtime)
    [job] = workspace.submit([request], request_id, runtime)
    return workspace.job_result(workspace.wait_for_job(job.id, runtime).id, runtime)


def _help(request: type[Request[Any]]) -> str:
    arguments = [keyword for keyword in own_keywords(request) if is_argument(keyword, request)]
    lines = [f"{keyword.name.upper()}: {keyword.info.help}" for keyword in arguments]
    return "\n\n".join([inspect.getdoc(request) or "", *lines])


def server_flags() -> list[click.Parameter]:
    server = "Have this server do the work. Or set PPI_SERVER."
    authority = "Use TLS, and trust this certificate authority. Or set PPI_CA_FILE."
    return [
        Flag(["--server"], "Server", metavar="HOST:PORT", envvar="PPI_SERVER", help=server),
        Flag(["--ca-file"], "Server", metavar="FILE", help=authority),
    ]


def open_workspace(server: str | None, ca_file: str | None) -> Workspace:
    return ppi.Client(server, ca_file=ca_file) if server else ppi.LocalWorkspace()


def with_workspace(command: click.Command) -> click.Command:
    """Give a command the server flags, and its function the workspace as first argument."""
    function: Callable[..., Any] = command.callback  # type: ignore[assignment]

    @functools.wraps(function)
    def callback(server: str | None, ca_file: str | None, **values: Any) -> Any:
        return function(open_workspace(server, ca_file), **values)

    command.params += server_flags()
    command.callback = callback
    return command
