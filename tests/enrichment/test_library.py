import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppi.core.errors import InputError
from ppi.enrichment.library import Library
from ppi.operations.requests.genes.gene_sets import GENE_SETS
from tests.enrichment.examples import library_of, ontology_of, sets_of


def members(library):
    return {(gene, term) for term, genes in sets_of(library).items() for gene in genes}


def annotated(ontology, pairs):
    return Library.from_ontology(ontology, pd.DataFrame(pairs, columns=["gene", "term"]))


terms = st.sampled_from("abcdefgh")


@given(
    st.lists(st.tuples(terms, terms)),
    st.lists(st.tuples(st.sampled_from("XYZ"), terms), min_size=1),
)
def test_annotations_rise_to_every_ancestor_even_around_a_cycle(edges, pairs):
    graph = nx.DiGraph(edges)
    graph.add_nodes_from("abcdefgh")
    ontology = ontology_of({term: " ".join(graph.successors(term)) for term in graph})
    expected = {(gene, up) for gene, term in pairs for up in nx.descendants(graph, term) | {term}}
    assert members(annotated(ontology, pairs)) == expected


def test_former_ids_are_followed_or_counted():
    former = [
        ("alt", "a"),
        ("old", "older"),
        ("older", "b"),
        ("gone", None),
        ("x", "y"),
        ("y", "x"),
    ]
    ontology = ontology_of({"a": "root", "b": "root", "unused": "root"}, former)
    pairs = [("G1", "alt"), ("G2", "old"), ("G3", "gone"), ("G3", "x"), ("G4", "new"), ("G1", "a")]
    library = annotated(ontology, pairs)
    assert members(library) == {("G1", "a"), ("G1", "root"), ("G2", "b"), ("G2", "root")}
    assert len(library.genes) == 2 and len(library.sets) == 3
    assert library.summary["followed_to_a_current_term"] == 2
    assert library.summary["memberships"]["left_out"] == {
        "obsolete term without a replacement": {"count": 2, "examples": ["gone", "x"]},
        "term not in the ontology": {"count": 1, "examples": ["new"]},
    }


def test_annotations_to_another_ontology_are_refused():
    with pytest.raises(InputError, match="such as HP:1, and it has a, root"):
        annotated(ontology_of({"a": "root"}), [("G", "HP:1")])


def test_a_gene_has_the_sets_of_all_its_products():
    genes = [("P1", "CDKN2A", "p16"), ("P2", "CDKN2A", ""), ("P3", "", "")]
    library = library_of({"a": ["P1"], "b": ["P2", "P3"], "c": ["P1", "P2"]}, genes)
    assert members(library.by_name) == {
        ("CDKN2A", "a"),
        ("CDKN2A", "b"),
        ("CDKN2A", "c"),
        ("P3", "b"),
    }
    assert [library.by_name.matcher.match(name) for name in ("p16", "P2")] == ["CDKN2A"] * 2


def test_tables_hold_the_whole_library():
    library = annotated(ontology_of({"a": "b", "b": "root"}), [("G1", "a"), ("G2", "b")])
    again = GENE_SETS.unpack(*GENE_SETS.pack(library))
    assert members(again) == members(library)
    assert again.parents.toarray().tolist() == library.parents.toarray().tolist()
