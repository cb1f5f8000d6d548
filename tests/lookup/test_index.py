"""The stored index of best partners gives what the model itself gives."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.domains.methods import by_screen
from ppi.domains.methods.evidence.partners.predictor import PartnerPredictor
from ppi.domains.queries.lookup import indexing
from ppi.operations.model_kind import MODEL
from ppi.operations.model_lookup import ModelLookup
from ppi.operations.result import Product
from ppi.operations.store_check import check_store
from ppi.store.bundle import map_index
from tests.lookup import world
from tests.variants import world as world_with_motifs


def saved(model, home):
    workspace = ppi.LocalWorkspace(home)
    workspace.save(Product(MODEL, model), "m")
    return workspace


def assert_same_answers(model, workspace, queries, monkeypatch, **options):
    expected = [ppi.lookup(model, query, **options) for query in queries]
    monkeypatch.delattr(ModelLookup, "of_text")
    for query, answer in zip(queries, expected, strict=True):
        indexed = workspace.lookup("m", query, **options)
        assert_frame_equal(indexed.table, answer.table, rtol=1e-9, atol=1e-12, obj=query)
        assert indexed.summary == answer.summary


def screen_of(seed, proteins, prefix="P"):
    """With self pairs, listed negatives, and proteins that lack domains or interactions."""
    random = np.random.default_rng(seed)
    ids = np.array([f"{prefix}{number:03}" for number in proteins])
    weights = random.pareto(1.5, len(ids) - 10) + 0.2
    ends = random.choice(ids[:-10], (2, 4 * len(ids)), p=weights / weights.sum())
    strength = random.random(ends.shape[1]) * (random.random(ends.shape[1]) > 0.05)
    owners = random.choice(ids[5:], 2 * len(ids))
    domains = [f"D{number}" for number in random.integers(40, size=len(owners))]
    return (
        pd.DataFrame({"protein_a": ends[0], "protein_b": ends[1], "strength": strength}),
        pd.DataFrame({"protein": owners, "domain": domains}),
    )


@pytest.mark.parametrize("self_pairs", ["include", "exclude"])
def test_proteins_get_the_models_own_answer(tmp_path, monkeypatch, self_pairs):
    monkeypatch.setattr(PartnerPredictor, "tile_shape", (60, 60))
    monkeypatch.setattr(indexing, "_SITES_AT_ONCE", 5000)
    model = ppi.infer(*screen_of(1, range(200)), self_pairs=self_pairs)
    proteins = model.annotation.proteins[model.predictor.covers]
    assert_same_answers(model, saved(model, tmp_path), proteins[::3], monkeypatch)


def test_pooled_screens_that_partly_overlap(tmp_path, monkeypatch):
    monkeypatch.setattr(by_screen._IndexableJoint, "tile_shape", (25, 25))
    more = [screen_of(3, range(60, 150)), screen_of(4, range(30), "Y")]
    model = ppi.infer(*screen_of(2, range(90)), with_=more)
    proteins = model.annotation.proteins[model.predictor.covers]
    assert_same_answers(model, saved(model, tmp_path), proteins[::2], monkeypatch)


@pytest.mark.parametrize("seed", range(6))
def test_tiny_networks_with_any_side_table(tmp_path, monkeypatch, seed):
    random = np.random.default_rng(seed)
    ids = [f"P{number}" for number in range(random.integers(2, 9))]
    ends = np.append([["P0"], ["P1"]], random.choice(ids, (2, random.integers(8))), axis=1)
    interactions = pd.DataFrame({"protein_a": ends[0], "protein_b": ends[1]})
    if seed % 3 == 1:
        interactions["label"] = np.arange(len(interactions)) % 2 == 0
    domains = pd.DataFrame({"protein": ["P0", "P1", *random.choice([*ids, "X"], 4)]})
    domains["domain"] = random.choice(["PF00001", "PF00002", "PF00003"], len(domains))
    side = {}
    if seed % 2:
        side["structures"] = pd.DataFrame(
            {"domain_a": domains["domain"][:1], "domain_b": "PF00002"}
        )
    if seed % 3 == 2:
        vectors = pd.DataFrame(random.normal(size=(len(ids) + 1, 3)), columns=["x", "y", "z"])
        side["embeddings"] = vectors.set_axis(pd.Index([*ids, "E"], name="protein")).reset_index()
    model = ppi.infer(interactions, domains, **side)
    monkeypatch.setattr(indexing, "_MOSTLY_SCREENED", 0)
    proteins = model.annotation.proteins[model.predictor.covers]
    partnered = [protein for protein in proteins if len(ppi.lookup(model, protein).table)]
    assert_same_answers(model, saved(model, tmp_path), partnered, monkeypatch)


def test_a_proteome_beside_a_small_screen_is_indexed_only_as_partners(tmp_path, monkeypatch):
    monkeypatch.setattr(PartnerPredictor, "tile_shape", (60, 60))
    interactions, domains = screen_of(5, range(40))[0], screen_of(6, range(200))[1]
    model, outside = ppi.infer(interactions, domains), domains["protein"].max()
    workspace = saved(model, tmp_path)
    assert_frame_equal(workspace.lookup("m", outside).table, ppi.lookup(model, outside).table)
    assert_same_answers(model, workspace, interactions["protein_a"].unique(), monkeypatch)
    with pytest.raises(AttributeError, match="of_text"):
        workspace.lookup("m", outside)


def test_motifs(tmp_path, monkeypatch):
    model = world_with_motifs.model(motifs=True)
    assert_same_answers(model, saved(model, tmp_path), ["ADAPTOR", "CLAMP", "LOOSE"], monkeypatch)


@pytest.mark.parametrize("top", [1, 7])
def test_names_notes_and_shorter_lists(tmp_path, monkeypatch, top):
    queries = ["cdk1", "YAL001W", world.SCRIPT, f"{world.KINASE}-2", world.NO_DOMAINS]
    workspace = saved(world.model(), tmp_path)
    assert_same_answers(world.model(), workspace, queries, monkeypatch, top=top)
    with pytest.raises(InputError, match="names 2 proteins"):
        workspace.lookup("m", "shared")


@pytest.mark.parametrize(
    "options",
    [{"top": 51}, {"new_only": True}, {"order": "probability"}, {"min_probability": 0.05}],
)
def test_what_the_index_lacks_is_asked_of_the_model(tmp_path, options):
    answer = saved(world.model(), tmp_path).lookup("m", "CDK1", **options)
    assert_frame_equal(answer.table, ppi.lookup(world.model(), "CDK1", **options).table)


def test_a_model_too_large_for_an_index_still_answers(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "MAX_INDEXED_PROTEINS", 10)
    answer = saved(world.model(), tmp_path).lookup("m", "CDK1")
    assert_frame_equal(answer.table, ppi.lookup(world.model(), "CDK1").table)


def test_a_model_can_be_saved_without_its_index(tmp_path):
    workspace, tables = ppi.LocalWorkspace(tmp_path), world.tables()
    workspace.infer(**tables, save="with")
    workspace.infer(**tables, save="without", index=False)
    assert map_index(workspace.store.models.file("with"))
    assert not map_index(workspace.store.models.file("without"))
    assert_frame_equal(*(workspace.lookup(name, "CDK1").table for name in ("with", "without")))


def test_changing_an_answer_changes_no_later_one(tmp_path):
    workspace = saved(world.model(), tmp_path)
    first = workspace.lookup("m", "CDK1")
    table, summary = first.table.copy(), repr(first.summary)
    for place in range(table.shape[1]):
        first.table.iloc[0, place] = table.iloc[-1, place]
    first.summary["notes"].append("mine")
    again = workspace.lookup("m", "CDK1")
    assert_frame_equal(again.table, table)
    assert repr(again.summary) == summary


def test_a_damaged_index_is_passed_over_and_reported(tmp_path):
    workspace = saved(world.model(), tmp_path)
    path = workspace.store.models.file("m").content
    content = bytearray(path.read_bytes())
    content[content.index(b"index/probability") + len("index/probability") + 6] ^= 1
    path.chmod(0o600)
    path.write_bytes(content)
    assert_frame_equal(workspace.lookup("m", "CDK1").table, ppi.lookup(world.model(), "CDK1").table)
    assert [found.state for found in check_store(workspace.store, Runtime())] == ["damaged"]


def test_a_command_that_the_index_answers_imports_no_method(tmp_path, monkeypatch):
    saved(world.model(), tmp_path)
    monkeypatch.setenv("PPI_HOME", str(tmp_path))
    command = [sys.executable, "-X", "importtime", "-m", "ppi", "lookup", "m", "CDK1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "CLN1" in done.stdout
    assert "scipy" not in done.stderr
    assert "ppi.domains.methods" not in done.stderr
