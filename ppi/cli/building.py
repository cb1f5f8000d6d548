"""A whole command from a request type."""

from __future__ import annotations

import inspect
import sys
from typing import Any

import click

from ppi.cli.flags import OUTPUT_PATH, Flag, SectionedCommand, given, request_parameters
from ppi.cli.folders import check_folder, unpack
from ppi.cli.outputs import Outputs, output_flags
from ppi.cli.spelling import flag_name, help_with_flags
from ppi.cli.waiting import interruptibly
from ppi.cli.workspaces import open_workspace, server_flags
from ppi.core.errors import InputError
from ppi.core.options import describe
from ppi.core.runtime import Runtime
from ppi.operations.framework.fields import FOLDER, fields_of
from ppi.operations.framework.keywords import all_keywords
from ppi.operations.framework.request import Request, SavingRequest
from ppi.operations.framework.result import Result
from ppi.operations.table import operation_of
from ppi.operations.workspace.base import Workspace


def build_command(request: type[Request[Any]], name: str) -> click.Command:
    parameters = request_parameters(request)
    for table, help in request.extra_tables.items():
        names = [flag_name(table), table]
        parameters.append(Flag(names, "Output", type=OUTPUT_PATH, metavar="FILE", help=help))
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
    outputs = Outputs(
        values.pop("out", None),
        values.pop("summary", None),
        tables | attachments,
        top=None if own_top else values.pop("top", None),
        rows_shown=sys.maxsize if own_top else None,
    )
    overwrite = values.get("overwrite", False)
    if not hasattr(request_type, "overwrite"):
        values.pop("overwrite", None)
    server, no_wait = values.pop("server", None), values.pop("no_wait", False)
    request_id = values.pop("request_id", "")
    workspace = open_workspace(server, values.pop("ca_file", None))
    formats = {name: path.suffix[1:].lower() for name, path in attachments.items()}
    request = request_type.from_flat(**values, **formats, **dict.fromkeys(folders, FOLDER))
    outputs.check(request.inputs().values(), overwrite, tables, operation_of(request).name)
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
    helps = {info.name: info.help for info in fields_of(request, "text", "source", "stored")}
    helps |= {info.name: info.help for info in describe(request)}
    arguments = [i.name for i in fields_of(request, "text", "source", "stored") if i.required]
    lines = [f"{name.upper()}: {helps[name]}" for name in (*arguments, *request.optional_arguments)]
    return "\n\n".join([inspect.getdoc(request) or "", *lines])
