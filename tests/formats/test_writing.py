import csv
import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppi.core.errors import InputError
from ppi.formats.interactions import read_interactions
from ppi.formats.writing import write_stream, write_table
from tests.formats.samples import rows

AWKWARD = ["=1+1", "+A", "-B", "@SUM(1)", "'=x", "<script>", 'a"b', '"q', "a,b", "a;=b", "NA", "é"]
AWKWARD += ["#1", "# 2", "'#3"]
EDGES = pd.DataFrame({"protein_a": AWKWARD, "protein_b": "P1", "score": np.arange(15) / 17})


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.parquet", "T.CSV.GZ", "t.tsv.gz"])
def test_what_is_written_reads_back_the_same(tmp_path, name):
    write_table(EDGES, tmp_path / name)
    assert rows(read_interactions(tmp_path / name)) == list(EDGES.itertuples(index=False))
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(("name", "delimiter"), [("t.csv", ","), ("t.tsv", "\t")])
def test_no_cell_starts_a_formula_and_numbers_stay_numbers(tmp_path, name, delimiter):
    frame = EDGES.assign(score=-1.5, label="-1").rename(columns={"protein_b": "=b"})
    write_table(frame, tmp_path / name)
    header, *records = csv.reader((tmp_path / name).read_text().splitlines(), delimiter=delimiter)
    assert header[1] == "'=b"
    assert [record[0] for record in records[:5]] == ["'=1+1", "'+A", "'-B", "'@SUM(1)", "''=x"]
    assert {tuple(record[2:]) for record in records} == {("-1.5", "-1")}


def test_standard_output_starts_no_formula(capfd):
    write_table(pd.DataFrame({"name": ["=1+1", "a,=b"], "t": [-1.5, 2]}))
    assert capfd.readouterr().out == 'name\tt\n\'=1+1\t-1.5\n"a,=b"\t2\n'


def test_parquet_keeps_ids_as_typed(tmp_path):
    write_table(EDGES, tmp_path / "t.parquet")
    assert pd.read_parquet(tmp_path / "t.parquet")["protein_a"].tolist() == AWKWARD


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_floats_read_back_exactly(values):
    write_stream(pd.DataFrame({"value": values}), stream := io.BytesIO())
    assert [float(line) for line in stream.getvalue().split()[1:]] == values


def test_standard_output_gets_tsv_with_an_index_that_means_something(capfd):
    frame = pd.DataFrame(
        {"s1": [1.5, np.nan], "ok": [True, False]}, pd.Index(["g1", "g2"], name="gene")
    )
    write_table(frame)
    write_table(frame.reset_index(drop=True)[:0])
    assert capfd.readouterr().out == "gene\ts1\tok\ng1\t1.5\ttrue\ng2\t\tfalse\ns1\tok\n"


def test_graphml_keeps_every_edge_with_its_attributes(tmp_path):
    frame = pd.DataFrame(
        {"domain_a": ["<A>", "<A>", "C"], "domain_b": ["B", "B", "C"], "score": [0.1, np.nan, 3.0]}
    ).assign(pairs=[1, 2, 3])
    write_table(frame, tmp_path / "t.graphml")
    edges = nx.read_graphml(tmp_path / "t.graphml").edges(data=True)
    assert [
        (a, b, held["interaction"], held.get("score"), held["pairs"]) for a, b, held in edges
    ] == [
        ("<A>", "B", "dd", 0.1, 1),
        ("<A>", "B", "dd", None, 2),
        ("C", "C", "dd", 3.0, 3),
    ]


def test_sif(tmp_path):
    write_table(EDGES, tmp_path / "t.sif")
    assert (tmp_path / "t.sif").read_text().splitlines() == [f"{name}\tpp\tP1" for name in AWKWARD]


@pytest.mark.parametrize(
    ("frame", "name", "message"),
    [
        (EDGES, "t.xlsx", "Cannot write a .xlsx file"),
        (EDGES[["protein_a", "score"]], "t.graphml", "rows are not pairs"),
        (EDGES.assign(protein_b=[*"ABCDEFGHIJKLMN", "a\tb"]), "t.sif", "SIF cannot hold"),
    ],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, frame, name, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=message):
        write_table(frame, tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
