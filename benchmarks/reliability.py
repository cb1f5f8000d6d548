"""What a server withstands: kills, many clients, stalled ones, backups and a long life."""

import functools
import itertools
import random
import shutil
import signal
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

import ppi
from benchmarks.harness import chosen_parts, print_table
from benchmarks.networks import MENTHA, files_of
from benchmarks.serving import ServerProcess, is_working, wait_until
from ppi.core.errors import LimitError, UnavailableError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.operations.framework.kinds import Product
from ppi.operations.framework.provenance import checksum
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.operations.workspace.store_check import check_store
from ppi.store.backup import back_up
from ppi.store.bundle import read_bundle, write_bundle
from ppi.store.catalogue import PLAIN_FILE
from ppi.store.files import StoredFile
from ppi.store.store import Store
from tests.service.raw import raw_client

METHODS = ("association", "em", "evidence")


def survive_kills(folder: Path, kills: int, proteins: int = 600, seed: int = 0) -> dict[str, int]:
    """Raises unless all that was acknowledged is whole, and equal to an undisturbed run."""
    made = ppi.simulate(proteins=proteins, seed=seed)
    interactions, domains = made.table, made.tables["domains"]
    expected = {m: ppi.infer(interactions, domains, m).domain_pairs for m in METHODS}
    ballast = folder / "ballast"
    ballast.write_bytes(random.Random(seed).randbytes(3 * 2**20))
    server, chance = ServerProcess(folder / "home"), random.Random(seed)
    jobs: dict[str, int] = {}
    uploads: list[str] = []

    def request(number: int) -> InferRequest:
        method = METHODS[number % len(METHODS)]
        return InferRequest(interactions, domains, method, save=f"model-{number}")

    def keep_busy() -> None:
        with suppress(UnavailableError):
            while True:
                name = f"upload-{len(uploads)}"
                uploads.append(server.client.add_dataset(name, ballast, overwrite=True).name)
                # The same id as any try that was cut short, which may have been stored.
                number = len(jobs)
                [job] = server.client.submit([request(number)], f"request-{number}")
                jobs[job.id] = number
                while number % 3 == 2 and not server.client.get_job(job.id).finished:
                    time.sleep(0.02)

    for _ in range(kills):
        server.start()
        with ThreadPoolExecutor(1) as pool:
            busy = pool.submit(keep_busy)
            time.sleep(chance.uniform(0, 2))
            workers = server.workers()
            server.process.kill()
            busy.result()
        server.stop(signal.SIGKILL)
        wait_until(lambda started=workers: not any(map(is_working, started)), seconds=20)

    with server:
        store = ppi.LocalWorkspace(server.home).store
        for job_id, number in jobs.items():
            server.client.wait_for_job(job_id).raise_unless_done()
            wanted = expected[request(number).method]
            pd.testing.assert_frame_equal(server.client.job_result(job_id).table, wanted)
            saved = read_bundle(store.models.file(f"model-{number}"))
            pd.testing.assert_frame_equal(saved.tables["domain_pairs"], wanted)
        listed = server.client.list_datasets(page_size=1000).datasets
        assert set(uploads) <= {item.name for item in listed}
        for item in listed:
            assert item.size_bytes == ballast.stat().st_size
            assert checksum(store.datasets.file(item.name)) == item.details["sha256"]
        assert len(server.client.list_jobs(page_size=1000).jobs) <= len(jobs) + 1
    return {"kills": kills, "jobs checked": len(jobs), "uploads checked": len(uploads)}


def soak(
    folder: Path, seconds: float, clients: int = 64, proteins: int = 3000
) -> dict[str, object]:
    """Raises on any error but a stated refusal."""
    made = ppi.simulate(proteins=proteins)
    pairs, counts, lock = made.table, Counter(), threading.Lock()
    network = (ppi.Dataset("interactions"), ppi.Dataset("domains"))
    with ServerProcess(folder / "home", "--max-queue", 20) as server:
        server.client.add_dataset("interactions", pairs)
        server.client.add_dataset("domains", made.tables["domains"])
        server.client.infer(*network, save="model")
        end = time.monotonic() + seconds

        def use(seed: int) -> None:
            chance = random.Random(seed)
            with ppi.Client(server.address, token=server.token) as client:
                actions = {
                    lambda: client.lookup("model", pairs.iat[chance.randrange(len(pairs)), 0]): 60,
                    lambda: client.predict("model", pairs.sample(20)): 20,
                    lambda: client.list_domain_pairs("model", page_size=200): 10,
                    lambda: client.list_jobs(page_size=20): 7,
                    lambda: client.submit([InferRequest(*network, chance.choice(METHODS))]): 2,
                    lambda: client.infer(*network, "association"): 1,
                }
                while time.monotonic() < end:
                    outcome = "calls"
                    try:
                        chance.choices(list(actions), list(actions.values()))[0]()
                    except LimitError:
                        outcome = "refused (queue full)"
                    with lock:
                        counts[outcome] += 1

        process = psutil.Process(server.process.pid)
        with ThreadPoolExecutor(clients) as pool:
            users = [pool.submit(use, seed) for seed in range(clients)]
            time.sleep(seconds / 5)
            early = process.memory_info().rss
            time.sleep(max(0, end - time.monotonic()))
            late = process.memory_info().rss
            for user in users:
                user.result()
        states = Counter(job.state for job in server.client.list_jobs(page_size=1000).jobs)
    assert not states["failed"]
    return {
        "clients": clients,
        "seconds": seconds,
        **counts,
        "jobs done": states["done"],
        "MB after a fifth": early / 2**20,
        "growth after that, %": 100 * (late / early - 1),
    }


def saver(store: Store, model: ppi.Model, name: str) -> Callable[[], object]:
    """Saves the model anew at each call, but builds its index only once."""
    product = Product(MODEL, model)
    write = functools.partial(write_bundle, product.bundle())
    return lambda: store.models.save(name, MODEL.name, write, product.details(), True)


def back_up_while_busy(folder: Path, backups: int) -> dict[str, int]:
    """A backup is whole if it passes the check, and holds what the store held at one moment."""
    made = ppi.simulate(proteins=200)
    model = ppi.infer(made.table, made.tables["domains"], "association")
    over, changes, whole = threading.Event(), itertools.count(), 0

    def version(number: int) -> File:
        return File("version", b"%d\n" % number * 5000)

    with ServerProcess(folder / "home") as server, ThreadPoolExecutor(2) as pool:
        local = ppi.LocalWorkspace(server.home)
        save_model = saver(local.store, model, "model")
        save_model()
        for name in ["first", "second", *map(str, range(120))]:
            local.add_dataset(name, version(0))

        def by_server() -> None:
            for number in itertools.takewhile(lambda _: not over.is_set(), itertools.count(1)):
                for name in ("first", "second"):
                    server.client.add_dataset(name, version(number), overwrite=True)
                    next(changes)

        def by_commands() -> None:
            while not over.is_set():
                save_model()
                local.add_dataset("brief", version(0))
                local.delete_dataset("brief")
                next(changes)

        busy = [pool.submit(by_server), pool.submit(by_commands)]
        try:
            for _ in range(backups):
                _, faults = back_up(Store(server.home), folder / "backup", Runtime())
                copy = ppi.LocalWorkspace(folder / "backup")
                first, second = (
                    int(copy.store.datasets.file(name).content.read_bytes().split()[0])
                    for name in ("first", "second")
                )
                same = copy.load(MODEL, "model").domain_pairs.equals(model.domain_pairs)
                faults += check_store(copy.store, Runtime())
                whole += same and first - second in (0, 1) and not faults
                shutil.rmtree(folder / "backup")
        finally:
            over.set()
        for work in busy:
            work.result()
    return {"backups": backups, "whole": whole, "rounds of changes meanwhile": next(changes)}


def replace_model(folder: Path, times: int) -> dict[str, float]:
    """The server's own memory, as the default model of mentha is replaced and looked up."""
    model = ppi.infer(*files_of(MENTHA))
    protein, sizes = model.tables["interactions"].iat[0, 0], []
    with ServerProcess(folder / "home") as server:
        idle, local = server.megabytes(), ppi.LocalWorkspace(server.home)
        save_model = saver(local.store, model, "mentha")
        for _ in range(times):
            save_model()
            for new_only in False, True:  # from its index, and from the model itself
                server.client.lookup("mentha", protein, new_only=new_only)
            sizes.append(server.megabytes())
        local.delete_model("mentha")
        time.sleep(3)
        return {
            "replacements": times,
            "MB at the start": idle,
            "after the first": sizes[0],
            "at most": max(sizes),
            "after the last": sizes[-1],
            "after deleting it": server.megabytes(),
        }


def stall_readers(folder: Path, readers: int, proteins: int) -> dict[str, float]:
    """What a caller costs who takes the first rows of a result and no more."""
    with (
        ServerProcess(folder / "home") as server,
        raw_client(server.address, server.token, small_window=True) as call,
    ):
        [job] = server.client.submit(ppi.batch("simulate", {}, proteins=proteins, planted=100))
        server.client.wait_for_job(job.id)
        result = server.client.job_result(job.id)
        list(call("GetJobResult", {"id": job.id}))
        before = server.megabytes()
        streams = [call("GetJobResult", {"id": job.id}) for _ in range(readers)]
        for stream in streams:
            next(response for response in stream if response.part.HasField("table"))
        nbytes = sum(t.memory_usage().sum() for t in (result.table, *result.tables.values()))
        return {
            "readers": readers,
            "result as a table, MB": nbytes / 2**20,
            "MB a reader": (server.megabytes() - before) / readers,
        }


def crowd_store(folder: Path, files: int) -> dict[str, float]:
    """The server's own processor time for a small job, in an empty store and in a crowded one."""
    made, cost = ppi.simulate(proteins=200), {}
    request = InferRequest(made.table, made.tables["domains"], "association")
    with ServerProcess(folder / "home") as server:
        process, store = psutil.Process(server.process.pid), Store(server.home)
        for count in (0, files):
            paths = [store.files.folder / uuid.uuid4().hex for _ in range(count)]
            for path in paths:  # written directly, since a save waits for the disk
                path.write_bytes(b"x")
            with store.database.transaction():
                for path in paths:
                    store.datasets.put(path.name, PLAIN_FILE, StoredFile(path.name, path, 1), {})
            server.client.run(request)
            before = sum(process.cpu_times()[:2])
            for _ in range(50):
                server.client.run(request)
            cost[f"ms a job, {count:,} files"] = (sum(process.cpu_times()[:2]) - before) * 1000 / 50
    return cost


def main() -> None:
    runs = {
        "kills": lambda path: survive_kills(path, 50),
        "soak": lambda path: soak(path, 300),
        "backups": lambda path: back_up_while_busy(path, 50),
        "replacements": lambda path: replace_model(path, 100),
        "readers": lambda path: stall_readers(path, 256, 300_000),
        "crowded": lambda path: crowd_store(path, 30_000),
    }
    for part in chosen_parts(runs):
        with tempfile.TemporaryDirectory() as folder:
            print_table(f"Reliability: {part}", [runs[part](Path(folder))])


if __name__ == "__main__":
    main()
