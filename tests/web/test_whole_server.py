"""The page as a laboratory runs it: `ppi serve` with TLS, a host name, HMMs and a Dask cluster."""

import ssl
import subprocess
from types import SimpleNamespace

import httpx
import pytest
import trustme
from distributed import LocalCluster
from playwright.sync_api import expect

import ppi
from benchmarks.serving import PPI
from ppi.formats.source import File
from tests.examples import endless
from tests.lookup import world

pytestmark = pytest.mark.slow

# Browsers take any name under localhost for loopback, and ask no resolver.
HOST = "lab.localhost"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    home, authority = tmp_path_factory.mktemp("lab"), trustme.CA()
    pem, trusted = home / "server.pem", home / "authority.pem"
    authority.issue_cert(HOST, "127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(trusted)
    workspace = ppi.LocalWorkspace(home)
    tables = world.tables()
    screen = File("screen.csv", tables.pop("interactions").to_csv(index=False).encode())
    workspace.infer(screen, **tables, save="small")
    workspace.add_dataset("hmms", File("families.hmm", world.hmm_file()))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster,
        pytest.MonkeyPatch.context() as environment,
    ):
        environment.setenv("PPI_HOME", str(home))
        command = [PPI, "serve", "--address", "127.0.0.1:0", "--web-address", "127.0.0.1:0"]
        command += ["--certificate", pem, "--key", pem, "--allowed-hosts", HOST]
        command += ["--scheduler", cluster.scheduler.address]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address, _, link = (server.stdout.readline().split()[-1] for _ in range(3))
                token = (home / "token").read_text().strip()
                with ppi.Client(address, token=token, ca_file=str(trusted)) as client:
                    yield SimpleNamespace(link=link, client=client, trusted=trusted)
            finally:
                server.terminate()


@pytest.fixture(scope="module")
def tab(browser, lab):
    with browser.new_context(ignore_https_errors=True) as context:
        tab = context.new_page()
        tab.goto(lab.link)
        yield tab


def test_the_link_has_the_allowed_name_and_signs_in_over_tls(lab, tab):
    assert tab.url.startswith(f"https://{HOST}:")
    expect(tab.locator(".source")).to_contain_text("small")
    [cookie] = tab.context.cookies()
    assert cookie["secure"]
    trust = ssl.create_default_context(cafile=lab.trusted)
    with httpx.Client(verify=trust, trust_env=False) as stranger:
        url = tab.url.replace(HOST, "127.0.0.1")
        assert stranger.get(url, headers={"Host": HOST}).status_code == 401
        assert stranger.get(url, headers={"Host": "other.localhost"}).status_code == 400


def test_a_new_sequence_is_scanned_and_long_words_are_not(tab, new_sequence):
    for text, part, answer in [
        (new_sequence, ".title .note", "Scanning it found hmm_PF00002"),
        ("mitochondrial cyclin", "#proteins tbody", "CLN1"),
        ("phosphatidylinositol kinase", "[role=alert]", "No protein of this model is called"),
    ]:
        tab.fill("#query", text)
        with tab.expect_navigation():
            tab.press("#query", "Enter")
        expect(tab.locator(part)).to_contain_text(answer)


def test_a_clusters_progress_shows_unasked_and_before_a_long_queue(lab, tab):
    tab.get_by_text("Models and jobs").click()
    expect(tab.locator("#models tbody")).to_contain_text("interactions screen.csv")
    first, *queued = lab.client.submit([endless()] * 60)
    running = tab.locator("#running tbody tr", has_text=first.id)
    progress = running.locator(".progress")
    expect(progress).to_contain_text("EM", timeout=90_000)
    expect(running.locator("[data-label=Method]")).to_have_text("em")
    expect(tab.locator("#queued tbody tr")).to_have_count(50)
    lab.client.cancel_job(queued[-1].id)
    expect(tab.locator("#ended")).to_contain_text(queued[-1].id)
