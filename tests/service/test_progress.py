"""What a caller hears of its work, and what cancelling does at each stage."""

import pytest

import ppi
from benchmarks.serving import wait_until
from ppi.core.errors import CancelledError
from ppi.core.runtime import Progress, Runtime
from ppi.formats.source import File
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.examples import DATA, NETWORK, endless, quick

LARGE = File("large", bytes(3 * 2**20))


def cancelling_at(stage):
    def report(progress):
        if progress.stage.startswith(stage):
            runtime.cancelled.set()

    return (runtime := Runtime(report=report))


def test_saving_and_loading_are_stages():
    heard = []
    ppi.run(quick(save="model"), Runtime(report=heard.append))
    assert heard[-1] == Progress("Saving model")
    ppi.predict("model", DATA / "pairs.tsv", runtime=Runtime(report=heard.append))
    assert Progress("Loading model") in heard


def test_storing_that_is_cancelled_stores_nothing():
    with pytest.raises(CancelledError):
        ppi.add_dataset("large", LARGE, runtime=cancelling_at("Storing"))
    assert ppi.list_datasets().datasets == []


def test_a_queued_job_says_how_many_are_ahead():
    workspace = ppi.LocalWorkspace()
    jobs = workspace.submit([quick()] * 3)
    stages = [job.status.stage for job in jobs]
    assert stages == ["Queued", "Queued behind 1 job", "Queued behind 2 jobs"]
    workspace.cancel_job(jobs[0].id)
    assert workspace.get_job(jobs[2].id).jobs_ahead == 1


def test_uploading_and_receiving_count_bytes(client):
    heard = []
    client.add_dataset("counted", LARGE, runtime=Runtime(report=heard.append))
    assert heard == [Progress("Uploading large", n * 2**20, 3 * 2**20) for n in range(3)]
    client.infer(*NETWORK, "association", runtime=Runtime(report=heard.append))
    assert heard[-1].stage == "Receiving the result" and heard[-1].done == heard[-1].total > 0


def test_a_cancelled_upload_stores_nothing(client, tmp_path):
    with (file := tmp_path / "sparse").open("wb") as stream:
        stream.truncate(2**31)
    with pytest.raises(CancelledError):
        client.add_dataset("cancelled", file, runtime=cancelling_at("Uploading"))
    assert "cancelled" not in [item.name for item in client.list_datasets().datasets]


@pytest.mark.slow
def test_cancelling_ends_a_calls_own_job_and_leaves_a_submitted_one():
    with Server(Settings(address="127.0.0.1:0", workers=1)) as server:
        client = ppi.Client(str(server.address))
        _, submitted = client.submit([endless(), quick()])
        with pytest.raises(CancelledError):
            client.wait_for_job(submitted.id, cancelling_at("Queued behind 1 job"))
        with pytest.raises(CancelledError):
            client.run(quick(), cancelling_at("Queued behind 2 jobs"))
        wait_until(lambda: client.list_jobs().jobs[0].state == "cancelled")
        assert client.get_job(submitted.id).state == "queued"
