"""Proteins that a model never saw, and screens of one set against another."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ppi
from ppi.core.errors import InputError
from ppi.domains.methods.table import METHODS
from tests.domains.networks import pairs_table, simulated, tables

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
# Their ids and their new domains sort before, between and after the model's.
FURTHER = tables(
    [], {"A1": ["DOM01", "AAA"], "SIM10x": ["DOM02", "DOM03"], "Z1": ["DOM01"], "Z2": ["ZZZ"]}
)[1]


def embeddings_of(proteins):
    values = np.random.default_rng(0).normal(size=(len(proteins), 5)).astype(np.float32)
    return pd.DataFrame(values).add_prefix("e").assign(protein=proteins)


def all_pairs(*domains):
    proteins = sorted(set(pd.concat(domains)["protein"]))
    return pairs_table(itertools.combinations_with_replacement(proteins, 2))


def listing(*proteins):
    return pd.DataFrame({"protein": proteins})


@pytest.mark.parametrize("method", [row.name for row in METHODS if row.state])
def test_further_proteins_get_what_they_would_have_got_in_the_domain_file(method):
    interactions, domains = simulated()
    pairs = all_pairs(domains, FURTHER)
    found = ppi.predict(ppi.infer(interactions, domains, method), pairs, domains=FURTHER).table
    expected = ppi.predict(ppi.infer(interactions, pd.concat([domains, FURTHER]), method), pairs)
    assert found.query("protein_a == 'A1'")["probability"].notna().any()
    pd.testing.assert_frame_equal(found, expected.table, atol=1e-5)


@pytest.mark.parametrize("universe", ["network", "annotated"])
def test_further_proteins_change_no_answer_for_the_others(universe):
    interactions, domains = simulated()
    model, pairs = ppi.infer(interactions, domains, universe=universe), all_pairs(domains)
    further = pd.concat([FURTHER, pd.DataFrame({"protein": ["SIM01"], "domain": ["DOM09"]})])
    found = ppi.predict(model, pairs, domains=further)
    pd.testing.assert_frame_equal(found.table, ppi.predict(model, pairs).table, rtol=1e-10)
    assert "SIM01. They keep the domains" in found.summary["notes"][0]


def test_further_embeddings_give_what_they_would_have_given_at_inference():
    interactions, domains = simulated()
    vectors = embeddings_of([*domains["protein"].unique(), "A1", "bare"])
    pairs = pairs_table(itertools.product(["A1", "bare"], domains["protein"].unique()))
    model = ppi.infer(interactions, domains, embeddings=vectors[:-2])
    found = ppi.predict(model, pairs, domains=FURTHER, embeddings=vectors[-2:]).table
    whole = ppi.infer(interactions, pd.concat([domains, FURTHER]), embeddings=vectors)
    assert found["probability"].notna().all()
    assert_allclose(found["probability"], whole.predict(pairs)["probability"], rtol=1e-4)
    without = ppi.predict(model, pairs, domains=FURTHER).table
    assert not np.allclose(without["probability"][:50], found["probability"][:50])
    with pytest.raises(InputError, match="4 dimensions, and the model's have 5"):
        ppi.predict(model, pairs, embeddings=vectors.drop(columns="e4"))


def test_what_a_model_cannot_use_is_refused():
    model, pairs = ppi.infer(*simulated()), pairs_table([("A1", "SIM01")])
    with pytest.raises(InputError, match="inferred without embeddings"):
        ppi.predict(model, pairs, embeddings=embeddings_of(["A1"]))
    other_kind = tables([], {"A1": [f"IPR{n:06}" for n in range(30)]})[1]
    with pytest.raises(InputError, match="same domain database"):
        ppi.predict(model, pairs, domains=other_kind)
    with pytest.raises(InputError, match=r"none of the proteins of `among`.*not A1"):
        ppi.screen(model, among=listing("A1"))


def test_a_scan_of_further_proteins_is_read_for_the_models_own_database(tmp_path):
    hits = [("Pfam", "PF00018"), ("SMART", "SM00326")]
    rows = (
        f"V1\t{'0' * 32}\t90\t{by}\t{hit}\tSH3\t5\t60\t1E-9\tT\t01-01-2024\n" for by, hit in hits
    )
    (scan := tmp_path / "scan.tsv").write_text("".join(rows))
    network = tables(["AB"], {"A": ["SM00326"], "B": ["SM00220"]})
    model = ppi.infer(*network, method="association")
    found = ppi.predict(model, pairs_table([("V1", "B")]), domains=scan).table
    assert found["probability"].tolist() == [1]


def test_the_models_own_proteins_under_other_ids_are_not_taken_for_new_ones():
    interactions, domains = simulated()
    ids = domains["protein"].unique()
    model = ppi.infer(interactions, domains, proteins=listing(*ids).assign(name="orf" + ids))
    by_name, pairs = domains.assign(protein="orf" + domains["protein"]), all_pairs(FURTHER)
    with pytest.raises(InputError, match=r"are names of proteins that the model has \(orfSIM"):
        ppi.predict(model, pairs, domains=by_name)
    notes = ppi.predict(model, pairs, domains=pd.concat([FURTHER, by_name[:1]])).summary["notes"]
    assert "1 of the further proteins' 5 ids are names" in notes[0]
    assert "none of the domains of 1 of the further proteins, such as Z2" in notes[1]


@pytest.mark.parametrize("method", ["evidence", "asnm", "blend"])
@pytest.mark.parametrize(
    ("among", "against"),
    [
        (None, None),
        ("A1 Z1 SIM05 SIM30", None),
        (None, "A1 SIM05"),
        ("Z1 SIM05 SIM07", "A1 SIM05 SIM07 SIM11"),
    ],
)
def test_a_screen_is_the_best_of_all_predictions(method, among, against):
    interactions, domains = simulated()
    model = ppi.infer(interactions, domains, method)
    every = ppi.predict(model, all_pairs(domains, FURTHER), domains=FURTHER).table.dropna()
    ours = set(among.split() if among else every["protein_a"])
    theirs = set(against.split()) if against else ours
    first, second = every["protein_a"], every["protein_b"]
    wanted = (first.isin(ours) & second.isin(theirs)) | (first.isin(theirs) & second.isin(ours))
    wanted &= (first != second) | model.network.main.self_pairs
    sets = {"among": among and listing(*ours), "against": against and listing(*theirs)}
    found = ppi.screen(model, top=40, domains=FURTHER, **sets).table
    assert_allclose(found["probability"], every["probability"][wanted].nlargest(40))
    again = ppi.predict(model, found[["protein_a", "protein_b"]], domains=FURTHER).table
    assert_allclose(found["probability"], again["probability"])
    assert set(found["protein_a"]) <= ours
    assert set(found["protein_b"]) <= theirs


def test_results_carry_names_and_say_who_stood_in():
    names = pd.DataFrame({"protein": ["P12345", "Q12345"], "name": ["Cdc1", "Cdc2"]})
    network = tables([("P12345", "Q12345")], {"P12345": "x", "Q12345": "y"})
    model = ppi.infer(*network, proteins=names)
    further = {
        "domains": tables([], {"V1": "x"})[1],
        "proteins": pd.DataFrame({"protein": ["V1"], "name": ["Nef"]}),
    }
    asked = pairs_table([("P12345-2", "cdc2"), ("P12345", "Q12345"), ("nef", "Cdc2")])
    found = ppi.predict(model, asked, **further).table
    assert found["reason"].tolist() == ["protein_a was answered for by its parent", "", ""]
    assert found["probability"][0] == found["probability"][1]
    assert found["name_a"].tolist() == ["Cdc1", "Cdc1", "Nef"]
    result = ppi.screen(model, among=listing("Nef", "nobody"), against=listing("Cdc2"), **further)
    assert result.table[["name_a", "name_b"]].to_numpy().tolist() == [["Nef", "Cdc2"]]
    assert "1 of 2 were left out" in result.summary["notes"][0]


def test_a_request_that_has_no_answer_names_the_column_that_would_have():
    model = ppi.infer(*tables(["AB"], {"A": "x", "B": "y"}), "association")
    pairs = pd.DataFrame({"protein_a": ["A"], "protein_b": ["nobody"], "other": ["B"]})
    with pytest.raises(InputError, match=r"none of its 1 pairs.*100% of other would match"):
        ppi.predict(model, pairs)
    with pytest.raises(InputError, match=r"none of the proteins of `among`.*not nobody"):
        ppi.screen(model, among=listing("nobody"))
