"""The stores of earlier releases, with their inputs and answers."""

import tarfile
from pathlib import Path


def unpack(version, folder):
    with tarfile.open(Path(__file__).with_name(f"version_{version}") / "store.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
