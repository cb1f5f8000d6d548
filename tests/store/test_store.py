import hashlib
import io
import json
import os
import stat
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

import ppi
from ppi.core.errors import AlreadyExistsError, InputError, StateError
from ppi.formats.source import File
from ppi.store.bundle import Bundle, read_bundle, write_bundle
from tests.examples import DATA, NETWORK


@pytest.fixture(scope="module")
def model():
    return ppi.infer(*NETWORK, "em", max_iterations=20)


@pytest.fixture
def exported(model, tmp_path):
    ppi.save_model(model, "original")
    ppi.export_model("original", tmp_path / "model.ppi")
    return tmp_path / "model.ppi"


def rewritten(path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    change(entries)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def test_a_saved_model_is_whole_and_says_what_made_it(model):
    ppi.save_model(model, "yeast")
    loaded = ppi.load_model("yeast")
    for name, table in model.tables.items():
        pd.testing.assert_frame_equal(loaded.tables[name], table, check_exact=True)
    made_by = loaded.summary["provenance"]
    digest = hashlib.sha256(NETWORK[0].read_bytes()).hexdigest()
    assert made_by["inputs"]["interactions"] == {"name": "interactions.tsv", "sha256": digest}
    assert made_by["versions"]["pandas"] == pd.__version__
    assert loaded.options["max_iterations"] == 20


def test_a_name_is_replaced_only_on_request_and_its_file_then_goes(model, home):
    ppi.save_model(model, "yeast")
    with pytest.raises(AlreadyExistsError):
        ppi.infer(*NETWORK, "association", save="yeast")
    assert ppi.load_model("yeast").method == "em"
    ppi.infer(*NETWORK, "association", save="yeast", overwrite=True)
    assert ppi.load_model("yeast").method == "association"
    assert len(list((home / "files").iterdir())) == 1


def test_a_save_that_fails_midway_leaves_the_old_one(home):
    workspace = ppi.LocalWorkspace()
    before = workspace.add_dataset("kept", NETWORK[0])

    def chunks():
        yield b"half"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.store.datasets.save("kept", "file", chunks(), {}, overwrite=True)
    assert workspace.list_datasets().datasets == [before]
    assert [path.read_bytes() for path in (home / "files").iterdir()] == [NETWORK[0].read_bytes()]


def test_the_store_is_private_even_in_an_open_folder(home):
    home.chmod(0o755)
    ppi.add_dataset("any", NETWORK[0])
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in home.iterdir())


def test_only_old_debris_is_swept(home):
    ppi.add_dataset("kept", NETWORK[0])
    old, young = home / "files" / f".{'a' * 32}.partial", home / "files" / ("b" * 32)
    (home / "files" / "thesis.txt").write_text("not ours")
    old.write_bytes(b"12345")
    (home / "files" / f"{'c' * 32}.refit").touch()
    for path in (home / "files").iterdir():
        os.utime(path, (0, 0))
    young.write_bytes(b"1")
    assert ppi.clear_jobs().freed_bytes == 5
    assert young.exists() and len(list((home / "files").iterdir())) == 3


def test_files_without_their_records_are_not_taken_for_debris(home):
    ppi.add_dataset("kept", NETWORK[0])
    (home / "store.sqlite").unlink()
    with pytest.raises(StateError, match="Restore it"):
        ppi.clear_jobs()


@pytest.mark.slow
def test_processes_share_a_new_store(home):
    program = (
        "import ppi, sys\nfor n in range(10): ppi.add_dataset(f'{sys.argv[1]}{n}', sys.argv[2])"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, who, NETWORK[0]]) for who in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(ppi.list_datasets().datasets) == 30


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_later_format_is_refused_with_the_way_out(exported, compression):
    def later(entries):
        entries["manifest.json"] = json.dumps({"format_version": 99, "tables": {"of": "any shape"}})

    with pytest.raises(InputError, match="Upgrade ppi"):
        ppi.import_model(rewritten(exported, later, compression), save="later")
    ppi.LocalWorkspace().store.database.query("PRAGMA user_version = 99")
    with pytest.raises(StateError, match="Upgrade ppi"):
        ppi.list_models()


@pytest.mark.parametrize(
    "damage",
    [
        lambda entries: entries.pop("domains.parquet"),
        lambda entries: entries.update({"domains.parquet": b"PAR1"}),
        lambda entries: entries.update({"domains.parquet": entries["interactions.parquet"]}),
        lambda entries: entries.update(
            {"manifest.json": entries["manifest.json"].replace(b'"em"', b'"os.system"')}
        ),
    ],
)
def test_a_damaged_model_is_not_imported(exported, damage):
    with pytest.raises(InputError):
        ppi.import_model(rewritten(exported, damage), save="damaged")
    assert [item.name for item in ppi.list_models().models] == ["original"]


def test_a_file_that_is_no_model_is_not_imported():
    with pytest.raises(InputError, match="not saved by ppi"):
        ppi.import_model(DATA / "labels.tsv", save="labels")


def test_a_bundle_keeps_its_tables_files_and_metadata():
    table = pd.DataFrame({"id": ["007", "NA"], "p": [1e-300, float("nan")]})
    stream = io.BytesIO()
    write_bundle(Bundle("result", {"n": 2}, {"table": table}, {"report": b"<p>"}), stream)
    back = read_bundle(File("bundle", stream.getvalue()))
    assert (back.metadata, back.files) == ({"n": 2}, {"report": b"<p>"})
    pd.testing.assert_frame_equal(back.tables["table"], table, check_exact=True)
