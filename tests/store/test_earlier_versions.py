"""What earlier releases stored opens whole. Each version_N/make.py says how its archive is made."""

import itertools
import json
import os
import signal
import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ppi
from ppi.core.errors import LimitError, StateError
from ppi.core.runtime import Runtime
from ppi.operations.requests.domains.model_kind import needs_refit
from ppi.operations.workspace.store_check import check_store
from ppi.service.access import only_server
from ppi.service.server import Server
from ppi.service.settings import Settings
from ppi.store.bundle import read_bundle, read_manifest
from ppi.store.store import Store
from tests.store.earlier import unpack

# Dies as the store is about to make its nth change.
KILLED = """
import os, signal, sqlite3, sys, ppi
connect, left = sqlite3.connect, int(sys.argv[1])
def count(statement):
    global left
    left -= not statement.startswith(("SELECT", "PRAGMA", "BEGIN"))
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")  # so that changes reach the disk before a commit
    connection.set_trace_callback(count)
    return connection
sqlite3.connect = traced
ppi.LocalWorkspace().store.database.migrate()
sqlite3.connect = connect  # for coverage, which keeps its data in SQLite too
"""
both_versions = pytest.mark.parametrize("old", [1, 2], indirect=True)


@pytest.fixture
def old(tmp_path, monkeypatch, request):
    monkeypatch.setenv("PPI_HOME", str(tmp_path / "home"))
    return unpack(getattr(request, "param", 1), tmp_path)


def contents(home):
    return {path.relative_to(home): path.read_bytes() for path in home.rglob("*") if path.is_file()}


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


def assert_usable(old, name, method):
    if method in ("em", "lpbn", "svm"):
        assert_predicts_as_before(old, name, method)
    else:
        probabilities = ppi.predict(name, old / "pairs.tsv").table["probability"]
        assert probabilities[:50].mean() > probabilities[50:].mean() > 0  # the first fifty interact
    assert len(ppi.lookup(name, "SIM002").table)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "name"),
    [*itertools.product([1, 2], ["em", "lpbn", "svm", "evidence", "blend"]), (2, "pooled")],
    indirect=["old"],
)
def test_a_model_keeps_its_tables_and_answers(old, name):
    before, file = contents(old / "home"), ppi.LocalWorkspace().store.models.file(name)
    assert_usable(old, name, name)
    stored, tables = read_bundle(file).tables, ppi.load_model(name).tables
    refitted = needs_refit(read_manifest(file))
    pairs = tables["earlier_domain_pairs" if refitted else "domain_pairs"]
    assert_as_before(pairs, answer(old, f"infer {name}"))
    inputs = {"interactions", "domains", "proteins", "sequences", "structures", "motifs"}
    for table in inputs & stored.keys() if refitted else stored:
        assert_frame_equal(tables[table][stored[table].columns], stored[table], check_exact=True)
    after = contents(old / "home")
    assert before.items() <= after.items() and len(after) - len(before) == refitted


@pytest.mark.slow
def test_a_model_is_fitted_again_once_and_that_fit_goes_with_it(old):
    def is_fitted():
        stages, workspace = [], ppi.LocalWorkspace()
        workspace.refitted(file, Runtime(report=lambda progress: stages.append(progress.stage)))
        return any("again" in stage for stage in stages)

    file = ppi.LocalWorkspace().store.models.file("evidence")
    assert is_fitted() and not is_fitted()
    os.truncate(file.refit_path, 1000)
    assert is_fitted() and not is_fitted()
    ppi.delete_model("evidence")
    assert not list(file.content.parent.glob(f"{file.id}*"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "method"), [(1, "em"), (2, "em"), (2, "evidence")], indirect=["old"]
)
def test_an_export_is_imported(old, method):
    ppi.import_model(old / f"{method}.ppi", save="imported")
    assert_usable(old, "imported", method)


@both_versions
@pytest.mark.parametrize("name", ["tumor", "tumor-knn"])
def test_a_classifier_calls_as_before(old, name):
    calls = ppi.apply_classifier(name, old / "expression.tsv").table
    assert_as_before(calls, answer(old, f"apply {name}"))


@both_versions
@pytest.mark.parametrize("library", ["sets", "go"])
def test_a_library_gives_the_same_p_values(old, library):
    now, before = (
        ppi.enrich(old / "genes.txt", library=library, fold_redundant=False).table,
        answer(old, f"enrich {library}"),
    )
    by_name = [table.set_index("name")["p_value"].to_dict() for table in (now, before)]
    assert by_name[0] == pytest.approx(by_name[1], rel=1e-9)


@pytest.mark.slow
@both_versions
def test_ended_jobs_are_kept_and_queued_ones_run(old):
    jobs, workspace = json.loads((old / "jobs.json").read_text()), ppi.LocalWorkspace()
    with Server(Settings(address="127.0.0.1:0", workers=1)):
        ended = {name: workspace.wait_for_job(job) for name, job in jobs.items()}
    assert ended.pop("failed").error_reason == "INVALID_INPUT"
    assert {name: job.error_message for name, job in ended.items() if job.state != "done"} == {}
    assert_frame_equal(workspace.job_result(jobs["done"]).table, answer(old, "job done"))
    assert ppi.get_model("later").item.details["method"] == "em"
    assert check_store(workspace.store, Runtime()) == []


@pytest.mark.slow
def test_a_server_fits_a_model_again_only_within_its_memory_limit(old):
    file = ppi.LocalWorkspace().store.models.file("evidence")
    tight = Server(Settings(address="127.0.0.1:0", max_job_memory_mb=20))
    with tight, pytest.raises(LimitError, match="20 MiB of memory"):
        ppi.Client(str(tight.address)).lookup("evidence", "SIM002")
    assert not file.refit_path.exists()
    with Server(Settings(address="127.0.0.1:0")) as server:
        [job] = server.workspace.submit([ppi.batch("screen", {}, model="evidence")[0]])
        assert server.workspace.wait_for_job(job.id).state == "done"
        assert file.refit_path.exists()
        assert len(ppi.Client(str(server.address)).lookup("blend", "SIM002").table)


def test_a_store_is_read_but_not_changed_under_a_server_of_the_first_release(old):
    with only_server(old / "home"):
        assert len(ppi.list_models().models) == 7
        with pytest.raises(StateError, match="earlier release"):
            ppi.delete_model("em")
    reader = ppi.LocalWorkspace()
    assert len(reader.list_models().models) == 7
    ppi.delete_model("em")
    assert len(reader.list_models().models) == 6


@both_versions
def test_commands_that_only_read_change_nothing_and_a_backup_keeps_its_version(old, run_ppi):
    before = contents(old / "home")
    done = json.loads((old / "jobs.json").read_text())["done"]
    for command in (
        ["store", "backup", old / "copy"],
        ["store", "check"],
        *([noun, "list"] for noun in ("models", "datasets", "jobs")),
        ["jobs", "wait", done],
        ["models", "show", "em"],
        ["models", "export", "evidence", old / "exported"],
        ["lookup", "em", "SIM002"],
    ):
        assert run_ppi(*command).exit_code == 0, command
    assert contents(old / "home") == before == contents(old / "copy")


@pytest.mark.slow
def test_a_kill_at_any_step_of_the_migration_loses_nothing(tmp_path, monkeypatch):
    def listed(store):
        items = [*store.models.page("", 99), *store.datasets.page("", 99)]
        return items, store.jobs.page(99, 99, None)

    whole = listed(Store(unpack(1, tmp_path / "undisturbed") / "home"))
    for step in itertools.count(1):
        home = unpack(1, tmp_path / str(step)) / "home"
        monkeypatch.setenv("PPI_HOME", str(home))
        code = subprocess.run([sys.executable, "-c", KILLED, str(step)]).returncode
        store = Store(home)
        store.database.migrate()
        assert listed(store) == whole and check_store(store, Runtime()) == []
        if code != -signal.SIGKILL:
            break
    assert code == 0 and step > 4
