import re

import pandas as pd
import pytest

import ppi
from ppi.reports.set_names import named_sets
from tests.examples import DATA
from tests.reports.reading import opening, words

GENES = [f"G{number}" for number in range(300)]


@pytest.fixture
def report(tmp_path):
    """The text of the report on twelve sets that share the list's genes, and two that do not."""
    sets = {f"near{shift}": GENES[shift : shift + 30] for shift in range(12)}
    sets |= {"far": GENES[100:], "tiny": GENES[:2]}
    rows = (f"{name}\tna\t" + "\t".join(genes) for name, genes in sets.items())
    (tmp_path / "pathways.gmt").write_text("\n".join(rows))

    def text(genes=(*GENES[:30], "NOGENE"), **options):
        found = ppi.enrich(genes, sets=tmp_path / "pathways.gmt", report="html", **options)
        return words(found)

    return text


def test_the_count_is_of_all_significant_sets_and_not_of_those_listed(report):
    text = report(top=5, min_size=3)
    assert "12 of the 13 tested sets have more of the listed genes" in text
    assert "shortened to 5 rows" in text


def test_it_names_its_test_its_genes_its_inputs_and_what_was_left_out(report):
    text = report(min_size=3, correction="holm")
    assert "Fisher's exact test, one-sided, for more overlap" in text and "Holm" in text
    assert "G0, G1, G2" in text and "G19 and 10 more" in text
    assert "pathways.gmt" in text and "left out 1: in no gene set (such as NOGENE)" in text
    assert "Not tested: smaller than min_size 1" in text


def test_depletion_reads_as_depletion(report):
    text = report(test="depletion")
    assert "for less overlap" in text and "1 of the 14 tested sets has fewer" in text
    assert "enrich" not in text.lower().replace("fold_enrichment", "")


@pytest.mark.parametrize(("test", "said"), [("z", "z test"), ("gsea", "Leading edge")])
def test_a_ranking_s_report_explains_its_sign(report, test, said):
    text = report(pd.DataFrame({"gene": GENES, "score": range(150, -150, -1)}), test=test)
    assert said in text and "Above 0" in text and "Fisher" not in text


@pytest.mark.parametrize(
    ("term", "description", "expected"),
    [
        (
            "Apoptosis%WikiPathways_2018%WP254%Homo sapiens",
            "http://a.org/WP254",
            ["Apoptosis", "WP254"],
        ),
        ("Signaling-by-WNT", "R-HSA-195721", ["Signaling-by-WNT", "R-HSA-195721"]),
        ("HALLMARK_HYPOXIA", "https://a.org/HALLMARK_HYPOXIA", ["HALLMARK_HYPOXIA", ""]),
        ("GO:0005840", "ribosome", ["ribosome", "GO:0005840"]),
        ("PF00018", "SH3_1", ["SH3_1", "PF00018"]),
        ("Stabilization-of-p53", "R-HSA-69541", ["Stabilization-of-p53", "R-HSA-69541"]),
        ("my set", "na", ["my set", ""]),
    ],
)
def test_sets_are_shown_by_name(term, description, expected):
    named = named_sets(pd.DataFrame({"term": [term], "name": [description]}))
    assert named.loc[0, ["set", "id"]].tolist() == expected


def test_numbered_genes_are_shown_by_the_id_map_s_symbols():
    sets = pd.DataFrame({"set": ["repair", "repair", "growth"], "gene": ["7157", "472", "4609"]})
    id_map = pd.DataFrame(
        {"probe": ["a_at", "b_at"], "entrez": ["7157", "472"], "symbol": ["TP53", "ATM"]}
    )
    found = ppi.enrich(["a_at", "b_at"], sets=sets, id_map=id_map, report="html")
    assert b"TP53, ATM" in found.files["report"]


def test_a_set_that_was_tested_is_not_said_to_be_left_out(report):
    assert "Tested but not listed: no overlap 1" in report(min_size=3)


def test_a_selection_s_report_says_at_once_which_class_is_up():
    selected = ppi.select_genes(DATA / "expression.tsv", DATA / "labels.tsv").table
    text = words(ppi.enrich(selected, sets=DATA / "gene_sets.gmt", report="html"))
    assert "higher in tumor than in normal" in text.partition("The sets of smallest p")[0]


def test_the_counts_of_sets_add_up_with_two_lists(report):
    genes = pd.DataFrame({"gene": GENES[:30] + GENES[200:230], "list": ["a"] * 30 + ["b"] * 30})
    text = report(genes, min_size=3, top=5)
    counts = re.search(r"as counted below (.*) Inputs", text)[1]
    assert counts == (
        "28 Not tested: smaller than min_size 2 Tested but not listed: no overlap 13 "
        "Tested but not listed: past top 7 Listed 6"
    )
    assert "13 of the 26 tested sets" in text


def test_it_opens_with_the_clearest_sets_and_their_direction():
    sets = pd.DataFrame({"set": ["top"] * 20 + ["bottom"] * 30, "gene": GENES[:20] + GENES[-30:]})
    ranking = pd.DataFrame({"gene": GENES, "score": range(150, -150, -1)})
    said = opening(ppi.enrich(ranking, sets=sets, test="z", report="html"))
    assert re.search(r"The clearest: bottom \(down, q = .*\); top \(up, q = ", said)


def test_lists_without_a_significant_set_are_counted_and_have_a_row(drawn):
    sets = pd.DataFrame({"gene": GENES[:280], "set": [f"set {n // 10}" for n in range(280)]})
    # The first 16 lists are a set each, and the other 12 have one gene of each of ten sets.
    lists = [f"L{n // 10 if n < 160 else 16 + n % 12}" for n in range(280)]
    found = ppi.enrich(sets[["gene"]].assign(list=lists), sets=sets, report="html")
    assert "16 of the 28 lists have one at q ≤ 0.05" in opening(found)
    assert drawn[0].axes[0].get_xlabel() == "the 16 of 28 lists with the clearest sets"
    rows = re.search(r"best set of each of the 28 lists (.*?) The sets", words(found))[1]
    assert set(re.findall(r"L\d+", rows)) == set(lists)


def test_every_reactome_set_is_shown_by_name(real_data):
    sets = ppi.add_gene_sets(sets=real_data / "ontology/reactome_symbols.gmt.gz").table
    assert named_sets(sets)["id"].str.fullmatch(r"R-HSA-\d+").all()
