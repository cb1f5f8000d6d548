"""Typed answers say what the table and the summary say, and their fields keep their numbers."""

from pathlib import Path

import pandas as pd
import pytest
from google.protobuf import json_format
from grpc_tools import protoc

import ppi
from ppi.codegen.protos import row_fields, with_fields
from ppi.core.results.table import BY_OPERATION
from ppi.service import gate
from ppi.service.contract import RPCS
from ppi.service.tables import fill_rows
from tests.examples import DATA, NETWORK

QUESTIONS = [
    ("Lookup", {"query": "KIN3", "details": True}),
    ("Lookup", {"domains": ["DOM011"]}),
    ("ExplainPair", {"protein_a": "KIN3", "protein_b": "HEL23"}),
    ("LookupDomain", {"domain": "DOM011"}),
]
METHODS = ("evidence", "svm", "asnm")


@pytest.fixture(scope="module")
def models(server):
    for method in METHODS:
        server.workspace.save(
            ppi.LocalWorkspace().infer(*NETWORK, method, proteins=DATA / "proteins.tsv").product,
            f"typed-{method}",
        )


def plain(message):
    return json_format.MessageToDict(message, preserving_proto_field_name=True)


def stated(values):
    """Without what is missing. A plain proto3 field leaves out False and an empty list too."""
    if isinstance(values, list):
        return list(map(stated, values))
    if not isinstance(values, dict):
        return values
    return {
        name: stated(value)
        for name, value in values.items()
        if value not in (None, "", []) and value == value and name != "has_sequences"
    }


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("rpc", "question"), QUESTIONS)
def test_rows_and_facts_are_the_table_and_the_summary(raw, client, models, method, rpc, question):
    question = question | {"model": f"typed-{method}"}
    expected = getattr(client, RPCS[rpc].operation.name)(**question)
    typed, untyped = raw(rpc, question | {"typed": True}), raw(rpc, question)
    rows = [plain(row) for row in typed.rows]
    for row in rows:
        row |= {f"from_{kind}": value for kind, value in row.pop("from", {}).items()}
    assert rows and rows == stated(expected.table.to_dict("records"))
    assert plain(typed.facts) == stated(expected.summary)
    assert plain(typed).get("tables") == plain(untyped).get("tables")
    assert not plain(typed).keys() & {"table", "summary"}
    assert not plain(untyped).keys() & {"rows", "facts"}


def test_a_stream_and_a_worker_give_the_same_rows(raw, models, monkeypatch):
    question = {"model": "typed-evidence", "query": "KIN3", "typed": True}
    expected = raw("Lookup", question)
    monkeypatch.setattr(gate, "SMALL_BYTES", 0)
    [streamed] = raw("StreamLookup", {"request": question})
    assert streamed.response == expected


def test_zero_is_not_missing():
    columns = {"direct": [0.0, None], "start_a": pd.array([0, None], "Int64")}
    table = pd.DataFrame(columns | {"tie": pd.array([False, None], "boolean")})
    fill_rows(rows := RPCS["Lookup"].response().rows, table)
    assert list(map(plain, rows)) == [{"direct": 0, "start_a": 0, "tie": False}, {}]


@pytest.mark.parametrize("name", ["Lookup", "ExplainPair", "LookupDomain"])
def test_a_row_has_just_the_declared_columns(name):
    """Put `reserved NUMBER;` in the place of a field whose column is gone or has another type."""
    row = RPCS[name].method.output_type.fields_by_name["rows"].message_type
    declared = row_fields(BY_OPERATION[RPCS[name].operation.name].columns)
    assert set(row.fields_by_name) == declared.keys()
    text = Path(ppi.__file__).parents[1].joinpath("proto", row.file.name).read_text()
    body = text.partition(f"message {row.name} {{")[2].partition("\n}")[0]
    assert [field for field, (_, kind) in declared.items() if f"{kind} {field} =" not in body] == []


def test_a_new_column_takes_the_next_number_wherever_it_is_declared():
    before = "message Row {\n  // Up to 99.\n  string a = 1;\n  reserved 2 to 3;\n}\n"
    columns = {"start_[ab]": (int, "First."), "a": (str, "Old."), "of_*": (float, "Each.")}
    after = with_fields(before, "Row", row_fields(columns))
    assert [line.strip() for line in after.splitlines() if line.endswith(";")] == [
        "string a = 1;",
        "reserved 2 to 3;",
        "optional int32 start_a = 4;",
        "optional int32 start_b = 5;",
        "map<string, double> of = 6;",
    ]
    assert with_fields(after, "Row", row_fields(columns)) == after


def test_the_installed_protos_compile(run_ppi, tmp_path):
    folder, known = run_ppi("protos").stdout.strip(), Path(protoc.__file__).with_name("_proto")
    flags = [f"-I{folder}", f"-I{known}", f"--descriptor_set_out={tmp_path / 'all'}"]
    assert protoc.main(["protoc", *flags, "ppi/v1/lookup.proto", "ppi/v1/jobs.proto"]) == 0
