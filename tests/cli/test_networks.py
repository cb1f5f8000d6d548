"""GraphML and SIF hold the table's true edges, or are refused."""

import networkx as nx
import pytest

import ppi
from ppi.core.errors import InputError
from tests.examples import DATA, NETWORK


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    home = tmp_path_factory.mktemp("networks")
    ppi.LocalWorkspace(home).infer(*NETWORK, proteins=DATA / "proteins.tsv", save="m")
    return home


@pytest.fixture
def export(saved, monkeypatch, run_ppi, tmp_path):
    monkeypatch.setenv("PPI_HOME", str(saved))

    def run(*arguments):
        for name in ("t.graphml", "t.sif"):
            assert run_ppi(*arguments, "--out", tmp_path / name).exit_code == 0
        graph = nx.read_graphml(tmp_path / "t.graphml")
        sif = [line.split("\t")[::2] for line in (tmp_path / "t.sif").read_text().splitlines()]
        assert sorted(map(sorted, sif)) == sorted(map(sorted, graph.edges()))
        return graph

    return run


def test_a_lookup_is_a_star_around_its_query(export):
    graph, result = export("lookup", "m", "KIN3", "--top", 9), ppi.lookup("m", "KIN3", top=9)
    query = result.summary["queries"][0]["protein"]
    assert graph.nodes[query]["name"] == "KIN3" and graph.number_of_edges() == 9
    for row in result.table.itertuples():
        assert graph[query][row.protein]["direct"] == row.direct
        assert graph.nodes[row.protein]["name"] == (row.name or row.protein)


def test_a_variant_is_joined_to_each_partner(export):
    graph = export("variants", "m", "ADA1", "--without", "DOM056")
    table = ppi.variants("m", "ADA1", without="DOM056").table
    lost = {partner: edge["lost"] for partner, edge in graph[table["variant"][0]].items()}
    assert lost == dict(zip(table["partner"], table["lost"], strict=True))


def test_a_domain_is_joined_to_its_partners(export):
    graph = export("lookup-domain", "m", "DOM011", "--top", 6)
    assert set(graph["DOM011"]) == set(ppi.lookup_domain("m", "DOM011", top=6).table["domain"])


def test_two_names_of_a_protein_are_one_node(export, tmp_path):
    id = ppi.lookup("m", "KIN3").summary["queries"][0]["protein"]
    (tmp_path / "pairs.tsv").write_text(f"protein_a\tprotein_b\nKIN3\tHEL23\n{id}\tADA1\n")
    assert export("interfaces", "m", tmp_path / "pairs.tsv").degree(id) == 2


@pytest.mark.parametrize(
    "arguments",
    [
        ("search", "m", "kinase"),
        ("explain", "m", "KIN3", "HEL23"),
        ("evaluate", "absent.tsv", "absent.tsv"),
        ("enrich", DATA / "genes.txt", "--sets", DATA / "gene_sets.gmt"),
        ("expression", "distances", DATA / "time_course.tsv"),
    ],
)
def test_what_is_no_network_is_refused(export, run_ppi, tmp_path, arguments):
    run = run_ppi(*arguments, "--out", tmp_path / "t.sif")
    assert run.exit_code == 2 and "not pairs" in run.stderr and not list(tmp_path.iterdir())


def test_in_python_a_lookup_needs_its_summary(export, tmp_path):
    with pytest.raises(InputError, match="summary"):
        ppi.write_table(ppi.lookup("m", "KIN3").table, tmp_path / "t.sif")
