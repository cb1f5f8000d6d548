"""Variants and motifs whose outcome is known from experiments."""

import pandas as pd
import pytest

import ppi
from benchmarks import variants as measured
from ppi.domains.model.contacts import LossRates

pytestmark = pytest.mark.usefixtures("real_data")


def test_the_shipped_rates_are_the_fitted_ones():
    fitted = measured.fitted_rates(measured.isoform_tests())
    for name in measured.FITTED:
        assert getattr(LossRates(), name) == pytest.approx(getattr(fitted, name), 0.05, 0.01)


def test_isoforms_of_genes_that_the_fit_did_not_see():
    rival, own, _ = measured.isoforms()
    assert own["ROC area"] > rival["ROC area"] and own["Of those, lost"] >= 0.8


def test_cdc4_without_its_f_box_loses_skp1_first():
    table = ppi.variants(measured.yeast(), "CDC4", without=["F-box"]).table
    order = table["partner_name"].tolist()
    assert order[:2] == ["SKP1", "CDC53"]
    # Substrates, which the WD40 repeats hold, come after the rest of the ligase.
    assert max(map(order.index, ["CDC34", "HRT1"])) < min(map(order.index, ["SWI5", "GCN4"]))


def test_rad27_without_its_pip_box_loses_pcna_though_direct_is_low():
    first = ppi.variants(measured.yeast(), "RAD27", without=["340-349"]).table.iloc[0]
    assert first["partner_name"] == "POL30" and first["lost"] > 0.5
    assert first["direct"] < LossRates().full_contact


def test_cdc28_with_one_changed_residue_gets_no_chance_of_loss():
    model = measured.yeast()
    sequence = model.tables["sequences"].set_index("protein")["sequence"]["P00546"]
    table = ppi.variants(model, sequence=sequence[:39] + "R" + sequence[40:]).table
    assert set(table["change"]) == {"K40R"} and len(table) > 100 and table["lost"].isna().all()


def test_the_pip_box_of_rad27_and_the_prolines_of_pbs2():
    pairs = pd.DataFrame({"protein_a": ["POL30", "SHO1"], "protein_b": ["RAD27", "PBS2"]})
    table = ppi.interfaces(measured.yeast(), pairs).table
    assert table["motif"].str[:7].tolist() == ["LIG_PCN", "LIG_SH3"]
    assert table["motif_start"].tolist() == [340, 93] and table["basis"][0] == "motif"
