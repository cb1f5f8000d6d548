"""Programs in processes of their own, forked from one that has imported the libraries.

Importing takes most of an example's time. Nothing of ppi is imported beforehand.
"""

import gc
import importlib
import marshal
import os
import socket
import socketserver
import subprocess
import sys
import tempfile
import traceback
from contextlib import contextmanager
from pathlib import Path

LIBRARIES = """
    click jinja2 matplotlib.backends.backend_svg matplotlib.figure numba pandas pyarrow.csv
    pyarrow.parquet scipy.optimize scipy.sparse.csgraph scipy.stats sklearn.linear_model
""".split()  # noqa: SIM905
LAUNCHER = """#!/bin/sh
'''exec' "{python}" -S "$0" "$@"
'''
import marshal, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect({address!r})
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(marshal.dumps(({code}, sys.argv, os.getcwd(), dict(os.environ))))
    sys.exit(server.recv(1)[0])
"""
PROGRAMS = {"ppi": repr("from ppi.cli.main import main; main()"), "run-python": "sys.argv.pop()"}


@contextmanager
def preloaded_programs():
    """A folder with `ppi`, and with `run-python`, which takes the place of `python -c`."""
    with tempfile.TemporaryDirectory() as folder:
        address = str(Path(folder, "socket"))
        for name, code in PROGRAMS.items():
            launcher = Path(folder, name)
            launcher.write_text(LAUNCHER.format(python=sys.executable, address=address, code=code))
            launcher.chmod(0o700)
        command = [sys.executable, "-P", __file__, address]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout.readline()
                yield Path(folder)
            finally:
                server.kill()


class ForkingServer(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


class Program(socketserver.StreamRequestHandler):
    def handle(self):
        for number, stream in enumerate(socket.recv_fds(self.request, 1, 3)[1]):
            os.dup2(stream, number)
        # The earlier streams remember what kind of file they were opened on.
        sys.stdout, sys.stderr = (open(n, "w", buffering=1, closefd=False) for n in (1, 2))  # noqa: SIM115
        code, sys.argv, folder, environment = marshal.load(self.rfile)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        status = 0
        try:
            exec(code, {"__name__": "__main__"})
        except SystemExit as end:
            status = end.code or 0
        except Exception:
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        sys.stderr.flush()
        self.wfile.write(bytes([status]))


if __name__ == "__main__":
    gc.disable()
    for library in LIBRARIES:
        importlib.import_module(library)
    gc.freeze()  # or a collection in each fork would copy every page
    gc.enable()
    with ForkingServer(sys.argv[1], Program) as forking:
        print("ready", flush=True)
        forking.serve_forever()
