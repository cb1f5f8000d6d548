"""Lookups on the default model of mentha: over gRPC, from a cold start, and at their costliest.

    python -m benchmarks.lookup [served] [cold] [saving] [costs]

With $PPI_OTHER_CHECKOUT, the first three parts measure that checkout too. The models are kept in
$PPI_BENCHMARK_HOME, if it is set, so that a later run need not infer them.
"""

import os
import subprocess
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import pandas as pd
import psutil
from grpc_health.v1 import health_pb2, health_pb2_grpc

import ppi
from benchmarks.harness import (
    PPI,
    Row,
    chosen_parts,
    print_table,
    real_data,
    time_call,
    time_process,
)
from benchmarks.serving import ServerProcess
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework.context import Context
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.table import OPERATIONS
from ppi.v1 import lookup_pb2

QUERIES, HUBS, CALLERS = 1500, 100, 4
# The organism, and a protein by name, by alias and by domains.
MODELS = {
    "mentha": ("human", "TP53", "LFS1", "PF00069,PF00017"),
    "dip": ("yeast", "CDC28", "YBR160W", "PF00069,PF00018"),
}


@dataclass(frozen=True)
class Checkout:
    name: str
    folder: Path
    home: Path

    @property
    def environment(self) -> dict[str, str]:
        path = f"{self.folder}:{self.folder / 'solvers'}"
        return {"PYTHONPATH": path, "PYTHONSAFEPATH": "1", "PPI_HOME": str(self.home)}

    def command(self, *words: object) -> list[str]:
        # As after an installation, whatever this shell's settings: the first run compiles.
        settings = self.environment | {"PYTHONPYCACHEPREFIX": f"{self.home}.bytecode"}
        assignments = (f"{name}={value}" for name, value in settings.items())
        return ["env", "-u", "PYTHONDONTWRITEBYTECODE", *assignments, PPI, *map(str, words)]

    def inference(self, model: str, saved: str) -> list[str]:
        interactions, domains, proteins, names = network_files(model).values()
        tables = ["--proteins", proteins, "--domain-names", names]
        return self.command("infer", interactions, domains, *tables, "--save", saved, "--overwrite")


def network_files(model: str) -> dict[str, Path]:
    folder = real_data() / MODELS[model][0]
    return {
        "interactions": folder / f"{model}.tsv.gz",
        "domains": folder / "domains.tsv.gz",
        "proteins": folder / "proteins.tsv.gz",
        "domain_names": real_data() / "names/pfam_names.tsv.gz",
    }


def draw_queries() -> tuple[list[str], list[list[str]]]:
    """The best-connected proteins, and eight sets of the others. No protein is asked twice."""
    model = ppi.load_model("mentha")
    ranked = np.argsort(-model.network.partner_counts, kind="stable")
    proteins = model.annotation.proteins[ranked[model.network.universe[ranked]]].to_numpy()
    others = np.random.default_rng(0).permutation(proteins[HUBS:])
    return proteins[:HUBS].tolist(), others[: 8 * QUERIES].reshape(8, -1).tolist()


def plain_caller(channel: grpc.Channel, token: str, **fields: Any) -> Callable[[str], object]:
    """As a program in any language calls: messages in and out, and no DataFrame."""
    request, response = lookup_pb2.LookupRequest, lookup_pb2.LookupResponse
    path = "/ppi.v1.LookupService/Lookup"
    stub = channel.unary_unary(path, request.SerializeToString, response.FromString)
    metadata = [("authorization", f"Bearer {token}")]
    return lambda query: stub(request(model="mentha", query=query, **fields), metadata=metadata)


def health_caller(channel: grpc.Channel) -> Callable[[str], object]:
    check, request = health_pb2_grpc.HealthStub(channel).Check, health_pb2.HealthCheckRequest()
    return lambda _: check(request)


def measured(
    server: ServerProcess, call: Callable[[str], object], queries: list[str], callers: int = 1
) -> Row:
    process = psutil.Process(server.process.pid)
    start, spent = time.perf_counter(), sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(callers) as pool:
        times = list(pool.map(lambda query: time_call(partial(call, query)).seconds, queries))
    median, slow = np.percentile(times, [50, 99]) * 1000
    return {
        "Callers": callers,
        "Median, ms": median,
        "99th percentile, ms": slow,
        "Server's CPU, ms": (sum(process.cpu_times()[:2]) - spent) * 1000 / len(queries),
        "A second": len(queries) / (time.perf_counter() - start),
    }


def served(checkouts: list[Checkout]) -> Iterator[Row]:
    hubs, (warming, *sets) = draw_queries()
    for checkout in checkouts:
        server = ServerProcess(checkout.home, **checkout.environment)
        with server, grpc.insecure_channel(server.address) as channel:
            plain = partial(plain_caller, channel, server.token)
            measured(server, plain(details=True), warming[:200])
            empty = measured(server, health_caller(channel), warming * 4, CALLERS)
            rows = {"empty health calls": empty}
            for (work, call), queries in zip(
                {
                    "lookup": plain(),
                    "new partners only": plain(partners={"new_only": True}),
                    "by probability": plain(partners={"order": "probability"}),
                    "with details": plain(details=True),
                }.items(),
                sets,
                strict=False,
            ):
                rows[work] = measured(server, call, queries, CALLERS)
            if checkout is checkouts[0]:
                lookup = partial(server.client.lookup, "mentha")
                rows["ppi.Client"] = measured(server, lookup, sets[4][:500])
                rows[f"ppi.Client, the {HUBS} largest hubs"] = measured(server, lookup, hubs)
                rows["ppi.Client, while a job runs"] = beside_a_job(server, sets[5][:200])
        for work, row in rows.items():
            share = {"Of empty calls": row["A second"] / empty["A second"]}
            yield {"Checkout": checkout.name, "Top 50": work} | row | share


def beside_a_job(server: ServerProcess, queries: list[str]) -> Row:
    client = server.client
    [job] = client.submit([InferRequest(**network_files("mentha"), method="em")])
    while client.get_job(job.id).progress.stage == "":
        time.sleep(0.1)
    row = measured(server, partial(client.lookup, "mentha"), queries)
    if client.cancel_job(job.id).state in ("done", "failed"):
        raise RuntimeError("The job ended before the lookups did.")
    return row


def cold(checkouts: list[Checkout]) -> Iterator[Row]:
    for model, (_, name, alias, domains) in MODELS.items():
        for words in [name, "--new-only"], [name], [name, "--details"], [alias], [domains]:
            row: Row = {"Command": " ".join(["lookup", model, *words])}
            for checkout in checkouts:
                timing = time_process(checkout.command("lookup", model, *words), repeats=5)
                row[f"Seconds, {checkout.name}"] = timing.seconds
                row[f"MB, {checkout.name}"] = timing.peak_megabytes
            yield row


def saving(checkouts: list[Checkout]) -> Iterator[Row]:
    for model in MODELS:
        for checkout in checkouts:
            timing = time_process(checkout.inference(model, "timed"))
            with tempfile.TemporaryDirectory() as folder:
                export = Path(folder, "timed.ppi")
                subprocess.run(checkout.command("models", "export", "timed", export), check=True)
                size = export.stat().st_size
            yield {
                "infer --save": f"{model}, {checkout.name}",
                "Seconds": timing.seconds,
                "MB": timing.peak_megabytes,
                "Export, MB": size / 1e6,
            }
            subprocess.run(checkout.command("models", "delete", "timed"), capture_output=True)


def costly_requests(model: ppi.Model) -> dict[str, tuple[str, dict[str, Any]]]:
    """The worst within the limits, and some near the largest that a server answers itself."""
    annotation, random = model.annotation, np.random.default_rng(0)
    common = annotation.domains[np.argsort(-annotation.incidence.sum(axis=0))[:200]].tolist()
    hub = annotation.proteins[model.network.partner_counts.argmax()]
    richest = annotation.proteins[annotation.domain_counts.argmax()]
    everything = {"top": 100_000, "details": True}
    sequence = max(model.tables["sequences"]["sequence"], key=len)
    mutants = [f">m{n}\n{sequence[: n + 30]}W{sequence[n + 31 :]}\n" for n in range(1000)]
    long = sequence + "".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), 98_000))
    pairs = pd.DataFrame({"protein_a": hub, "protein_b": annotation.proteins[:1000]})
    few, many = (File("m.fasta", "".join(mutants[:count]).encode()) for count in (2, 1000))
    return {
        "the largest hub, all, details": ("lookup", {"query": hub} | everything),
        "the largest hub, top 5,000": ("lookup", {"query": hub, "top": 5000}),
        "most domains, top 400, details": (
            "lookup",
            {"query": richest, "top": 400, "details": True},
        ),
        "200 domains": ("lookup", {"domains": common}),
        "200 domains, details": ("lookup", {"domains": common, "details": True}),
        "200 domains, top 1,000, details": (
            "lookup",
            {"domains": common} | everything | {"top": 1000},
        ),
        "200 domains, all": ("lookup", {"domains": common, "top": 100_000}),
        "a mutant": ("lookup", {"sequence": mutants[0]}),
        "100,000 residues": ("lookup", {"sequence": long}),
        "2 mutants": ("lookup", {"fasta": few}),
        "1,000 mutants": ("lookup", {"fasta": many}),
        "explain 200 domains": (
            "explain_pair",
            {"protein_a": ",".join(common), "protein_b": richest, "max_interactions": 10**6},
        ),
        "the commonest domain, all": ("lookup_domain", {"domain": common[0], "top": 100_000}),
        "search 'a', all": ("search_proteins", {"text": "a", "top": 100_000}),
        "search misspelt words": ("search_proteins", {"text": "kinaze recepter " * 12}),
        "interfaces of 1,000 pairs": ("interfaces", {"pairs": pairs}),
        "variant of the largest hub": ("variants", {"protein": hub, "without": ["1-20"]}),
        "variants of 1,000 mutants": ("variants", {"fasta": many}),
    }


def costs(checkouts: list[Checkout]) -> Iterator[Row]:
    """Each estimate beside the work's own peak, and what the server and another caller feel."""
    human = real_data() / "human"
    if "costs" not in {item.name for item in ppi.list_models().models}:
        files = network_files("mentha") | {"domains": human / "domain_regions.tsv.gz"}
        ppi.infer(**files, sequences=human / "isoform_parents.fasta.gz", save="costs")
    model = ppi.load_model("costs")
    context = Context(Runtime(), lambda: ppi.LocalWorkspace().store)
    ppi.lookup(model, "TP53", details=True)
    with ServerProcess(checkouts[0].home) as server:
        server.client.lookup("costs", "TP53", details=True)
        for title, (operation, options) in costly_requests(model).items():
            request = OPERATIONS[operation].request.from_flat(model, **options)
            row: Row = {"Request": title, "Estimate, MB": request.estimated_bytes(context) / 1e6}
            row["CPU, s"], tracing = -time.process_time(), partial(request.execute, context)
            tracing()
            row["CPU, s"] += time.process_time()
            tracemalloc.start()
            tracing()
            row["Peak, MB"] = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            yield row | felt(server, partial(getattr(server.client, operation), "costs", **options))


def felt(server: ServerProcess, call: Callable[[], object]) -> Row:
    before, done, waits, sizes = server.megabytes(), threading.Event(), [0.0], [0.0]

    def another_caller() -> None:
        while not done.wait(0.02):
            waits.append(time_call(partial(server.client.lookup, "costs", "CDK4")).seconds)

    def watch() -> None:
        while not done.wait(0.005):
            sizes.append(server.megabytes() - before)

    with ThreadPoolExecutor(3) as pool:
        watchers = pool.submit(another_caller), pool.submit(watch)
        error = pool.submit(call).exception()
        done.set()
        for watcher in watchers:
            watcher.result()
    outcome = type(error).__name__ if error else "answered"
    return {"Server grew, MB": max(sizes), "Longest wait, s": max(waits), "Outcome": outcome}


PARTS = {"served": served, "cold": cold, "saving": saving, "costs": costs}


def main() -> None:
    chosen = chosen_parts(PARTS)
    with tempfile.TemporaryDirectory() as scratch:
        homes = Path(os.environ.get("PPI_BENCHMARK_HOME", scratch))
        checkouts = [Checkout("this", Path(__file__).parents[1], homes / "this")]
        if other := os.environ.get("PPI_OTHER_CHECKOUT"):
            checkouts.append(Checkout("other", Path(other).resolve(), homes / "other"))
        os.environ["PPI_HOME"] = str(checkouts[0].home)
        for checkout in checkouts:
            saved = subprocess.check_output(checkout.command("models", "list"), text=True)
            for model in MODELS.keys() - set(saved.split()):
                subprocess.run(checkout.inference(model, model), check=True, capture_output=True)
        for part in chosen:
            print_table(f"Lookups: {part}", PARTS[part](checkouts))


if __name__ == "__main__":
    main()
