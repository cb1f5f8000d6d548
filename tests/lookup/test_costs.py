"""Estimates of memory against the peaks that the requests reach."""

import functools
import gzip
import tracemalloc

import numpy as np
import pytest

import ppi
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework.context import Context
from ppi.operations.table import OPERATIONS
from ppi.service.gate import SMALL_BYTES
from tests.domains.networks import pairs_table, tables
from tests.lookup import world

DOMAINS = [f"D{number}" for number in range(200)]
CONTEXT = Context(Runtime(), ppi.LocalWorkspace)


@functools.cache
def large_model():
    random = np.random.default_rng(0)
    held = {f"P{n}": random.choice(DOMAINS, 3, replace=False).tolist() for n in range(400)}
    held |= {f"Q{domain}": [domain] for domain in DOMAINS}
    edges = {tuple(random.choice(list(held), 2, replace=False).tolist()) for _ in range(1500)}
    return ppi.infer(*tables(sorted(edges | {("P0", protein) for protein in held}), held))


def estimate(operation, model, **options):
    request = OPERATIONS[operation].request.from_flat(model, **options)
    return request, request.estimated_bytes(CONTEXT)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("operation", "options", "is_small"),
    [
        ("lookup", {"query": "P0"}, True),
        ("lookup", {"query": "P0", "top": 100_000, "details": True}, True),
        ("lookup", {"domains": DOMAINS}, True),
        ("lookup", {"query": " ".join(DOMAINS), "top": 100_000}, True),
        ("lookup", {"domains": DOMAINS, "top": 300, "details": True}, False),
        ("explain_pair", {"protein_a": ",".join(DOMAINS), "protein_b": "P0"}, True),
        ("lookup_domain", {"domain": "D1", "top": 100_000}, True),
        ("search_proteins", {"text": "p", "top": 100_000}, True),
        ("interfaces", {"pairs": pairs_table([("P0", "P1")] * 1000)}, True),
        ("complex", {"names": [f"P{n}" for n in range(50)]}, True),
        ("complex", {"names": [f"P{n}" for n in range(1, 200)], "bait": "P0"}, True),
        ("variants", {"protein": "P0", "without": ["D0"]}, True),
    ],
)
def test_an_estimate_covers_the_peak(operation, options, is_small):
    model = large_model()
    if "without" in options:
        options = options | {"without": ppi.lookup(model, "P0").summary["queries"][0]["domains"]}
    request, estimated = estimate(operation, model, **options)
    request.execute(CONTEXT)  # which builds the model's indexes
    tracemalloc.start()
    request.execute(CONTEXT)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < estimated + 2**20 and (estimated <= SMALL_BYTES) == is_small


def test_sequences_count_by_their_number_and_length_however_well_they_are_packed():
    sequence, model = world.SEQUENCES[world.KINASE], world.model()

    def fasta(count):
        text = "".join(f">s{number}\n{sequence}\n" for number in range(count))
        return File("s.fasta.gz", gzip.compress(text.encode()))

    for operation in ("lookup", "variants"):
        small = [{"sequence": sequence}, {"fasta": fasta(3)}]
        large = [{"sequence": sequence * 500}, {"fasta": fasta(1000)}, {"fasta": File("x", b"?")}]
        assert all(estimate(operation, model, **given)[1] < SMALL_BYTES for given in small)
        assert all(estimate(operation, model, **given)[1] > SMALL_BYTES for given in large)
    pair = {"protein_a": sequence, "protein_b": "CLN1"}
    sent = File("many.hmm", bytes(2**20))
    assert estimate("explain_pair", model, **pair)[1] < SMALL_BYTES
    assert estimate("explain_pair", model, **pair, hmms=sent)[1] > SMALL_BYTES
