"""What every row of the method table must do."""

import copy
import functools
import gc
import io
import itertools
import json
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ppi
from benchmarks.networks import infer
from ppi.core.errors import CancelledError, InputError
from ppi.core.runtime import Runtime
from ppi.domains.inference import fit_model
from ppi.domains.methods.table import METHODS
from ppi.domains.model.prediction import Query
from ppi.domains.network.network import Network
from ppi.domains.network.screen import NetworkOptions, ScreenTables
from ppi.domains.storage import from_parts, needs_refit, to_parts, upgrade
from tests.domains.networks import Listing, pairs_table, shuffled, simulated, tables

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_method = pytest.mark.parametrize("method", METHODS.names)
predicting = pytest.mark.parametrize("method", [row.name for row in METHODS if row.state])

COLUMNS = ["domain_a", "domain_b", "probability", "score", "interacting", "pairs"]
SUMMARY = {"method", "proteins", "interactions", "objective", "converged", "threshold"}


def example():
    """Some of its interacting proteins have no domains, and some annotated ones no interaction."""
    interactions, domains = simulated()
    domains = domains[~domains["protein"].str.endswith("7")]
    doubled = domains["domain"] == "DOM03"
    twins = [domains[doubled].assign(domain=name) for name in ("twin1", "twin2")]
    return interactions, pd.concat([domains[~doubled], *twins], ignore_index=True)


@functools.cache
def fitted(method):
    return infer(*example(), method=method)


@functools.cache
def pooled(method):
    """A second screen shares half of the first one's proteins, and has others of its own."""
    interactions, domains = simulated(seed=1)
    own = {protein: f"X{protein}" for protein in domains["protein"].unique()[::2]}
    second = ScreenTables(interactions.replace(own), domains.replace(own))
    return fit_model(Network.from_screens([ScreenTables(*example()), second], {}), method)


def all_pairs(model):
    return pairs_table(itertools.product(model.annotation.proteins, repeat=2))


def assert_sound(model):
    table = model.domain_pairs
    assert list(table.columns[:6]) == COLUMNS
    assert np.isfinite(table["score"]).all()
    assert table["score"].is_monotonic_decreasing
    assert model.summary.keys() >= SUMMARY
    json.dumps([model.summary, model.options], allow_nan=False)
    if not METHODS[model.method].state:
        assert table["probability"].isna().all()
        return
    assert table["probability"].between(0, 1).all()
    predicted = model.predict(all_pairs(model))
    assert (predicted["probability"].between(0, 1) == (predicted["reason"] == "")).all()


@every_method
def test_every_candidate_is_listed_with_its_counts(method):
    model, listing = fitted(method), Listing(*example(), listed=METHODS[method].numerical)
    assert_sound(model)
    assert len(model.domain_pairs) == len(listing.candidates)
    assert (listing.column(model, "pairs") == listing.matrix.sum(axis=0)).all()
    assert (listing.column(model, "interacting") == listing.matrix[listing.positive].sum(0)).all()
    assert model.summary["converged"]


@every_method
def test_domains_that_always_occur_together_get_equal_values(method):
    table = fitted(method).domain_pairs
    twins = table[table["domain_b"].isin(["twin1", "twin2"]) & (table["domain_a"] < "twin")]
    by_partner = twins.groupby("domain_a")
    assert set(by_partner.size()) == {2}
    assert (by_partner["group"].nunique() == 1).all()
    assert_allclose(*(by_partner[["probability", "score"]].agg(end) for end in ("min", "max")))


@every_method
def test_shuffling_and_repeating_rows_changes_nothing(method):
    doubled = (pd.concat([table, table[::3]]) for table in example())
    model = infer(*shuffled(*doubled), method=method)
    pd.testing.assert_frame_equal(model.domain_pairs, fitted(method).domain_pairs, check_exact=True)
    assert model.summary["objective"] == fitted(method).summary["objective"]


def answers(model):
    if not model.state:
        return [model.domain_pairs, ppi.lookup_domain(model, "twin1").table]
    lookup = ppi.lookup(model, "SIM01", details=True)
    screen = ppi.screen(model, top=20).table
    return [model.predict(all_pairs(model)), lookup.table, lookup.tables["causes"], screen]


def assert_same_answers(model, expected):
    for table, other in zip(answers(model), expected, strict=True):
        pd.testing.assert_frame_equal(table, other, check_exact=True)


@every_method
def test_a_stored_model_answers_alike_without_its_summary(method):
    metadata, tables = to_parts(fitted(method))
    stored = {name: pd.read_parquet(io.BytesIO(t.to_parquet())) for name, t in tables.items()}
    loaded = from_parts(json.loads(json.dumps(metadata)) | {"summary": {}}, stored)
    assert_same_answers(loaded, answers(fitted(method)))


@every_method
def test_a_model_pickles_and_copies_and_use_changes_nothing(method):
    model = infer(*example(), method=method)
    unused = pickle.dumps(model)
    expected = answers(model)
    for twin in (pickle.loads(unused), pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert_same_answers(twin, expected)
        assert to_parts(twin)[0] == to_parts(model)[0]
        for name, table in model.tables.items():
            pd.testing.assert_frame_equal(twin.tables[name], table, check_exact=True)


@every_method
def test_what_a_caller_does_to_tables_changes_no_answer(method):
    interactions, domains = example()
    model = infer(interactions, domains, method=method)
    domains.loc[:, "domain"] = "spoilt"
    handed_out = model.domain_pairs
    handed_out["score"] = 0.0
    for table in model.tables.values():
        table.iloc[1:, :1] = table.iloc[:-1, :1].to_numpy()
    model.tables.clear()
    model.summary["threshold"] = 0.5
    with pytest.raises(AttributeError):
        model.method = "em"
    assert_same_answers(model, answers(fitted(method)))


@every_method
def test_a_used_model_goes_without_the_garbage_collector(method):
    model = infer(*example(), method=method)
    gc.disable()
    try:
        answers(model)
        held = [weakref.ref(model), weakref.ref(model.network), weakref.ref(model.annotation)]
        del model
        assert [reference() for reference in held] == [None] * 3
    finally:
        gc.enable()


def test_a_state_of_an_earlier_release_is_fitted_again_from_the_models_tables():
    metadata, tables = to_parts(pooled("evidence"))
    assert not needs_refit(metadata, 2)
    earlier = metadata | {"state": {"version": 0}, "summary": metadata["summary"] | {"proteins": 0}}
    stale = {"domain_pairs": tables["domain_pairs"][:3], "gone": tables["domains"]}
    model = from_parts(*upgrade(earlier, tables | stale, 2, Runtime()))
    assert_same_answers(model, answers(pooled("evidence")))
    assert model.summary["proteins"] == metadata["summary"]["proteins"]
    assert model.tables.keys() == {*tables, "earlier_domain_pairs"}
    assert len(model.tables["earlier_domain_pairs"]) == 3


def test_a_state_of_a_later_release_is_refused():
    metadata, tables = to_parts(fitted("svm"))
    with pytest.raises(InputError, match="later release"):
        from_parts({**metadata, "state": {"version": 2, "novel": 1}}, tables)


@predicting
@pytest.mark.parametrize("model_of", [fitted, pooled])
def test_pairs_lookups_and_screens_give_the_same_symmetric_figures(method, model_of):
    model = model_of(method)
    ids, predictor = model.annotation.proteins, model.predictor
    square = np.full((len(ids), len(ids)), np.nan)
    first, second = np.outer(predictor.covers, predictor.covers).nonzero()
    square[first, second] = predictor.pairs(first, second)
    assert predictor.covers[model.annotation.annotated].all()
    assert_allclose(square, square.T, rtol=1e-9)
    covered = np.flatnonzero(predictor.covers)
    for protein in covered:
        assert_allclose(predictor.against_all(model.query(protein)), square[protein], rtol=1e-9)
    rows, columns = covered[::-2], covered[1::3]
    tile = predictor.tile(rows, columns)
    assert_allclose(tile, square[np.ix_(rows, columns)], rtol=1e-9)

    found = ppi.screen(model, top=100_000, min_probability=1e-12).table
    ends = ids.get_indexer(found["protein_a"]), ids.get_indexer(found["protein_b"])
    assert_allclose(found["probability"], square[ends], rtol=1e-9)
    possible = model.network.share_a_screen(first, second) & (square[first, second] >= 1e-12)
    offered = np.sum(possible & (first < second + model.network.self_pairing[second]))
    assert len(found) == offered
    assert_allclose(model.predict(found)["probability"], found["probability"], rtol=1e-9)
    bare = predictor.against_all(Query(np.array([0, 1])))
    assert (np.isfinite(bare) == predictor.covers).all()


@predicting
def test_unknown_proteins_and_no_pairs_at_all(method):
    model = fitted(method)
    predicted = model.predict(pairs_table([("SIM01", "nobody")]))
    assert predicted["probability"].isna().all()
    assert ("strength" in predicted) == METHODS[method].numerical
    assert list(model.predict(pairs_table([]))) == list(predicted)


@predicting
@pytest.mark.parametrize("model_of", [fitted, pooled])
def test_explanations_add_up_and_name_domains_that_the_proteins_have(method, model_of):
    model = model_of(method)
    annotation, partners = model.annotation, np.flatnonzero(model.annotation.annotated)
    explained = 0
    for protein in partners[:10]:
        why = model.predictor.explain(model.query(protein), partners)
        totals = np.bincount(why.partner, why.share, len(partners)) + sum(why.other.values())
        assert (np.isclose(totals, 1) | (totals == 0)).all()
        assert np.isin(why.query_domain, annotation.domains_of(protein)).all()
        assert annotation.incidence.toarray()[partners[why.partner], why.partner_domain].all()
        rows = model.fitted.domain_pairs.find(why.query_domain, why.partner_domain)
        assert (rows >= 0).all()
        explained += len(rows)
    # A method that knows about contacts names domain pairs through those.
    assert explained or model.contacts


@pytest.mark.parametrize("method", [row.name for row in METHODS if not row.state])
def test_a_ranking_refuses_to_predict(method):
    with pytest.raises(InputError, match="only ranks"):
        fitted(method).predict(pairs_table([("SIM01", "SIM02")]))


DEGENERATE = {
    "one pair": (["AB"], {"A": "x", "B": "y"}, {}),
    "one self pair": (["AA"], {"A": "xy"}, {}),
    "one domain": (["AB", "BC"], dict.fromkeys("ABC", "x"), {}),
    "no negatives": (["AB", "AC", "BC"], {"A": "xy", "B": "y", "C": "z"}, {}),
    "listed only": (["AB", "AC"], {"A": "x", "B": "y", "C": "yz"}, {"negatives": "listed"}),
    "idle proteins": (["AB"], {"A": "x", "B": "y", "C": "yz"}, {"universe": "annotated"}),
}


@every_method
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_networks(method, case):
    rows, domains, options = DEGENERATE[case]
    network = tables([(*row, 1.0) for row in rows], domains, ["strength"])
    assert_sound(infer(*network, method=method, network=NetworkOptions(**options)))


@pytest.mark.slow
@every_method
def test_cancelling_at_any_stage_stops_the_work(method):
    stages = []
    infer(*example(), method=method, runtime=Runtime(report=lambda now: stages.append(now.stage)))
    # After the last stage there is nothing left to stop.
    for stage in set(stages[:-1]):
        runtime = cancelled_at(stage)
        with pytest.raises(CancelledError):
            infer(*example(), method=method, runtime=runtime)


def cancelled_at(stage):
    runtime = Runtime(report=lambda now: now.stage == stage and runtime.cancelled.set())
    return runtime


@pytest.mark.slow
def test_em_imports_nothing_that_only_other_methods_need():
    program = """
import sys
from benchmarks.networks import infer
from ppi.domains.simulation import simulate
drawn = simulate()
infer(drawn.interactions, drawn.domains, method="em")
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"numba", "sklearn", "scipy.stats", "scipy.optimize", "highspy", "pulp", "networkx"}
    assert heavy.isdisjoint(loaded)
