import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import ppi
from ppi.formats.source import File
from ppi.operations.framework.kinds import Product
from ppi.operations.requests.domains.inference import InferRequest
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.web.server import Page
from tests.lookup import world

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    workspace, tables = ppi.LocalWorkspace(tmp_path_factory.mktemp("page")), world.tables()
    tables["domains"] = tables["domains"][["protein", "domain"]]
    tables["domain_names"] = tables["domain_names"].replace({"Kinase": world.SCRIPT})
    other = tables["proteins"].replace({"GEN9": "TP53"})
    structures = pd.DataFrame({"domain_a": ["PF00001"], "domain_b": ["PF00002"]})
    pattern = world.SEQUENCES[world.TWO_DOMAINS][2:8]
    motifs = (
        pd.DataFrame({"motif": ["DOC_X_1"], "pattern": [pattern], "probability": [1e-6]}),
        pd.DataFrame({"motif": ["DOC_X_1"], "domain": ["PF00001"]}),
    )
    # The default must be none of those that are saved after it.
    for name, model in [
        ("small", ppi.infer(**world.tables(), structures=structures, motifs=motifs)),
        (f"<b>{world.SCRIPT}&x", ppi.infer(**tables, method="association")),
        ("ranks", world.model("cosine")),
        ("stopped", ppi.infer(**tables | {"proteins": other}, method="em", max_iterations=1)),
    ]:
        workspace.save(Product(MODEL, model), name)
    workspace.add_dataset("hmms", File("families.hmm", world.hmm_file()))
    workspace.submit(
        [InferRequest(File("long" * 40 + ".tsv", b"A\tB\n"), tables["domains"], save=world.SCRIPT)]
    )
    return workspace


@pytest.fixture
def new_sequence():
    """A cyclin of 140 residues, too far from any protein to be taken for a mutant of it."""
    consensus = world.CONSENSUS["PF00002"]
    return "GS" * 40 + "".join(a if place % 3 else "A" for place, a in enumerate(consensus))


@pytest.fixture
def token():
    return "a token for the tests"


@pytest.fixture
def served(workspace, token):
    page = Page(workspace, token, "127.0.0.1", 0, allowed_hosts=["127.0.0.1", "lab.example"])
    page.start()
    yield page
    page.stop()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
