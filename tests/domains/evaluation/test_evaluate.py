import itertools
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import average_precision_score

from benchmarks.networks import infer, one_screen
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.evaluation.evaluate import evaluate
from ppi.domains.evaluation.options import EvaluationOptions
from ppi.domains.evaluation.splits import split
from ppi.domains.evaluation.structures import References
from ppi.domains.inference import fit_model
from ppi.domains.network.screen import NetworkOptions
from ppi.domains.simulation import SimulationOptions, simulate
from tests.domains.networks import shuffled, simulated, tables

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both_ways = pytest.mark.parametrize("hold_out", ["pairs", "proteins"])


def run(network, *methods, reference=None, runtime=None, **options):
    chosen = {method: {} for method in methods}
    built = one_screen(*network)
    return evaluate(
        built,
        chosen,
        EvaluationOptions(**options),
        None if reference is None else References(reference),
        runtime,
    )


def rows(*arguments, **options):
    return run(*arguments, **options).table.set_index("method")


def pairs_of(first, second):
    return set(zip(first.tolist(), second.tolist(), strict=True))


def random_network(proteins, interactions, seed=0):
    random = np.random.default_rng(seed)
    ends = random.integers(proteins, size=(interactions, 2)).astype(str)
    edges = [(a, b, random.random()) for a, b in ends if a != b]
    held = {str(protein): random.integers(60, size=2).astype(str) for protein in range(proteins)}
    return tables(edges, held, ["strength"])


def test_folds_ask_about_every_pair_exactly_once():
    network = one_screen(*simulated())
    splits = split(network, EvaluationOptions(), with_unlisted=True)
    asked = [pair for part in splits for pair in pairs_of(*part.asked)]
    every = set(itertools.combinations(np.flatnonzero(network.universe).tolist(), 2))
    assert sorted(asked) == sorted(every | pairs_of(network.listed.first, network.listed.second))


@both_ways
@pytest.mark.parametrize("method", ["evidence", "blend", "em"])
@pytest.mark.slow
def test_nothing_held_out_reaches_training(method, hold_out):
    """A model of the training part is the model of a file that never had the held-out pairs."""
    interactions, domains = simulated(proteins=150)
    network = one_screen(interactions, domains)
    [part] = split(network, EvaluationOptions(hold_out=hold_out, test_share=0.3), True)
    held = part.listed
    assert not pairs_of(*part.asked) & pairs_of(
        part.training.listed.first, part.training.listed.second
    )
    if hold_out == "proteins":
        assert not (part.training.universe[held.first] & part.training.universe[held.second]).any()
    names = network.annotation.proteins
    gone = (interactions["protein_a"] + interactions["protein_b"]).isin(
        names[held.first] + names[held.second]
    )
    assert gone.sum() == len(held) > 0
    alone = infer(interactions[~gone], domains, method=method, network=network.main.options)
    in_fold = fit_model(part.training, method)
    assert_array_equal(in_fold.predictor.pairs(*part.asked), alone.predictor.pairs(*part.asked))


@both_ways
@pytest.mark.slow
def test_on_a_random_network_nothing_beats_chance_degrees_included(hold_out):
    table = rows(random_network(300, 1800), "evidence", "blend", hold_out=hold_out, folds=3)
    assert_allclose(table.loc[["evidence", "degrees"], "roc_auc"], 0.5, atol=0.03)
    assert table.loc["constant", "average_precision"] == pytest.approx(1 / 11)
    assert table.loc["blend", "rmse"] == pytest.approx(12**-0.5, rel=0.03)
    assert_allclose(table.loc[["evidence", "constant"], "expected_over_observed"], 1, atol=0.1)


def test_held_out_figures_equal_those_worked_out_by_hand():
    interactions, domains = simulated(proteins=100)
    options = {"test_share": 0.3, "negatives_per_positive": 4}
    table = rows((interactions, domains), "association", "asnm", **options)
    network = one_screen(interactions, domains)
    [part] = split(network, EvaluationOptions(**options), with_unlisted=True)
    first, second = part.asked
    different, positive = first != second, np.arange(len(first)) < len(part.listed)
    chances = fit_model(part.training, "association").predictor.pairs(first, second)[different]
    truth = positive[different]
    weights = np.where(truth, 1, 4 * truth.sum() / (~truth).sum())
    precision = average_precision_score(truth, chances, sample_weight=weights)
    assert table.loc["association", "average_precision"] == pytest.approx(precision)
    errors = (
        fit_model(part.training, "asnm").predictor.pairs(first, second)[positive]
        - part.listed.strength
    )
    assert table.loc["asnm", "rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    off = part.listed.strength - part.training.listed.strength.mean()
    assert table.loc["constant", "mae"] == pytest.approx(np.abs(off).mean())


@pytest.mark.slow
def test_the_new_methods_beat_the_baselines_on_a_simulation():
    drawn = simulate(SimulationOptions(proteins=600, noise=0.5, stickiness=1.5, strengths=True))
    network = drawn.interactions, drawn.domains
    table = rows(network, "evidence", "blend", "em", reference=drawn.planted, folds=3)
    for column, rivals in [
        ("average_precision", ["em", "degrees"]),
        ("reference_average_precision", ["em", "interaction count"]),
    ]:
        assert table.loc["evidence", column] > table.loc[rivals, column].max()
    assert table.loc["evidence", "expected_over_observed"] == pytest.approx(1, abs=0.15)
    assert table.loc["blend", "rmse_high"] < table.loc["constant", "rmse_low"]


def test_self_pairs_of_domains_are_judged_apart():
    network = tables(["AB", "AC", "DE", "FG"], dict(zip("ABCDEFG", "xyyuvww", strict=True)))
    reference = pd.DataFrame({"domain_a": ["v", "w", "nowhere"], "domain_b": ["u", "w", "x"]})
    row = rows(network, "cosine", reference=reference, precision_at=(1, 2)).loc["interaction count"]
    assert row["reference_average_precision"] == 0.5
    assert row["reference_self_average_precision"] == 1
    assert row[["precision_at_1", "precision_at_2"]].tolist() == [0, 0.5]


def test_listed_negatives_are_the_only_negatives():
    random = np.random.default_rng(0)
    interactions, domains = random_network(150, 2500)
    sticky = interactions["protein_a"].astype(int).lt(50) | interactions["protein_b"].astype(
        int
    ).lt(50)
    labels = (random.random(len(sticky)) < np.where(sticky, 0.6, 0.1)).astype(int)
    labelled = interactions.drop(columns="strength").assign(label=labels)
    evaluation = run((labelled, domains), "evidence", folds=3)
    row, summary = evaluation.table.iloc[0], evaluation.summary
    assert (
        summary["held_out_interactions"] + summary["held_out_negatives"]
        == summary["listed_pairs"]["taken"]
    )
    assert row["roc_auc"] > 0.68
    assert row["expected_over_observed"] == pytest.approx(1, abs=0.1)


@pytest.mark.slow
def test_neither_the_order_of_rows_nor_the_workers_matter():
    def elsewhere(function, items):
        return (pickle.loads(pickle.dumps(function))(pickle.loads(pickle.dumps(x))) for x in items)

    here = run(simulated(), "evidence", "asnm", folds=2)
    there = run(shuffled(*simulated()), "evidence", "asnm", folds=2, runtime=Runtime(map=elsewhere))
    pd.testing.assert_frame_equal(here.table, there.table, check_exact=True)
    json.dumps(here.summary, allow_nan=False)


def test_a_method_that_only_ranks_keeps_its_row_and_gets_a_note():
    evaluation = run(simulated(), "cosine", "association")
    assert evaluation.table["method"].tolist() == [
        "cosine",
        "association",
        "L3",
        "degrees",
        "constant",
    ]
    assert "cosine only ranks" in evaluation.summary["notes"][0]


def test_proteins_cannot_be_held_out_of_a_fixed_universe():
    network = one_screen(*simulated(), NetworkOptions(universe="annotated"))
    with pytest.raises(InputError, match="all their pairs for negatives"):
        evaluate(network, {"em": {}}, EvaluationOptions(hold_out="proteins"))


TRIANGLE = tables(["AB", "AC", "BC"], {"A": "x", "B": "y", "C": "z"})
STRANGERS = pd.DataFrame({"domain_a": ["IPR1"], "domain_b": ["IPR2"]})


@pytest.mark.parametrize(
    ("methods", "options", "message"),
    [
        ([], {}, "at least one method"),
        (["cosine"], {}, "cosine only ranks"),
        (["em"], {"hold_out": "none"}, "Nothing is held out"),
        (["em"], {"reference": STRANGERS}, "It names IPR1; the domains name x"),
        (["em"], {"folds": 2, "test_share": 0.5}, "not both"),
        (["em"], {}, "too small to hold out 20%"),
        (["em"], {"folds": 3}, "only interactions"),
        (["blend"], {}, "have none"),
    ],
)
def test_what_cannot_be_evaluated_is_refused_with_its_cause(methods, options, message):
    with pytest.raises(InputError, match=message):
        run(TRIANGLE, *methods, **options)


@pytest.mark.slow
def test_the_top_of_a_screen_and_l3_equal_those_worked_out_by_hand():
    interactions, domains = simulated(proteins=150)
    options = {"test_share": 0.2, "screen_at": (10, 60, 100_000)}
    table = rows((interactions, domains), "evidence", **options)
    network = one_screen(interactions, domains)
    [part] = split(network, EvaluationOptions(**options), with_unlisted=True)
    known, held = np.zeros((2, len(part.tested), len(part.tested)))
    for matrix, listed in [(known, part.training.listed), (held, part.listed)]:
        matrix[listed.first, listed.second] = matrix[listed.second, listed.first] = 1
        np.fill_diagonal(matrix, 0)
    step = known / np.sqrt(known.sum(axis=0).clip(1))
    first, second = np.nonzero(np.triu(np.outer(part.tested, part.tested) * (1 - known), 1))
    paths, hit = (step @ step @ known)[first, second], held[first, second]
    chances = fit_model(part.training).predictor.pairs(first, second)
    for name, scores in [("L3", paths), ("evidence", chances)]:
        order = np.argsort(-scores, kind="stable")
        found = table.loc[name, ["screen_precision_10", "screen_precision_60"]].tolist()
        assert found == pytest.approx([hit[order[:10]].mean(), hit[order[:60]].mean()])
    first, second = np.array(part.asked)[:, np.not_equal(*part.asked)]
    paths, hit = (step @ step @ known)[first, second].round(9), held[first, second]
    weights = np.where(hit, 1, 10 * hit.sum() / (1 - hit).sum())
    precision = average_precision_score(hit, paths, sample_weight=weights)
    assert table.loc["L3", "average_precision"] == pytest.approx(precision)
    assert table["screen_precision_100000"].isna().all()
    assert "screen_precision_500" not in rows((interactions, domains), "em", screen_at=(0,))


@both_ways
@pytest.mark.slow
def test_proteins_without_domains_are_tested_on_request(hold_out):
    interactions, domains = simulated(proteins=200)
    network = interactions, domains[domains["protein"].str[-1] > "2"]
    plain, whole = (
        run(network, "evidence", "em", hold_out=hold_out, folds=2, without_domains=choice)
        for choice in (False, True)
    )
    assert plain.summary["interactions"] < 0.7 * len(interactions)
    assert whole.summary["interactions"] == len(interactions)
    assert whole.summary["held_out_interactions"] > 1.4 * plain.summary["held_out_interactions"]
    assert whole.table["average_precision"][0] > whole.table["average_precision"][1]
    with pytest.raises(InputError, match="blend cannot tell"):
        run(network, "blend", without_domains=True)


def test_pairs_that_are_not_judged_are_counted_as_left_out():
    interactions, domains = random_network(60, 300)
    domains = domains[domains["protein"] != "0"]
    summary = run((interactions, domains), "association", folds=2).summary
    ends = interactions[["protein_a", "protein_b"]].to_numpy().tolist()
    distinct = {frozenset(pair) for pair in ends}
    assert any("0" in pair for pair in distinct)
    assert summary["listed_pairs"]["taken"] == sum("0" not in pair for pair in distinct)
    assert "a protein has no domain" in json.dumps(summary["listed_pairs"])


def test_progress_names_each_method_and_counts_its_own_folds():
    seen = []
    run(random_network(60, 200), "association", "em", runtime=Runtime(report=seen.append), folds=2)
    fits = [(step.stage, step.done, step.total) for step in seen if step.stage.startswith("Fit")]
    stages = "association (1 of 3)", "em (2 of 3)", "L3 (3 of 3)"
    assert fits == [(f"Fitting {stage}", done, 2) for stage in stages for done in range(2)]
