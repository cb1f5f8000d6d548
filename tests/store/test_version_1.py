"""What the first release stored opens whole. version_1/make.py says how the archive was made."""

import io
import itertools
import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import LimitError, StateError
from ppi.core.runtime import Runtime
from ppi.operations.workspace.store_check import check_store
from ppi.service.access import only_server
from ppi.service.server import Server
from ppi.service.settings import Settings
from ppi.store.bundle import read_bundle
from ppi.store.store import Store

ARCHIVE = Path(__file__).with_name("version_1") / "store.tar.xz"
# Dies as the store is about to make its nth change.
KILLED = """
import os, sys, ppi
from ppi.store.database import Database
query, left = Database.query, int(sys.argv[1])
def dying(database, statement, *values):
    global left
    query(database, "PRAGMA cache_size = 1")  # so that changes reach the disk before their commit
    left -= not statement.startswith(("SELECT", "PRAGMA", "BEGIN"))
    if not left:
        os._exit(9)
    return query(database, statement, *values)
Database.query = dying
exec(sys.argv[2])
"""


def unpack(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.setenv("PPI_HOME", str(tmp_path / "home"))
    return unpack(tmp_path)


def answer(old, name):
    return pd.read_parquet(old / "answers" / f"{name}.parquet")


def assert_as_before(table, before):
    assert_frame_equal(table[before.columns], before, rtol=1e-12, atol=0)


def assert_predicts_as_before(old, model, method):
    now, before = ppi.predict(model, old / "pairs.tsv").table, answer(old, f"predict {method}")
    # Where a domain is in no interaction, a reason has since taken the place of 0.
    untold = now["probability"].isna() & before["probability"].notna()
    assert (now["reason"][untold] != "").all() and untold.mean() < 0.25
    assert method == "svm" or (before["probability"][untold] == 0).all()
    assert_as_before(
        now[~untold][["protein_a", "protein_b", "probability"]], before[~untold].iloc[:, :3]
    )


@pytest.mark.parametrize("method", ["em", "lpbn", "svm", "evidence", "blend"])
def test_a_model_keeps_its_tables_and_answers(old, method):
    models = ppi.LocalWorkspace().store.models
    before, stored = models.get(method), models.file(method).content.read_bytes()
    if method in ("evidence", "blend"):
        chances = ppi.predict(method, old / "pairs.tsv").table["probability"]
        assert chances[:50].mean() > chances[50:].mean() > 0  # the first fifty interact
    else:
        assert_predicts_as_before(old, method, method)
    upgraded = read_bundle(models.file(method))
    assert upgraded.format_version == 2 and models.get(method).create_time == before.create_time
    with zipfile.ZipFile(io.BytesIO(stored)) as archive:
        for name in json.loads(archive.read("manifest.json"))["tables"]:
            table = pd.read_parquet(io.BytesIO(archive.read(f"{name}.parquet")))
            assert_frame_equal(upgraded.tables[name], table, check_exact=True)
    assert_as_before(ppi.load_model(method).domain_pairs, answer(old, f"infer {method}"))
    assert len(ppi.lookup(method, "SIM002").table)


def test_paging_is_not_disturbed_by_the_upgrade(old):
    first = ppi.list_domain_pairs("em", page_size=5)
    second = ppi.list_domain_pairs("em", page_size=5, page_token=first.next_page_token)
    assert_as_before(second.table, answer(old, "infer em")[5:10].reset_index(drop=True))


def test_an_export_is_imported(old):
    ppi.import_model(old / "em.ppi", save="imported")
    assert_predicts_as_before(old, "imported", "em")


@pytest.mark.parametrize("name", ["tumor", "tumor-knn"])
def test_a_classifier_calls_as_before(old, name):
    calls = ppi.apply_classifier(name, old / "expression.tsv").table
    assert_as_before(calls, answer(old, f"apply {name}"))


@pytest.mark.parametrize("library", ["sets", "go"])
def test_a_library_gives_the_same_p_values(old, library):
    now, before = (
        ppi.enrich(old / "genes.txt", library=library).table,
        answer(old, f"enrich {library}"),
    )
    by_name = [table.set_index("name")["p_value"].to_dict() for table in (now, before)]
    assert by_name[0] == pytest.approx(by_name[1], rel=1e-9)


def test_ended_jobs_are_kept_and_queued_ones_run(old):
    jobs, workspace = json.loads((old / "jobs.json").read_text()), ppi.LocalWorkspace()
    with Server(Settings(address="127.0.0.1:0", workers=1)):
        ended = {name: workspace.wait_for_job(job) for name, job in jobs.items()}
    assert ended.pop("failed").error_reason == "INVALID_INPUT"
    assert {name: job.error_message for name, job in ended.items() if job.state != "done"} == {}
    assert_frame_equal(workspace.job_result(jobs["done"]).table, answer(old, "job done"))
    assert ppi.get_model("later").item.details["method"] == "em"
    assert check_store(workspace.store, Runtime()) == []


def test_a_server_fits_a_model_again_only_within_its_memory_limit(old):
    models = ppi.LocalWorkspace().store.models
    tight = Server(Settings(address="127.0.0.1:0", max_job_memory_mb=20))
    with tight, pytest.raises(LimitError, match="20 MiB of memory"):
        ppi.Client(str(tight.address)).lookup("evidence", "SIM002")
    assert models.file("evidence").format_version == 1
    with Server(Settings(address="127.0.0.1:0")) as server:
        assert len(ppi.Client(str(server.address)).lookup("evidence", "SIM002").table)
    assert models.file("evidence").format_version == 2


def test_a_store_is_not_changed_under_a_server_of_the_first_release(old):
    with only_server(old / "home"), pytest.raises(StateError, match="earlier release"):
        ppi.list_models()
    assert len(ppi.list_models().models) == 7


def test_a_read_only_store_answers_and_stays_as_it_is(old, monkeypatch):
    before = {path: path.read_bytes() for path in (old / "home").rglob("*") if path.is_file()}
    monkeypatch.setattr(os, "access", lambda path, mode, **_: not mode & os.W_OK)  # root too
    assert_predicts_as_before(old, "em", "em")
    assert check_store(Store(old / "home"), Runtime()) == []
    assert before == {
        path: path.read_bytes() for path in (old / "home").rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("work", ["ppi.LocalWorkspace().store", "ppi.load_model('em')"])
def test_a_kill_at_any_step_of_the_migration_loses_nothing(tmp_path, monkeypatch, work):
    def contents(store):
        listed = [*store.models.page("", 99), *store.datasets.page("", 99)]
        return [(item.name, item.create_time) for item in listed], store.jobs.page(99, 99, None)

    whole = contents(Store(unpack(tmp_path / "undisturbed") / "home"))
    for step in itertools.count(1):
        old = unpack(tmp_path / str(step))
        monkeypatch.setenv("PPI_HOME", str(old / "home"))
        if "load_model" in work:
            Store(old / "home")
        code = subprocess.run([sys.executable, "-c", KILLED, str(step), work]).returncode
        store = Store(old / "home")
        assert contents(store) == whole
        assert [f for f in check_store(store, Runtime()) if f.state == "damaged"] == []
        assert_as_before(ppi.load_model("em").domain_pairs, answer(old, "infer em"))
        if code != 9:
            break
    assert code == 0 and step > 4
