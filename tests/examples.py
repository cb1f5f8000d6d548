"""The small simulated files in data/, and requests on them."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from ppi.operations.requests.domains.inference import InferRequest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
NETWORK = (DATA / "interactions.tsv", DATA / "domains.tsv")


def quick(**options):
    return InferRequest.from_flat(*NETWORK, **{"method": "association", **options})


def endless(**options):
    """Plain EM steps, which near a boundary gain a little for hours."""
    return quick(method="em", accelerate=False, max_iterations=10**9, tolerance=1e-300, **options)


def tangled_network():
    """Every interaction has nine possible causes, so that presolve leaves work for a solver."""
    chance = np.random.default_rng(0)
    proteins = [f"P{number}" for number in range(100)]
    held = [(p, f"D{d}") for p in proteins for d in chance.choice(30, 3, replace=False)]
    interactions = pd.DataFrame(
        chance.choice(proteins, (300, 2)), columns=["protein_a", "protein_b"]
    )
    return interactions, pd.DataFrame(held, columns=["protein", "domain"])


def many_programs(solver, samples):
    return InferRequest.from_flat(*tangled_network(), "parsimony", samples=samples, solver=solver)


def paused(list_processes, program):
    """The processes, once a solver among them is frozen and so can end only by being killed."""
    with suppress(psutil.NoSuchProcess):
        processes = list_processes()
        for process in processes:
            if process.name() == program:
                process.suspend()
                return processes
    return None
