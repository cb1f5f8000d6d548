"""The small simulated files in data/, and requests on them."""

from contextlib import suppress
from pathlib import Path

import psutil

from ppi.operations.inference import InferRequest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
NETWORK = (DATA / "interactions.tsv", DATA / "domains.tsv")


def quick(**options):
    return InferRequest.from_flat(*NETWORK, **{"method": "association", **options})


def endless(**options):
    """Plain EM steps, which near a boundary gain a little for hours."""
    return quick(method="em", accelerate=False, max_iterations=10**9, tolerance=1e-300, **options)


def many_programs(solver):
    return quick(method="parsimony", samples=10_000, solver=solver)


def paused(list_processes, program):
    """The processes, once a solver among them is frozen and so can end only by being killed."""
    with suppress(psutil.NoSuchProcess):
        processes = list_processes()
        for process in processes:
            if process.name() == program:
                process.suspend()
                return processes
    return None
