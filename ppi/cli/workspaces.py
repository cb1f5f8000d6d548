"""Choosing between this process and a server."""

import functools
from collections.abc import Callable
from typing import Any

import click

from ppi.cli.flags import Flag
from ppi.operations.workspace.base import Workspace


def server_flags() -> list[click.Parameter]:
    return [
        Flag(
            ["--server"],
            "Server",
            metavar="HOST:PORT",
            envvar="PPI_SERVER",
            help="Have this server do the work. Or set PPI_SERVER.",
        ),
        Flag(
            ["--ca-file"],
            "Server",
            metavar="FILE",
            help="Use TLS, and trust this certificate authority. Or set PPI_CA_FILE.",
        ),
    ]


def open_workspace(server: str | None, ca_file: str | None) -> Workspace:
    if server:
        from ppi.service.client import Client

        return Client(server, ca_file=ca_file)
    from ppi.operations.workspace.local import LocalWorkspace

    return LocalWorkspace()


def with_workspace(command: click.Command) -> click.Command:
    """Give a command the server flags, and its function the workspace as first argument."""
    function: Callable[..., Any] = command.callback  # type: ignore[assignment]

    @functools.wraps(function)
    def callback(server: str | None, ca_file: str | None, **values: Any) -> Any:
        return function(open_workspace(server, ca_file), **values)

    command.params += server_flags()
    command.callback = callback
    return command
