import os
import subprocess
import sys
import time

import psutil
import pytest

from benchmarks.serving import is_working, wait_until
from ppi.core.memory import machine_memory
from ppi_solvers.child import Child, ChildDiedError, ask_parent, tell_parent

pytestmark = pytest.mark.slow
HERE = "tests.core.test_child"


def chatter():
    print("not a message", flush=True)
    return sys.stdin.read(), ask_parent(20) + 1


def start_sleeper_and_hang():
    tell_parent(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid)
    time.sleep(600)


def test_values_errors_and_questions_cross_whatever_the_work_prints():
    with Child() as child:
        assert child.call("builtins:len", bytes(5_000_000)) == 5_000_000
        with pytest.raises(ValueError, match="invalid literal"):
            child.call("builtins:int", "x")
        assert child.call(f"{HERE}:chatter", reply=lambda n: 2 * n) == ("", 41)
        assert child.is_idle
        with pytest.raises(ChildDiedError, match="exit code 3"):
            child.call("os:_exit", 3)
    assert not child.folder.exists()


def test_closing_ends_what_the_child_started():
    started = []

    def watch():
        if started:
            raise TimeoutError

    with Child() as child, pytest.raises(TimeoutError):
        hear = lambda pid: started.append(psutil.Process(pid))  # noqa: E731
        child.call(f"{HERE}:start_sleeper_and_hang", watch=watch, hear=hear)
    wait_until(lambda: not is_working(started[0]), seconds=20)


def test_a_child_ends_with_its_parent():
    with Child() as parent:
        parent.call("builtins:exec", "import os, ppi_solvers.child as c; os.kept = c.Child()")
        pid = parent.call("builtins:eval", "__import__('os').kept.call('os:getpid')")
        orphan = psutil.Process(pid)
        os.kill(orphan.ppid(), 9)
        wait_until(lambda: not is_working(orphan), seconds=20)


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/slurm/job/step", {"slurm/job/step/memory.max": "max", "slurm/job/memory.max": 2**28}),
        ("0::/outside/the/container", {"memory.max": 2**28}),
        ("5:cpu:/other\n4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": 2**28}),
    ],
)
def test_the_memory_is_that_of_the_tightest_cgroup(tmp_path, membership, limits):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in {"proc/self/cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert machine_memory(tmp_path) == 2**28
    assert machine_memory(tmp_path / "no cgroups") == psutil.virtual_memory().total
