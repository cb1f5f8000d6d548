"""The accuracy that the default and blend must keep. benchmarks/accuracy.py adds mentha."""

import pandas as pd
import pytest

import ppi
from benchmarks.networks import infer, one_screen
from ppi.domains.evaluation.evaluate import evaluate
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.evaluation.questions import Questions
from ppi.domains.evaluation.structures import Judge, References
from tests.domains.networks import read_real


def judged(folder, name, methods, references=None, domains="domains", **options):
    network = one_screen(*read_real(folder, name, domains))
    chosen = {method: {} for method in methods}
    table = evaluate(network, chosen, EvaluationOptions(**options), references).table
    return table.set_index("method")


def structures(folder, name):
    return pd.read_csv(folder / f"structures/{name}.tsv.gz", sep="\t")


@pytest.mark.parametrize(
    ("name", "chance", "rival", "least", "named"),
    [
        ("yeast/dip", 0.024, 0.083, 0.17, 0.64),
        ("yeast/y2h_counts", 0.062, 0.269, 0.35, 0.65),
        ("human/huri_counts", 0.010, 0.108, 0.2, 0.8),
    ],
)
def test_contacts_in_structures_rank_high(real_data, name, chance, rival, least, named):
    contacts = References(structures(real_data, "contacts").query("interchain == 1"))
    table = judged(real_data, name, ["evidence"], contacts, hold_out="none")
    precision = table["reference_average_precision"]
    assert precision["constant"] == pytest.approx(chance, abs=6e-4)
    assert precision["cosine, fusions first"] == pytest.approx(rival, abs=2e-3)
    assert precision["evidence"] >= max(least, 1.5 * precision["shuffled network"])
    assert table.loc["evidence", "named_pair_accuracy"] >= named


def test_direct_partners_of_dip_rank_high(real_data):
    direct = References(direct=structures(real_data, "direct_yeast"))
    table = judged(real_data, "yeast/dip", ["evidence"], direct, hold_out="none")
    precision = table["direct_average_precision"]
    assert precision[["constant", "shared partners"]].tolist() == pytest.approx(
        [0.051, 0.23], abs=1e-3
    )
    assert precision["evidence"] >= 0.25
    assert table.loc["evidence", "direct_top_five"] >= 0.57


def test_a_family_contact_that_few_pairs_could_use_finds_direct_partners(real_data):
    earlier = structures(real_data, "contacts_until_2013")
    model = infer(*read_real(real_data, "yeast/dip"), structures=earlier)
    direct = References(direct=structures(real_data, "direct_yeast"))
    questions = Questions(model.network)
    found = Judge(questions, direct, []).of_direct(questions.put_to(model))
    assert found["direct_average_precision"] >= 0.38
    qcr6_cyt1 = pd.DataFrame({"protein_a": ["P00127"], "protein_b": ["P07143"]})
    [row] = ppi.interfaces(model, qcr6_cyt1).table.itertuples()
    assert not row.known and row.direct >= 0.25


@pytest.mark.parametrize(
    ("name", "least"), [("yeast/dip", 396), ("yeast/y2h_counts", 57), ("human/huri_counts", 974)]
)
def test_more_is_found_than_by_a_plain_poisson_test(real_data, name, least):
    assert infer(*read_real(real_data, name)).summary["found_at_5_percent"] >= least


@pytest.mark.parametrize(
    ("hold_out", "over_em", "over_degrees"), [("pairs", 2, 1.3), ("proteins", 1.6, 1.2)]
)
def test_held_out_interactions_of_dip(real_data, hold_out, over_em, over_degrees):
    table = judged(real_data, "yeast/dip", ["evidence", "em"], hold_out=hold_out)
    ratios = table.loc["evidence", "average_precision"] / table["average_precision"]
    assert ratios["em"] >= over_em
    assert ratios["degrees"] >= over_degrees
    assert table.loc["evidence", "calibrated_bins"] >= 8


@pytest.mark.parametrize(
    ("name", "domains"),
    [
        ("yeast/uetz", "domains"),
        ("yeast/y2h_counts", "domains_interpro"),
        ("yeast/retests_labelled", "domains"),
    ],
)
def test_sparse_interpro_and_labelled_inputs(real_data, name, domains):
    table = judged(real_data, name, ["evidence"], domains=domains)
    assert table.loc["evidence", "average_precision"] > 0.98 * table["average_precision"].max()
    assert table.loc["evidence", "expected_over_observed"] == pytest.approx(1, abs=0.25)


def test_held_out_strengths_of_krogan(real_data):
    errors = judged(real_data, "yeast/krogan_scores", ["blend"])["rmse"]
    assert errors["blend"] <= 0.8 * errors["constant"]
