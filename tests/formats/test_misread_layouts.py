"""Layouts of networks, domains, structures, sequences and embeddings that are easily misread."""

import numpy as np
import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError
from ppi.core.sequences import check_protein
from ppi.formats.choices import choosing
from ppi.formats.domains import read_domains
from ppi.formats.embeddings import read_embeddings
from ppi.formats.interactions import read_interactions, read_pairs
from ppi.formats.network import read_network
from ppi.formats.options import ReadOptions
from ppi.formats.sequences import read_sequences
from ppi.formats.structures import read_structures
from ppi.formats.unmatched import nothing_matches
from tests.formats.samples import file, left_out, rows, tsv

DOMAINS = "protein,domain\nQ1,PF00017\nQ2,PF00018\nQ3,PF00069\n"
CDS = "ATGGCTAGCAAAGGAGAAGAACTTTTCACTGGAGTTGTCCCA"


@pytest.mark.parametrize("name", ["BFDR", "FDR", "p-value", "adj.P.Val", "q_value", "padj"])
def test_an_error_rate_is_never_advised_or_taken_as_a_strength(name):
    table = file(f"source,target,{name}\nQ1,Q2,0\nQ1,Q3,0.7\n")
    found = read_interactions(table)
    assert (found.not_read, found.notes) == ([name], [])
    with pytest.raises(InputError, match="the lower it is, the better"):
        read_interactions(table, ReadOptions(score_column=name))


@pytest.mark.parametrize(
    ("columns", "hit", "background", "reason"),
    [
        ("SaintScore,BFDR", "0.7,0.05", "0.9,0.06", "BFDR is not at most 0.05"),
        ("BFDR", "0", "0.7", "BFDR is not at most 0.05"),
        ("MIST", "0.75", "0.5", "MIST is not at least 0.75"),
        ("padj,log2FC", "0.01,3", "0.01,-3", "depleted, and not enriched"),
    ],
)
def test_a_pull_downs_background_is_no_interaction(columns, hit, background, reason):
    table = file(f"Bait,Prey,{columns}\nQ1,Q2,{hit}\nQ1,Q3,{background}\n")
    found = read_interactions(table)
    assert found.table["protein_b"].tolist() == ["Q2"] and left_out(found) == {reason: 1}
    with choosing("cut=none"):
        assert read_interactions(table).table["protein_b"].tolist() == ["Q2", "Q3"]


def test_the_users_own_cut_replaces_a_pull_downs():
    table = file("Bait,Prey,SaintScore,BFDR\nQ1,Q2,0.6,0.2\nQ1,Q3,0.4,0.3\n")
    assert rows(read_interactions(table, ReadOptions(min_score=0.5))) == [("Q1", "Q2", 0.6)]


def test_an_unnamed_third_column_is_said_to_be_the_strength():
    table = file("Q1\tQ2\t1e-30\nQ1\tQ3\t0.6\n")
    [note] = read_interactions(table).notes
    assert "column 3" in note and "higher is stronger" in note and "strength=none" in note
    with choosing("strength=none"):
        assert rows(read_interactions(table)) == [("Q1", "Q2"), ("Q1", "Q3")]


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("1.0", "0.0")])
def test_labelled_pairs_with_strings_ids_keep_their_negatives(yes, no):
    table = file(tsv([("7.Q1", "7.Q2", yes), ("7.Q1", "7.Q3", no), ("7.Q2", "7.Q3", no)]))
    assert len(read_pairs(table).table) == 3
    [screen] = read_network([(table, file(DOMAINS))]).screens
    assert screen.interactions.to_numpy().tolist() == [
        ["Q1", "Q2", 1],
        ["Q1", "Q3", 0],
        ["Q2", "Q3", 0],
    ]


@pytest.mark.parametrize(
    ("name", "kinds", "kept"),
    [
        ("type", ["AP-MS", "PD", "pd"], 3),
        ("interaction", ["Y2H", "PD", "IP"], 3),
        ("interaction", ["binds", "pd", "pd"], 1),
        ("type", ["pp", "pd", "pp"], 2),
    ],
)
def test_pd_is_protein_dna_only_in_cytoscapes_terms(name, kinds, kept):
    table = tsv([("bait", "prey", name), *(("Q1", f"R{n}", k) for n, k in enumerate(kinds))])
    assert len(read_interactions(file(table)).table) == kept


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("shared name,interaction,stringdb::score\nQ1 (pp) Q2,pp,0.8\n", ("Q1", "Q2", 0.8)),
        ('"","from","to","combined_score"\n"1","7.Q1","7.Q2",455\n', ("Q1", "Q2", 0.455)),
        ("gene1\tgene2\tcombined_score\nQ1\tQ2\t455\n", ("Q1", "Q2", 0.455)),
        ("prey\ttarget\tpInt\nQ2\tQ1\t0.8\n", ("Q1", "Q2", 0.8)),
        ("target_gene_name,interactor_gene_name,enrichment\nQ1,Q2,7\n", ("Q1", "Q2")),
    ],
    ids=["stringApp", "STRINGdb", "STRING by symbols", "target and prey", "OpenCell"],
)
def test_other_tools_names(content, expected):
    assert rows(read_interactions(file(content))) == [expected]


def test_a_filter_without_its_column_lists_the_tables_columns():
    with pytest.raises(InputError, match=r"strength=NAME.*'bait', 'prey', 'ours'"):
        read_interactions(file("bait,prey,ours\nQ1,Q2,0.9\n"), ReadOptions(min_score=0.5))


def test_hippie_with_its_header():
    names = [f"{n}_{s}" for s in "AB" for n in ("uniprot_accession", "uniprot_name", "entrez")]
    records = [
        ("Q1,Q9", "A_HUMAN", 1, "Q2", "B_HUMAN", 2, 0.8, "experiments:Two-hybrid;pmids:1"),
        ("Q1", "A_HUMAN", 1, "", "", 3, 0.6, "experiments:pull down;sources:two hybrid db"),
    ]
    table = file(tsv([(*names, "score", "info"), *records]))
    found = read_interactions(table)
    assert (found.format, rows(found)) == ("hippie", [("Q1", "Q2", 0.8), ("Q1", "3", 0.6)])
    assert len(read_interactions(table, ReadOptions(experiments=("two hybrid",))).table) == 1


def test_pfams_signatures_come_before_interpros_entries():
    table = file(
        "protein,interpro,database,signature,start,end\nQ1,IPR000980,Pfam,PF00017,5,80\n"
        "Q1,IPR000980,SMART,SM00252,3,85\nQ2,-,Pfam,PF00018,7,60\nQ2,-,Coils,Coil,70,90\n"
    )
    assert rows(read_domains(table)) == [("Q1", "PF00017", 5, 80), ("Q2", "PF00018", 7, 60)]
    entries = read_domains(table, ReadOptions(domain_database="interpro"))
    assert set(entries.table["domain"]) == {"IPR000980"}


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("Start location\tStop location", "21\t95"),
        ("Start_pos\tEnd_pos", "21\t95"),
        ("region", "21-95"),
        ("Pfam range", "21..95"),
        ("coordinates", "21–40,62–95"),
    ],
)
def test_positions_under_other_names(names, cells):
    found = read_domains(file(f"protein\tpfam\t{names}\nQ1\tPF00017\t{cells}\n"))
    assert rows(found) == [("Q1", "PF00017", 21, 95)]


def test_a_location_that_is_no_range_is_named_as_not_read():
    found = read_domains(file("protein,domain,location\nQ1,PF00017,nucleus\n"))
    assert (rows(found), found.not_read) == ([("Q1", "PF00017")], ["location"])


def test_a_header_added_to_a_tools_table_lends_its_names():
    names = "uniprot entry about member from to"
    table = tsv([names.split(), ("Q1", "IPR000980", "SH2", "PF00017", 5, 80)])
    assert read_domains(file(table)).columns["domain"] == ["member"]


@pytest.mark.parametrize("query", [">Q1[a kinase]", ">Q1 a kinase [Homo sapiens]", "Q1[Q1]"])
def test_cd_search_ids_lose_their_title(query):
    names = ("Query", "Hit type", "PSSM-ID", "From", "To", "Accession")
    table = tsv([names, (f"Q#1 - {query}", "specific", 7, 5, 80, "pfam00017")])
    assert rows(read_domains(file(table))) == [("Q1", "PF00017", 5, 80)]


@pytest.mark.parametrize(
    ("names", "between", "within"),
    [
        ("contact type", "inter-chain", "intra-chain"),
        ("chain_a,chain_b", "A,C", "B,B"),
        ("type,chain1,chain2", "inter,A,A", "intra,A,A"),
        ("intrachain", "no", "yes"),
    ],
)
def test_a_contact_within_a_chain_is_not_one_between_chains(names, between, within):
    table = f"pfam1,pfam2,{names}\nPF00017,PF00018,{between}\nPF00017,PF00069,{within}\n"
    assert read_structures(file(table)).table["interchain"].tolist() == [True, False]


def test_structures_may_name_a_gene_before_each_domain():
    assert rows(read_structures(file("6714/PF00018\t2534/PF00017\n"))) == [
        ("PF00017", "PF00018", True)
    ]


def test_structures_by_other_ids_are_refused_with_the_columns_that_would_match():
    table = file("domain1,domain2,acc1,acc2\nSH2,SH3_1,PF00017,PF00018\n")
    with pytest.raises(InputError, match=r"None of its domains.*PF00017.*SH2.*domain_b=acc2"):
        read_network([(file("Q1,Q2\n"), file(DOMAINS))], structures=[table])


@pytest.mark.parametrize("score", ["pDockQ", "model_confidence", "mean pLDDT", "iptm+ptm"])
def test_predictions_with_another_score_do_not_pass_for_solved_pairs(score):
    table = file(f"protein_a,protein_b,{score}\nQ1,Q2,0.2\n")
    with pytest.raises(InputError, match="a predictor's scores"):
        read_structures(table)
    for name, evidence in [(score, "predicted"), ("none", "solved")]:
        with choosing({"iptm": name}):
            assert read_structures(table).table["evidence"].tolist() == [evidence]


def test_a_wrong_cell_of_a_vector_is_named_by_its_column():
    with pytest.raises(InputError, match="In column e1, 'high'"):
        read_embeddings(file("protein,e0,e1\nQ1,0.5,high\n"))


def test_sequences_need_no_header():
    assert rows(read_sequences(file("Q1\tMKVLA\nQ2\tMSTEW\n"))) == [
        ("Q1", "MKVLA"),
        ("Q2", "MSTEW"),
    ]


@pytest.mark.parametrize("dna", [CDS, CDS.lower(), CDS.replace("T", "U"), f"{CDS}RNN"])
def test_dna_is_refused_as_a_proteins_sequence(dna):
    with pytest.raises(InputError, match="line 3: 'Q2' looks like DNA or RNA"):
        read_sequences(file(f">Q1\nMKVLA\n>Q2\n{dna}\n"))


@pytest.mark.parametrize("protein", ["GATTACA", "GGAGAGGAGGAGAGGGAGGAGAGGAGAGGA"])
def test_a_short_peptide_or_a_plain_repeat_is_no_dna(protein):
    assert check_protein("Q1", protein) is None


@pytest.mark.parametrize(
    "source",
    [
        file('id,embedding\nQ1,"[0.5, -1.0]"\nQ2,"[2.0, 0.25]"\nQ3,\n'),
        file('length,ESM vector,protein\n9,"[ 0.5  -1. ]",Q1\n8,"[2.\n 0.25]",Q2\n'),
        file("who\twhat\nQ1\t[0.5, -1]\nQ2\t[2, 0.25]\n"),
        file("Q1\t[0.5, -1]\nQ2\t[2, 0.25]\n"),
        pd.DataFrame({"protein": ["Q1", "Q2"], "x": list(np.array([[0.5, -1], [2, 0.25]]))}),
    ],
    ids=["list", "numpy", "other names", "no header", "DataFrame"],
)
def test_a_vector_may_stand_in_one_cell(source):
    assert rows(read_embeddings(source)) == [("Q1", 0.5, -1), ("Q2", 2, 0.25)]


def test_vectors_of_different_lengths_are_refused():
    with pytest.raises(InputError, match="line 3: The vector of Q2 is not as long"):
        read_embeddings(file("protein\tvector\nQ1\t[1, 2]\nQ2\t[1, 2, 3]\n"))


def test_where_nothing_matches_the_message_names_the_column_that_would():
    pairs = read_pairs(file("Bait,Prey,Spec,PreyGene\nSRC,4885609,7,ABL1\nSRC,4503823,2,FYN\n"))
    known = {"SRC", "ABL1", "FYN"}.__contains__
    assert str(nothing_matches(pairs, ["protein_a", "protein_b"], known, "No row fits.")) == (
        "input: No row fits. Of Prey, taken for protein_b, 0% of the ids are known "
        "(not 4885609, 4503823). 100% of PreyGene would match: give `columns='protein_b=PreyGene'`."
    )


def test_a_name_in_a_further_screen_never_hides_the_protein_that_it_means():
    """KIN has a stray second record, and TWO names two unrelated products of one gene."""
    proteins = file("protein,name\nQ0,KIN\nQ1,KIN\nQ2,TWO\nQ3,TWO\nQ4,BAIT\n")
    domains = file(DOMAINS + "Q4,PF00001\n")
    further = file("bait,prey\nBAIT,KIN\nBAIT,TWO\n")
    first = file("Q1,Q2\nQ1,Q3\n")
    with choosing(sources={"interactions": first, "with.1.interactions": further}) as seen:
        tables = read_network([(first, domains), (further, domains)], proteins=proteins)
    assert tables.screens[1].interactions.to_numpy().tolist() == [["Q4", "Q1"]]
    assert left_out(seen.reads["with.1.interactions"]) == {"an id fits several proteins": 1}
    model = ppi.infer(first, domains, "association", with_=(further, domains), proteins=proteins)
    assert model.matcher.match("KIN") == "Q1"


def test_a_name_that_two_organisms_share_is_that_of_the_screens_own():
    proteins = file("protein,name\nQ1,CDC42\nQ2,BEM1\nH1,CDC42\nH2,PAK1\n")
    human = file("bait,prey\nCDC42,PAK1\n"), file("protein,domain\nH1,PF00017\nH2,PF00069\n")
    tables = read_network([(file("CDC42,BEM1\n"), file(DOMAINS)), human], proteins=proteins)
    assert [screen.interactions.to_numpy().tolist() for screen in tables.screens] == [
        [["Q1", "Q2"]],
        [["H1", "H2"]],
    ]
