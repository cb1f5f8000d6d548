import networkx as nx
import numpy as np
import pytest

from ppi.core.errors import InputError
from ppi.formats.choices import choosing
from ppi.formats.interactions import read_interactions, read_pairs
from ppi.formats.options import ReadOptions
from tests.formats.samples import (
    BIOGRID,
    MITAB_HEADER,
    SIF,
    STRING,
    file,
    left_out,
    mitab,
    rows,
    zipped,
)

A, B = "uniprotkb:P00001", "uniprotkb:P00002"


def read(content, **options):
    return read_interactions(file(content), ReadOptions(**options))


@pytest.mark.parametrize("header", ["", MITAB_HEADER, MITAB_HEADER[1:]])
@pytest.mark.parametrize("width", [15, 31, 42, 54])
def test_mitab_gives_the_uniprot_accession_wherever_it_stands(width, header):
    found = read(
        header
        + mitab(A, "uniprotkb:A0A023PXA5-2", width)
        + mitab("DIP-1N|uniprotkb:P00003", "refseq:NP_1|uniprotkb:P00004-PRO_0000001", width)
        + mitab("intact:EBI-1", "entrez gene/locuslink:7", width,
                c3="uniprotkb:P2RY12(gene name)|uniprotkb:P00005", c4="uniprot/swiss-prot:P00006")
        + mitab(A, "intact:EBI-2", width, c3="uniprotkb:Q99999")
    )  # fmt: skip
    assert (found.format, left_out(found)) == ("mitab", {})
    assert rows(found) == [
        ("P00001", "A0A023PXA5-2"),
        ("P00003", "P00004-PRO_0000001"),
        ("P00005", "P00006"),
        ("P00001", "EBI-2"),
    ]


def test_mitab_rows_that_are_no_protein_interactions_are_left_out():
    found = read(
        mitab(A, B, 42, c21='psi-mi:"MI:0326"(protein)', c36="false")
        + mitab(A, 'chebi:"CHEBI:15422"', 42)
        + mitab(A, "intact:EBI-9", 42, c22='psi-mi:"MI:0328"(small molecule)')
        + mitab("complex portal:CPX-1", B, 42)
        + mitab("intact:EBI-8", B, 42, c21='psi-mi:"MI:0314"(complex)')
        + mitab(A, B, 42, c12='psi-mi:"MI:0208"(genetic interaction)')
        + mitab(A, B, 42, c12='psi-mi:"MI:2368"("phenotypic enhancement (sensu biogrid)")')
        + mitab(A, "uniprotkb:P00003", 42, c36="true")
    )
    assert rows(found) == [("P00001", "P00002")]
    assert left_out(found) == {
        "an interactor is not a protein": 4,
        "a genetic interaction": 2,
        "a negative result": 1,
    }


def test_mitab_with_columns_deleted_or_moved_goes_by_its_header():
    header = "Negative\tID(s) interactor B\tID(s) interactor A\n"
    found = read(f"{header}false\t{B}|intact:EBI-1\t{A}\ntrue\t{A}\t{A}\n")
    assert (rows(found), left_out(found)) == ([("P00001", "P00002")], {"a negative result": 1})


def test_mitab_scores_become_strengths():
    found = read(mitab(A, B, c15="author score:35|intact-miscore:0.56") + mitab(A, A))
    np.testing.assert_array_equal(found.table["strength"], [0.56, np.nan])


def test_a_mitab_row_that_was_cut_short_is_an_error():
    with pytest.raises(InputError, match="line 3: The MITAB row is cut short"):
        read(mitab(A, B) * 2 + "uniprotkb:P00001\tuniprotkb:P0")


def test_biogrid_gives_physical_rows_under_their_best_ids():
    found = read(BIOGRID)
    assert rows(found) == [("P00001", "P00002"), ("P00002", "YD"), ("P00002", "E1")]
    assert (found.format, left_out(found)) == ("biogrid", {"a genetic interaction": 1})


@pytest.mark.parametrize("content", [STRING, STRING.partition("\n")[2]])
def test_string_loses_its_prefix_and_its_scale(content):
    assert rows(read(content)) == [("YA", "YB", 0.85), ("YB", "YA", 0.85), ("YA", "YC", 1.0)]


def test_one_string_channel_can_be_the_score():
    found = read(STRING, score_column="experimental")
    assert rows(found) == [("YA", "YB", 0.8), ("YB", "YA", 0.8)]
    assert left_out(found) == {"no evidence in the score column": 1}


def test_an_export_from_strings_website_is_already_scaled():
    text = (
        "#node1\tnode2\tnode1_string_id\tnode2_string_id\tcombined_score\nA1\tB1\t1.X\t1.Y\t0.9\n"
    )
    assert rows(read(text)) == [("A1", "B1", 0.9)]


@pytest.mark.parametrize("content", [SIF, SIF.replace(" ", "\t"), SIF + "X\nY\nZ\n"])
def test_sif_gives_all_targets_of_protein_edges(content):
    found = read(content)
    assert rows(found) == [("A", "B"), ("A", "C"), ("A", "D"), ("B", "C")]
    assert left_out(found)["not a protein-protein edge"] == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\tscore\nP1\tP2\t0.5\nP1\tP3\t1.5\n", "line 3: The strength 1.5 is outside 0 to 1"),
        ("P1\tP2\t-0.1\n", "line 1: The strength -0.1 is outside"),
        ("a\tb\tobserved\ttrials\nP1\tP2\t5\t4\n", "line 2: observed is 5, .* more than trials"),
        ("a\tb\tobserved\ttrials\nP1\tP2\t1.5\t4\n", "line 2: .*must be a whole number"),
        ("a\tb\tobserved\ttrials\nP1\tP2\t1\t\n", "line 2: One of observed and trials"),
        ("a\tb\tlabel\nP1\tP2\tbinds\nP1\tP3\tdoes not\n", "line 2: .*must be 1 or 0"),
    ],
)
def test_impossible_evidence_is_an_error(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_scores_on_another_scale_can_be_ignored():
    assert rows(read("a,b,score\nP1,P2,35\n", score_column="none")) == [("P1", "P2")]


@pytest.mark.parametrize("cell", ["12", "high"])
def test_a_weight_is_the_strength_and_one_of_another_kind_is_asked_about(cell):
    assert rows(read("source,target,weight\nP1,P2,0.5\n")) == [("P1", "P2", 0.5)]
    with pytest.raises(InputError, match=r"line 2: .*weight.*`columns='strength=none'`"):
        read(f"source,target,weight\nP1,P2,{cell}\n")


def test_a_class_of_ones_and_zeros_is_a_label():
    assert rows(read("a,b,class\nP1,P2,1\nP1,P3,0\n")) == [("P1", "P2", 1), ("P1", "P3", 0)]


def test_labels_and_counts():
    found = read("a,b,observed,trials,label\nP1,P2,1,4,TRUE\nP1,P3,0,4,no\nP1,P4,0,0,1.0\n")
    assert rows(found) == [("P1", "P2", 1, 4, 1), ("P1", "P3", 0, 4, 0)]
    assert left_out(found) == {"never tested: trials is 0": 1}


@pytest.mark.parametrize(
    ("content", "options", "kept"),
    [
        (BIOGRID, {"organism": "yeast"}, ["P00002", "YD"]),
        (BIOGRID, {"organism": "4932"}, ["P00002", "YD"]),
        (BIOGRID, {"experiments": ["two hybrid"]}, ["P00002", "E1"]),
        (STRING + "9606.X 9606.Y 1 1 1 900\n", {"organism": "H. sapiens"}, ["Y"]),
        (STRING, {"min_score": 0.9}, ["YC"]),
        (mitab(A, B, c11="taxid:96060") + mitab(B, A), {"organism": "human"}, ["P00001"]),
        (mitab(A, B, c7="MI:0019(coip)") + mitab(B, A), {"experiments": ["MI:0019"]}, ["P00002"]),
        ("P1 P2\nP2 P1\nP1 P3\n", {"min_count": 2}, ["P2", "P1"]),
        ("a,b,hits\nP1,P2,3\nP1,P3,2\nP1,P4,1\nP4,P1,2\n", {"min_count": 3}, ["P2", "P4", "P1"]),
        ("a,b,score,label\nP1,P2,.9,1\nP1,P3,.1,1\nP1,P4,0,0\n", {"min_score": 0.5}, ["P2", "P4"]),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_filters(content, options, kept):
    found, unfiltered = read(content, **options), read(content)
    assert found.table["protein_b"].tolist() == kept
    assert len(kept) + sum(left_out(found).values()) == len(unfiltered.table) + sum(
        left_out(unfiltered).values()
    )


@pytest.mark.parametrize("options", [{"organism": "fly"}, {"min_score": 0.5}, {"experiments": "x"}])
def test_a_filter_that_cannot_be_applied_is_an_error(options):
    with pytest.raises(InputError, match="so it cannot be filtered by"):
        read("P1 P2\n", **options)


def test_a_filter_that_leaves_nothing_says_why():
    with pytest.raises(InputError, match=r"Every row was left out: of another organism \(3\)"):
        read(STRING, organism="human")


def test_a_named_format_is_held_to():
    with pytest.raises(InputError, match="No row is in MITAB format"):
        read("P1 P2\n", interactions_format="mitab")


def test_a_graph_brings_its_edge_attributes():
    graph = nx.Graph([(1, "B", {"weight": 0.25, "note": [1, 2]}), ("B", "C", {"weight": 1})])
    assert rows(read_interactions(graph)) == [("1", "B", 0.25), ("B", "C", 1.0)]


def test_pairs_keep_every_row_whatever_else_it_holds():
    found = read_pairs(file("protein_a,protein_b,score\nB1,A1,99\nB1,A1,x\nA1,A1,\n"))
    assert rows(found) == [("B1", "A1"), ("B1", "A1"), ("A1", "A1")]


def test_a_long_run_of_positives_does_not_hide_the_negatives_below_it():
    text = "bait,prey,class\n" + "".join(f"A{n},B{n},{int(n < 700)}\n" for n in range(705))
    assert read(text).table["label"].value_counts().to_dict() == {1: 700, 0: 5}


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Y2H result", ["positive", "NEGATIVE", "auto-activator", "NA"], [("B0", 1), ("B1", 0)]),
        ("outcome", ["+", "-", "++", "not tested"], [("B0", 1), ("B1", 0), ("B2", 1)]),
        ("status", ["strong", "weak", "no interaction"], [("B0", 1), ("B1", 1), ("B2", 0)]),
        ("label", ["1", "Test failed", "0", "NA"], [("B0", 1), ("B2", 0)]),
        ("status", ["novel", "known", "failed"], [("B0",), ("B1",)]),
        ("class", ["0", "1", "2"], [("B0",), ("B1",), ("B2",)]),
        ("interaction", ["1", "-1"], [("B0",), ("B1",)]),
        ("is_hit", ["yes", "", "NA"], [("B0", 1)]),
        ("mode", ["binding", "catalysis"], [("B0",)]),
        ("negative", ["false", "TRUE"], [("B0",)]),
        ("is_physical", ["1", "0"], [("B0",)]),
        ("type", ["post_translational", "mirna_transcriptional", "genetic"], [("B0",)]),
        ("Network group", ["Physical Interactions", "Co-expression", "Predicted"], [("B0",)]),
        ("class", ["transcription factor", "tumor suppressor"], [("B0",), ("B1",)]),
        ("Experimental System", ["Two-hybrid", "Protein-RNA"], [("B0",)]),
    ],
)
def test_a_column_that_rules_a_row_out_is_obeyed(name, cells, expected):
    found = read(f"bait,prey,{name}\n" + "".join(f"A1,B{n},{c}\n" for n, c in enumerate(cells)))
    assert [row[1:] for row in rows(found)] == expected
    assert len(expected) + sum(left_out(found).values()) == len(cells)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("PreyGene\tPrey\tBait\tAvgP\tSaintScore\nG\tB1\tA1\t0.1\t1\n", ("A1", "B1", 1)),
        (
            "GeneA\tGeneB\tUniprotA\tUniprotB\tpNI\tpInt\n1\t2\tA1\tB1\t0.1\t0.9\n",
            ("A1", "B1", 0.9),
        ),
        ("ad_orf_id\tdb_orf_id\tplate\nB1\tA1\t7\n", ("A1", "B1")),
        ("stringId_A\tstringId_B\tscore\ttscore\n7.A1\t7.B1\t0.8\t0.1\n", ("A1", "B1", 0.8)),
        (
            "item_id_a\titem_id_b\tmode\tscore\n7.A1\t7.B1\tbinding\t800\n7.A1\t7.C1\tptmod\t900\n",
            ("A1", "B1", 0.8),
        ),
        ("A_HUMAN,Z_HUMAN\t1\t\t22\t0.7\texperiments:in vivo;pmids:1\n", ("A_HUMAN", "22", 0.7)),
        (
            "interaction,name,score\npp,A1 (interacts with) B1,0.5\npd,A1 (pd) C1,1\n",
            ("A1", "B1", 0.5),
        ),
        ("A1 B1 {}\n", ("A1", "B1")),
        ("A1 B1 {'colour': 'red', 'weight': 0.5, 'n': 2}\n", ("A1", "B1", 0.5)),
        ("A1,B1,{'weight': 0.5}\n", ("A1", "B1", 0.5)),
        ("bait,prey,note\nA1,B1,seen\tagain\n", ("A1", "B1")),
    ],
)
def test_what_other_tools_write(content, expected):
    assert rows(read(content)) == [expected]


def test_of_two_results_the_first_is_read_unless_the_other_is_named():
    text = "bait,prey,Y2H result,PCA result\nA1,B1,negative,positive\nA1,B2,positive,negative\n"
    assert (read(text).table["label"].tolist(), read(text).not_read) == ([0, 1], ["PCA result"])
    with choosing("label=PCA result"):
        assert read(text).table["label"].tolist() == [1, 0]


@pytest.mark.parametrize("term", ["0403", "2364", "2286", "1110", "2376", "2377", "2378"])
def test_mitab_rows_that_show_no_contact_are_left_out(term):
    kind, physical = f'psi-mi:"MI:{term}"(x)', 'psi-mi:"MI:0407"(direct interaction)'
    found = read(mitab(A, A, c12=kind) + mitab(A, B, c12=f"{kind}|{physical}"))
    assert rows(found) == [("P00001", "P00002")]


@pytest.mark.parametrize(
    ("width", "cell"), [(42, {"c16": 'psi-mi:"MI:1060"(spoke expansion)'}), (31, {"c25": "Spoke"})]
)
def test_pairs_expanded_from_a_complex_are_marked_and_counted(width, cell):
    found = read(mitab(A, B, width, **cell) + mitab(A, A, width))
    assert found.table["expanded"].tolist() == [True, False]
    assert found.notes == ["Pairs expanded from a complex, which may not touch: 1."]


@pytest.mark.parametrize(
    ("scores", "column", "expected"),
    [
        ("hippie:0.7", None, 0.7),
        ("0.7", None, 0.7),
        ("our score:0.7", "Confidence Value", 0.7),
        ("intact-miscore:0.4|author score:0.7", "author score", 0.7),
        ("intact-miscore:0.4", "Own", 0.7),
    ],
)
def test_other_scores_of_mitab(scores, column, expected):
    names = ["ID Interactor A", "ID Interactor B", *"x" * 12, "Confidence Value", "Own"]
    text = "\t".join(names) + "\n" + mitab(A, B, 16, c15=scores, c16="0.7")
    assert read(text, score_column=column).table["strength"].tolist() == [expected]


@pytest.mark.parametrize("content", [mitab(A, B), SIF, STRING, BIOGRID, "A1,B1\n", "a,b\nA1,B1\n"])
def test_a_score_column_that_is_not_there_is_an_error(content):
    with pytest.raises(InputError, match="No column is 'mine', which `score_column` names"):
        read(content, score_column="mine")


def test_biogrids_rows_of_a_protein_with_an_rna_are_left_out():
    found = read(BIOGRID.replace("Co-purification", "Affinity Capture-RNA"))
    assert (len(found.table), left_out(found)["a protein with an RNA"]) == (2, 1)


def test_of_intacts_zip_the_main_file_is_read():
    members = {"yeast_negative.txt": mitab(A, A), "yeast.txt": mitab(A, B), "README": "About"}
    assert rows(read(zipped(members))) == [("P00001", "P00002")]
