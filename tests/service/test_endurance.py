"""Callers that idle, stall or vanish, and the memory and disk that a server holds on to."""

import queue
import signal
import threading
import time
import weakref
from contextlib import ExitStack
from functools import partial

import grpc
import numpy as np
import pandas as pd
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

import ppi
from benchmarks.reliability import stall_readers
from benchmarks.serving import ServerProcess, wait_until
from ppi.core.errors import UnavailableError
from ppi.core.runtime import Runtime
from ppi.formats.source import File
from ppi.jobs.worker import Supervision, WorkerPool
from ppi.operations.framework.context import Context
from ppi.operations.framework.loaded import LOADED
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.service import binding, connection
from ppi.service.contract import RPCS
from ppi.service.server import Server
from ppi.service.settings import Settings
from ppi.store import jobs
from ppi.store.bundle import write_bundle
from tests.examples import endless, quick
from tests.jobs import hoarding
from tests.service.raw import raw_client

pytestmark = pytest.mark.slow


@pytest.fixture
def lone_server():
    with Server(Settings(address="127.0.0.1:0")) as server:
        yield server


def assert_answers(server):
    with grpc.insecure_channel(str(server.address)) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), 60)
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    with ppi.Client(str(server.address), token=server.token, timeout=60) as client:
        assert len(client.run(quick()).table)


def test_idle_streams_without_a_token_lock_nobody_out(server):
    over = threading.Event()

    def ask_once():
        yield reflection_pb2.ServerReflectionRequest(list_services="")
        over.wait()

    with grpc.insecure_channel(str(server.address)) as channel, ExitStack() as after:
        after.callback(over.set)
        reflect = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
        streams = [reflect(ask_once()) for _ in range(300)]
        assert all(next(stream).list_services_response.service for stream in streams)
        assert_answers(server)


def large_export(server):
    ballast = pd.DataFrame({"x": np.random.default_rng(0).random(2**20)})
    bundle = Result(ballast).bundle()
    store = server.workspace.store
    store.models.save("large", "model", lambda stream: write_bundle(bundle, stream), {})


def test_stalled_exports_lock_nobody_out(lone_server):
    large_export(lone_server)
    with raw_client(lone_server.address, lone_server.token, small_window=True) as call:
        exports = [call("ExportModel", {"name": "large"}) for _ in range(270)]
        assert all(next(export).data for export in exports)
        assert_answers(lone_server)


def test_a_stalled_transfer_is_ended_and_lets_go_of_its_file(lone_server, home, monkeypatch):
    monkeypatch.setattr(binding, "STALL_SECONDS", 0.3)
    large_export(lone_server)
    with raw_client(lone_server.address, lone_server.token, small_window=True) as call:
        next(export := call("ExportModel", {"name": "large"}))
        ppi.delete_model("large")
        wait_until(lambda: not list(home.glob("files/*")))
        with pytest.raises(grpc.RpcError, match="stood still"):
            list(export)


def test_a_stalled_reader_holds_little_of_its_result(tmp_path):
    measured = stall_readers(tmp_path, readers=20, proteins=150_000)
    assert measured["MB a reader"] < measured["result as a table, MB"] / 2


def test_an_upload_whose_caller_vanishes_is_not_stored(lone_server, home):
    rpc, metadata = RPCS["UploadDataset"], [("authorization", f"Bearer {lone_server.token}")]
    for number in range(20):
        with grpc.insecure_channel(str(lone_server.address)) as channel:
            upload = channel.stream_unary(rpc.path, rpc.request.SerializeToString)
            messages = queue.SimpleQueue()
            messages.put(rpc.request(header={"name": f"half-{number}"}))
            messages.put(rpc.request(data=bytes(300_000)))  # more than a file buffers
            call = upload.future(iter(messages.get, None), metadata=metadata)
            wait_until(lambda: any(path.stat().st_size for path in home.glob("files/*")))
            if number % 2:
                call.cancel()
        wait_until(lambda: not list(home.glob("files/.*")))
        messages.put(None)
        assert ppi.list_datasets().datasets == []


def test_a_client_notices_a_server_that_has_fallen_silent(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "KEEPALIVE_SECONDS", 1)
    with ServerProcess(tmp_path / "home") as server:
        freeze = Runtime(report=lambda progress: server.process.send_signal(signal.SIGSTOP))
        try:
            with pytest.raises(UnavailableError):
                server.client.run(endless(), freeze)
        finally:
            server.process.send_signal(signal.SIGCONT)


def test_only_the_last_awaited_results_stay_and_submitted_ones_all_do(lone_server, monkeypatch):
    monkeypatch.setattr(jobs, "DELIVERED_KEPT", 2)
    client = ppi.Client(str(lone_server.address))
    [submitted] = client.submit([quick()])
    client.wait_for_job(submitted.id)
    for _ in range(4):
        client.run(quick())
    left = client.list_jobs().jobs
    assert len(left) == 3 and left[-1].id == submitted.id
    assert all(len(client.job_result(job.id).table) for job in left)
    assert len(list(lone_server.workspace.store.files.folder.iterdir())) == 3


def test_awaited_results_give_way_to_a_new_data_set(monkeypatch):
    finish = jobs.Jobs.finish

    def finish_and_linger(*arguments):
        finish(*arguments)
        time.sleep(1)  # as on a busy machine, where the client moves on before the job's thread

    monkeypatch.setattr(jobs.Jobs, "finish", finish_and_linger)
    with Server(Settings(address="127.0.0.1:0", max_storage_mb=1)) as server:
        client = ppi.Client(str(server.address))
        client.run(quick())
        client.add_dataset("nearly all", File("large", bytes(2**20 - 100)))


def loaded(name):
    store = ppi.LocalWorkspace().store
    return weakref.ref(Context(Runtime(), lambda: store).load(MODEL, store.models.file(name)))


def test_a_server_lets_go_of_a_model_that_another_process_deleted(lone_server):
    ppi.run(quick(save="model"))
    ppi.Client(str(lone_server.address)).lookup("model", "SIM002")
    model = loaded("model")
    assert model()
    ppi.delete_model("model")
    wait_until(lambda: model() is None, seconds=20)


def test_loaded_models_are_bounded_by_bytes(monkeypatch):
    monkeypatch.setattr(LOADED, "limit", 10 * 2**20)
    for name in "abc":
        ppi.run(quick(save=name))
    first, second, _, third = map(loaded, "abac")
    assert first() and third() and second() is None


def test_workers_share_one_budget_and_take_turns(tmp_path):
    limit, stages, outputs = 600 * 2**20, [], []
    pool = WorkerPool(tmp_path, limit)
    supervision = Supervision(lambda: None, limit, lambda progress: stages.append(progress.stage))

    def call(until):
        with pool.call(partial(hoarding.hoard, 300 * 2**20, until), supervision) as output:
            outputs.append(output)

    first = threading.Thread(target=call, args=[tmp_path / "release"], daemon=True)
    second = threading.Thread(target=call, args=[tmp_path / "release"], daemon=True)
    try:
        first.start()
        wait_until(lambda: stages)
        second.start()
        wait_until(lambda: any("Waiting for memory" in stage for stage in stages))
        (tmp_path / "release").touch()
        wait_until(lambda: len(outputs) == 2)
    finally:
        pool.close()
    assert outputs == [300 * 2**20] * 2
