import shutil
import subprocess

import grpc
import pytest

import ppi
from benchmarks.serving import ServerProcess
from ppi.core.errors import DeadlineError, LimitError, StorageError
from ppi.formats.source import File
from ppi.service.server import Server
from ppi.service.settings import Settings
from tests.examples import NETWORK, endless, quick

pytestmark = pytest.mark.slow


def megabytes(count):
    return File("large", b"x" * int(count * 2**20))


def test_each_limit_gives_a_refusal_that_names_it():
    limits = {"max_upload_mb": 2, "max_storage_mb": 3, "max_queue": 2, "max_job_seconds": 1}
    with Server(Settings(address="127.0.0.1:0", **limits)) as server:
        client = ppi.Client(str(server.address))
        with pytest.raises(LimitError, match="2 MiB at most"):
            client.add_dataset("too large", megabytes(2.1))
        client.add_dataset("fits", megabytes(2))
        with pytest.raises(LimitError, match="limit of 3 MiB"):
            client.add_dataset("one too many", megabytes(2))
        assert [item.name for item in client.list_datasets().datasets] == ["fits"]
        with pytest.raises(LimitError, match="2 jobs at most"):
            client.submit([quick()] * 3)
        assert client.list_jobs().jobs == []
        with pytest.raises(DeadlineError, match="limit of 1 s"):
            client.run(endless())


def test_a_job_past_the_memory_limit_fails_alone():
    with Server(Settings(address="127.0.0.1:0", max_job_memory_mb=20)) as server:
        with pytest.raises(LimitError, match="memory"):
            ppi.Client(str(server.address)).run(endless())
        assert server.workspace.list_jobs().jobs[0].state == "failed"


def test_an_upload_that_is_cut_short_is_not_stored(raw, client):
    with pytest.raises(grpc.RpcError, match="did not arrive whole"):
        raw("UploadDataset", {"header": {"name": "cut", "size_bytes": 9}}, {"data": "YWJj"})
    assert "cut" not in [item.name for item in client.list_datasets().datasets]


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_gives_a_clear_error_and_leaves_the_store_whole(small_disk, tmp_path):
    with ServerProcess(small_disk / "home", log=tmp_path / "log") as server:
        client = server.client
        client.add_dataset("interactions", NETWORK[0])
        client.add_dataset("domains", NETWORK[1])
        network = (ppi.Dataset("interactions"), ppi.Dataset("domains"))
        before = client.infer(*network, "association", save="kept").table
        with pytest.raises(StorageError, match="No space left"):
            client.add_dataset("too large", megabytes(5))
        with pytest.raises(OSError, match="No space left"):
            (small_disk / "filler").write_bytes(bytes(5 * 2**20))
        with pytest.raises(StorageError, match=r"No space left|full"):
            client.infer(*network, "em", save="kept", overwrite=True)
        assert client.list_domain_pairs("kept", page_size=10_000).table.equals(before)
        assert client.clear_jobs(older_than_days=0).freed_bytes > 0
        (small_disk / "filler").unlink()
        assert client.infer(*network, "association").table.equals(before)
