import pandas as pd
import psutil
import pytest

import ppi
from benchmarks.serving import wait_until
from ppi.core.errors import (
    AlreadyExistsError,
    CancelledError,
    DeadlineError,
    InputError,
    NotFoundError,
    StateError,
)
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.requests.stored.jobs import ListJobsRequest
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.examples import DATA, NETWORK, endless, quick


def test_a_batch_runs_every_combination_and_says_why_one_failed(client):
    client.add_dataset("good", NETWORK[0])
    client.add_dataset("bad", DATA / "labels.tsv")
    each = {
        "interactions": ["dataset:good", "dataset:bad"],
        "method": ["association", "lpbn"],
        "threshold": [0.3, 0.5],
    }
    requests = ppi.batch("infer", each, domains=NETWORK[1], save="$interactions-$method$threshold")
    jobs = [client.wait_for_job(job.id) for job in client.submit(requests)]
    assert [(job.options["save"], job.state) for job in jobs] == [
        ("good-association", "done"),
        ("good-lpbn0.3", "done"),
        ("good-lpbn0.5", "done"),
        ("bad-association", "failed"),
        ("bad-lpbn0.3", "failed"),
        ("bad-lpbn0.5", "failed"),
    ]
    expected = ppi.infer(*NETWORK, "lpbn", threshold=0.3).domain_pairs
    pd.testing.assert_frame_equal(client.job_result(jobs[1].id).table, expected)
    assert client.get_model("good-lpbn0.5").summary["threshold"] == pytest.approx(0.5)
    with pytest.raises(InputError, match="bad"):
        client.job_result(jobs[3].id)


def test_a_retry_gets_the_same_job_and_another_request_is_refused(client):
    [first] = client.submit([quick(save="once")], "retry")
    client.wait_for_job(first.id)
    assert client.submit([quick(save="once")], "retry")[0].id == first.id
    other_input = InferRequest(DATA / "pairs.tsv", NETWORK[1], "association", save="once")
    for other in (quick(save="once", method="em"), other_input):
        with pytest.raises(AlreadyExistsError, match="another request"):
            client.submit([other], "retry")


def test_a_batch_with_one_bad_job_queues_nothing():
    workspace = ppi.LocalWorkspace()
    with pytest.raises(NotFoundError):
        workspace.submit([quick(), InferRequest("dataset:none", NETWORK[1])])
    with pytest.raises(AlreadyExistsError):
        workspace.submit([quick(save="twice", overwrite=True)] * 2)
    with pytest.raises(InputError, match="does not run as a job"):
        workspace.submit([quick(), ListJobsRequest()])
    assert workspace.list_jobs().jobs == []
    assert not list(workspace.store.files.folder.iterdir())


@pytest.mark.slow
def test_a_job_keeps_inputs_that_are_deleted_or_replaced_and_clearing_frees_all():
    workspace = ppi.LocalWorkspace()
    workspace.add_dataset("interactions", NETWORK[0])
    workspace.add_dataset("domains", NETWORK[1])
    [job] = workspace.submit([InferRequest("dataset:interactions", "dataset:domains", "em")])
    workspace.delete_dataset("interactions")
    workspace.add_dataset("domains", DATA / "labels.tsv", overwrite=True)
    with pytest.raises(StateError, match="still queued"):
        workspace.job_result(job.id)
    with Server(Settings(address="127.0.0.1:0")):
        workspace.wait_for_job(job.id)
    expected = ppi.infer(*NETWORK, "em").domain_pairs
    pd.testing.assert_frame_equal(workspace.job_result(job.id).table, expected)

    assert workspace.clear_jobs().jobs == 0
    assert workspace.clear_jobs(older_than_days=0).jobs == 1
    assert len(list(workspace.store.files.folder.iterdir())) == 1


def test_jobs_are_listed_newest_first_in_pages():
    workspace = ppi.LocalWorkspace()
    ids = [job.id for job in workspace.submit([quick()] * 7)]
    workspace.cancel_job(ids[2])
    pages = list(ListJobsRequest(page_size=3).pages(workspace.run))
    assert [[job.id for job in page.jobs] for page in pages] == [ids[:3:-1], ids[3:0:-1], ids[:1]]
    assert [job.id for job in workspace.list_jobs(state="cancelled").jobs] == [ids[2]]


def test_progress_streams_and_a_cancelled_job_saves_nothing(client):
    [job] = client.submit([endless(save="never")])
    for update in client.watch_job(job.id):
        if update.progress.stage:
            client.cancel_job(job.id)
    assert update.state == "cancelled"
    with pytest.raises(CancelledError):
        client.job_result(job.id)
    assert "never" not in [item.name for item in client.list_models().models]


@pytest.mark.slow
def test_a_deadline_cancels_the_job_and_ends_its_worker():
    with Server(Settings(address="127.0.0.1:0")) as server:
        scratch = str(server.workspace.store.home)
        [worker] = [p for p in psutil.Process().children() if scratch in p.cwd()]
        with pytest.raises(DeadlineError):
            ppi.Client(str(server.address), timeout=2).run(endless())
        wait_until(lambda: server.workspace.list_jobs(state="cancelled").jobs)
        wait_until(lambda: not worker.is_running())


@pytest.mark.slow
def test_a_small_prediction_passes_a_full_queue():
    ppi.run(quick(save="ready"))
    with Server(Settings(address="127.0.0.1:0", workers=1)) as server:
        client = ppi.Client(str(server.address))
        client.add_dataset("pairs", DATA / "pairs.tsv")
        _, waiting = client.submit([endless(), quick()])
        assert len(client.predict("ready", "dataset:pairs").table) == 5
        assert client.get_job(waiting.id).state == "queued"


@pytest.mark.slow
def test_a_watch_outlasts_a_restart():
    with Server(Settings(address="127.0.0.1:0")) as server:
        client = ppi.Client(str(server.address))
        [job] = client.submit([endless()])
        updates = client.watch_job(job.id)
        next(updates)
    with Server(Settings(address=str(server.address))) as again:
        again.workspace.cancel_job(job.id)
        assert list(updates)[-1].state == "cancelled"
