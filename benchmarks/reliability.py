"""What a server withstands: SIGKILL at random moments, and many clients for a long time."""

import random
import signal
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

import ppi
from benchmarks.harness import chosen_parts, print_table
from benchmarks.serving import ServerProcess, is_working, wait_until
from ppi.core.errors import LimitError, UnavailableError
from ppi.operations.inference import InferRequest
from ppi.operations.provenance import checksum
from ppi.store.bundle import read_bundle

METHODS = ("association", "em", "evidence")


def survive_kills(folder: Path, kills: int, seed: int = 0) -> dict[str, int]:
    """Raises unless all that was acknowledged is whole, and equal to an undisturbed run."""
    made = ppi.simulate(proteins=600, seed=seed)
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


def soak(folder: Path, seconds: float, clients: int = 64) -> dict[str, object]:
    """Raises on any error but a stated refusal."""
    made = ppi.simulate(proteins=3000)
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


def main() -> None:
    runs = {"kills": lambda path: survive_kills(path, 50), "soak": lambda path: soak(path, 300)}
    for part in chosen_parts(runs):
        with tempfile.TemporaryDirectory() as folder:
            print_table(f"Reliability: {part}", [runs[part](Path(folder))])


if __name__ == "__main__":
    main()
