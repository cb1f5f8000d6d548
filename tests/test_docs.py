"""The manual's examples run, in order, as a reader would type them, and its links lead somewhere.

A block's title changes that: "not run", "needs PROGRAM", or "server" for one left running.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from ppi.core.addresses import DEFAULT_ADDRESS
from tests.effort import THOROUGH, thorough
from tests.examples import ROOT
from tests.preloaded import preloaded_programs

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(sh|python)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
QUICK_PAGES = ("README.md", "api.md")


def runnable(title):
    if title.startswith("needs "):
        # Installing from npm needs the network, which only CI is sure to have.
        program = title.removeprefix("needs ")
        return bool(THOROUGH or (program != "npm" and shutil.which(program)))
    return title != "not run"


def as_one_program(blocks):
    """Python that runs the page: its Python blocks share names, its shell blocks variables."""
    if all(language == "sh" for language, _ in blocks):
        blocks = [("sh", "".join(code for _, code in blocks))]
    shell = "__import__('subprocess').run(['bash', '-euc', {!r}], check=True)\n"
    return "".join(
        code if language == "python" else shell.format(code) for language, code in blocks
    )


@pytest.fixture(scope="session")
def programs():
    with preloaded_programs() as folder:
        yield folder


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [pytest.param(p, id=p.name, marks=() if p.name in QUICK_PAGES else thorough) for p in PAGES],
)
def test_the_examples_run(page, tmp_path, programs):
    blocks = [block for block in BLOCK.findall(page.read_text()) if runnable(block[1])]
    program = as_one_program([(kind, code) for kind, title, code in blocks if title != "server"])
    for folder in ("data", "docs", "proto"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    any_port = dict.fromkeys(["PPI_ADDRESS", "PPI_WEB_ADDRESS"], "127.0.0.1:0")
    where = {"cwd": tmp_path, "env": os.environ | any_port | {"PATH": path}, "text": True}
    with ExitStack() as running:
        for command in (code for _, title, code in blocks if title == "server"):
            server = subprocess.Popen(shlex.split(command), stdout=subprocess.PIPE, **where)
            running.enter_context(server)
            running.callback(server.send_signal, signal.SIGTERM)
            program = program.replace(DEFAULT_ADDRESS, server.stdout.readline().split()[1])
        where["env"]["PATH"] = f"{programs}{os.pathsep}{path}"  # a server is the installed ppi
        run = subprocess.run(["run-python", program], capture_output=True, **where)
    assert run.returncode == 0, run.stderr[-3000:]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
