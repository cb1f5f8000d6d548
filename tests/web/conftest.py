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
from tests.domains.networks import pairs_table
from tests.lookup import world

expect.set_options(timeout=30_000)


def like_human():
    """Names that collide as in human, no sequences, and kinases that no screen has."""
    rows = [
        ("P24941", "CDK2", "", "cyclin dependent kinase 2", "PF00069"),
        ("P1", "CDKN1A", "p21", "cyclin dependent kinase inhibitor 1A, binding", "PF00001"),
        ("P2", "TCEAL1", "p21", "transcription elongation factor", "PF00001"),
        ("P3", "CCNB1", "", "cyclin B1", "PF00002"),
        ("P4", "CCNE1", "", "cyclin E1", "PF00002"),
        ("P5", "HRAS", "Ha-Ras", "HRas proto-oncogene, GTPase", "PF00071"),
        ("P6", "RASA1", "", "RAS p21 protein activator 1", "PF00001"),
        ("P7", "CBY1", "", "chibby 1, beta catenin antagonist", "PF00001"),
        ("P8", "CTNNB1", "", "catenin beta 1", "PF00001"),
        ("P9", "NFKBIA", "IKBA", "NFKB inhibitor alpha", "PF00001"),
        ("P10", "MED6", "MED6-MED8", "mediator complex subunit 6", "PF04934"),
        ("P11", "MED8", "", "mediator complex subunit 8", "PF10232"),
    ]
    table = pd.DataFrame(rows, columns=["protein", "name", "aliases", "description", "domain"])
    unscreened = pd.DataFrame({"protein": ["A0A001", "A0A002"], "domain": ["PF00069", "PF00002"]})
    pairs = [("P24941", f"P{number}") for number in range(1, 12)] + [("P5", "P8"), ("P10", "P11")]
    names = {"PF00069": "Pkinase", "PF00002": "Cyclin", "PF00001": "B", "PF00071": "Ras"}
    names |= {"PF04934": "Med6", "PF10232": "Med8"}
    domains = pd.concat([table[["protein", "domain"]], unscreened])
    further = File("second.csv", b"protein_a,protein_b\nP3,P4\n")
    return ppi.infer(
        pairs_table(pairs),
        domains,
        with_=[(further, domains)],
        proteins=table.drop(columns="domain"),
        domain_names=pd.DataFrame(names.items(), columns=["domain", "name"]),
    )


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    workspace, tables = ppi.LocalWorkspace(tmp_path_factory.mktemp("page")), world.tables()
    tables["domains"] = tables["domains"][["protein", "domain"]]
    tables["domain_names"] = tables["domain_names"].replace({"Kinase": world.SCRIPT})
    other = tables["proteins"].replace({"GEN9": "TP53"})
    structures = pd.DataFrame({"domain_a": ["PF00001"], "domain_b": ["PF00002"]})
    solved = pd.DataFrame(
        [(world.TWO_DOMAINS, world.TWIN, "9XYZ", "20-29,40", "30-31")],
        columns=["protein_a", "protein_b", "source", "residues_a", "residues_b"],
    )
    pattern = world.SEQUENCES[world.TWO_DOMAINS][2:8]
    motifs = (
        pd.DataFrame({"motif": ["DOC_X_1"], "pattern": [pattern], "probability": [1e-6]}),
        pd.DataFrame({"motif": ["DOC_X_1"], "domain": ["PF00001"]}),
    )
    # The default must be none of those that are saved after it.
    for name, model in [
        ("small", ppi.infer(**world.tables(), structures=[structures, solved], motifs=motifs)),
        (f"<b>{world.SCRIPT}&x", ppi.infer(**tables, method="association")),
        ("ranks", world.model("cosine")),
        ("stopped", ppi.infer(**tables | {"proteins": other}, method="em", max_iterations=1)),
    ]:
        workspace.save(Product(MODEL, model), name)
    workspace.save(Product(MODEL, like_human()), "human")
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
