"""`ppi datasets`."""

from typing import Any

import click

from ppi.cli.building import WorkspaceGroup
from ppi.cli.flags import INPUT_PATH, given, request_parameters
from ppi.cli.models import write_items
from ppi.cli.outputs import say
from ppi.cli.waiting import interruptibly
from ppi.core.errors import InputError
from ppi.core.results.notes import notes, readings
from ppi.operations.requests.stored.catalogues import ListDatasetsRequest
from ppi.operations.table import OPERATIONS
from ppi.operations.workspace.base import Workspace

_AddGeneSets = OPERATIONS["add_gene_sets"].request
datasets = WorkspaceGroup(
    help="Files and gene-set libraries that are stored once and used by name."
)


@datasets.command(params=[p for p in request_parameters(_AddGeneSets) if p.name != "save"])
@click.argument("name")
@click.argument("file", type=INPUT_PATH, required=False)
def add(workspace: Workspace, name: str, file: str | None, **values: Any) -> None:
    """Store FILE as it is, to give as dataset:NAME wherever a file is taken.

    Or, with --sets or --ontology in place of FILE, read a gene-set library once, to give as
    --library NAME.
    """
    overwrite = bool(values.pop("overwrite"))
    library = given(values)
    if bool(file) == bool(library):
        raise InputError("Give either a FILE, or the options of a gene-set library.")
    if file:
        interruptibly(lambda runtime: workspace.add_dataset(name, file, overwrite, runtime))
    else:
        request = _AddGeneSets.from_flat(**library, save=name, overwrite=overwrite)
        summary = interruptibly(lambda runtime: workspace.run(request, runtime)).summary
        say([*readings(summary), *notes(summary)])
    click.echo(f"Saved as {name}.", err=True)


@datasets.command("list")
def list_datasets(workspace: Workspace) -> None:
    """List the data sets and gene-set libraries."""
    pages = ListDatasetsRequest().pages(workspace.run)
    write_items(item for page in pages for item in page.datasets)


@datasets.command()
@click.argument("names", nargs=-1, required=True)
def delete(workspace: Workspace, names: tuple[str, ...]) -> None:
    """Delete data sets or gene-set libraries."""
    for name in names:
        workspace.delete_dataset(name)
