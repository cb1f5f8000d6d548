"""`columns` and `sheet` reach the readers of every request, by every way in."""

import json

import pytest

import ppi
from ppi.core.errors import InputError
from ppi.formats.choices import Choice, choices_in_force
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.requests.genes.expression import SelectGenesRequest
from ppi.operations.table import OPERATIONS
from ppi.service.contract import RPCS
from ppi.service.messages import message_of
from ppi.service.requests import read_request, request_values
from tests.examples import NETWORK


def test_the_choices_survive_a_message_and_a_job_record():
    chosen = {"columns": {"gene": "Probe, id", "labels.label": 2}, "sheet": "matrix=S1"}
    request = SelectGenesRequest.from_flat("m", "l", label_column="kind", **chosen)
    values = request_values(request, lambda *_: {"text": "x"})
    message = message_of(RPCS["SelectGenes"].request, values)
    options = json.loads(json.dumps(request.flat_options()))
    queued = SelectGenesRequest.from_flat(**options, **request.inputs())
    for built in (request, queued, read_request(OPERATIONS["select_genes"], message)):
        flat = built.flat_options()
        assert flat["columns"] == ("gene=Probe, id", "labels.label=2")
        assert (flat["sheet"], flat["label_column"]) == ("matrix=S1", "kind")


def test_what_one_input_of_a_message_chooses_is_its_own():
    message = RPCS["Infer"].request(
        interactions={"text": "x", "columns": ["protein_a=AD"]}, domains={"text": "x", "sheet": "S"}
    )
    flat = read_request(OPERATIONS["infer"], message).flat_options()
    assert (flat["columns"], flat["sheet"]) == (("interactions.protein_a=AD",), "domains=S")


def test_the_flags_are_in_force_while_the_request_runs(run_ppi, monkeypatch):
    def report(request, context):
        assert choices_in_force().given == [
            Choice("", "strength", "p, final"),
            Choice("", "sheet", "S"),
        ]
        raise InputError("Seen.")

    monkeypatch.setattr(InferRequest, "run", report)
    ran = run_ppi("infer", *NETWORK, "--columns", "strength=p, final", "--sheet", "S")
    assert "Seen." in ran.stderr


def test_a_file_that_is_two_inputs_is_accounted_for_as_each():
    network, domains = NETWORK
    given = {"with_": [NETWORK], "direct_reference": network, "folds": 2}
    read = ppi.evaluate(network, domains, **given).summary["read"]
    assert list(read) == [
        "interactions",
        "domains",
        "direct_reference",
        "with.1.interactions",
        "with.1.domains",
    ]


def test_a_choice_that_fits_nothing_is_an_error_on_a_server(client):
    with pytest.raises(InputError, match="Nowhere"):
        client.infer(*NETWORK, method="association", sheet="Nowhere")


def test_only_requests_that_read_tables_offer_them(run_ppi):
    assert "--columns" in run_ppi("predict", "--help").stdout
    assert "--columns" not in run_ppi("simulate", "--help").stdout
