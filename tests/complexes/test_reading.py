"""Lists, tables of complexes and pull-downs, as their programs write them."""

import pytest

from ppi.core.errors import InputError
from ppi.formats.complexes import read_purified
from tests.formats.samples import file, workbook

PORTAL = (
    "#Complex ac\tRecommended name\tIdentifiers (and stoichiometry) of molecules in complex\t"
    "Expanded participant list\n"
    "CPX-1\tOne, with RNA\tCPX-9(1)|P11111(2)\t"
    "P11111(2)|P22222(0)|CHEBI:29105(1)|URS00005F1B2D_9606(1)\n"
    "CPX-2\tTwo\tP33333(1)\t[P33333,P44444](1)|P55555-PRO_0000001(1)\n"
)


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("PRE1\nPRE2\n", [["PRE1"], ["PRE2"]]),
        ("PRE1, PRE2, PRE3\n", [["PRE1"], ["PRE2"], ["PRE3"]]),
        ("Subunit\tMass\nPRE1\t22\nPRE2\t31\n", [["PRE1"], ["PRE2"]]),
        ("complex,protein\n20S,PRE1\n20S,PRE2\n", [["PRE1", "20S"], ["PRE2", "20S"]]),
        (
            "ComplexID\tComplexName\tsubunits(UniProt IDs)\n1\tBCL6-HDAC4\tP41182;P56524\n",
            [["P41182", "1"], ["P56524", "1"]],
        ),
        (
            PORTAL,
            [
                *(["P11111", "CPX-1"], ["P22222", "CPX-1"]),
                *(["P33333", "CPX-2"], ["P55555-PRO_0000001", "CPX-2"]),
            ],
        ),
    ],
    ids=["lines", "commas", "a column", "long", "CORUM", "Complex Portal"],
)
def test_members(text, members):
    table = read_purified(file(text)).table
    assert table[[key for key in ("protein", "complex") if key in table]].values.tolist() == members


@pytest.mark.parametrize(
    ("header", "passing", "failing"),
    [
        ("Bait,Prey,SaintScore,BFDR", "0.5,0.05", "0.9,0.06"),
        ("Bait,Prey,AvgP", "0.8", "0.79"),
        ("Bait,Prey,AvePSM,Z,WD,Entropy", "3,1,1.2,0.9", "9,4,0.4,1"),
        ("Bait,Prey,scoreWD,scoreNWD", "0.5,1", "30,0.9"),
        ("Bait,Prey,Reproducibility,Abundance,Specificity,MiST", "0,0,0,0.75", "1,1,1,0.7"),
        ("Bait Symbol,Prey Symbol,pInt", "0.99", "0.5"),
        ("bait,prey,log2FC,adj.P.Val", "3,0.001", "-3,0.001"),
    ],
    ids=["SAINTexpress", "SAINT", "CompPASS", "CompPASS NWD", "MiST", "BioPlex", "limma"],
)
def test_the_tables_own_cut(header, passing, failing):
    read = read_purified(file(f"{header}\nB1,P1,{passing}\nB1,P2,{failing}\n"))
    assert read.table[["bait", "prey"]].values.tolist() == [["B1", "P1"]]


def test_a_given_cut_replaces_the_usual_one():
    text = "Bait,Prey,BFDR\nB1,P1,0.01\nB1,P2,0.1\nB1,P3,0.3\n"
    assert read_purified(file(text), cut=0.2).table["prey"].tolist() == ["P1", "P2"]


def test_without_a_known_score_every_prey_is_taken_and_no_cut_applies():
    text = "bait,prey,peptides\nB1,P1,1\nB1,P2,30\n"
    read = read_purified(file(text))
    assert len(read.table) == 2 and "every prey was taken" in str(read.summary())
    with pytest.raises(InputError, match="score"):
        read_purified(file(text), cut=5)


def test_with_a_named_bait_a_table_of_proteins_holds_preys():
    read = read_purified(file("Gene,FDR\nP1,0.01\nP2,0.5\n"), has_bait=True)
    assert read.table["prey"].tolist() == ["P1"]


def test_a_table_of_baits_without_preys_is_no_list_of_subunits():
    with pytest.raises(InputError, match="column of preys"):
        read_purified(file("Bait,Gene,BFDR\nB1,P1,0\n"))


@pytest.mark.parametrize(
    ("rows", "role"),
    [([["Bait", "Prey"], ["B1", "P1"]], "prey"), ([["Subunit", "Mass"], ["P1", 22]], "protein")],
)
def test_a_workbooks_sheet_of_notes_is_passed_over(rows, role):
    book = workbook([["Purified twice, in March"], ["Scored in April"]], rows)
    assert read_purified(file(book, "book.xlsx")).table[role].tolist() == ["P1"]
