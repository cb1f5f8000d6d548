"""Python, the command line and gRPC give the same answers."""

import io
import re

import grpc
import networkx as nx
import pandas as pd
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import InputError, NotFoundError, StateError
from ppi.domains.methods.table import METHODS
from ppi.operations.requests.domains.domain_pairs import ListDomainPairsRequest
from tests.examples import DATA, NETWORK
from tests.service.raw import main_table

TEXTS = {
    "interactions": {"text": NETWORK[0].read_text()},
    "domains": {"text": NETWORK[1].read_text()},
}


def printed(run):
    assert run.exit_code == 0, run.stderr
    return pd.read_csv(io.StringIO(run.stdout), sep="\t", engine="pyarrow")


def assert_equal_everywhere(files, method, client, run_ppi):
    expected = ppi.infer(*files, method).domain_pairs
    command = printed(run_ppi("infer", *files, "--method", method))
    command[["name_a", "name_b"]] = command[["name_a", "name_b"]].astype("str").fillna("")
    assert_frame_equal(command, expected, check_exact=True, check_dtype=False)
    assert_frame_equal(client.infer(*files, method).table, expected, check_exact=True)


@pytest.mark.parametrize("method", METHODS.names)
def test_every_method_is_equal_everywhere(method, client, run_ppi):
    assert_equal_everywhere(NETWORK, method, client, run_ppi)


@pytest.mark.parametrize("method", METHODS.names)
def test_every_method_is_equal_everywhere_on_yeast(method, real_data, client, run_ppi):
    network = "krogan_scores" if METHODS[method].numerical else "dip"
    files = [real_data / "yeast" / f"{name}.tsv.gz" for name in (network, "domains")]
    assert_equal_everywhere(files, method, client, run_ppi)


def test_a_plain_grpc_client_gets_progress_a_summary_and_the_table(raw):
    responses = list(raw("Infer", TEXTS | {"method": "lpbn", "options": {"threshold": 0.5}}))
    model = ppi.infer(*NETWORK, "lpbn", threshold=0.5)
    assert_frame_equal(main_table(responses), model.domain_pairs, check_dtype=False)
    assert responses[0].part.job.operation == "infer"
    [summary] = [r.part.summary for r in responses if r.part.HasField("summary")]
    assert summary["objective"] == model.summary["objective"]


def test_a_result_past_the_message_limit_arrives_in_parts(raw):
    responses = list(raw("Simulate", {"simulation": {"proteins": 150_000, "planted": 100}}))
    parts = [r.part.table.rows for r in responses if r.part.table.name == "domains"]
    assert sum(part.ByteSize() for part in parts) > 4 * 2**20
    assert len({protein for part in parts for protein in part.columns[0].texts}) == 150_000


def test_frames_and_graphs_are_sent_as_files_are(client):
    interactions, domains = (pd.read_csv(path, sep="\t") for path in NETWORK)
    graph = nx.from_pandas_edgelist(interactions, "protein_a", "protein_b", edge_attr=True)
    expected = ppi.infer(*NETWORK, "asnm").domain_pairs
    for network in (interactions, graph):
        assert_frame_equal(ppi.infer(network, domains, "asnm").domain_pairs, expected)
        assert_frame_equal(client.infer(network, domains, "asnm").table, expected)


def test_a_saved_model_predicts_pages_travels_and_goes(client, run_ppi, remote, tmp_path):
    model = ppi.infer(*NETWORK, "em")
    assert run_ppi("infer", *NETWORK, "--method", "em", "--save", "tour", *remote).exit_code == 0
    pairs = pd.read_csv(DATA / "pairs.tsv", sep="\t")
    assert_frame_equal(client.predict("tour", pairs).table, model.predict(pairs))
    many = pd.concat([pairs] * 5000)
    assert_frame_equal(client.predict("tour", many).table, model.predict(many))

    pages = list(ListDomainPairsRequest("tour", page_size=700).pages(client.run))
    assert len(pages) > 2
    assert_frame_equal(pd.concat([p.table for p in pages], ignore_index=True), model.domain_pairs)
    client.infer(*NETWORK, "association", save="tour", overwrite=True)
    with pytest.raises(StateError, match="replaced"):
        client.list_domain_pairs("tour", page_token=pages[0].next_page_token)

    client.export_model("tour", tmp_path / "tour.ppi")
    ppi.import_model(tmp_path / "tour.ppi", save="here")
    assert ppi.load_model("here").method == "association"
    assert client.get_model("tour").summary == ppi.get_model("here").summary
    assert "tour" in [item.name for item in client.list_models().models]
    client.delete_model("tour")
    with pytest.raises(NotFoundError, match="tour"):
        client.predict("tour", pairs)


def test_a_screen_finds_what_predicting_every_pair_finds(client):
    model = ppi.infer(*NETWORK, "association")
    client.infer(*NETWORK, "association", save="screened")
    names = sorted(set(model.tables["domains"]["protein"]))
    pairs = [(a, b) for place, a in enumerate(names) for b in names[place + 1 :]]
    best = model.predict(pd.DataFrame(pairs, columns=["protein_a", "protein_b"]))["probability"]
    found = client.screen("screened", top=5000).table.query("protein_a != protein_b")
    assert found["probability"].tolist() == pytest.approx(best.nlargest(len(found)).tolist())


def test_methods_and_solvers_are_listed_with_their_options(client):
    listed = client.list_methods()
    assert listed == ppi.list_methods()
    [em] = [method for method in listed.methods if method.name == "em"]
    [rate] = [option for option in em.options if option.name == "false_negative_rate"]
    assert (rate.type, rate.default_value) == ("number", 0.8)
    assert {"highs", "scipy", "cbc", "glpk"} <= {s.name for s in client.list_solvers().solvers}


@pytest.mark.parametrize(
    ("request_", "code", "reason", "words"),
    [
        (TEXTS | {"method": "emm"}, "INVALID_ARGUMENT", "INVALID_INPUT", "Did you mean 'em'"),
        ({"domains": TEXTS["domains"]}, "INVALID_ARGUMENT", "INVALID_INPUT", "`interactions`"),
        (TEXTS | {"domains": {}}, "INVALID_ARGUMENT", "INVALID_INPUT", "needs one of"),
        (TEXTS | {"domains": {"dataset": "none"}}, "NOT_FOUND", "NOT_FOUND", "'none'"),
        (TEXTS | {"method": "é" * 50_000}, "INVALID_ARGUMENT", "INVALID_INPUT", "Unknown method"),
        (
            TEXTS | {"method": "lpbn", "options": {"log_file": "x"}},
            *("INVALID_ARGUMENT", "INVALID_INPUT", "Unknown option 'log_file'"),
        ),
    ],
)
def test_a_failure_has_a_code_a_reason_and_a_message(raw, request_, code, reason, words):
    with pytest.raises(grpc.RpcError) as failure:
        list(raw("Infer", request_))
    info = ErrorInfo()
    rpc_status.from_call(failure.value).details[0].Unpack(info)
    assert (failure.value.code().name, info.reason) == (code, reason)
    assert words in failure.value.details()


def test_an_error_names_the_users_file_and_not_the_servers(client, server, tmp_path):
    bad = tmp_path / "mine.tsv"
    bad.write_text("protein_a\tprotein_b\tstrength\n" + "A\tB\t0.5\n" * 50_000 + "A\tC\t7\n")
    with pytest.raises(InputError, match=r"mine\.tsv, line 50002") as failure:
        client.infer(bad, NETWORK[1])
    assert str(server.workspace.store.home) not in str(failure.value)


NAMES = "protein_a\tprotein_b"


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("protein_a\tscore\tnote\nSIM001\t0.5\tx\n", {}, "protein_b"),
        (f"{NAMES}\nP1\tP2\n", {}, "SIM0"),
        ("", {}, "empty"),
        (f"{NAMES}\tstrength\nSIM001\tSIM002\t7\n", {}, "line 2"),
        (f"{NAMES}\nSIM001\tSIM002\n", {"method": "lpnm"}, "strength"),
        (f"{NAMES}\nSIM001\tSIM002\n", {"method": "lpbn", "solver": "simplex"}, "Unknown solver"),
    ],
)
def test_bad_input_gets_the_same_message_everywhere(text, options, words, raw, run_ppi, tmp_path):
    (file := tmp_path / "network.tsv").write_text(text)
    with pytest.raises(InputError, match=words) as local:
        ppi.infer(file, NETWORK[1], **options)
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    # An option that Python's message names between backticks is a flag in the command's.
    expected = "--.+".join(map(re.escape, re.split("`.+?`", f"Error: {local.value}\n")))
    assert re.fullmatch(expected, run_ppi("infer", file, NETWORK[1], *flags).stderr)
    request = {
        "interactions": {"text": text, "name": str(file)},
        "domains": TEXTS["domains"] | {"name": str(NETWORK[1])},
        "method": options.get("method"),
        "options": {name: value for name, value in options.items() if name != "method"},
    }
    with pytest.raises(grpc.RpcError) as served:
        list(raw("Infer", request))
    assert served.value.details() == str(local.value)
