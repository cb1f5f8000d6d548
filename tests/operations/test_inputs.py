"""Fields that take several files."""

import hashlib
import json

import pandas as pd
import pytest
from click.testing import CliRunner

import ppi
from ppi.cli.building import build_command
from ppi.core.errors import InputError
from ppi.operations.framework.fields import Dataset, source
from ppi.operations.framework.provenance import provenance
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result
from ppi.operations.table import REQUEST_TYPES, Operation
from tests.examples import NETWORK


class Several(Request[Result]):
    """Lists its inputs."""

    main: object = source("The first.")
    with_: tuple = source("More.", parts=("interactions", "domains"), repeated=True)
    sets: tuple = source("Sets.", repeated=True)
    motifs: tuple = source("Motifs.", optional=True, parts=("classes", "binders"))

    def run(self, context):
        return Result(pd.DataFrame(self.inputs().items()), provenance(self))


def test_each_file_has_a_name_from_which_the_request_is_rebuilt():
    screens = [(f"i{number}", f"d{number}") for number in range(11)]
    request = Several.from_flat("m", with_=screens, sets=["a", "dataset:b"], motifs=["c", "e"])
    inputs = request.inputs()
    assert (inputs["sets"], inputs["sets.2"]) == ("a", Dataset("b"))
    assert (inputs["with.11.domains"], inputs["motifs.binders"]) == ("d10", "e")
    rebuilt = Several.from_flat(**dict(sorted(inputs.items())))
    assert (rebuilt.with_, rebuilt.sets) == (tuple(screens), ("a", Dataset("b")))
    assert rebuilt.motifs == ("c", "e")


def test_one_file_or_one_pair_needs_no_list():
    request = Several.from_flat("m", sets="a", **{"with": ("i", "d")})
    assert (request.sets, request.with_) == (("a",), (("i", "d"),))


def test_one_file_among_several_can_be_replaced():
    request = Several.from_flat("m", with_=[("i", "d")], sets=["a", "b"])
    changed = request.with_inputs({"with.1.domains": "x", "sets.2": "y"})
    assert (changed.main, changed.with_, changed.sets) == ("m", (("i", "x"),), ("a", "y"))
    assert request.sets == ("a", "b")


@pytest.mark.parametrize("wrong", ["i", ["i"], [("i", "d", "x")], [("i", None)], [("i", "d"), "x"]])
def test_half_a_pair_is_refused(wrong):
    with pytest.raises(InputError, match="needs interactions and domains"):
        Several.from_flat("m", with_=wrong)


def test_flags_take_pairs_and_repeat_and_provenance_has_every_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(REQUEST_TYPES, "Several", Operation("several", "Several"))
    for name in "mabcdefgh":
        (tmp_path / name).write_text(name)
    line = "m --with a b --with c d --sets e --sets f --motifs g h --summary s.json"
    ran = CliRunner().invoke(build_command(Several, "several"), line, catch_exceptions=False)
    assert "with.2.interactions\tc\n" in ran.stdout
    inputs = json.loads((tmp_path / "s.json").read_text())["inputs"]
    assert "".join(file["name"] for file in inputs.values()) == "mabcdefgh"
    assert inputs["motifs.binders"]["sha256"] == hashlib.sha256(b"h").hexdigest()


def test_further_screens_reach_a_server_as_tables_data_sets_and_jobs(client):
    pairs = pd.DataFrame({"protein_a": ["X1", "X1", "X3"], "protein_b": ["X2", "X3", "X4"]})
    domains = pd.DataFrame({"protein": ["X1", "X2", "X3", "X4"], "domain": list("KLMK")})
    client.add_dataset("further-domains", domains)
    further = [(pairs, Dataset("further-domains"))]
    local = ppi.infer(*NETWORK, "association", with_=[(pairs, domains)]).domain_pairs
    assert {"K", "L", "M"} <= {*local["domain_a"], *local["domain_b"]}
    served = client.infer(*NETWORK, "association", with_=further)
    pd.testing.assert_frame_equal(served.table, local)
    assert "with.1.domains" in served.summary["provenance"]["inputs"]

    network = {"interactions": NETWORK[0], "domains": NETWORK[1], "method": "association"}
    alone, together = client.submit(ppi.batch("infer", {"with_": [[], further]}, **network))
    assert together.inputs.keys() - alone.inputs.keys() == {"with.1.interactions", "with.1.domains"}
    client.wait_for_job(together.id)
    pd.testing.assert_frame_equal(client.job_result(together.id).table, local)


def test_every_file_of_gene_sets_reaches_a_server(client):
    files = [pd.DataFrame({"set": name, "gene": ["a", name, "z"]}) for name in ("b", "c", "d")]
    client.add_dataset("third-sets", files[2])
    served = client.enrich(["a", "b"], sets=[*files[:2], Dataset("third-sets")]).table
    assert len(served) == 3
    pd.testing.assert_series_equal(
        served["p_value"], ppi.enrich(["a", "b"], sets=files).table["p_value"]
    )
