import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real public data; tests that ask for it are skipped where there is none."""
    folder = os.environ.get("PPI_REAL_DATA")
    if not folder:
        pytest.skip("PPI_REAL_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test saves into a folder of its own, never the user's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PPI_HOME", str(folder))
    return folder
