"""The same answers from a server and from the command line."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import NotFoundError
from ppi.formats.source import File
from ppi.operations.framework.kinds import Product
from ppi.operations.requests.domains.lookup import LookupRequest
from ppi.operations.requests.domains.model_kind import MODEL
from tests.lookup import world


@pytest.fixture
def client(client, server):
    for workspace in (ppi.LocalWorkspace(), server.workspace):
        workspace.save(Product(MODEL, world.model()), "lookups", overwrite=True)
        workspace.add_dataset("lookups.hmm", File("families", world.hmm_file()), overwrite=True)
    return client


def test_a_server_answers_as_the_library_does(client):
    fasta = [">new", world.SEQUENCES[world.KINASE] + "G"]
    for operation, arguments, options in [
        ("lookup", ["cdk1"], {"details": True, "top": 20}),
        ("lookup", ["cdk1"], {}),
        ("lookup", ["cln1"], {}),
        ("lookup", [], {"domains": ["Kinase", "PF00002"], "new_only": True}),
        ("lookup", [], {"fasta": fasta, "hmms": "dataset:lookups.hmm"}),
        ("explain_pair", ["cdk1", "cln1"], {}),
        ("lookup_domain", ["Kinase"], {}),
        ("search_proteins", ["cyclin"], {}),
    ]:
        here, there = (
            getattr(w, operation)("lookups", *arguments, **options) for w in (ppi, client)
        )
        assert len(here.table) and there.summary == here.summary
        assert_frame_equal(there.table, here.table)
        for name, table in here.tables.items():
            assert there.tables[name].to_csv() == table.to_csv()


def test_a_stream_goes_on_after_a_failure(client):
    requests = [LookupRequest("lookups", query) for query in ("CDK1", "CKD1", "CLN1")]
    first, failed, last = client.run_each(requests)
    assert [r.summary["queries"][0]["name"] for r in (first, last)] == ["CDK1", "CLN1"]
    assert isinstance(failed, NotFoundError) and "Did you mean CDK1" in str(failed)


def test_a_replaced_model_answers_no_more(client, server):
    assert [client.lookup("lookups", "CDK1").summary["method"] for _ in range(2)] == [
        "evidence"
    ] * 2
    local = ppi.LocalWorkspace(server.workspace.store.home)
    with local.exporting("lookups"):  # which keeps the old file in place
        local.save(Product(MODEL, world.model("em")), "lookups", overwrite=True)
        assert client.lookup("lookups", "CDK1").summary["method"] == "em"


def test_a_lookup_that_waits_for_the_store_keeps_no_other_call_waiting(client, server):
    expected = client.lookup("lookups", "CDK1").table
    index = server.workspace.store.home / "store.sqlite"
    with ThreadPoolExecutor(1) as other, grpc.insecure_channel(str(server.address)) as channel:
        with closing(sqlite3.connect(index, isolation_level=None)) as writer:
            writer.execute("BEGIN EXCLUSIVE")
            waiting = other.submit(client.lookup, "lookups", "CDK1")
            with pytest.raises(TimeoutError):
                waiting.result(0.3)
            health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=20)
        assert_frame_equal(waiting.result().table, expected)


def test_the_command(run_ppi):
    ppi.save_model(world.model("em"), "lookups")
    found = run_ppi("lookup", "lookups", "GEN78")
    assert found.stdout.splitlines()[1].split("\t")[:4] == [world.KINASE, "CDK1", "", "true"]
    assert "has no domains" in found.stderr
    assert run_ppi("lookup", "lookups", "shared").exit_code == 2
