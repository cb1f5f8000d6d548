import pandas as pd
import pytest

import ppi
from ppi.reports.set_names import named_sets
from tests.examples import DATA
from tests.reports.reading import words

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
    assert "Sets left out: too small 1" in text


def test_depletion_reads_as_depletion(report):
    text = report(test="depletion")
    assert "Gene set depletion" in text and "1 of the 14 tested sets has fewer" in text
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
