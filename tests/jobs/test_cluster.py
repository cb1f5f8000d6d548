import os

import pandas as pd
import psutil
import pytest
from distributed import Client as DaskClient
from distributed import LocalCluster

import ppi
from benchmarks.serving import wait_until
from ppi.core.errors import InputError
from ppi.operations.requests.domains.evaluation import EvaluateRequest
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.examples import DATA, NETWORK, endless, quick

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    """Two worker processes, whose nannies replace them when they are killed."""
    settings = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as running,
        DaskClient(running, set_as_default=False) as dask,
    ):
        yield dask


@pytest.fixture(scope="module")
def on_cluster(cluster, tmp_path_factory):
    settings = Settings(address="127.0.0.1:0", scheduler=cluster.scheduler.address)
    with (
        Server(settings, tmp_path_factory.mktemp("cluster")) as server,
        ppi.Client(str(server.address), token=server.token) as client,
    ):
        yield client


def busy_worker(cluster):
    """The Dask worker that runs a job, and the process that it started for it."""
    [address] = [worker for worker, keys in cluster.processing().items() if keys][:1]
    node = psutil.Process(cluster.run(os.getpid, workers=[address])[address])
    return node, node.children()


def test_a_batch_equals_the_local_result_though_a_worker_is_killed(cluster, on_cluster):
    slow = quick(method="em", accelerate=False, max_iterations=3000, tolerance=1e-300, save="far")
    requests = [slow, quick(), quick(method="lpbn")]
    jobs = on_cluster.submit(requests[:1])
    wait_until(lambda: on_cluster.get_job(jobs[0].id).progress.stage)
    node, _ = busy_worker(cluster)
    jobs += on_cluster.submit(requests[1:])
    node.kill()
    for job, request in zip(jobs, requests, strict=True):
        assert on_cluster.wait_for_job(job.id).state == "done"
        pd.testing.assert_frame_equal(on_cluster.job_result(job.id).table, ppi.run(request).table)
    many = pd.concat([pd.read_csv(DATA / "pairs.tsv", sep="\t")] * 5000)
    assert on_cluster.predict("far", many).table.equals(ppi.predict("far", many).table)


def test_folds_are_tasks_of_their_own_even_when_jobs_fill_the_cluster(cluster, on_cluster):
    request = EvaluateRequest.from_flat(*NETWORK, method=["association"], folds=3)
    for job in on_cluster.submit([request] * 2):
        on_cluster.wait_for_job(job.id)
        table = on_cluster.job_result(job.id).table
        pd.testing.assert_frame_equal(table, ppi.run(request).table)
    kinds = cluster.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.task_prefixes))
    assert "run_item" in kinds or "_run_item" in kinds


def test_screens_that_are_fitted_across_the_cluster_give_the_same_model(on_cluster):
    drawn = [ppi.simulate(proteins=200, seed=seed) for seed in (1, 2)]
    further = [(made.table, made.tables["domains"]) for made in drawn]
    on_cluster.infer(*NETWORK, with_=further, save="screens")
    local = ppi.infer(*NETWORK, with_=further)
    for ask in ("interfaces", "screen"):
        remote, expected = getattr(on_cluster, ask)("screens"), getattr(ppi, ask)(local)
        pd.testing.assert_frame_equal(remote.table, expected.table, check_dtype=False)


def test_cancelling_ends_the_process_on_the_cluster(cluster, on_cluster):
    [job] = on_cluster.submit([endless()])
    wait_until(lambda: on_cluster.get_job(job.id).progress.stage)
    _, children = busy_worker(cluster)
    on_cluster.cancel_job(job.id)
    wait_until(lambda: not all(child.is_running() for child in children), seconds=10)


def test_bad_input_is_reported_as_it_is_locally(on_cluster):
    with pytest.raises(InputError, match=r"labels\.tsv"):
        on_cluster.infer(DATA / "labels.tsv", NETWORK[1])


@pytest.mark.parametrize("address", ["tcp://lab.example:8786", "lab.example:8786"])
def test_a_scheduler_beyond_loopback_must_be_tls(address):
    with pytest.raises(InputError, match="tls://"):
        Settings(scheduler=address)
