"""Variants as people write them, what is known of a pair itself, and the viewers' scripts."""

import functools
import re

import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError
from ppi.formats.source import File
from tests.variants import world
from tests.variants.world import with_text

# Residues 50 to 53 lie in the F-box, and 351 outside any domain.
ADAPTOR = with_text(with_text(world.SEQUENCES["ADAPTOR"], 50, "RQFE"), 351, "K")
SEQUENCES = world.SEQUENCES | {"ADAPTOR": ADAPTOR}
NAME = "a\nb; c"
TOLD = [
    ("HUB", "ADAPTOR", 1, "1ABC", "20-24,30", "50,60-62", None),
    ("ADAPTOR", "CLAMP", 1, "job", "351-355", "20-30", 0.71),
    ("ADAPTOR", "O10", 0, "2DEF", "", "", None),
    ("CLAMP", "LOOSE", 1, "failed", "20-30", "5-9", 0.12),
]


@functools.cache
def model(told=False):
    given = world.inputs() | {"proteins": pd.DataFrame({"protein": ["HUB"], "name": [NAME]})}
    given["sequences"] = pd.DataFrame(SEQUENCES.items(), columns=["protein", "sequence"])
    if told:
        columns = ["protein_a", "protein_b", "touch", "source", "residues_a", "residues_b", "ipsae"]
        given["structures"] = pd.DataFrame(TOLD, columns=columns)
    return ppi.infer(**given)


def rows(change, told=False):
    return ppi.variants(model(told), "ADAPTOR", change=[change]).table.set_index("partner")


@pytest.mark.parametrize(
    ("spellings", "words"),
    [
        (["R50H", "r50h", "p.R50H", "p.Arg50His", "NP_1.2:p.(Arg50His)"], "R50H"),
        (["Q51fs", "p.Gln51ProfsTer74", "Q51Pfs*74", "Q51*", "Q51X", "Gln51Ter"], "51–400 missing"),
        (["del50-53", "50-53del", "R50_E53del", "p.Arg50_Glu53del", "Δ50–53"], "50–53 missing"),
        (["F52del", "p.Phe52del", "delF52"], "52 missing"),
        (["R50_E53delinsWK", "Arg50_Glu53delinsTrpLys"], "50–53 replaced by 2 residues"),
        (["Q51_F52insAAA", "R50_F52dup"], "3 residues added after 5[12]"),
        (["F52A+R50H", "p.[Arg50His;Phe52Ala]"], "R50H; F52A"),
        (["R50=", "R50R"], "none"),
    ],
)
def test_every_spelling_of_a_change(spellings, words):
    summary = ppi.variants(model(), "ADAPTOR", change=spellings).summary
    assert len(summary["variants"]) == len(spellings)
    assert all(re.fullmatch(words, variant["change"]) for variant in summary["variants"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("K50H", "whose residue 50 is R, not K"),
        ("R50_K53del", "whose residue 53 is E, not K"),
        ("R401H", "has 400 residues"),
        ("R0H", "count from 1"),
        ("c.524G>A", "no change of a protein"),
        ("50H", "no change of a protein"),
        ("R50H+del49-60", "overlap"),
    ],
)
def test_a_change_that_does_not_fit_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        rows(change)


def test_a_substitution_gets_its_place_and_no_chance_and_a_deletion_gets_both():
    point = rows("R50H")
    assert point[["lost", "at_stake"]].isna().all(axis=None)
    assert point.index[0] == "HUB" and point["at_interface"].iloc[0] == "likely domain"
    assert set(rows("K351A")["at_interface"]) == {"elsewhere"}
    without = ppi.variants(model(), "ADAPTOR", without=["51-400"]).table.set_index("partner")
    assert rows("Q51fs")["lost"].equals(without["lost"])


def test_without_a_sequence_the_reference_is_said_to_be_unchecked():
    result = ppi.variants(world.model(sequences=False), "ADAPTOR", change=["W50H", "W390H", "W51*"])
    assert "no reference residue was checked" in result.summary["notes"][0]
    of_hub = result.table.query("partner == 'HUB'")
    assert of_hub["at_interface"].tolist() == ["likely domain", "elsewhere", "likely domain"]
    assert of_hub["lost"].iloc[2] > 0.9
    assert of_hub["change"].iloc[2] == "51 to the end missing"


def test_a_length_from_the_table_of_proteins_counts_alike_by_every_route():
    lengths = pd.DataFrame({"protein": ["ADAPTOR"], "name": ["ADA1"], "length": [2000]})
    model = ppi.infer(**world.inputs(sequences=False), proteins=lengths)
    row = ppi.variants(model, "ADAPTOR", change=["del301-400"]).table.query("partner == 'HUB'")
    assert row["missing"].item() == pytest.approx(100 / 2000)
    explained = ppi.explain_pair(model, "ADAPTOR", "HUB", change="del301-400").summary
    assert explained["lost"] == pytest.approx(row["lost"].item())


def test_known_residues_place_a_change_and_put_an_interface_at_stake():
    assert rows("R50H", told=True)["at_interface"]["HUB"] == "solved interface"
    assert rows("Q51A", told=True)["at_interface"]["HUB"] == "likely domain"
    assert rows("K351A", told=True)["at_interface"]["CLAMP"] == "predicted interface"
    lost = rows("del345-360", told=True)["lost"]
    assert lost["CLAMP"] > 0.8 > 0.3 > lost["HUB"]


@pytest.mark.parametrize(
    ("text", "protein"),
    [
        ("R50H\nK50H\nQ51fs\n", "ADAPTOR"),
        ("ADAPTOR\tR50H\nNOBODY\tK50H\nADAPTOR\tQ51fs\n", None),
        (
            "HGVSp_Short,Hugo_Symbol,n\np.R50H,ADAPTOR,1\np.K50H,ADAPTOR,1\np.Q51fs,ADAPTOR,2\n",
            None,
        ),
    ],
)
def test_a_list_leaves_out_and_counts_what_does_not_fit(text, protein):
    summary = ppi.variants(model(), protein, changes=File("list.txt", text.encode())).summary
    assert [variant["change"] for variant in summary["variants"]] == ["R50H", "51–400 missing"]
    assert len(summary["unmatched"]) == 1 and "1 of the 3 changes" in summary["notes"][0]


def test_a_list_needs_a_protein_and_one_row_that_fits():
    for protein, message in [(None, "no column of proteins"), ("ADAPTOR", "1 of the 1 changes")]:
        with pytest.raises(InputError, match=message):
            ppi.variants(model(), protein, changes=File("list.txt", b"K50H\n"))


def test_solved_predicted_and_families_are_kept_apart_by_every_route():
    expected = {
        "HUB": "solved: 1ABC",
        "CLAMP": "predicted: job (ipSAE 0.71)",
        "O10": "solved apart: 2DEF",
        "O11": "",
    }
    told = model(told=True)
    lookup = ppi.lookup(told, "ADAPTOR", top=99, details=True).table.set_index("protein")
    listed = ppi.interfaces(told).table.query("protein_a == 'ADAPTOR'").set_index("protein_b")
    facts = {partner: ppi.explain_pair(told, "ADAPTOR", partner).summary for partner in expected}
    for table in lookup, listed, rows("R50H", told=True), pd.DataFrame(facts).T:
        assert table["source"][list(expected)].to_dict() == expected
    assert "solved for these proteins" in lookup["interface"]["HUB"]
    assert lookup["interface"]["CLAMP"].startswith("no domain–Clamp")
    assert "predicted for these proteins" in lookup["interface"]["CLAMP"]
    assert facts["HUB"]["answer"][1] == "Their contact is solved, in 1ABC."
    assert "residues 50, 60-62 of ADAPTOR meet 20-24, 30 of" in facts["HUB"]["answer"][2]
    assert "a stretch outside the domains of ADAPTOR" in " ".join(facts["CLAMP"]["answer"])
    assert "do not touch in the solved structure 2DEF" in facts["O10"]["answer"][1]
    assert ppi.explain_pair(told, "CLAMP", "LOOSE").summary["residues_a"] == ""
    relative = ppi.explain_pair(told, "BURIED", "HUB").summary
    assert (relative["source"], relative["basis"]) == ("", "families touch")
    assert "these families touch in other proteins" in relative["interface"]
    unsolved = ppi.interfaces(told, unsolved=True).table
    assert len(unsolved) == len(world.EDGES) - len(TOLD) and set(unsolved["source"]) == {""}


def selected(script, format, sequence):
    """The residues, counted from 1, that each of a script's selections finds in a sequence."""

    def matching(pattern):
        return {n + 1 for found in re.finditer(pattern, sequence) for n in range(*found.span())}

    selections = []
    for part in script.decode().split("\n\n")[1:]:
        if format == "cxc":
            selections.append(matching(re.search('select sequence "(.*)"', part)[1]))
        else:
            pieces = re.findall(r"pepseq (\w+) and not pepseq (\w+)", part)
            selections.append(set().union(*(matching(a) - matching(b) for a, b in pieces)))
    return selections


@pytest.mark.parametrize("format", ["cxc", "pml"])
@pytest.mark.parametrize(
    ("told", "ours", "theirs"),
    [(True, {50, 60, 61, 62}, {*range(20, 25), 30}), (False, range(41, 81), range(11, 151))],
)
def test_a_script_selects_the_interface_and_the_change(format, told, ours, theirs):
    result = ppi.explain_pair(model(told), "ADAPTOR", "HUB", change="Q51A", script=format)
    script = result.files["script"]
    assert selected(script, format, ADAPTOR) == [set(ours), set(), {51}]
    assert selected(script, format, SEQUENCES["HUB"]) == [set(), set(theirs), set()]
    assert selected(script, format, with_text(ADAPTOR, 49, "W"))[2] == {51}
    commands = [line for line in script.decode().splitlines() if not line.startswith("#")]
    assert b";" not in script and not any(line.startswith("b") for line in commands)
    said = "The change lies in a domain that is a likely interface of this pair."
    assert said in result.summary["answer"]


def test_a_script_says_what_it_lacks():
    for lacking, message in {"sequences": "needs the sequence", "positions": "no residues"}.items():
        with pytest.raises(InputError, match=message):
            ppi.explain_pair(world.model(**{lacking: False}), "ADAPTOR", "HUB", script="pml")
    with pytest.raises(InputError, match="the default method"):
        ppi.explain_pair(world.model("em"), "ADAPTOR", "HUB", change="R50H")


def test_the_command_and_the_server_take_changes_and_give_scripts(client, run_ppi, tmp_path):
    ppi.save_model(model(told=True), "m")
    ppi.export_model("m", tmp_path / "m.ppi")
    client.import_model(tmp_path / "m.ppi", save="with_changes", overwrite=True)
    run_ppi("explain", "m", "ADAPTOR", "HUB", "--change", "R50H", "--script", tmp_path / "a.pml")
    served = client.explain_pair("with_changes", "ADAPTOR", "HUB", change="R50H", script="pml")
    assert served.files["script"] == (tmp_path / "a.pml").read_bytes()
    assert "solved interface" in run_ppi("variants", "m", "ADAPTOR", "--change", "R50H").stdout
    for given in {"change": ["R50H"]}, {"changes": File("list.txt", b"R50H\n")}:
        table = client.variants("with_changes", "ADAPTOR", **given).table
        assert table["at_interface"][0] == "solved interface"
