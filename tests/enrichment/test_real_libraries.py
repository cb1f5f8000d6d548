"""Human GO and Reactome, against goatools and gseapy and against chance."""

import random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

import ppi
from benchmarks import enrichment as peers


@pytest.fixture(scope="module")
def libraries(real_data):
    files = {
        "go": {
            "ontology": real_data / peers.ONTOLOGY,
            "annotations": real_data / peers.ANNOTATIONS,
        },
        "reactome": {"sets": real_data / peers.REACTOME},
    }
    return {name: ppi.add_gene_sets(**given).product.value for name, given in files.items()}


def with_a_signal(library, term):
    """Half of one set's genes among random ones."""
    genes, generator = library.genes["gene"], random.Random(0)
    inside = genes[library.members[:, library.sets["term"].tolist().index(term)].toarray()].tolist()
    return sorted({*inside[::2], *generator.sample(genes.tolist(), 400)})


def test_go_agrees_with_goatools(libraries, real_data, tmp_path):
    pytest.importorskip("goatools")
    study = peers.goatools_study(
        *(
            peers.unpacked(real_data / name, tmp_path)
            for name in (peers.ONTOLOGY, peers.ANNOTATIONS)
        )
    )
    query = with_a_signal(libraries["go"], "GO:0005840")
    theirs = pd.DataFrame(
        {
            row.GO: [
                row.study_count,
                row.study_n,
                row.pop_count,
                row.pop_n,
                row.p_uncorrected,
                row.p_fdr_bh,
            ]
            for row in study.run_study(query, prt=None)
        }
    ).T
    whole = {"test": "two-sided", "fold_redundant": False, "max_size": 100_000}
    ours = ppi.enrich(query, library=libraries["go"], **whole).table.set_index("term")
    assert set(ours.index) == set(theirs.index) and ours["p_value"].iloc[0] < 1e-100
    np.testing.assert_array_equal(
        ours.loc[theirs.index, "overlap":"universe_size"], theirs.iloc[:, :4]
    )
    np.testing.assert_allclose(
        ours.loc[theirs.index, ["p_value", "q_value"]], theirs.iloc[:, 4:], rtol=1e-8
    )


def test_reactome_agrees_with_gseapy(libraries, real_data, tmp_path):
    pytest.importorskip("gseapy")
    sets, genes = peers.gseapy_sets(peers.unpacked(real_data / peers.REACTOME, tmp_path))
    query = with_a_signal(libraries["reactome"], "Cell-Cycle")
    theirs = peers.gseapy_table(query, sets, genes).set_index("Term")
    ours = ppi.enrich(query, library=libraries["reactome"]).table.set_index("term")
    assert set(ours.index) == set(theirs.index) and ours["p_value"].iloc[0] < 1e-100
    theirs = theirs.loc[ours.index]
    assert [f"{row.overlap}/{row.set_size}" for row in ours.itertuples()] == theirs[
        "Overlap"
    ].tolist()
    np.testing.assert_allclose(ours["p_value"], theirs["P-value"], rtol=1e-8)
    # gseapy corrects for the sets that overlap the list, and ppi for all that were tested.
    np.testing.assert_allclose(
        false_discovery_control(ours["p_value"]), theirs["Adjusted P-value"], rtol=1e-8
    )
    padded = np.append(theirs["P-value"], np.ones(len(sets) - len(theirs)))
    np.testing.assert_allclose(
        ours["q_value"], false_discovery_control(padded)[: len(ours)], rtol=1e-8
    )


@pytest.mark.parametrize("name", ["go", "reactome"])
def test_random_lists_rarely_give_a_term(libraries, name):
    lists = peers.random_lists(libraries[name].genes["gene"].tolist(), peers.LIST_SIZES)
    found = ppi.enrich(lists, library=libraries[name], max_q=0.05)
    assert found.summary["lists"] == 200 and found.table["list"].nunique() <= 16
