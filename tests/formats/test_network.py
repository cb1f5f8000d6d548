import json
from types import SimpleNamespace

import pytest

from benchmarks.networks import one_screen
from ppi.core.errors import InputError
from ppi.formats import domains
from ppi.formats.choices import choosing
from ppi.formats.network import read_network
from ppi.formats.tables import text
from tests.formats.samples import STRING, UNIPROT_HEADERS, UNIPROT_ROWS, file, tsv

DOMAINS = "protein,domain\nP00001,PF00001\nP00002,PF00002\nP00003,PF00003\n"
PROTEINS = """\
protein,name,aliases
P00001,CDC28,YBR160W|SHARED
P00002,CLN2,YPL256C|SHARED
P00003,CLB2,YPR119W|CLN2
"""


def read(interactions, domains=DOMAINS, **others):
    files = {role: file(content, role) for role, content in others.items()}
    with choosing() as seen:
        tables = read_network([(file(interactions, "network"), file(domains, "domains"))], **files)
    return SimpleNamespace(**tables._asdict(), reads=seen.reads)


def listed(frame):
    return list(frame.itertuples(index=False, name=None))


def test_both_directions_and_repeats_are_one_interaction():
    tables = read("a,b,score\nP00001,P00002,0.2\nP00002,P00001,0.7\nP00001,P00002,0.2\n")
    merged = one_screen(tables.screens[0].interactions, tables.screens[0].domains).listed
    assert merged.strength.tolist() == [0.7]


def test_namespaces_meet_through_names_and_aliases():
    tables = read("bait,prey\nYBR160W,cln2\nypr119w,SHARED\n", proteins=PROTEINS)
    assert listed(tables.screens[0].interactions) == [("P00001", "P00002")]
    assert "SHARED may be P00001 or P00002" in " ".join(tables.reads["interactions"].notes)
    assert json.loads(json.dumps(tables.reads["interactions"].summary()))["taken"] == 1


def test_preys_that_match_nothing_get_the_column_that_would():
    pulldown = "Bait,Prey,PreyGene\nYBR160W,13027640,cln2\nYBR160W,4506341,ypr119w\n"
    with pytest.raises(InputError, match="columns='protein_b=PreyGene'"):
        read(pulldown, proteins=PROTEINS)


def test_everything_takes_the_domain_files_ids():
    tables = read(
        "P00001 P00002\n",
        "YBR160W PF00001\nYPL256C PF00002\n",
        proteins=PROTEINS,
        sequences=">sp|P00001|CDK1_YEAST\nMSG\n",
    )
    assert listed(tables.screens[0].interactions) == [("YBR160W", "YPL256C")]
    assert listed(tables.side_tables["sequences"]) == [("YBR160W", "MSG")]
    assert tables.side_tables["proteins"].loc[0, "protein"] == "YBR160W"
    assert "P00001" in tables.side_tables["proteins"].loc[0, "aliases"]


def test_namespaces_that_do_not_meet_get_the_match_rate_and_examples():
    with pytest.raises(
        InputError, match=r"0 of its 2 proteins \(0%\).*YBR160W.*P00001.*`proteins`"
    ):
        read("YBR160W YPL256C\n")


def test_a_few_accidental_matches_are_no_better():
    network = tsv((f"YAL00{n}C", f"YBL00{n}W") for n in range(9)) + "P00001\tP00002\n"
    with pytest.raises(InputError, match=r"Too few proteins in common: 2 of its 20 proteins \(10%"):
        read(network)


def test_a_small_overlap_in_one_namespace_is_only_noted():
    network = tsv((f"Q0000{n}", f"Q1000{n}") for n in range(9)) + "P00001\tP00002\n"
    assert "Only 2 of its 20 proteins" in read(network).reads["interactions"].notes[0]


def test_a_prefix_that_only_one_file_keeps_does_not_matter():
    tables = read(STRING, "protein,domain\n4932.YA,PF00001\n4932.YB,PF00002\n")
    assert listed(tables.screens[0].interactions)[0] == ("4932.YA", "4932.YB", 0.85)


def test_isoforms_and_chains_have_their_own_domains_or_else_their_parents():
    tables = read("P00001-2 P00002-2\nP00003-PRO_1 P00001\n", DOMAINS + "P00002-2,PF00009\n")
    of = tables.screens[0].domains.groupby("protein")["domain"].agg(list)
    assert of[["P00001-2", "P00002-2", "P00003-PRO_1"]].tolist() == [
        ["PF00001"],
        ["PF00009"],
        ["PF00003"],
    ]


def test_a_uniprot_export_serves_as_the_protein_table():
    tables = read("YNL031C hht1\n", tsv([UNIPROT_HEADERS["new"], *UNIPROT_ROWS]))
    assert listed(tables.screens[0].interactions) == [("P00001", "P00001")]
    assert tables.side_tables["proteins"]["name"].tolist() == ["HHT1", ""]


@pytest.mark.parametrize(("limit", "proteins"), [(100, 2), (10_000, 2000)])
def test_only_a_huge_domain_file_is_cut_to_the_network(monkeypatch, limit, proteins):
    monkeypatch.setattr(domains, "MAX_UNFILTERED_ROWS", limit)
    monkeypatch.setattr(text, "BLOCK_BYTES", 2000)
    content = tsv((f"P{n:05d}", "IPR000001", "Kringle", "PF00051", 1, 80) for n in range(2000))
    tables = read("P00001 P01999-2\n", content)
    account = tables.reads["domains"].account
    assert account.taken == proteins
    assert sum(omission.count for omission in account.left_out.values()) == 2000 - proteins
    assert {"P00001", "P01999-2"} <= set(tables.screens[0].domains["protein"])


def test_a_side_table_of_other_proteins_is_refused_with_examples():
    with pytest.raises(InputError, match=r"embeddings: None of its proteins.*P00001.*Q9"):
        read("P00001 P00002\n", embeddings="protein,e0,e1\nQ9,0.5,1\nQ8,1,0.5\n")
