"""`ppi serve`."""

from __future__ import annotations

import ctypes
import gc
import logging
import os
import shlex
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

import click

import ppi
from ppi.cli.flags import SectionedCommand, given, option_flag
from ppi.cli.waiting import wait_for_item
from ppi.core.addresses import Address
from ppi.core.errors import AlreadyExistsError, StateError
from ppi.operations.framework.keywords import group_keywords
from ppi.operations.workspace.limits import Limits
from ppi.service.access import TOKEN_FILE
from ppi.service.settings import Settings

if TYPE_CHECKING:
    from ppi.service.server import Server
    from ppi.web.server import Page

_USUAL_PAGE_PORT = 8050
_M_ARENA_MAX = -8
_OPEN_FILES = 65_536
_log = logging.getLogger(__name__)
_KEYWORDS = [
    *(keyword for keyword in group_keywords(Settings) if not keyword.name.startswith("max_")),
    *group_keywords(Limits, "Limits"),
]
_FLAGS = [option_flag(keyword, envvar=f"PPI_{keyword.name.upper()}") for keyword in _KEYWORDS]


@click.command(cls=SectionedCommand, params=list(_FLAGS))
@click.option(
    "--example", is_flag=True, help="Start with a model of the simulated example network."
)
def serve(example: bool, **values: Any) -> None:
    """Run the gRPC service, its job queue and the lookup page, until SIGTERM or Ctrl-C.

    Each option can also be set in the environment: --max-queue as PPI_MAX_QUEUE, and so on.
    """
    if os.name != "posix":
        raise StateError("The server runs on Linux and macOS. On Windows, run it under WSL.")
    settings = Settings(**given(values))
    signals = SimpleQueue[int]()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: signals.put(number))
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its lines are not JSON
    _share_one_heap()
    _allow_many_files()
    _log_as_json(settings.log_level)

    from ppi.service.server import Server

    with ExitStack() as running:
        server = running.enter_context(Server(settings))
        page = _start_page(server, settings) if settings.web else None
        click.echo(f"gRPC:  {server.address}\nToken: in {server.workspace.store.home / TOKEN_FILE}")
        if page:
            running.callback(page.stop)
            click.echo(f"Page:  {page.link}")
        if example:
            _show_example(server)
        _log.info("serving", extra={"address": str(server.address)})
        # A long-lived process collects as usual, but need not look at the libraries again.
        gc.freeze()
        gc.set_threshold(2000)
        # While a page is rendered, a lookup waits this long after each of its NumPy calls.
        sys.setswitchinterval(0.0005)
        wait_for_item(signals)
        _log.info("stopping")
    _log.info("stopped")


def _show_example(server: Server) -> None:
    """Infer the model `example`, unless a model has that name, and show how to use it."""
    from ppi.core.results.terminal import print_table

    workspace = server.workspace
    files: dict[str, Any] = {
        name: ppi.example_path(f"{name}.tsv") for name in ("interactions", "domains", "proteins")
    }
    with suppress(AlreadyExistsError):
        workspace.infer(**files, save="example")
    if workspace.get_model("example").item.kind != "model":
        return
    best = workspace.list_domain_pairs("example", page_size=5).table
    click.echo("\nThe best domain pairs of the model `example`, from simulated data:\n")
    print_table(best, {}, rows=None, advice="")
    program = shlex.quote(str(Path(sys.executable).with_name("ppi")))
    call = f"{program} lookup example SIM002 --top 5 --server {shlex.quote(str(server.address))}"
    click.echo(f"\nIn another terminal, try:\n  {call}\n")


def _start_page(server: Server, settings: Settings) -> Page:
    from ppi.web.server import Page

    def start(address: Address) -> Page:
        tls = settings.certificate, settings.key
        page = Page(
            server.workspace, server.token, address.host, address.port, *tls, settings.allowed_hosts
        )
        page.start()
        return page

    if settings.web_address:
        return start(Address.parse(settings.web_address))
    with suppress(StateError):
        return start(Address("127.0.0.1", _USUAL_PAGE_PORT))
    return start(Address("127.0.0.1", 0))


def _share_one_heap() -> None:
    """With a heap for each thread, every reload of a human model adds over 100 MB for good."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # glibc's
        mallopt(_M_ARENA_MAX, 1)


def _allow_many_files() -> None:
    """Each connection and each transfer takes a descriptor, and the usual limit is 1,024."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _log_as_json(level: str) -> None:
    """One JSON object a line on standard error, from our code and from the libraries'."""
    from structlog import processors, stdlib

    facts: list[Any] = [
        processors.add_log_level,
        processors.TimeStamper(fmt="iso"),
        stdlib.ExtraAdder(),
        processors.format_exc_info,
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(
        stdlib.ProcessorFormatter(processor=processors.JSONRenderer(), foreign_pre_chain=facts)
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("ppi").setLevel(level.upper())
    logging.captureWarnings(True)
