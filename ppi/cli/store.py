"""`ppi store`."""

import os
from pathlib import Path

import click

from ppi.cli.outputs import write_rows
from ppi.cli.waiting import interruptibly
from ppi.core.errors import NotFoundError
from ppi.store.backup import back_up
from ppi.store.store import FILES, INDEX, Store, home_folder

store = click.Group(help="All that is saved in this machine's PPI_HOME. A server may be using it.")


@store.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def backup(folder: Path) -> None:
    """Copy the store, as it stands at one moment, to the new folder DIR, and verify the copy.

    To restore it, point PPI_HOME at DIR, or put DIR in the store's place.
    """
    source = Store(_existing_home())
    files, faults = interruptibly(lambda runtime: back_up(source, folder, runtime))
    size = f"{sum(file.size_bytes for file in files) / 2**20:,.1f} MiB"
    for line in (*faults, f"Copied {len(files):,} files ({size}) from {source.home}."):
        click.echo(line, err=True)
    if nameless := len(source.files.nameless()):
        advice = "Run ppi store check, which names them, and back up again."
        click.echo(f"{nameless:,} files have no record and were not copied. {advice}", err=True)
    if faults or nameless:
        raise click.exceptions.Exit(1)


@store.command()
def check() -> None:
    """Verify every stored file, and give a name again to those that have no record.

    It lists what is damaged and what it recovered, and deletes nothing. The exit code is 1 if
    anything is damaged.
    """
    from ppi.operations.workspace.store_check import check_store

    checked = Store(_existing_home(), recovering=True)
    findings = interruptibly(lambda runtime: check_store(checked, runtime))
    write_rows(map(vars, findings), ["state", "name", "file", "message"])
    damaged = sum(finding.state == "damaged" for finding in findings)
    counts = f"{damaged:,} damaged, {len(findings) - damaged:,} recovered"
    click.echo(f"Checked {checked.home}: {counts}.", err=True)
    if damaged:
        raise click.exceptions.Exit(1)


def _existing_home() -> Path:
    """A mistyped PPI_HOME must not pass for an empty store that is in good order."""
    home = home_folder()
    if not any(os.path.lexists(home / entry) for entry in (INDEX, FILES)):
        raise NotFoundError(f"There is no store in {home}. Set PPI_HOME to its folder.")
    return home
