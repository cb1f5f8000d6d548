"""The commands as a person meets them: in a pseudo-terminal."""

import os

import pexpect

from benchmarks.harness import PPI
from tests.examples import NETWORK


def test_long_work_shows_its_bar_and_ends():
    env = os.environ | {"TERM": "xterm"}
    with pexpect.spawn(str(PPI), ["evaluate", *map(str, NETWORK)], timeout=120, env=env) as child:
        shown = child.read().decode()
    assert child.exitstatus == 0, shown
    assert "━" in shown
