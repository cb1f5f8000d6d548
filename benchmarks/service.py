"""What the server costs on the largest real network, and how soon a cancelled solver is gone."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ppi
from benchmarks.harness import PPI, chosen_parts, print_table, real_data, time_call, time_process
from benchmarks.serving import ServerProcess, is_working, wait_until
from ppi.operations.requests.domains.inference import InferRequest
from tests.service.raw import raw_client


def transfer(server: ServerProcess) -> Iterator[dict[str, Any]]:
    network = [real_data() / "human" / f"{name}.tsv.gz" for name in ("mentha", "domains")]
    client = server.client

    def row(work: str, local: Any, remote: Any) -> dict[str, Any]:
        ratio = remote.seconds / local.seconds
        return {"work": work, "local, s": local.seconds, "gRPC, s": remote.seconds, "ratio": ratio}

    client.infer(*network, save="mentha")
    local = time_call(lambda: ppi.infer(*network))
    remote = time_call(lambda: client.infer(*network))
    pd.testing.assert_frame_equal(remote.value.table, local.value.domain_pairs)
    yield row("infer, Python", local, remote)

    with raw_client(server.address, server.token) as call:

        def by_messages() -> list[Any]:
            for path in network:
                client.add_dataset(path.name, path, overwrite=True)
            inputs = [{"dataset": path.name} for path in network]
            return list(call("Infer", {"interactions": inputs[0], "domains": inputs[1]}))

        yield row("infer, as Table messages", local, time_call(by_messages))

    command = [PPI, "infer", *network]
    on_server = ["env", f"PPI_HOME={server.home}", *command, "--server", server.address]
    yield row("infer, command", time_process(command), time_process(on_server))

    model = local.value
    drawn = np.random.default_rng(0).choice(model.tables["domains"]["protein"].unique(), (10**6, 2))
    pairs = pd.DataFrame(drawn, columns=["protein_a", "protein_b"], dtype="str")
    here = time_call(lambda: model.predict(pairs), 2)
    there = time_call(lambda: client.predict("mentha", pairs), 2)
    pd.testing.assert_frame_equal(there.value.table, here.value)
    yield row("predict a million pairs", here, there)


def cancellation(server: ServerProcess) -> Iterator[dict[str, Any]]:
    made = ppi.simulate(proteins=10_000)  # large enough to be still at work when cancelled
    network = (made.table, made.tables["domains"])
    for solver in ("highs", "scipy", "cbc", "glpk"):
        request = InferRequest.from_flat(*network, method="lpbn", solver=solver)
        server.wait_for_spare_worker()
        [job] = server.client.submit([request])
        time.sleep(5)
        stage, workers = server.client.get_job(job.id).progress.stage, server.workers()
        start = time.perf_counter()
        assert server.client.cancel_job(job.id).state == "cancelled"
        wait_until(lambda started=workers: not any(map(is_working, started)))
        yield {
            "solver": solver,
            "stage": stage,
            "processes": len(workers),
            "gone after, s": time.perf_counter() - start,
        }


def main() -> None:
    parts = {"transfer": transfer, "cancellation": cancellation}
    for name in chosen_parts(parts):
        with (
            tempfile.TemporaryDirectory() as folder,
            ServerProcess(Path(folder) / "home") as server,
        ):
            print_table(f"The service: {name}", parts[name](server))


if __name__ == "__main__":
    main()
