"""`ppi methods`, `ppi solvers` and `ppi protos`."""

from importlib.resources import files
from pathlib import Path

import click

from ppi.cli.building import WorkspaceCommand
from ppi.cli.outputs import write_rows
from ppi.cli.spelling import flag_name
from ppi.operations.workspace.base import Workspace


@click.command(cls=WorkspaceCommand)
@click.argument("family", required=False)
def methods(workspace: Workspace, family: str | None) -> None:
    """List the methods of one FAMILY or of all, with their own options."""
    rows = [
        vars(method) | {"options": " ".join(flag_name(option.name) for option in method.options)}
        for method in workspace.list_methods(family).methods
    ]
    write_rows(rows, ("family", "name", "description", "score", "citation", "options"))


@click.command(cls=WorkspaceCommand)
def solvers(workspace: Workspace) -> None:
    """List the LP solvers, and whether each is installed."""
    write_rows(map(vars, workspace.list_solvers().solvers), ("name", "installed", "description"))


@click.command()
def protos() -> None:
    """Print the folder of the .proto files, to give to protoc, grpcurl or a loader."""
    click.echo(Path(str(files("ppi_protos") / "ppi")).parent)
