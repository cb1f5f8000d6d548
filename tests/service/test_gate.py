"""Small requests run in the server, and the others in a worker, by gRPC and for the page alike."""

import pytest
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import DeadlineError, LimitError, NotFoundError
from ppi.core.runtime import Runtime
from ppi.operations.requests.domains.lookup import LookupRequest
from ppi.service import gate
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.examples import DATA, quick

pytestmark = pytest.mark.slow
SMALL = LookupRequest("model", "SIM002")


@pytest.fixture(autouse=True)
def model():
    ppi.run(quick(save="model"))


@pytest.fixture
def nothing_is_small(monkeypatch):
    monkeypatch.setattr(gate, "SMALL_BYTES", 0)


def serving(**limits):
    return Server(Settings(address="127.0.0.1:0", **limits))


def both_ways(server):
    return ppi.Client(str(server.address)), server.workspace


def test_a_small_request_needs_no_worker():
    with serving(max_job_memory_mb=20) as server:  # less than any worker takes
        for workspace in both_ways(server):
            assert_frame_equal(workspace.run(SMALL).table, ppi.run(SMALL).table)
            assert len(workspace.predict("model", DATA / "pairs.tsv").table) == 5
        assert server.workspace.list_jobs().jobs == []


def test_a_worker_gives_the_same_answers_and_errors(nothing_is_small):
    expected, unknown = ppi.run(SMALL), LookupRequest("model", "nobody")
    with serving() as server:
        client, page = both_ways(server)
        [streamed, refusal] = client.run_each([SMALL, unknown])
        for result in (client.run(SMALL), page.run(SMALL), streamed):
            assert_frame_equal(result.table, expected.table)
            assert result.summary == expected.summary
        assert isinstance(refusal, NotFoundError)
        assert len(client.predict("model", DATA / "pairs.tsv").table) == 5
        assert [job.operation for job in client.list_jobs().jobs] == ["predict"]


@pytest.mark.parametrize(
    ("limit", "error", "words"),
    [
        ({"max_job_memory_mb": 20}, LimitError, "20 MiB of memory"),
        ({"max_job_seconds": 0.01}, DeadlineError, "limit of 0.01 s"),
    ],
)
def test_a_large_request_has_a_jobs_limits(nothing_is_small, limit, error, words):
    with serving(**limit) as server:
        for workspace in both_ways(server):
            with pytest.raises(error, match=words):
                workspace.run(SMALL)


def test_a_worker_does_not_hand_over_an_answer_that_is_too_large(home, monkeypatch):
    monkeypatch.setattr(gate, "MAX_ANSWER_BYTES", 100)
    with pytest.raises(LimitError, match="Ask for less"):
        gate.answer_in_worker(SMALL, vars, home, Runtime())


def test_a_small_request_may_choose_its_columns(tmp_path):
    (pairs := tmp_path / "pairs.tsv").write_text("n\tleft\tthird\tright\n1\tSIM002\tx\tSIM004\n")
    with serving() as server:
        client = ppi.Client(str(server.address))
        table = client.predict("model", pairs, columns=["protein_a=left", "protein_b=right"]).table
    assert table["protein_b"].tolist() == ["SIM004"]
