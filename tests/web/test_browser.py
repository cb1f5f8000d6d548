"""The page in headless Chromium."""

import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

from ppi.operations.requests.domains.interfaces import InterfacesRequest
from tests.lookup import world
from tests.lookup.world import SCRIPT


@pytest.fixture(scope="module")
def window(browser):
    """Shared, since a new one costs Chromium more than most of these tests do."""
    with browser.new_context() as context:
        context.new_page()  # keeps it open
        yield context


@pytest.fixture
def tab(window, served):
    """Signed in. It fails the test if a script errs or alerts, or anything foreign is loaded."""
    window.clear_cookies()
    tab, faults = window.new_page(), []
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("pageerror", faults.append)
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    tab.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    tab.goto(served.link)
    yield tab
    tab.close()
    assert not faults


def ask(tab, text):
    tab.fill("#query", text)
    with tab.expect_navigation():
        tab.press("#query", "Enter")


def follow(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("link", name=name, exact=True).first.click()


def download(tab, name):
    with tab.expect_download() as started:
        tab.get_by_role("link", name=name, exact=True).click()
    return Path(started.value.path())


def names(tab, table="#partners"):
    return tab.locator(f"{table} tbody th > a").all_inner_texts()


def figures(tab, label):
    return [float(text) for text in tab.locator(f"[data-label='{label}']").all_inner_texts()]


def in_residues(tab, shapes, length):
    """The start and width of each rectangle, in a picture that is so many residues wide."""
    width = tab.locator(".architecture").bounding_box()["width"]
    measure = "shapes => shapes.map(shape => [shape.x, shape.width].map(at => at.baseVal.value))"
    drawn = tab.locator(shapes).evaluate_all(measure)
    return [[round(value * length / width) for value in box] for box in drawn]


def test_by_keyboard_from_completion_to_any_row_and_its_pair(tab):
    tab.keyboard.type("cdk")
    expect(tab.get_by_role("listbox").get_by_role("option").first).to_contain_text("CDK1")
    tab.keyboard.press("ArrowDown")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_contain_text("CDK1")
    listed = names(tab)
    for key in ("Tab", "Enter", "ArrowDown", "ArrowDown", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#pair h2")).to_have_text(f"CDK1 with {listed[2]}")
    tab.keyboard.press("Tab")
    expect(tab.locator("#pair :focus")).to_be_in_viewport()
    tab.keyboard.press("Shift+Tab")
    for _ in listed[2:]:
        tab.keyboard.press("ArrowDown")
    expect(tab.locator(".more a")).to_be_focused()
    tab.keyboard.press("/")
    expect(tab.locator("#query")).to_be_focused()


def test_the_list_is_the_lookup_of_a_model_that_it_names(tab, workspace):
    expected = workspace.lookup("small", "CDK1").table
    ask(tab, "yal000w")
    expect(tab.locator(".title .source")).to_contain_text("model small: the default method")
    assert names(tab) == expected["name"].tolist()
    expect(tab.get_by_role("link", name="All matches for “yal000w”")).to_be_visible()
    rows = tab.locator("#partners tbody tr").all_inner_texts()
    unlikely = expected["confidence"] < 0.25
    assert ["unclear" in row for row in rows] == unlikely.tolist() and unlikely.any()
    marked = ["families touch" in row for row in rows]
    assert marked == (expected["in_structure"] & ~unlikely).tolist() and any(marked)


def test_a_sort_lasts_through_reload_back_and_the_download(tab, workspace):
    new = workspace.lookup("small", "CDK1", new_only=True, top=1000).table
    expected = new.nlargest(50, "probability")["name"].tolist()
    ask(tab, "CDK1")
    follow(tab, "In a screen")
    follow(tab, "New")
    assert names(tab) == expected
    tab.reload()
    follow(tab, "Models and jobs")
    tab.go_back()
    assert names(tab) == expected
    assert pd.read_csv(download(tab, "Table"), sep="\t")["name"].tolist() == expected
    follow(tab, "In a screen")
    expect(tab.locator("[aria-sort=ascending]")).to_have_text("In a screen")
    follow(tab, "Partner")
    numbers = [int(name[3:]) for name in names(tab) if name.startswith("GEN")]
    assert numbers == sorted(numbers) and numbers[0] < 10


def test_a_sort_brings_the_first_of_the_whole_list(tab, workspace):
    home = tab.url.partition("?")[0]
    everyone = workspace.lookup("small", "CDK1", top=1000).table
    tab.goto(f"{home}?q=CDK1&top=3&sort=-probability")
    assert names(tab) == everyone.nlargest(3, "probability")["name"].tolist()
    for address, table in [
        ("?q=CDK1&known=1&sort=-name", "#list"),
        ("loss?q=CDK1&without=PF00001&sort=-partner_name", "#losses"),
        ("?q=invented&sort=known_partners", "#proteins"),
        ("domain?q=PF00001&sort=-name", "#partners"),
        ("domain?q=PF00001&side_sort=known_partners", "#proteins"),
    ]:
        tab.goto(f"{home}{address}&top=1000")
        whole = names(tab, table)
        tab.goto(f"{home}{address}&top=2")
        assert names(tab, table) == whole[:2]


def test_every_list_can_be_finished(tab):
    known = {a if b == world.KINASE else b for a, b in world.EDGES if world.KINASE in (a, b)}
    with_kinase = sum("PF00001" in own for own in world.ARCHITECTURE.values())
    home = tab.url.partition("?")[0]
    for address, table, total in [
        ("?q=CDK1&known=1", "#list", len(known)),
        ("loss?q=CDK1&without=PF00001", "#losses", len(known)),
        ("?q=invented", "#proteins", 77),
        ("search?q=fold", "#domains", 10),
        ("domain?q=PF00001", "#proteins", with_kinase),
    ]:
        tab.goto(f"{home}{address}&top=2")
        assert len(names(tab, table)) == 2
        with tab.expect_navigation():
            tab.locator(table).get_by_text(f"Show all {total}").click()
        assert len(names(tab, table)) == total and not tab.locator(f"{table} .more").count()
    tab.goto(f"{home}?q=CDK1")
    follow(tab, "Show up to 250")
    assert len(names(tab)) > 50 and not tab.locator(".more").count()


def test_a_pair_gives_its_figures_their_causes_and_their_worth(tab, workspace):
    partners = {
        p: {a if b == p else b for a, b in world.EDGES if p in (a, b)} for p in world.PROTEINS
    }
    ours = partners[world.KINASE]
    other = next(p for p in world.PROTEINS[6:-3] if partners[p] & ours - {world.SCRIPTED})
    expected = workspace.explain_pair("small", "CDK1", other).summary
    listed = workspace.interfaces("small").table["direct"]
    tab.goto(f"{tab.url}?q=CDK1&with={other}")
    for figure in ("direct", "probability"):
        shown = tab.locator(f"#{figure} dt b").inner_text()
        assert float(shown) == pytest.approx(expected[figure], abs=0.005)
    expect(tab.locator("#direct")).to_contain_text("the two touch")
    expect(tab.locator("#answer")).to_have_text(" ".join(expected["answer"]))
    expect(tab.locator("#answer")).to_contain_text(f"{(listed < expected['direct']).mean():.0%} of")
    shared = tab.locator("#shared a").evaluate_all("links => links.map(a => a.href.slice(-6))")
    assert set(shared) == partners[other] & ours


def test_an_interface_is_drawn_as_strongly_as_it_is_believed(tab, workspace):
    table = (
        workspace.lookup("small", "CDK1").table.query("confidence > 0").sort_values("confidence")
    )
    ask(tab, "CDK1")
    widths = []
    for row, doubtful in [(table.iloc[0], True), (table.iloc[-1], False)]:
        tab.locator(f"#partners [data-partner={row['protein']}]").click()
        expect(tab.locator("#pair")).to_have_attribute("data-shown", row["protein"])
        best = tab.locator(".join").last
        widths.append(float(best.get_attribute("stroke-width")))
        assert ("doubtful" in best.get_attribute("class")) == doubtful
    assert widths[1] > 2 * widths[0]
    expect(tab.locator("#interface")).to_contain_text("families touch")


def test_a_published_method_shows_no_figure_that_it_lacks(tab):
    tab.select_option("select", "stopped")
    ask(tab, "CDK1")
    expect(tab.locator("#partners thead th")).to_have_text(
        ["Partner", "Leading domain pair", "Probability"]
    )
    expect(tab.locator(".answers > div")).to_have_count(1)
    expect(tab.locator("#probability")).to_contain_text("does not confirm it")
    assert not tab.get_by_text("lost domain").count() + tab.get_by_text("AlphaFold").count()
    for link in (SCRIPT, "ppi"):
        follow(tab, link)
        assert "Score" in tab.inner_text("main") and "ontact" not in tab.inner_text("main")


def test_what_a_lost_domain_would_cost(tab, workspace):
    ask(tab, "GEN3")
    follow(tab, "What would a lost domain cost?")
    tab.get_by_label("Fold_C").check()
    tab.get_by_label("residues").fill("1-5")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Show the cost").click()
    expected = workspace.variants("small", "GEN3", without=["PF00003", "1-5"]).table
    assert names(tab, "#losses") == expected["partner_name"].tolist()
    assert figures(tab, "Chance of loss") == pytest.approx(expected["lost"].tolist(), abs=0.005)
    expect(tab.locator(".domain.lost")).to_contain_text("Fold_C")
    assert pd.read_csv(download(tab, "Table"), sep="\t")["partner"].equals(expected["partner"])


def test_alphafold_jobs_for_a_pair_and_for_the_list(tab):
    def chains(link):
        with zipfile.ZipFile(download(tab, link)) as archive:
            jobs = [
                json.loads(archive.read(n))
                for n in archive.namelist()
                if n.endswith(".json") and "/" not in n
            ]
        return [[chain["protein"]["sequence"] for chain in job["sequences"]] for job in jobs]

    tab.goto(f"{tab.url}?q=CDK1&with=CLN1&new=1&top=3")
    assert chains("AlphaFold job") == [[world.SEQUENCES[p] for p in (world.KINASE, world.CYCLIN)]]
    assert len(chains("AlphaFold jobs")) == 3


def test_a_download_says_which_pairs_have_no_job(tab):
    tab.goto(f"{tab.url}?q=CDK1&known=1")
    with zipfile.ZipFile(download(tab, "AlphaFold jobs")) as archive:
        assert world.NO_DOMAINS in archive.read("READ_THIS_FIRST.txt").decode()
    listed = names(tab)
    follow(tab, "What’s in it?")
    expect(tab.locator(".note")).to_contain_text("Pairs without a job")
    expect(tab.locator("h1")).to_have_text(f"{len(listed) - 1} AlphaFold jobs")
    expect(tab.locator("#folded tr", has_text="CLN1")).to_contain_text("CDK1 1-90")
    ask(tab, world.NO_DOMAINS)
    follow(tab, "AlphaFold jobs")
    expect(tab.get_by_role("alert")).to_contain_text("No job can be written")


def test_two_words_ask_about_the_unclear_name(tab):
    ask(tab, "GEN3 shared")
    expect(tab.get_by_role("alert")).to_contain_text("“shared” names 2 proteins")
    follow(tab, "CLN1")
    expect(tab.locator("#pair h2")).to_have_text("GEN3 with CLN1")
    ask(tab, "CKD1 CLN1")
    expect(tab.get_by_role("alert")).to_contain_text("is called “CKD1”")
    follow(tab, "CDK1")
    expect(tab.locator("#pair h2")).to_have_text("CDK1 with CLN1")
    tab.select_option("select", "human")
    ask(tab, "cyclin B1 CDK2")
    expect(tab.locator("#pair h2")).to_have_text("CCNB1 with CDK2")
    ask(tab, "cyclin B CDK2")
    expect(tab.get_by_role("alert")).to_contain_text("is called “cyclin B”")
    follow(tab, "CCNB1")
    expect(tab.locator("#pair h2")).to_have_text("CCNB1 with CDK2")
    ask(tab, "cyclin B1 CDK2 CDKN1A")
    for link in ("cyclin B1", "CCNB1"):
        follow(tab, link)
    expect(tab.locator("#pairs .number .bar")).to_have_count(3)
    ask(tab, "cyclin D CDK2")
    follow(tab, "Do you mean a pair, with “cyclin D” as one protein?")
    expect(tab.get_by_role("alert")).to_contain_text("is called “cyclin D”")


def test_a_pasted_list_opens_its_wiring_with_files_for_cytoscape_and_alphafold(tab, workspace):
    members = ["CDK1", "CLN1", "GEN3", "GEN4", "GEN7"]
    expected = workspace.complex("small", names=members, alphafold="zip")
    contacts = expected.tables["wiring"]
    ask(tab, "\n".join(members).replace("CDK1", "CKD1"))
    follow(tab, "CKD1")
    follow(tab, "CDK1")
    expect(tab.locator("h1")).to_have_text("The wiring of 5 proteins")
    assert figures(tab, "Direct") == pytest.approx(expected.table["direct"].tolist(), abs=0.005)
    drawn = [
        text.partition(":")[0] for text in tab.locator("a:has(.line) title").all_text_contents()
    ]
    assert sorted(drawn) == sorted(contacts["name_a"] + " – " + contacts["name_b"])
    graph = nx.read_graphml(download(tab, "Cytoscape"))
    assert set(map(frozenset, graph.edges)) == set(
        map(frozenset, contacts[["id_a", "id_b"]].values)
    )
    follow(tab, "Pair")
    table = pd.read_csv(download(tab, "Table"), sep="\t")
    assert (table["name_a"] + " – " + table["name_b"]).tolist() == names(tab, "#pairs")
    with zipfile.ZipFile(download(tab, "AlphaFold jobs")) as archive:
        # Every pair but the solved one.
        assert archive.read("colabfold.fasta").count(b">") == 9
    follow(tab, "What’s in it?")
    expect(tab.locator("h1")).to_have_text("9 AlphaFold jobs")
    tab.go_back()
    follow(tab, "GEN3 – GEN4")
    expect(tab.locator("#direct")).to_contain_text("Solved: 9XYZ")


def test_a_list_too_long_for_a_complex_can_be_given_its_bait(tab, workspace):
    preys = [f"GEN{number}" for number in range(3, 204)]
    ask(tab, ", ".join(preys))
    expect(tab.get_by_role("alert")).to_contain_text("200 at most")
    tab.get_by_label("Bait").fill("cdk1")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Draw").click()
    expected = workspace.complex("small", names=preys, bait="CDK1").table.head(50)
    assert tab.locator("#pairs :is(.known, .new)").all_inner_texts() == expected["call"].tolist()
    expect(tab.locator(".network circle")).to_have_count(201)
    follow(tab, "GEN80")
    follow(tab, "Go on without “GEN80”")
    expect(tab.locator("#pairs h2")).to_have_text("200 preys")


@pytest.mark.parametrize("bait", ["", "CDK1"])
def test_no_label_of_a_wiring_is_cut_or_lies_on_another(tab, bait):
    faults = """svg => {
        const frame = svg.getBoundingClientRect();
        const boxes = [...svg.querySelectorAll("text")].map(text => text.getBoundingClientRect());
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 1
            && b.top < a.bottom - 1;
        return boxes.filter(a => boxes.some(b => a !== b && meet(a, b)) || a.top < frame.top
            || a.bottom > frame.bottom || a.left < frame.left || a.right > frame.right).length;
    }"""
    home = tab.url
    for count in (2, 3, 29, 70):
        members = ["A0A023PXF5-long", *world.PROTEINS[1 : count + 1]]
        tab.goto(f"{home}wiring?q={'+'.join(members)}&bait={bait}")
        assert tab.locator(".network").evaluate(faults) == 0, count


def test_a_variant_as_people_write_it(tab):
    change = f"{world.SEQUENCES[world.KINASE][29]}30P"
    for form in ("CDK1 {}", "CDK1:p.{}", "cdk1({})", "CDK1{}"):
        ask(tab, form.format(change))
        expect(tab.locator("#losses h2")).to_have_text(f"With {change}")
    expect(tab.locator("#losses tr", has_text="CLN1")).to_contain_text("domain that likely binds")
    assert "Chance of loss" not in tab.inner_text("#losses")
    assert in_residues(tab, ".mark", 90) == [[29, 1]]
    follow(tab, "CLN1")
    expect(tab.locator("#answer")).to_contain_text("in a domain that is a likely interface")
    ask(tab, f"CLN1 CDK1 {change}")
    expect(tab.locator("#pair h2")).to_have_text(f"CDK1 {change} with CLN1")
    assert not tab.locator("#pair").get_by_text("AlphaFold").count()
    ask(tab, f"CDK1 {change} CLN1 A5P")
    expect(tab.locator("#missing")).to_contain_text(f"{change}, A5P")
    ask(tab, f"GEN3_000537.3:p.{change}")
    expect(tab.get_by_role("alert")).to_contain_text("is called 'GEN3_000537.3:p.")
    ask(tab, "CDK1 c.88G>C")
    expect(tab.get_by_role("alert")).to_contain_text("its change of the protein")


def test_proteins_and_pairs_come_before_other_readings(tab):
    tab.select_option("select", "human")
    firsts = {"cyclin B": "CCNB1", "cyclin E": "CCNE1", "RAS": "HRAS"}
    for text, first in (firsts | {"β-catenin": "CTNNB1", "IκBα": "NFKBIA"}).items():
        ask(tab, text)
        assert names(tab, "#proteins")[0] == first, text
    ask(tab, ">sp|P24941|CDK2_HUMAN Cyclin-dependent kinase 2\n" + world.SEQUENCES[world.KINASE])
    expect(tab.locator("h1")).to_contain_text("CDK2 P24941")
    ask(tab, "Ha Ras")
    expect(tab.locator("h1")).to_contain_text("HRAS")
    ask(tab, "MED6 MED8")
    expect(tab.locator("#pair h2")).to_have_text("MED6 with MED8")
    follow(tab, "What would a protein with those domains bind?")
    expect(tab.locator(".title")).to_contain_text("An imagined protein")


def test_a_domains_partners_in_the_network_come_before_proteins_that_no_screen_has(tab):
    tab.goto(f"{tab.url}?model=human&q=PF00069")
    assert [name.startswith("A0A") for name in names(tab)] == [False] * 12 + [True] * 2


def test_a_solved_pair_gives_its_source_and_marks_its_residues(tab):
    ask(tab, "GEN4 GEN3")
    expect(tab.locator("#partners tr", has_text="solved").locator("a")).to_have_text("GEN3")
    expect(tab.locator("#direct")).to_contain_text("Solved: 9XYZ")
    expect(tab.locator("#residues")).to_contain_text("GEN4: 30-31GEN3: 20-29, 40")
    assert in_residues(tab, ".mark", 165) == [[29, 2], [19, 10], [39, 1]]


def test_a_slow_pair_shows_that_it_loads_and_a_sort_leaves_it_open(tab):
    ask(tab, "CDK1")
    held, chosen = [], names(tab)[3]
    tab.route("**/pair?*", lambda route: held.append(route))
    with tab.expect_request("**/pair?*"):
        tab.locator("#partners tbody th > a").nth(3).click()
    before = "pair => getComputedStyle(pair, '::before').content"
    assert "Loading" in tab.locator("#pair[aria-busy=true]").evaluate(before)
    held[0].continue_()
    expect(tab.locator("#pair h2")).to_have_text(f"CDK1 with {chosen}")
    follow(tab, "Partner")
    expect(tab.locator("#pair h2")).to_have_text(f"CDK1 with {chosen}")


def test_the_jobs_page_names_inputs_and_methods_and_keeps_selected_text(tab, workspace):
    follow(tab, "Models and jobs")
    expect(tab.locator("#models")).to_contain_text("interactions of screen 2 second.csv")
    [job] = workspace.submit([InterfacesRequest("small")])
    tab.locator("#queued .id").last.select_text()
    selected = tab.evaluate("getSelection().toString()")
    # The second is asked for once the first was put in place.
    for _ in range(2):
        tab.wait_for_event("request")
    assert tab.evaluate("getSelection().toString()") == selected != ""
    tab.evaluate("getSelection().empty()")
    expect(tab.locator("#queued [data-label=Method]")).to_have_text(["as saved", "evidence"])
    workspace.cancel_job(job.id)


def test_the_box_keeps_to_the_answers_model_and_another_models_protein_is_offered(tab):
    ask(tab, "CDK1")
    tab.select_option("select", "stopped")
    ask(tab, "CLN1")
    tab.go_back()
    expect(tab.locator("select")).to_have_value("small")
    expect(tab.locator("#query")).to_have_value("CDK1")
    ask(tab, "tp53")
    expect(tab.locator("#elsewhere")).to_have_text(
        "A protein of this name is in the model stopped."
    )
    follow(tab, "stopped")
    expect(tab.locator("h1")).to_contain_text("TP53")


def test_words_find_proteins_and_offer_the_domain(tab):
    ask(tab, "cyclin")
    assert set(names(tab, "#proteins")) == {"CDK1", "CLN1"}
    tab.locator(".note").get_by_role("link", name="Cyclin").click()
    expect(tab.locator("h1")).to_contain_text("PF00002")


def test_a_domains_name_opens_the_domain_and_its_accession_an_imagined_protein(tab):
    ask(tab, "Fold_C")
    expect(tab.locator("h1")).to_contain_text("Fold_C PF00003")
    follow(tab, "the proteins that it may bind")
    expect(tab.locator(".title")).to_contain_text("An imagined protein")
    assert names(tab) and not tab.locator(".tag.new").count()


def test_two_names_open_their_pair(tab):
    for text in ("cln1 CDK1", "CLN1, CDK1", "CLN1 with CDK1"):
        ask(tab, text)
        expect(tab.locator("#pair h2")).to_have_text("CLN1 with CDK1")


def test_case_never_chooses_among_the_genes_of_a_name(tab):
    for text in ("shared", "SHARED", "Shared"):
        ask(tab, text)
        expect(tab.get_by_role("alert")).to_contain_text("names 2 proteins")
        assert names(tab, "#proteins") == ["CDK1", "CLN1"]


def test_domains_are_drawn_to_scale_joined_and_linked(tab):
    ask(tab, "CDK1")
    with tab.expect_navigation():
        tab.locator(".switch").get_by_text("known").click()
    tab.locator("#network a", has_text=re.compile("GEN3$", re.MULTILINE)).locator("circle").click()
    expect(tab.locator("#pair h2")).to_have_text("CDK1 with GEN3")
    assert in_residues(tab, ".domain rect", 165) == [[15, 60], [15, 60], [90, 60], [2, 6]]
    expect(tab.locator("#pair .key.motif")).to_have_text("DOC_X_1 (a motif) 3–8")
    expect(tab.locator(".join", has_text="DOC_X_1")).to_have_count(1)
    links = tab.locator("#pair .key a").evaluate_all("links => links.map(link => link.search)")
    assert links == [f"?model=small&q=PF0000{number}" for number in (1, 3, 4)]
    entry = tab.locator("h1 a")
    expect(entry).to_have_attribute("href", "https://www.uniprot.org/uniprotkb/Q00000/entry")
    follow(tab, "Kinase")
    expect(entry).to_have_attribute("href", "https://www.ebi.ac.uk/interpro/entry/pfam/PF00001/")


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


def test_domains_sequences_and_mistakes_in_the_one_box(tab, new_sequence):
    ask(tab, "Kinase, PF00002")
    expect(tab.locator("#pair")).to_contain_text("not to scale")
    ask(tab, f">mine, new\n{new_sequence}")
    expect(tab.locator("#pair .caption").first).to_contain_text("140 residues")
    ask(tab, f">short\n{world.SEQUENCES[world.TWO_DOMAINS][:120]}")
    expect(tab.locator(".title")).to_contain_text("A form of GEN3: 121–165 missing")
    expect(tab.locator("#lost dt b")).to_have_text(
        tab.locator("[data-label=Lost]").first.inner_text()
    )
    follow(tab, "Which known partners does it lose?")
    lost = figures(tab, "Lost")
    assert lost == sorted(lost, reverse=True) and not tab.locator("#partners .tag.new").count()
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
    for link in (tab.locator(".title .key a").first, tab.get_by_text("Models and jobs")):
        with tab.expect_navigation():
            link.click()
        stays_text()
    expect(tab.locator("#models tbody tr")).to_have_count(5)
    expect(tab.locator("#queued")).to_contain_text(SCRIPT)
    tab.select_option("select", "small")
    ask(tab, f"CDK1 CLN1 {world.SCRIPTED}")
    stays_text()
    expect(tab.locator(".network")).to_contain_text(SCRIPT)


def test_on_a_phone_nothing_is_cut_off_and_every_figure_has_its_label(tab):
    tab.set_viewport_size({"width": 360, "height": 740})
    home = tab.url
    unlabelled = """cells => cells.filter(cell => cell.offsetWidth && /\\d/.test(cell.innerText)
        && getComputedStyle(cell, "::before").content === "none").length"""
    beyond = "parts => parts.filter(part => part.getBoundingClientRect().right > 360).length"
    for address in [
        *("", "?q=CDK1", "?q=CDK1&with=CLN1", "?q=CDK1&model=stopped", "?q=shared"),
        *("domain?q=Kinase", "loss?q=CDK1&without=PF00001", "models", "nowhere"),
        *("alphafold?q=CDK1", "?q=GEN3+shared", "?q=GEN3+GEN4"),
        *("?q=CDK1+CLN1+GEN3+nobody", "wiring?q=CLN1+GEN3+nobody&bait=CDK1"),
    ]:
        tab.goto(home + address)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, address
        assert not tab.locator(".card, td, a").evaluate_all(beyond), address
        assert not tab.locator("td").evaluate_all(unlabelled), address
    tab.fill("#query", "gen")
    expect(tab.locator("#offers")).to_be_visible()
    for control in ("select", "#ask button"):
        tab.click(control, trial=True, timeout=5000)


@pytest.mark.parametrize("width", [390, 1280])
def test_back_from_a_pair_is_the_list_where_it_was(tab, width):
    tab.set_viewport_size({"width": width, "height": 740})
    ask(tab, "CDK1")
    listing, listed, row = tab.url, names(tab), tab.locator("#partners tbody th > a").nth(30)
    row.click()
    expect(tab.locator("#pair h2")).to_have_text(f"CDK1 with {listed[30]}")
    expect(tab.locator("#pair h2")).to_be_in_viewport()
    tab.go_back()
    expect(tab).to_have_url(listing)
    expect(row).to_be_in_viewport()
    expect(tab.locator("#pair h2")).to_have_text(f"CDK1 with {listed[0]}")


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
