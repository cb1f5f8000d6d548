"""The `ppi` command. A subcommand is imported only when it is used."""

import gc
import importlib.util
import io
import os
import pkgutil
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NoReturn

import click

from ppi.cli.waiting import INTERRUPTED
from ppi.core.errors import PpiError
from ppi.core.results.notes import printable
from ppi.core.version import __version__
from ppi.operations.table import JOB_OPERATIONS, OPERATIONS, Operation

_GROUPS = {
    "expression": "Normalise, select, classify and cluster microarray data.",
    "join": "Combine expression, enrichment and interactions in one step.",
}
# Commands that are more than one operation: where each lives, and its help.
_WRITTEN = {
    "models": ("ppi.cli.models:models", "List, show, export, import and delete saved models."),
    "datasets": ("ppi.cli.datasets:datasets", "Store files and gene sets, to use them by name."),
    "jobs": ("ppi.cli.jobs:jobs", "Submit, watch and cancel a server's jobs."),
    "store": ("ppi.cli.store:store", "Back up and check everything that is saved."),
    "methods": ("ppi.cli.listing:methods", "List the methods and their options."),
    "solvers": ("ppi.cli.listing:solvers", "List the LP solvers."),
    "serve": ("ppi.cli.serve:serve", "Run the gRPC service and the lookup page."),
    "protos": ("ppi.cli.listing:protos", "Print the folder of the gRPC service's .proto files."),
}
# Exit with 2 when the user can put it right, and with 1 otherwise.
_NOT_THE_USERS = {"INTERNAL", "COMPUTATION_FAILED", "STORAGE_FAILED", "UNAVAILABLE", "CANCELLED"}


class _StandIn(click.Command):
    """A command's line in help and completion. The command is imported only to be run."""

    def __init__(self, name: str, help: str, load: Callable[[], click.Command]) -> None:
        super().__init__(name, short_help=help)
        self.load = load

    def make_context(self, *arguments: Any, **settings: Any) -> click.Context:
        return self.load().make_context(*arguments, **settings)


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PpiError as error:
            _fail(str(error), 1 if error.reason in _NOT_THE_USERS else 2)
        except MemoryError:
            _fail("The work needs more memory than there is.")
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(INTERRUPTED)


def _operations(group: str) -> Iterator[click.Command]:
    for operation in OPERATIONS.values():
        within, _, name = operation.command.rpartition(" ")
        if name and within == group:
            yield _StandIn(name, operation.help, partial(_built, operation, name))


def _built(operation: Operation, name: str) -> click.Command:
    from ppi.cli.building import build_command

    _defer_numpy_tools()
    return build_command(operation.request, name, operation.name in JOB_OPERATIONS)


def _defer_numpy_tools() -> None:
    """SciPy copies every name of NumPy, and loading these takes a tenth of a small command."""
    import numpy

    for name in {"f2py", "testing"} - vars(numpy).keys():
        spec: Any = importlib.util.find_spec(f"numpy.{name}")
        spec.loader = importlib.util.LazyLoader(spec.loader)
        vars(numpy)[name] = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(f"Error: {printable(message) if sys.stderr.isatty() else message}", err=True)
    sys.exit(status)


command = _Group(
    "ppi",
    [
        *_operations(""),
        *(_Group(n, [*_operations(n)], help=h, short_help=h) for n, h in _GROUPS.items()),
        *(_StandIn(n, h, partial(pkgutil.resolve_name, at)) for n, (at, h) in _WRITTEN.items()),
    ],
    help="Domain interactions from protein networks, gene selection and enrichment.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, prog_name="ppi")(command)


def main() -> None:
    # OpenBLAS's idle threads otherwise spin, on the cores that our own threads need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # Importing pandas and scipy makes many objects and no garbage.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a file or a pipe an encoding that lacks Greek letters. Tables are UTF-8 too.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        command()
    except OSError as error:
        _fail(str(error))
    except Exception as error:
        if os.environ.get("PPI_DEBUG"):
            raise
        _fail(
            f"A fault in ppi stopped the work ({error!r}). PPI_DEBUG=1 shows where, for a report."
        )
    finally:
        # Spares the collector a last pass over them, which lasts as long as a small job.
        gc.freeze()
