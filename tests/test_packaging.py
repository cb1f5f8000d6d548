"""What users install runs the main job away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.examples import ROOT

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="building needs the network")


@pytest.mark.parametrize("source", [str(ROOT), f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_copy_works(source, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "site"]
    subprocess.run([*install, source], cwd=tmp_path, check=True)
    where = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    origins = "import ppi, ppi_solvers, ppi.web.server; print(ppi.__file__, ppi_solvers.__file__)"
    found = subprocess.check_output([sys.executable, "-c", origins], text=True, **where)
    assert found.count(str(tmp_path / "site")) == 2
    subprocess.run([tmp_path / "site/bin/ppi", "example"], check=True, **where)
    protos = subprocess.check_output([tmp_path / "site/bin/ppi", "protos"], text=True, **where)
    shipped = Path(protos.strip(), "ppi/v1")
    assert shipped.is_relative_to(tmp_path / "site")
    assert {p.name for p in shipped.iterdir()} == {p.name for p in ROOT.glob("proto/ppi/v1/*")}
    network = ("data/interactions.tsv", "data/domains.tsv")
    # Between them, these need the solvers, the default's weights and the reports' templates.
    methods = ["--method", "evidence", "--method", "lpbn", "--test-share", "0.2"]
    evaluate = [tmp_path / "site/bin/ppi", "evaluate", *network, *methods, "--report", "r.html"]
    rows = subprocess.check_output(evaluate, text=True, **where).splitlines()
    assert {"evidence", "lpbn"} <= {row.split("\t")[0] for row in rows}
    assert "lpbn" in (tmp_path / "r.html").read_text()
