"""Who gets in, and what the server does with odd requests."""

import html
import logging
import re
import shlex
from contextlib import contextmanager

import httpx
import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError, StateError
from ppi.operations.requests.domains.model_kind import MODEL
from ppi.web.app import VIEWS
from ppi.web.server import Page
from tests.sources.mirror import running_mirror

pytestmark = pytest.mark.slow


def visitor(**settings):
    return httpx.Client(trust_env=False, follow_redirects=True, **settings)


@contextmanager
def running(*arguments):
    page = Page(*arguments)
    page.start()
    try:
        yield page
    finally:
        page.stop()


@pytest.fixture
def signed_in(served):
    with visitor() as client:
        client.base_url = client.get(served.link).url
        yield client


def test_the_link_works_once_and_nothing_secret_is_logged(served, token, caplog):
    caplog.set_level(logging.DEBUG, "uvicorn")
    caplog.set_level(logging.ERROR, "httpx")
    key = served.link.partition("key=")[2]
    assert visitor().get(served.link[:-1]).status_code == 401
    first = visitor().get(served.link)
    assert first.status_code == 200 and key not in str(first.url)
    again = visitor().get(served.link)
    assert again.status_code == 401 and "has been used" in again.text
    assert key not in caplog.text and token not in caplog.text


def test_a_stranger_sees_no_view_and_is_not_told_the_path(signed_in):
    home = signed_in.base_url
    for url in [home.join("/"), *(home.join(f"{view}?q=CDK1") for view in VIEWS)]:
        answer = visitor().get(url)
        assert answer.status_code == 401 and not answer.history
        assert "Q00000" not in answer.text and home.path not in answer.text


def test_the_token_opens_a_shared_url(signed_in, token):
    shared = signed_in.base_url.join("?model=small&q=CDK1")
    assert visitor().post(shared, data={"token": "wröng"}).status_code == 401
    assert visitor().post(shared, data={"token": token, "more": "x" * 20_000}).status_code == 401
    answer = visitor().post(shared, data={"token": f" {token}\n"})
    assert answer.url == shared and "Q00000" in answer.text


def test_the_cookie_is_no_token_and_dies_with_the_server(workspace, token):
    client = visitor()
    with running(workspace, token, "127.0.0.1", 0) as page:
        answer = client.get(page.link)
    cookie = answer.history[0].headers["set-cookie"]
    assert token not in cookie and "HttpOnly" in cookie and "SameSite" in cookie
    with running(workspace, token, "127.0.0.1", page.port):
        assert client.get(answer.url).status_code == 401
        assert client.post(answer.url, data={"token": token}).url == answer.url


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9", 200),
        ("[::1]:9", 200),
        ("LAB.example", 200),
        ("other.example", 400),
        ("", 400),
    ],
)
def test_the_host_header_is_checked(signed_in, host, status):
    assert signed_in.get("", headers={"Host": host}).status_code == status


def test_every_answer_has_the_policy_and_none_changes_anything(signed_in):
    for answer in (signed_in.get(""), signed_in.get("nowhere"), visitor().get(signed_in.base_url)):
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert answer.headers["referrer-policy"] == "no-referrer"
    assert signed_in.delete("models").status_code == 405


@pytest.mark.parametrize(
    ("address", "status", "text"),
    [
        ("?q=CDK1&model=gone", 404, "No model is named"),
        ("?q=CDK1&model=ranks", 400, "only ranks"),
        ("?model=ranks", 200, "best domain pairs"),
        ("?q=CDK1&top=many", 400, "between 1 and"),
        ("?q=CDK1&with=nobody", 404, "nobody"),
        ("?q=CDK1&with=GEN79", 200, "without domains"),
        ("?q=GEN79", 200, "has no domains"),
        ("?q=PF09999", 200, "No protein of this model has"),
        ("?q=%00%ff", 404, "No protein"),
        ("?q=" + "MK" * 20_000, 200, "found no domain"),
        ("domain?q=", 404, "No domain"),
        ("search", 400, "Give some text"),
        ("no/such/view", 404, "/static/page.css"),
        ("?q=CDK1&sort=nothing", 400, "no such column"),
        ("?q=CDK1&model=stopped", 200, "stopped early"),
        ("?q=CDK1&model=stopped&with=GEN79", 200, "cannot tell"),
        ("?q=PF00001&known=1", 200, "none to show"),
        ("loss?q=CDK1&residues=5-999", 400, "has 90 residues"),
        ("loss?q=CDK1&residues=5-9&model=stopped", 400, "default method"),
        ("loss.tsv?q=CDK1", 400, "without"),
        ("?q=CDK1+CLN1+GEN3&model=stopped", 400, "says nothing about direct contact"),
        ("wiring?q=CLN1+GEN3&bait=nobody", 400, "nobody"),
        ("wiring?q=CDK1", 400, "two different proteins"),
        ("wiring.graphml", 400, "names"),
        ("alphafold.zip?q=PF00001", 409, "need a protein of the model"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_odd_addresses_get_a_message(signed_in, address, status, text):
    answer = signed_in.get(signed_in.base_url.join(address))
    assert answer.status_code == status and text in answer.text


def test_a_model_that_only_ranks_shows_its_scores(signed_in, workspace):
    best = workspace.load(MODEL, "ranks").domain_pairs["score"][0]
    assert f">{best:#.2g}<" in signed_in.get(signed_in.base_url.join("?model=ranks")).text


@pytest.mark.parametrize("route", ["example", "yeast"])
def test_an_empty_store_says_how_to_begin_in_any_terminal(
    route, token, run_ppi, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    workspace = ppi.LocalWorkspace(tmp_path / "the lab's store")
    with (
        running(workspace, token, "127.0.0.1", 0) as page,
        running_mirror() as mirror,
        visitor() as client,
    ):
        monkeypatch.setenv("PPI_MIRROR", mirror.url)
        empty = client.get(page.link)
        assert "No model is saved yet" in client.get(empty.url, params={"q": "CDC28"}).text
        script, *of_yeast = re.findall("<code>(.*?)</code>", empty.text, re.DOTALL)
        (_, setting), *of_example = map(shlex.split, html.unescape(script).splitlines())
        monkeypatch.setenv(*setting.split("=", 1))
        for command in of_example if route == "example" else map(shlex.split, of_yeast):
            assert run_ppi(*command[1:]).exit_code == 0
        assert f"The best domain pairs of {route}" in client.get(empty.url).text


def test_a_taken_port_and_a_public_address_without_tls_are_refused(served, workspace, token):
    with pytest.raises(StateError, match="cannot listen"):
        Page(workspace, token, "127.0.0.1", served.port).start()
    with pytest.raises(InputError, match="TLS"):
        Page(workspace, token, "0.0.0.0", 0)


def test_a_download_starts_no_formula(token):
    pairs = pd.DataFrame({"protein_a": ["P1"], "protein_b": ["=1+1"]})
    domains = pd.DataFrame({"protein": ["P1", "=1+1"], "domain": ["A", "B"]})
    ppi.infer(pairs, domains, "association", save="model")
    with running(ppi.LocalWorkspace(), token, "127.0.0.1", 0) as page, visitor() as client:
        table = client.get(client.get(page.link).url.join("partners.tsv?q=P1")).text
    assert "'=1+1\t" in table and not re.search(r"(^|\t)=", table, re.MULTILINE)
