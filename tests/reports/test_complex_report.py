import re
from xml.etree import ElementTree

import pandas as pd

import ppi
from ppi.formats.source import File
from tests.lookup import world
from tests.reports.reading import opening, words


def pictures(result):
    found = re.findall("<svg.*?</svg>", result.files["report"].decode(), re.DOTALL)
    return list(map(ElementTree.fromstring, found))


def test_a_complex_is_drawn_with_its_contacts_and_the_subunit_that_has_no_answer():
    members = ["CDK1", "CLN1", "GEN3", world.SCRIPTED, "nobody"]
    result = ppi.complex(world.model(), names=members, report="html")
    expected = round(result.table["direct"].sum())
    best = " – ".join(result.table.loc[0, ["name_a", "name_b"]])
    assert f"Expect about {expected} of 6 pairs to touch. The likeliest: {best}," in opening(result)
    [picture] = pictures(result)
    titles = [group.findtext("title") for group in picture.iter("g")]
    contacts = result.tables["wiring"]
    assert len(contacts) >= 3 and {title.rpartition(": ")[0] for title in titles} - {""} == set(
        contacts["name_a"] + " – " + contacts["name_b"]
    )
    assert {"nobody", world.SCRIPT} < set(titles) and b"<script" not in result.files["report"]
    assert "cannot answer for: nobody" in words(result).partition("How to read it")[0]


def test_each_prey_stands_under_the_protein_that_it_hangs_on():
    solved = pd.DataFrame({"protein_a": ["CDK1", "CLN1"], "protein_b": ["CLN1", "GEN20"]})
    model = ppi.infer(**world.tables(), structures=solved)
    preys = ["GEN20", "CDK1", "nobody", "CLN1"]
    result = ppi.complex(model, names=preys, bait="cdk1", report="html")
    assert opening(result) == (
        "The bait cdk1 Likelier than not to touch it: CLN1. Bridged by another prey: GEN20. "
        "Without an answer: nobody."
    )
    [picture] = pictures(result)
    circles = {group.findtext("title"): group.find("circle") for group in picture.iter("g")}
    upper, lower = ([float(circles[p].get(at)) for at in ("cx", "cy")] for p in ("CLN1", "GEN20"))
    assert upper[0] < lower[0] and upper[1] < lower[1] and circles["CDK1"] is None
    assert "the prey is not in the model" in words(result)


def test_of_many_complexes_the_report_says_how_many_it_leaves_out():
    rows = [f"C{n}\t{protein}" for n in range(52) for protein in world.PROTEINS[n : n + 3]]
    rows[:3] = "C0\tnobody", "C0\tno one"
    table = File("complexes.tsv", "\n".join(["complex\tprotein", *rows]).encode())
    result = ppi.complex(world.model(), table, report="html")
    assert len(pictures(result)) == 50 and "2 more They are in the result" in opening(result)
