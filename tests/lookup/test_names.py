"""What users type for proteins and domains, and the text search."""

import copy

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import ppi
from ppi.core.errors import InputError, NotFoundError, PpiError
from tests.domains.networks import pairs_table, tables
from tests.lookup import world
from tests.lookup.world import CYCLIN, KINASE


def taken_for(*arguments, model=None, **options):
    return ppi.lookup(model or world.model(), *arguments, **options).summary["queries"][0]


def test_every_name_of_a_protein_means_it_from_the_first_query_on():
    typed = [
        "q00000",
        "CDK1",
        " cdk1 ",
        "Cdk1p",
        "yal000w",
        "sp|Q00000|CDK1_YEAST",
        "4932.YAL000W",
        "Q00000-2",
    ]
    for text in typed:
        fitted = world.model("association")
        fresh = copy.copy(fitted)
        assert {taken_for(text, model=fresh)["protein"] for _ in range(6)} == {KINASE}


def test_an_isoform_is_answered_for_by_its_parent_openly():
    assert "does not list Q00000-2" in ppi.lookup(world.model(), "Q00000-2").summary["notes"][0]


def test_an_ambiguous_name_lists_its_candidates():
    with pytest.raises(InputError, match=r"2 proteins: CDK1 \(Q00000\) .* CLN1 \(Q00001\)"):
        taken_for("shared")


@pytest.mark.parametrize("text", ["CKD1", "cdk11", "dependent kinase", "dependant kinase"])
def test_a_misspelt_name_gets_suggestions(text):
    with pytest.raises(NotFoundError, match=r"Did you mean CDK1 \(Q00000\)"):
        taken_for(text)


@pytest.mark.parametrize(
    ("typed", "domains"),
    [
        (["pf00002.19", "PF00001", "pfam00001"], ["PF00001", "PF00002"]),
        (["KINASE", " cyclin"], ["PF00001", "PF00002"]),
        (["PF00001;PF00002;"], ["PF00001", "PF00002"]),
        (["PF00001 Cyclin"], ["PF00001", "PF00002"]),
        (["ipr000001"], ["PF00001"]),
        (["Kinase", "catalytic", "Cyclin"], ["PF00001", "PF00002"]),
        (["IPR000002"], ["PF00003", "PF00004"]),
    ],
)
def test_domains_as_a_list_or_as_the_query(typed, domains):
    assert taken_for(domains=typed)["domains"] == taken_for(",".join(typed))["domains"] == domains


def test_a_model_of_interpro_entries_takes_pfam_accessions():
    given = world.tables()
    given["domains"] = given["domains"].replace("^PF", "IPR0", regex=True)
    model = ppi.infer(**given, method="association")
    assert taken_for(domains="PF00001", model=model)["domains"] == ["IPR000001"]


def test_a_model_without_names_says_how_to_get_them():
    given = world.tables()
    model = ppi.infer(given["interactions"], given["domains"], "association")
    assert "pfam_members" in ppi.lookup(model, domains="IPR000001").summary["notes"][0]
    with pytest.raises(NotFoundError, match="only ids"):
        ppi.lookup(model, "CDK1")


@pytest.fixture(scope="module")
def human():
    """Entries, names and descriptions that collide as the real ones do."""
    rows = [
        ("E1", "CDK2", "", "cyclin dependent kinase 2", "PF00069"),
        ("P1", "CDK2", "p33", "cyclin dependent kinase 2", "PF00069"),
        ("P2", "CDKN1A", "P21", "cyclin dependent kinase inhibitor 1A", "PF02234"),
        ("P3", "TCEAL1", "p21|dorsalin", "phosphatidylinositol 3-kinase", "PF00069"),
        ("P4", "ACT1", "", "Actin (Protein ABY1) (EC 3.6.4.-)", "PF00022"),
        ("P5", "ARP2", "", "Actin-related protein 2, ubiquitin hydrolase", "PF00022"),
        ("P6", "dl", "", "dorsal", "PF00240"),
        ("P7", "Dl", "", "Delta", "PF00702"),
    ]
    table = pd.DataFrame(rows, columns=["protein", "name", "aliases", "description", "domain"])
    pairs = [("P1", f"P{number}") for number in range(2, 8)] + [("E1", "P2")]
    names = {"PF00022": "Actin", "PF00069": "Pkinase", "PF00240": "ubiquitin"}
    names |= {"PF00702": "Hydrolase", "PF02234": "Kinase_2"}
    return {
        "interactions": pd.DataFrame(pairs, columns=["protein_a", "protein_b"]),
        "domains": table[["protein", "domain"]],
        "proteins": table.drop(columns="domain"),
        "domain_names": pd.DataFrame(names.items(), columns=["domain", "name"]),
        "method": "association",
    }


@pytest.mark.parametrize("text", ["CDK2", "cdk2", "Cyclin dependent  kinase 2"])
def test_a_gene_with_several_entries_means_its_main_one_and_says_so(human, text):
    summary = ppi.lookup(ppi.infer(**human), text).summary
    assert summary["queries"][0]["protein"] == "P1"
    assert "answers for P1" in summary["notes"][0] and "E1 has 1." in summary["notes"][0]


@pytest.mark.parametrize(
    ("texts", "genes"), [(["p21", "P21"], "CDKN1A .* TCEAL1"), (["dl", "Dl", "DL"], "dl .* Dl")]
)
def test_letter_case_never_chooses_between_genes(human, texts, genes):
    model = ppi.infer(**human)
    for text in texts * 3:
        with pytest.raises(InputError, match=f"names 2 proteins: {genes}"):
            ppi.lookup(model, text)


ONE, OTHER = world.residues(90), world.residues(90)


@pytest.mark.parametrize(
    ("domains", "partners", "sequences", "is_one_protein"),
    [
        (("x", "y"), 1, None, False),
        (("x", ""), 9, None, False),
        (("", "y"), 1, None, False),
        (("x", ""), 1, (ONE, OTHER), False),
        (("x", ""), 9, (ONE, ONE[20:70]), True),
        (("xy", "y"), 9, None, True),
        (("x", ""), 1, None, True),
    ],
)
def test_a_genes_unrelated_products_are_a_question_everywhere(
    domains, partners, sequences, is_one_protein
):
    pairs = [("E1", f"P{n}") for n in range(10)] + [("E2", f"P{n}") for n in range(partners)]
    held = {"E1": domains[0], "E2": domains[1]} | {f"P{n}": "z" for n in range(10)}
    ids = {"protein": ["E1", "E2"]}
    model = ppi.infer(
        *tables(pairs, held),
        proteins=pd.DataFrame(ids | {"name": "GENE", "aliases": "p16"}),
        sequences=sequences and pd.DataFrame(ids | {"sequence": sequences}),
    )
    asked = pairs_table([("P0", "p16"), ("P0", "P1")])
    rows = [model.predict(asked).iloc[0], ppi.interfaces(model, asked).table.iloc[0]]
    assert [("several proteins" not in row["reason"]) for row in rows] == [is_one_protein] * 2
    named = ppi.search_proteins(model, "p16").summary["named"]
    assert named == (["E1"] if is_one_protein else ["E1", "E2"])
    if is_one_protein:
        assert ppi.explain_pair(model, "P0", "p16").summary["protein_b"]["protein"] == "E1"
        return
    for call in (
        lambda: ppi.lookup(model, "gene"),
        lambda: ppi.explain_pair(model, "P0", "p16"),
        lambda: ppi.variants(model, "p16", without=["1-5"]),
    ):
        with pytest.raises(InputError, match=r"2 proteins: GENE \(E1\) with 10 .* GENE \(E2\)"):
            call()


def test_one_name_in_two_organisms_is_two_genes(human):
    yeast = pd.DataFrame({"protein_a": ["Y1"], "protein_b": ["Y2"]})
    domains = pd.DataFrame({"protein": ["Y1", "Y2"], "domain": ["PF00069", "PF00022"]})
    proteins = pd.concat([human["proteins"], pd.DataFrame({"protein": ["Y1"], "name": ["CDK2"]})])
    given = human | {"proteins": proteins.fillna(""), "method": "evidence"}
    model = ppi.infer(**given, with_=[(yeast, domains)])
    with pytest.raises(InputError, match=r"names 2 proteins: CDK2 \(P1\) .* CDK2 \(Y1\)"):
        ppi.lookup(model, "CDK2")


def test_words_find_proteins_first_and_offer_the_domain(human):
    model = ppi.infer(**human)
    summary = ppi.lookup(model, "actin").summary
    assert summary["queries"][0]["name"] == "ACT1" and "Actin (PF00022)" in summary["notes"][0]
    assert taken_for("protein aby1", model=model)["name"] == "ACT1"
    with pytest.raises(NotFoundError, match=r"Did you mean ARP2 .* domain ubiquitin \(PF00240\)"):
        ppi.lookup(model, "ubiquitin hydrolase")
    for text in ("Pkinase", "Kinase_2", "PF00022", "ubiquitin, Hydrolase"):
        assert taken_for(text, model=model)["found_by"] == "domains"


@pytest.mark.parametrize(
    "text",
    [
        "phosphatidylinositol kinase",
        "acetyltransferase activating peptidase",
        "phosphoribosylaminoimidazolecarboxamide",
    ],
)
def test_long_words_are_no_sequence(human, text):
    with pytest.raises(NotFoundError, match="No protein of this model is called"):
        ppi.lookup(ppi.infer(**human), text)


def test_an_absent_domain_is_reported_and_a_misspelt_one_refused():
    result = ppi.lookup(world.model(), domains=["PF00001", "PF09999"])
    assert result.summary["notes"] == ["No protein of this model has PF09999."]
    assert result.table.equals(ppi.lookup(world.model(), domains="PF00001").table)
    with pytest.raises(NotFoundError, match=r"Did you mean Cyclin \(PF00002\)"):
        taken_for(domains=["PF00001", "Cylcin"])
    with pytest.raises(InputError, match="several domains"):
        ppi.lookup_domain(world.model(), "IPR000002")


def test_too_many_domains_are_refused():
    with pytest.raises(InputError, match="200 domains at most"):
        taken_for(" ".join(f"PF{number:05}" for number in range(201)))


@pytest.mark.parametrize("options", [{}, {"query": " "}, {"query": "CDK1", "domains": "PF00001"}])
def test_exactly_one_subject_is_needed(options):
    with pytest.raises(InputError, match="exactly one"):
        ppi.lookup(world.model(), **options)


@pytest.mark.parametrize(
    ("text", "first", "count"),
    [
        ("cdk1", [KINASE, CYCLIN], 2),  # a name before an alias
        ("gen7", ["Q00007"], 11),  # a whole name before its continuations
        ("mitochondrial CYCLIN", [CYCLIN], 1),
        ("chondri", [CYCLIN], 1),
        ("mitocondrial", [CYCLIN], 0),
        (".*", [], 0),
    ],
)
def test_search(text, first, count):
    result = ppi.search_proteins(world.model(), text)
    assert result.table["protein"].tolist()[: len(first) or None] == first
    assert result.summary["proteins"] == count


def test_a_whole_word_comes_before_the_beginning_of_an_alias(human):
    found = ppi.search_proteins(ppi.infer(**human), "dorsal").table
    assert found["name"].tolist() == ["dl", "TCEAL1"]


def test_names_as_papers_write_them():
    rows = [
        ("P1", "RASA1", "cyclin binding element"),
        ("P2", "HRAS", "catenin beta 1, Ha-Ras"),
        ("P3", "CCNE1", "cyclin E1"),
    ]
    model = ppi.infer(
        *tables([("P1", "P2"), ("P2", "P3"), ("P2", "P4"), ("P1", "P4")], {"P1": "x", "P2": "y"}),
        proteins=pd.DataFrame(rows, columns=["protein", "name", "description"]),
        domain_names=pd.DataFrame({"domain": ["x", "y"], "name": ["Cyclin", "E"]}),
    )
    for text, first in {"RAS": "HRAS", "β-catenin": "HRAS", "cyclin E": "CCNE1"}.items():
        assert ppi.search_proteins(model, text).table["name"][0] == first
    with pytest.raises(NotFoundError, match="Did you mean CCNE1"):
        ppi.lookup(model, "cyclin E")
    summary = ppi.lookup(model, ">sp|P3|CCNE1_HUMAN\n" + ONE).summary
    assert summary["queries"][0]["protein"] == "P3" and "title names" in summary["notes"][-1]


def test_search_finds_domains_too():
    domains = ppi.search_proteins(world.model(), "cyc").tables["domains"]
    holders = sum("PF00002" in own for own in world.ARCHITECTURE.values())
    assert domains[["domain", "proteins"]].to_numpy().tolist() == [["PF00002", holders]]


@given(st.text(st.characters(codec=None) | st.sampled_from(">,;|\n PF0A"), max_size=40))
@example("\udcff")
@example("|")
@example(",")
@example(">")
@example("A" * 200_000)
def test_any_text_gets_an_answer_or_a_short_message(text):
    model = world.model()
    for call in (
        lambda: ppi.lookup(model, text),
        lambda: ppi.lookup(model, domains=[text]),
        lambda: ppi.lookup(model, sequence=text),
        lambda: ppi.explain_pair(model, KINASE, text),
        lambda: ppi.lookup_domain(model, text),
        lambda: ppi.search_proteins(model, text),
    ):
        try:
            call()
        except PpiError as error:
            assert len(str(error)) < 1000


def test_a_domain_that_is_in_no_interaction_is_answered_without_support():
    given = world.tables()
    given["domains"].loc[given["domains"]["protein"] == world.UNSEEN, "domain"] = "PF09999"
    result = ppi.lookup(ppi.infer(**given), world.UNSEEN, details=True)
    assert len(result.table) and not result.table["support"].any()
    assert set(result.tables["regions"]["domain"]) == {"PF09999"}
