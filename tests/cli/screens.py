"""A program in a pseudo-terminal, and what a person would see of it."""

import os
import shlex
import time

import pexpect
import pyte

from benchmarks.harness import PPI


class Terminal:
    """`lines` is the screen, `raw` all that was sent to it, and `status` the exit code."""

    def __init__(self, line, folder, columns=100, program=PPI, **environment):
        self.screen, self.raw = pyte.Screen(columns, 200), ""
        self._stream = pyte.Stream(self.screen)
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        self.child = pexpect.spawn(
            str(program),
            shlex.split(line),
            cwd=folder,
            env=inherited | {"TERM": "xterm-256color"} | environment,
            dimensions=(200, columns),
            encoding="utf-8",
        )

    @property
    def lines(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip().splitlines()

    @property
    def text(self):
        """The screen's words, wherever its lines were broken."""
        return " ".join(" ".join(self.lines).split())

    def until(self, words):
        deadline = time.monotonic() + 60
        while words not in self.text:
            assert self._read() and time.monotonic() < deadline, self.text
        return self

    def end(self):
        while self._read():
            pass
        self.child.close()
        self.status = self.child.exitstatus
        assert "Traceback" not in self.raw
        return self

    def _read(self):
        try:
            received = self.child.read_nonblocking(1 << 16, timeout=60)
        except pexpect.EOF:
            return False
        self.raw += received
        self._stream.feed(received)
        return True
