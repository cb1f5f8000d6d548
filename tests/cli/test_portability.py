"""Commands on a system without POSIX, and from an install that cannot be written to."""

import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tests.examples import NETWORK, ROOT

pytestmark = pytest.mark.slow
# As on Windows, in every process that starts. What the standard library and psutil choose by
# platform stays, so they are loaded first.
WITHOUT_POSIX = """
import asyncio, ctypes, multiprocessing.connection, os, shutil, signal, subprocess, sys, tempfile
import psutil
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios", "pty", "tty"]))
for name in "fork killpg nice pwrite pread sysconf getuid sched_getaffinity O_DIRECTORY".split():
    vars(os).pop(name, None)
for name in ("SIGPIPE", "SIGHUP", "SIGALRM"):
    delattr(signal, name)
"""
COMMANDS = """
import sys
from click.testing import CliRunner
from ppi.cli.main import command
assert sys.modules["fcntl"] is None
def ppi(line):
    run = CliRunner().invoke(command, line.split(), catch_exceptions=False)
    assert run.exit_code == 0, run.stderr
ppi("infer screen.xlsx domains.tsv --method lpbn --solver scipy --save m --out local.tsv")
ppi("infer screen.xlsx domains.tsv --method association --save m --overwrite")
ppi("lookup m SIM002")
ppi("models export m m.ppi")
ppi("jobs list")
ppi("store backup backup")
ppi("store check")
ppi("models delete m")
ppi(f"infer screen.xlsx domains.tsv --method lpbn --solver scipy --out far.tsv {sys.argv[1]}")
"""


def test_commands_and_the_client_need_nothing_of_posix(tmp_path, remote):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX)
    pd.read_csv(NETWORK[0], sep="\t").to_excel(tmp_path / "screen.xlsx", index=False)
    shutil.copy(NETWORK[1], tmp_path / "domains.tsv")
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    run = subprocess.run(
        [sys.executable, "-c", COMMANDS, " ".join(remote)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr[-3000:]
    assert (tmp_path / "local.tsv").read_text() == (tmp_path / "far.tsv").read_text()


def test_a_loop_compiles_where_no_cache_can_be_written(tmp_path):
    """Files stand where numba wants its folders, which stops root too."""
    (tmp_path / "__pycache__").touch()
    (tmp_path / "loop.py").write_text(
        "from ppi_solvers.compiling import compiled\n"
        "@compiled()\ndef double(x):\n    return 2 * x\n"
        "assert double(21) == 42"
    )
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], "/dev/null/none")
    subprocess.run([sys.executable, tmp_path / "loop.py"], env=os.environ | nowhere, check=True)


def test_every_compiled_loop_is_compiled_that_way():
    sources = [*ROOT.glob("ppi/**/*.py"), *ROOT.glob("solvers/**/*.py")]
    caching = [path.name for path in sources if re.search(r"jit\(.*cache=True", path.read_text())]
    assert caching == ["compiling.py"]


@pytest.mark.parametrize("blocked", ["server.lock", "scratch"])
def test_a_server_that_cannot_write_says_so(home, blocked):
    (home / blocked).symlink_to("/dev/null/none")
    command = [sys.executable, "-c", "from ppi.cli.main import main; main()", "serve", "--no-web"]
    run = subprocess.run([*command, "--address", "127.0.0.1:0"], capture_output=True, text=True)
    assert run.returncode == 1 and "cannot write to" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_command_loads_numpys_tools_only_if_they_are_used():
    program = (
        "import sys\n"
        "from ppi.cli.main import command\n"
        "command(['infer', *sys.argv[1:], '--method', 'association'], standalone_mode=False)\n"
        "assert not [m for m in sys.modules if m.startswith(('numpy.f2py.', 'numpy.testing.'))]\n"
        "from numpy.testing import assert_allclose\n"
        "assert_allclose(1, 1)"
    )
    subprocess.run([sys.executable, "-c", program, *NETWORK], check=True, stdout=subprocess.DEVNULL)
