"""Lookups on the default model of mentha: over gRPC, beside a job, and from a cold start.

    python -m benchmarks.lookup [served] [cold] [saving]

The models are kept in $PPI_BENCHMARK_HOME, if it is set, so that a later run need not infer them.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import numpy as np
from grpc_health.v1 import health_pb2, health_pb2_grpc

import ppi
from benchmarks.harness import PPI, chosen_parts, print_table, real_data, time_call, time_process
from benchmarks.serving import ServerProcess
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.requests.domains.lookup import LookupRequest
from ppi.v1 import lookup_pb2

QUERIES, HUBS, CALLERS = 2000, 100, 4
MODELS = {
    "mentha": ("human", "mentha", "TP53"),
    "dip": ("yeast", "dip", "CDC28"),
}


def network_files(model: str) -> dict[str, Path]:
    organism, network, _ = MODELS[model]
    folder = real_data() / organism
    return {
        "interactions": folder / f"{network}.tsv.gz",
        "domains": folder / "domains.tsv.gz",
        "proteins": folder / "proteins.tsv.gz",
        "domain_names": real_data() / "names/pfam_names.tsv.gz",
    }


def draw_queries() -> tuple[list[str], list[list[str]]]:
    """The best-connected proteins, and five sets of the others. No protein is asked twice."""
    network = ppi.load_model("mentha").network
    degree = np.bincount(np.append(network.listed.first, network.listed.second))
    ranked = np.argsort(-degree, kind="stable")
    proteins = network.annotation.proteins[ranked[network.universe[ranked]]].to_numpy()
    others = np.random.default_rng(0).permutation(proteins[HUBS:])
    return proteins[:HUBS].tolist(), others[: 5 * QUERIES].reshape(5, -1).tolist()


def plain_caller(channel: grpc.Channel, token: str, **options) -> Callable[[str], object]:
    """As a program in any language calls: messages in and out, and no DataFrame."""
    request, response = lookup_pb2.LookupRequest, lookup_pb2.LookupResponse
    path = "/ppi.v1.LookupService/Lookup"
    stub = channel.unary_unary(path, request.SerializeToString, response.FromString)
    metadata = [("authorization", f"Bearer {token}")]
    return lambda query: stub(
        request(model="mentha", query=query, partners=options), metadata=metadata
    )


def latency(work: str, call: Callable[[str], object], queries: list[str], callers: int = 1) -> dict:
    start = time.perf_counter()
    with ThreadPoolExecutor(callers) as pool:
        shares = [queries[number::callers] for number in range(callers)]
        times = pool.map(lambda own: [time_call(lambda q=q: call(q)).seconds for q in own], shares)
        median, slow = np.percentile(np.concatenate(list(times)), [50, 99]) * 1000
    rate = len(queries) / (time.perf_counter() - start)
    return {"Top 50": work, "Median, ms": median, "99th percentile, ms": slow, "A second": rate}


def served() -> Iterator[dict]:
    hubs, (first, second, third, fourth, fifth) = draw_queries()
    home = Path(os.environ["PPI_HOME"])
    with ServerProcess(home) as server, grpc.insecure_channel(server.address) as channel:
        client, plain = server.client, plain_caller(channel, server.token)

        def lookup(query: str) -> object:
            return client.lookup("mentha", query)

        client.lookup("mentha", domains=["PF00001"])  # loads the model
        client.lookup("mentha", "TP53")  # and its index
        yield latency("ppi.Client", lookup, first)
        yield latency(f"ppi.Client, the {HUBS} largest hubs", lookup, hubs)
        yield latency("plain gRPC", plain, second)
        yield latency(f"plain gRPC, {CALLERS} callers", plain, third, CALLERS)
        check = health_pb2_grpc.HealthStub(channel).Check
        empty = health_pb2.HealthCheckRequest()
        yield latency(
            f"empty health calls, {CALLERS} callers", lambda _: check(empty), third, CALLERS
        )
        new_only = plain_caller(channel, server.token, new_only=True)
        yield latency("plain gRPC, new partners only: no index", new_only, second[: QUERIES // 2])
        requests = [LookupRequest("mentha", query) for query in fourth]
        streamed = time_call(lambda: sum(1 for _ in client.run_each(requests))).seconds
        yield {
            "Top 50": "ppi.Client, one stream",
            "": None,
            " ": None,
            "A second": QUERIES / streamed,
        }
        [job] = client.submit([InferRequest(**network_files("mentha"), method="em")])
        while client.get_job(job.id).progress.stage == "":
            time.sleep(0.1)
        beside = latency("ppi.Client, while a job runs", lookup, fifth[: QUERIES // 2])
        if client.cancel_job(job.id).state in ("done", "failed"):
            raise RuntimeError("The job ended before the lookups did.")
        yield beside


def cold() -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as bytecode:
        # As after an installation, whatever this checkout's settings: the first run compiles.
        python = ["env", "-u", "PYTHONDONTWRITEBYTECODE", f"PYTHONPYCACHEPREFIX={bytecode}"]
        for model, (_, _, query) in MODELS.items():
            for words in ["lookup", model, query], ["lookup", model, query, "--new-only"]:
                timing, command = time_process([*python, PPI, *words], repeats=5), " ".join(words)
                yield {"Command": command, "Seconds": timing.seconds, "MB": timing.peak_megabytes}


def saving() -> Iterator[dict]:
    for model in MODELS:
        interactions, domains, proteins, names = network_files(model).values()
        infer = [PPI, "infer", interactions, domains, "--proteins", proteins]
        infer += ["--domain-names", names, "--save", "timed", "--overwrite"]
        for flag in "--index", "--no-index":
            timing, size = time_process([*infer, flag]), ppi.delete_model("timed").size_bytes
            yield {
                "infer --save": f"{model} {flag}",
                "Seconds": timing.seconds,
                "MB": timing.peak_megabytes,
                "File, MB": size / 1e6,
            }


PARTS = {"served": served, "cold": cold, "saving": saving}


def main() -> None:
    chosen = chosen_parts(PARTS)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PPI_HOME"] = os.environ.get("PPI_BENCHMARK_HOME", f"{scratch}/home")
        for model in MODELS.keys() - {item.name for item in ppi.list_models().models}:
            ppi.infer(**network_files(model), save=model)
        for part in chosen:
            print_table(f"Lookups: {part}", PARTS[part]())


if __name__ == "__main__":
    main()
