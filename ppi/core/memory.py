"""How much memory this process may have."""

import functools
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


@functools.cache
def machine_memory(root: Path = Path("/")) -> int:
    """The machine's bytes, or fewer under a cgroup's limit, as in a container or a Slurm job."""
    import psutil

    return min([psutil.virtual_memory().total, *_cgroup_limits(root)])


def default_memory_limit() -> int:
    return machine_memory() // 2


def _cgroup_limits(root: Path) -> Iterator[int]:
    """Those of this process's group and of every group above it, in both versions of cgroups."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, path = membership.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        group = PurePosixPath(path.lstrip("/"))
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # not mounted here, or "max"
                yield int((root / "sys/fs/cgroup" / controllers / level / name).read_text())
