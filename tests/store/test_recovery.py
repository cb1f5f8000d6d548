"""A lost or old index, damaged files, backups, and files that are replaced while in use."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from pandas.testing import assert_frame_equal

import ppi
from benchmarks.reliability import back_up_while_busy
from ppi.core.errors import AlreadyExistsError, LimitError, StateError, StorageError
from ppi.core.runtime import Runtime
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.workspace.limits import Limits
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.examples import DATA, NETWORK, quick


def age(home):
    for path in (home / "files").iterdir():
        os.utime(path, (0, 0))


def stored(home):
    return sorted(path.name for path in (home / "files").iterdir())


def path_of(catalogue, name):
    return getattr(ppi.LocalWorkspace().store, catalogue).file(name).content


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def alter(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.slow
def test_an_empty_index_deletes_nothing_and_check_names_everything_again(home, run_ppi):
    workspace = ppi.LocalWorkspace()
    expected = ppi.run(quick(save="yeast")).table
    ppi.add_dataset("screen", NETWORK[0])
    ppi.add_gene_sets(sets=DATA / "gene_sets.gmt", save="sets")
    with Server(Settings(address="127.0.0.1:0")):
        workspace.wait_for_job(workspace.submit([quick()])[0].id)
    before = stored(home)
    age(home)
    (home / "store.sqlite").write_bytes(b"")
    with (
        pytest.raises(StateError, match="ppi store check"),
        Server(Settings(address="127.0.0.1:0")),
    ):
        pass

    checked = run_ppi("store", "check")
    assert checked.exit_code == 0 and "0 damaged, 4 recovered" in checked.stderr
    assert_frame_equal(ppi.load_model("yeast").domain_pairs, expected)
    assert_frame_equal(ppi.job_result(ppi.list_jobs().jobs[0].id).table, expected)
    names = {item.kind: item.name for item in ppi.list_datasets().datasets}
    assert path_of("datasets", names["file"]).read_bytes() == NETWORK[0].read_bytes()
    assert len(ppi.enrich(DATA / "genes.txt", library=names["gene-set library"]).table)
    assert "0 damaged, 0 recovered" in run_ppi("store", "check").stderr
    assert stored(home) == before


def test_an_older_index_loses_no_newer_model(home, run_ppi, tmp_path):
    ppi.run(quick(save="replaced"))
    shutil.copy(home / "store.sqlite", tmp_path / "older")
    ppi.run(quick(save="newer"))
    ppi.run(quick(save="replaced", method="apm", overwrite=True))
    age(home)
    shutil.copy(tmp_path / "older", home / "store.sqlite")
    assert ppi.clear_jobs(older_than_days=0).freed_bytes == 0
    assert "2 files have no record" in run_ppi("store", "backup", tmp_path / "copy").stderr
    assert run_ppi("store", "check").exit_code == 0
    methods = {item.name: item.details["method"] for item in ppi.list_models().models}
    assert methods == {"newer": "association", "replaced": "apm"}


def test_a_damaged_index_is_named_and_left_alone(home, run_ppi):
    ppi.add_dataset("screen", NETWORK[0])
    (home / "store.sqlite").write_bytes(b"not a database" * 100)
    checked = run_ppi("store", "check")
    assert checked.exit_code == 1 and "index is damaged" in checked.stderr
    assert len(stored(home)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("damage", [cut, alter, os.unlink])
def test_a_damaged_file_is_refused_wherever_it_is_used(damage, run_ppi, tmp_path):
    ppi.add_dataset("screen", NETWORK[0])
    ppi.run(quick(save="model"))
    damage(path_of("datasets", "screen"))
    damage(path_of("models", "model"))
    with Server(Settings(address="127.0.0.1:0")) as server:
        for workspace in (ppi.LocalWorkspace(), ppi.Client(str(server.address))):
            with pytest.raises(StorageError, match="'screen' is damaged"):
                workspace.infer("dataset:screen", NETWORK[1], "association")
            with pytest.raises(StorageError, match="'model' is damaged"):
                workspace.export_model("model", tmp_path / "model.ppi")
            with pytest.raises(StorageError, match="'model' is damaged"):
                workspace.lookup("model", "SIM002")
    assert not (tmp_path / "model.ppi").exists()
    checked = run_ppi("store", "check")
    assert checked.exit_code == 1 and "2 damaged" in checked.stderr
    assert run_ppi("store", "backup", tmp_path / "backup").exit_code == 1
    ppi.delete_model("model")


@pytest.mark.slow
def test_a_backup_among_saves_and_deletes_restores_whole(tmp_path):
    assert back_up_while_busy(tmp_path, backups=5)["whole"] == 5


def test_a_backup_overwrites_nothing_and_needs_a_store(home, run_ppi, tmp_path):
    assert "no store" in run_ppi("store", "backup", tmp_path / "copy").stderr
    ppi.add_dataset("screen", NETWORK[0])
    assert run_ppi("store", "backup", tmp_path / "copy").exit_code == 0
    assert not (tmp_path / "copy").stat().st_mode & 0o077
    assert "new or empty" in run_ppi("store", "backup", tmp_path / "copy").stderr
    assert "inside the store" in run_ppi("store", "backup", home / "copy").stderr


def test_a_file_in_use_outlasts_its_replacement_and_then_goes(home):
    ppi.add_dataset("screen", NETWORK[0])
    expected, others = ppi.run(quick()), ppi.LocalWorkspace()

    def replace(progress):
        others.add_dataset("screen", DATA / "labels.tsv", overwrite=True)

    request = InferRequest("dataset:screen", NETWORK[1], "association")
    result = ppi.LocalWorkspace().run(request, Runtime(report=replace))
    assert_frame_equal(result.table, expected.table)
    sums = [r.summary["provenance"]["inputs"]["interactions"]["sha256"] for r in (result, expected)]
    assert sums[0] == sums[1]
    assert stored(home) == [path_of("datasets", "screen").name]


def test_a_model_that_is_replaced_just_after_it_was_found_still_answers(monkeypatch):
    from ppi.operations.framework import context

    ppi.run(quick(save="model"))
    read = context.read_bundle

    def replace_then_read(file):
        ppi.run(quick(save="model", method="apm", overwrite=True))
        return read(file)

    monkeypatch.setattr(context, "read_bundle", replace_then_read)
    assert ppi.lookup("model", "SIM002").summary["method"] == "association"


def test_a_request_id_follows_the_content_of_what_it_names():
    workspace = ppi.LocalWorkspace()
    requests = [InferRequest("dataset:screen", NETWORK[1])]
    workspace.add_dataset("screen", NETWORK[0])
    [first] = workspace.submit(requests, "monday")
    workspace.add_dataset("screen", NETWORK[0], overwrite=True)
    assert workspace.submit(requests, "monday") == [first]
    workspace.add_dataset("screen", DATA / "pairs.tsv", overwrite=True)
    with pytest.raises(AlreadyExistsError, match="another request"):
        workspace.submit(requests, "monday")

    predictions = ppi.batch("predict", {}, model="model", pairs=DATA / "pairs.tsv")
    ppi.run(quick(save="model"))
    workspace.submit(predictions, "tuesday")
    ppi.run(quick(save="model", method="apm", overwrite=True))
    with pytest.raises(AlreadyExistsError, match="another request"):
        workspace.submit(predictions, "tuesday")


def test_a_save_costs_the_same_in_a_crowded_store(home, monkeypatch):
    workspace = ppi.LocalWorkspace(limits=Limits())
    workspace.add_dataset("first", NETWORK[0])
    monkeypatch.delattr(os, "scandir")
    workspace.add_dataset("first", NETWORK[1], overwrite=True)
    workspace.submit([quick()])
    monkeypatch.undo()
    assert workspace.store.files.size_bytes() == sum(p.stat().st_size for p in home.glob("files/*"))
    with closing(sqlite3.connect(home / "store.sqlite")) as index:
        plan = index.execute("EXPLAIN QUERY PLAN SELECT 1 FROM files_in_use WHERE file = ''")
        assert not [step for *_, step in plan if step.startswith(("SCAN items", "SCAN job"))]


@pytest.mark.slow
def test_a_failed_save_still_gives_the_table(run_ppi, tmp_path, monkeypatch):
    expected = ppi.run(quick())
    with pytest.raises(LimitError) as refused:
        ppi.LocalWorkspace(limits=Limits(max_storage_mb=0.001)).run(quick(save="model"))
    assert_frame_equal(refused.value.result.table, expected.table)

    ppi.add_dataset("interactions", NETWORK[0])
    ppi.add_dataset("domains", NETWORK[1])
    command = ["infer", "dataset:interactions", "dataset:domains", "--method", "association"]
    with Server(Settings(address="127.0.0.1:0")) as server:
        run_ppi(*command, "--server", server.address, "--out", tmp_path / "expected.tsv")
        room = server.workspace.store.files.size_bytes() + 2000  # for a result, but not a model
    ppi.clear_jobs(older_than_days=0)
    with Server(Settings(address="127.0.0.1:0", max_storage_mb=room / 2**20)) as server:
        out = tmp_path / "out.tsv"
        run = run_ppi(*command, "--server", server.address, "--save", "model", "--out", out)
    assert run.exit_code and "nothing was saved" in run.stderr and "limit" in run.stderr
    assert out.read_bytes() == (tmp_path / "expected.tsv").read_bytes()
    assert ppi.list_models().models == []
