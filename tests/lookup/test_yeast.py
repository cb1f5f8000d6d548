"""Flavocytochrome b2 and Cdc28, on the default model of DIP."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ppi
from ppi.formats.sequences import read_sequences


@pytest.fixture(scope="module")
def model(real_data):
    yeast = real_data / "yeast"
    return ppi.infer(
        yeast / "dip.tsv.gz",
        yeast / "domains.tsv.gz",
        proteins=yeast / "proteins.tsv.gz",
        sequences=yeast / "proteins.fasta.gz",
        domain_names=real_data / "names/pfam_names.tsv.gz",
    )


def test_flavocytochrome_b2_by_every_route(model):
    sequence = model.tables["sequences"].set_index("protein")["sequence"]["P00175"]
    expected = ppi.lookup(model, "P00175").table
    assert len(expected) == 50 and expected["known"].sum() == 2
    for query in ("cyb2", "YML054C", sequence):
        assert ppi.lookup(model, query).table.equals(expected)
    assert len(ppi.lookup(model, domains=["PF00173", "PF01070"]).table) == 50
    assert ppi.search_proteins(model, "flavocytochrome b2").table["name"][0] == "CYB2"


@pytest.mark.parametrize("protein", ["P00175", "P00546"])
def test_the_top_are_those_of_scoring_every_protein(model, protein):
    listed = model.tables["interactions"][["protein_a", "protein_b"]]
    known = set(listed[(listed == protein).any(axis=1)].to_numpy().ravel())
    others = [other for other in model.annotation.proteins if other not in known]
    scored = model.predict(pd.DataFrame({"protein_a": protein, "protein_b": others}))
    found = ppi.lookup(model, protein, new_only=True, order="probability").table
    assert_allclose(found["probability"], scored["probability"].nlargest(50), rtol=1e-6)
    own = scored.set_index("protein_b")["probability"][found["protein"]]
    assert_allclose(found["probability"], own, rtol=1e-6)


def test_cdc28_binds_its_cyclins_through_the_kinase_and_cyclin_domains(model):
    def cyclins(**options):
        table = ppi.lookup(model, "CDC28", **options).table
        return set(table.query("domain_a == 'PF00069' and domain_b == 'PF00134'")["name"])

    assert {"CLB2", "CLN2"} <= cyclins()
    assert {"CLB1", "CLB2", "CLB3", "CLB4", "CLB5", "CLN1", "CLN2", "CLN3"} <= cyclins(top=250)


def test_cdc28s_lookup_leads_with_cyclins_and_sic1_gets_an_answer(model):
    first_ten = ppi.lookup(model, "CDC28", top=10).table["name"]
    assert first_ten[:4].str.match("CLB|CLN|PCL|CKS1").sum() >= 3
    assert {"HSP60", "YDJ1", "TUB1", "TUB2"}.isdisjoint(first_ten)
    assert ppi.lookup(model, "SIC1").table["direct"].notna().all()


def test_new_sequences_get_the_domains_that_pfam_lists(real_data):
    sequences = read_sequences(real_data / "formats/uniprot_yeast.fasta").table
    changed = sequences.assign(protein="new" + sequences["protein"])
    yeast = real_data / "yeast"
    # Without sequences, to which these would be aligned.
    model = ppi.infer(yeast / "dip.tsv.gz", yeast / "domains.tsv.gz", "association")
    result = ppi.lookup(model, fasta=changed, hmms=real_data / "formats/hmm", top=1)
    families = {
        "PF00004",
        "PF00022",
        "PF00069",
        "PF00076",
        "PF00226",
        "PF00270",
        "PF00271",
        "PF01070",
    }
    listed = model.tables["domains"].groupby("protein")["domain"].agg(set)
    for facts in result.summary["queries"]:
        assert facts["found_by"] == "scan"
        assert set(facts["domains"]) == listed.get(facts["query"][3:], set()) & families
    assert "newP00175" in set(result.table["query"])
