"""`ppi models`."""

import json
import math
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import click
import pandas as pd

from ppi.cli.building import WorkspaceGroup
from ppi.cli.flags import OUTPUT_PATH, saved_names
from ppi.cli.outputs import Outputs, output_flags, write_rows
from ppi.cli.waiting import interruptibly, progress_shown
from ppi.core.runtime import Runtime
from ppi.operations.framework.result import Result
from ppi.operations.requests.stored.catalogues import ListModelsRequest
from ppi.operations.workspace.base import Workspace
from ppi.store.catalogue import Item

models = WorkspaceGroup(help="Saved models and classifiers.")


@models.command("list")
def list_models(workspace: Workspace) -> None:
    """List the saved models and classifiers."""
    pages = ListModelsRequest().pages(workspace.run)
    write_items([item for page in pages for item in page.models], first=["method"])


@models.command(params=output_flags())
@click.argument("name", shell_complete=saved_names("models"))
def show(workspace: Workspace, name: str, top: int | None, **flags: Any) -> None:
    """Show a model's domain pairs, or a classifier's facts.

    --summary gives the options, input checksums and versions that made it.
    """
    from ppi.operations.requests.domains.domain_pairs import MAX_PAGE_SIZE, ListDomainPairsRequest

    outputs = Outputs(**flags, rows_shown=top, was_told=True)
    outputs.check()
    details = workspace.get_model(name)
    if details.item.kind != "model":
        outputs.write(Result(pd.DataFrame([_row(details.item)]), details.summary))
        return
    first = ListDomainPairsRequest(model=name, page_size=min(top or MAX_PAGE_SIZE, MAX_PAGE_SIZE))

    def read(runtime: Runtime) -> Result:
        pages = first.pages(lambda request: workspace.run(request, runtime))
        tables = [page.table for page in islice(pages, top and math.ceil(top / first.page_size))]
        return Result(pd.concat(tables, ignore_index=True).iloc[:top], details.summary)

    outputs.write_from(read)


@models.command()
@click.argument("name", shell_complete=saved_names("models"))
@click.argument("file", type=OUTPUT_PATH)
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def export(workspace: Workspace, name: str, file: Path, overwrite: bool) -> None:
    """Write a model or classifier to one file."""
    with progress_shown("Exporting"):
        workspace.export_model(name, file, overwrite)


@models.command("import")
@click.argument("file", type=click.Path(readable=False))
@click.argument("name", required=False)
@click.option("--overwrite", is_flag=True, help="Replace a model of that name.")
def import_model(workspace: Workspace, file: str, name: str | None, overwrite: bool) -> None:
    """Check an exported FILE and save it. NAME is by default the file's own."""
    save = name or Path(file).stem
    interruptibly(lambda r: workspace.import_model(file, save=save, overwrite=overwrite, runtime=r))
    click.echo(f"Saved as {save}.", err=True)


@models.command()
@click.argument("names", nargs=-1, required=True, shell_complete=saved_names("models"))
def delete(workspace: Workspace, names: tuple[str, ...]) -> None:
    """Delete models or classifiers."""
    for name in names:
        workspace.delete_model(name)


def write_items(items: Iterable[Item], first: Iterable[str] = ()) -> None:
    rows = [_row(item) for item in items]
    columns = ["name", "kind", *first, "created", "bytes", *(key for row in rows for key in row)]
    write_rows(rows, dict.fromkeys(columns))


def _row(item: Item) -> dict[str, object]:
    details = {
        name: json.dumps(value) if isinstance(value, list | dict) else value
        for name, value in sorted(item.details.items())
    }
    created = item.create_time.isoformat(timespec="seconds")
    own = {"name": item.name, "kind": item.kind, "created": created, "bytes": item.size_bytes}
    return own | {name: value for name, value in details.items() if name not in own}
