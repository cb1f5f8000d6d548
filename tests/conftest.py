import gc
import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests.effort import cases

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=cases(25), database=None
)
settings.load_profile("quick")
# A shell starts background work with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The tests fill every core, and the libraries' idle threads would only spin beside them.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
# Tests fork only to start a program at once, for which gRPC's handlers are needless and can fail.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
gc.disable()  # until the tests are collected


def pytest_itemcollected(item):
    if {"server", "served", "browser", "mirror", "real_data"} & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Collecting imports every library, which the garbage collector need never look through."""
    gc.freeze()
    gc.set_threshold(10_000)
    gc.enable()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real public data; tests that ask for it are skipped where there is none."""
    folder = os.environ.get("PPI_REAL_DATA")
    if not folder:
        pytest.skip("PPI_REAL_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test saves into a folder of its own, never the user's."""
    # Not `mktemp`, which lists all earlier tests' folders to find a number.
    folder = Path(tempfile.mkdtemp(prefix="home-", dir=tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("PPI_HOME", str(folder))
    for name in ("PPI_SERVER", "PPI_TOKEN", "PPI_CA_FILE"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server that all tests share, so they must choose distinct names."""
    from ppi.service.server import Server
    from ppi.service.settings import Settings

    with Server(Settings(address="127.0.0.1:0"), tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    from ppi.service.client import Client

    with Client(str(server.address), token=server.token) as connected:
        yield connected


@pytest.fixture
def remote(server, monkeypatch):
    """The flags that send a command to the shared server."""
    monkeypatch.setenv("PPI_TOKEN", server.token)
    return ["--server", str(server.address)]


@pytest.fixture
def run_ppi():
    """Runs the command in this process; the result has exit_code, stdout and stderr."""
    from click.testing import CliRunner

    from ppi.cli.main import command

    def run(*arguments):
        return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)

    return run
