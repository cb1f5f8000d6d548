"""The page in headless Chromium."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.lookup import world
from tests.lookup.world import SCRIPT

expect.set_options(timeout=30_000)


@pytest.fixture
def tab(browser, served):
    """Signed in. It fails the test if a script errs or alerts, or anything foreign is loaded."""
    context, faults = browser.new_context(), []
    tab = context.new_page()
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("pageerror", faults.append)
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    tab.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    tab.goto(served.link)
    yield tab
    context.close()
    assert not faults


def ask(tab, text):
    tab.fill("#query", text)
    with tab.expect_navigation():
        tab.press("#query", "Enter")


def column(tab, number):
    cells = tab.locator(f"#partners tbody tr > :nth-child({number})").all_inner_texts()
    return [cell.split("\n")[0].strip() for cell in cells]


def test_by_keyboard_from_completion_to_a_pair(tab):
    tab.keyboard.type("cdk")
    expect(tab.get_by_role("listbox").get_by_role("option").first).to_contain_text("CDK1")
    tab.keyboard.press("ArrowDown")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_contain_text("CDK1")
    for _ in range(200):
        tab.keyboard.press("Tab")
        if tab.evaluate("document.activeElement.dataset.partner") == world.CYCLIN:
            break
    tab.keyboard.press("Enter")
    expect(tab.locator("#pair h2")).to_have_text("CDK1 with CLN1")
    tab.locator("#pair summary").first.press("Enter")
    expect(tab.locator(".interactions li").first).to_have_text("CDK1–CLN1")
    tab.keyboard.press("/")
    expect(tab.locator("#query")).to_be_focused()


def test_the_table_is_the_lookup_and_sorts_and_downloads(tab, workspace):
    expected = workspace.lookup("small", "CDK1").table
    ask(tab, "yal000w")
    assert column(tab, 1) == expected["name"].tolist()
    for ascending in (False, True):
        tab.get_by_role("button", name="Probability").click()
        in_order = expected.sort_values("probability", ascending=ascending, kind="stable")
        assert column(tab, 1) == in_order["name"].tolist()
        assert column(tab, 2)[-1] == "unknown"
    with tab.expect_navigation():
        tab.get_by_role("link", name="New only").click()
    assert set(column(tab, 3)) == {"new"}
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download TSV").click()
    assert download.value.suggested_filename == "partners_CDK1.tsv"
    assert pd.read_csv(Path(download.value.path()), sep="\t")["name"].tolist() == column(tab, 1)


def test_domains_are_drawn_to_scale_joined_and_linked(tab):
    ask(tab, "CDK1")
    tab.locator(f"#network [data-partner={world.TWO_DOMAINS}] circle").click()
    expect(tab.locator("#pair h2")).to_have_text("CDK1 with GEN3")
    frame = tab.locator(".architecture").bounding_box()
    measure = "shapes => shapes.map(shape => [shape.x, shape.width].map(at => at.baseVal.value))"
    drawn = tab.locator(".domain rect").evaluate_all(measure)
    in_residues = [[round(value * 165 / frame["width"]) for value in box] for box in drawn]
    assert in_residues == [[15, 60], [15, 60], [90, 60]]
    assert tab.locator(".join").count() == 2
    links = tab.locator("#pair .outside").evaluate_all("links => links.map(link => link.href)")
    assert links[:2] == [
        "https://www.uniprot.org/uniprotkb/Q00000/entry",
        "https://www.ebi.ac.uk/interpro/entry/pfam/PF00001/",
    ]


def test_a_url_can_be_shared_with_whoever_has_the_token(tab, browser, token):
    ask(tab, "CDK1")
    tab.locator("#partners tbody tr", has_text="CLN1").locator("td").first.click()
    tab.wait_for_url(f"**with={world.CYCLIN}")
    with browser.new_context(java_script_enabled=False) as context:
        colleague = context.new_page()
        colleague.goto(tab.url)
        colleague.get_by_label("token").fill(token)
        colleague.get_by_role("button").click()
        expect(colleague.locator("#pair h2")).to_have_text("CDK1 with CLN1")


def test_domains_sequences_and_mistakes_in_the_one_box(tab):
    ask(tab, "Kinase, PF00002")
    expect(tab.locator("#pair")).to_contain_text("not to scale")
    ask(tab, f">mine, changed\n{world.SEQUENCES[world.CYCLIN]}GS")
    expect(tab.locator("#pair .caption").first).to_contain_text("92 aa")
    ask(tab, "shared")
    expect(tab.get_by_role("alert")).to_contain_text("names 2 proteins")
    expect(tab.locator("#proteins th > a")).to_have_text(["CDK1", "CLN1"])
    ask(tab, "CKD1")
    tab.get_by_role("link", name="CDK1").click()
    expect(tab.locator("#pair")).to_be_visible()


def test_a_protein_a_domain_a_model_and_a_job_named_like_a_script_stay_text(tab):
    def stays_text():
        expect(tab.locator("main")).to_contain_text(SCRIPT)
        assert tab.locator("body script, main img, option b").count() == 0

    tab.select_option("select", index=0)
    tab.fill("#query", "<scr")
    expect(tab.locator("#offers li").first).to_contain_text(world.SCRIPT_DESCRIPTION)
    for text in (SCRIPT, f"</textarea>{SCRIPT}", "CDK1"):
        ask(tab, text)
        stays_text()
    assert tab.input_value("select") == f"<b>{SCRIPT}&x"
    tab.locator(f"#partners [data-partner={world.SCRIPTED}]").click()
    expect(tab.locator("#pair h2")).to_have_text(f"CDK1 with {SCRIPT}")
    for link in (tab.locator(".highlights b a").first, tab.get_by_text("Models and jobs")):
        with tab.expect_navigation():
            link.click()
        stays_text()
    expect(tab.locator("#models tbody tr")).to_have_count(3)
    expect(tab.locator("#jobs tbody")).to_contain_text("queued")


def test_no_view_is_wider_than_a_phone(tab):
    tab.set_viewport_size({"width": 360, "height": 740})
    home = tab.url
    for address in ("", "?q=CDK1", "?q=shared", "domain?q=Kinase", "models"):
        tab.goto(home + address)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, address


def test_another_port_gets_no_cookie_and_the_bare_address_leads_back(tab, served):
    home, cookies = tab.url, []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            cookies.append(self.headers["Cookie"])
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        tab.goto(f"http://127.0.0.1:{neighbour.server_port}/")
        neighbour.shutdown()
    assert set(cookies) == {None}
    for address in (f"http://127.0.0.1:{served.port}/", served.link):
        tab.goto(address, wait_until="commit")
        tab.wait_for_url(home)
