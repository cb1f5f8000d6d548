import json
import shutil
import signal

import pytest

import ppi
from benchmarks.reliability import soak, survive_kills
from benchmarks.serving import ServerProcess, is_working, wait_until
from tests.effort import cases
from tests.examples import endless, many_programs, paused, quick

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server_process(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("process") / "home", "--workers", 1) as server:
        yield server


@pytest.fixture
def lone_server(server_process):
    server_process.wait_for_spare_worker()
    return server_process


def test_nothing_acknowledged_is_lost_to_sigkill(tmp_path):
    assert survive_kills(tmp_path, kills=cases(3), proteins=200)["jobs checked"]


def test_many_clients_see_no_error(tmp_path):
    assert soak(tmp_path, seconds=2, clients=16, proteins=300)["calls"]


def test_sigterm_requeues_running_jobs_and_the_log_is_json_without_the_token(tmp_path):
    server = ServerProcess(tmp_path / "home", PPI_LOG_LEVEL="debug").start()
    [job] = server.client.submit([endless()])
    wait_until(lambda: server.client.get_job(job.id).progress.stage)
    workers = server.workers()
    assert server.stop(signal.SIGTERM) == 0
    assert not any(worker.is_running() for worker in workers)
    after = ppi.LocalWorkspace(server.home).get_job(job.id)
    assert (after.state, after.crashes) == ("queued", 0)
    events = [json.loads(line)["event"] for line in server.log.read_text().splitlines()]
    assert {"serving", "call", "job started", "stopped"} <= set(events)
    assert server.token not in server.log.read_text()


def test_a_job_that_keeps_killing_its_worker_fails_and_the_next_runs(lone_server):
    client = lone_server.client
    deadly, following = client.submit([endless(), quick()])
    for crashes in range(3):
        wait_until(
            lambda n=crashes: (j := client.get_job(deadly.id)).crashes == n and j.progress.stage
        )
        for worker in lone_server.workers():
            worker.send_signal(signal.SIGSEGV)
    failed = client.wait_for_job(deadly.id)
    assert (failed.state, failed.error_reason) == ("failed", "COMPUTATION_FAILED")
    assert "3 times" in failed.error_message and "Segmentation" in failed.error_message
    assert client.wait_for_job(following.id).state == "done"


@pytest.mark.parametrize(
    ("solver", "program"), [("highs", None), ("scipy", None), ("cbc", "cbc"), ("glpk", "glpsol")]
)
def test_cancelling_an_lp_ends_its_solver(lone_server, solver, program):
    if program and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    client = lone_server.client
    # A program is frozen when it starts, which it does sooner with fewer samples to prepare.
    [job] = client.submit([many_programs(solver, 300 if program else 10_000)])
    if program:
        workers = wait_until(lambda: paused(lone_server.workers, program))
    else:
        wait_until(lambda: "sample" in client.get_job(job.id).progress.stage.lower())
        workers = lone_server.workers()
    assert client.cancel_job(job.id).state == "cancelled"
    wait_until(lambda: not any(map(is_working, workers)), seconds=10)
