"""The tutorials run as written, and a terminal shows what they say that it shows."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.cli.screens import Terminal
from tests.examples import ROOT

STEP = '```sh title="not run"\n'
OUTPUT = re.compile(r"```text\n(.*?)```", re.DOTALL)
NUMBER = re.compile(r"-?\d+\.\d+(e-\d+)?")


def alike(shown, printed):
    """Rounded figures may differ in their last digit from one machine to another."""
    if NUMBER.fullmatch(shown) and NUMBER.fullmatch(printed):
        return float(shown) == pytest.approx(float(printed), rel=0.05, abs=0)
    return shown == printed


def is_on(screen, line):
    words, printed = line.split(), screen.text.split()
    starts = range(len(printed) - len(words) + 1)
    return any(all(map(alike, words, printed[start:])) for start in starts)


@pytest.mark.parametrize("topic", ["expression", "interfaces"])
def test_every_step_gives_what_the_page_shows(real_data, tmp_path, topic):
    introduction, *steps = (ROOT / f"docs/tutorial-{topic}.md").read_text().split(STEP)
    for cell in re.findall(r"^\| (`.*`) \|", introduction, re.MULTILINE):
        for name in re.findall("`(.*?)`", cell):
            # Where two organisms have a file of one name, yeast's is the last.
            (tmp_path / name).symlink_to(max([*real_data.glob(name), *real_data.glob(f"*/{name}")]))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "PPI_HOME": str(tmp_path / "home")}
    assert steps
    for step in steps:
        command, text = step.split("```\n", 1)
        arguments = shlex.join(["-euc", command])
        screen = Terminal(arguments, tmp_path, program="bash", **environment).end()
        assert screen.status == 0, screen.text
        shown = "".join(OUTPUT.findall(text)).splitlines()
        assert [line for line in shown if not is_on(screen, line)] == [], screen.text


def test_the_readme_shows_the_tutorials_output():
    _command, *shown = OUTPUT.search((ROOT / "README.md").read_text())[1].splitlines()
    assert "\n".join(shown) in (ROOT / "docs/tutorial-interfaces.md").read_text()
