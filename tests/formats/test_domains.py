"""Domains, and the tables that describe proteins and domains."""

import pytest

from ppi.core.errors import InputError
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domain_pairs import read_domain_pairs
from ppi.formats.domains import read_domains
from ppi.formats.options import ReadOptions
from ppi.formats.proteins import read_proteins
from ppi.formats.sequences import read_sequences
from tests.formats import samples
from tests.formats.samples import UNIPROT_HEADERS, UNIPROT_ROWS, file, left_out, rows, tsv


def read(content, **options):
    return read_domains(file(content), ReadOptions(**options))


@pytest.mark.parametrize(
    ("database", "expected"),
    [
        (None, [("P1", "PF00069", 10, 200), ("P2", "PF00018", 5, 60)]),
        ("interpro", [("P1", "IPR000719", 10, 200), ("P1", "IPR000719", 12, 210)]),
        ("smart", [("P1", "SM00220", 12, 210)]),
    ],
)
def test_interproscan_gives_one_database_whatever_the_status(database, expected):
    found = read(samples.INTERPROSCAN, domain_database=database)
    assert (found.format, rows(found)) == ("interproscan", expected)
    assert sum(left_out(found).values()) == 4 - len(expected)


@pytest.mark.parametrize("program", ["hmmscan", "hmmsearch"])
def test_both_hmmer_tables_give_the_same_significant_hits(program):
    found = read(samples.domtblout(program))
    assert rows(found) == [("P00001", "PF00069", 10, 200), ("P2", "PF00018", 5, 60)]
    assert left_out(found) == {"the E-value is too high": 1}
    assert len(read(samples.domtblout(program), max_evalue=10).table) == 3


@pytest.mark.parametrize("program", ["hmmscan", "hmmsearch"])
@pytest.mark.parametrize("comments", [True, False])
def test_hmmer_models_without_accessions_go_by_name(program, comments):
    content = samples.domtblout(program).replace("PF00069.17", "-").replace("PF00018.3", "-")
    content = content if comments else content.replace("Program", "")
    assert read(content).table["domain"].tolist() == ["Pkinase", "SH3_1"]


@pytest.mark.parametrize(
    ("content", "format"),
    [
        (samples.PFAM_SCAN, "pfam"),
        (samples.PFAM_PROTEOME, "pfam"),
        (samples.PROTEIN2IPR, "protein2ipr"),
        ("P1 PF00858.19 10 200\nP2 pfam00018 5 60\n", "table"),
    ],
    ids=["pfam_scan", "proteome", "protein2ipr", "table"],
)
def test_accessions_come_without_version_and_with_positions(content, format):
    found = read(content)
    assert found.format == format
    assert rows(found) == [("P1", "PF00858", 10, 200), ("P2", "PF00018", 5, 60)]


@pytest.mark.parametrize("header", UNIPROT_HEADERS.values(), ids=UNIPROT_HEADERS)
def test_a_uniprot_export_gives_domains_names_and_aliases(header):
    export = tsv([header, *UNIPROT_ROWS])
    assert rows(read(export)) == [("P00001", "PF00001"), ("P00001", "PF00002")]
    assert left_out(read(export)) == {"no domain": 1}
    assert rows(read(export, domain_database="interpro")) == [("P00001", "IPR000001")]
    assert rows(read_proteins(file(export))) == [
        ("P00001", "HHT1", "YBR010W|HHT2|YNL031C|H3_YEAST", "Histone"),
        ("P00002", "", "YAL001C|B_YEAST", "Unknown, small"),
    ]


def test_an_export_without_domains_says_how_to_add_them():
    with pytest.raises(InputError, match=r"no pfam column.*Customize columns.*xref_pfam"):
        read("Entry\tLength\nP00001\t100\n")


@pytest.mark.parametrize(
    "content",
    [
        "protein\tdomains\nP1\tPF00001;PF00002;\n",
        "protein\tpfam\nP1\tPF00001, PF00002\nP2\t\n",
        "protein,domain\nP1,PF00001\nP1,IPR000001\nP1,PF00002\nP2,NA\n",
        'Entry\tPfam\nP1\t"PF00001; 7tm_1; 1.";"PF00002; 7tm_2; 2.";\n',
        "Gene stable ID,Pfam ID\nP1,PF00001\nP1,PF00002\n",
        "PF00001\tP1\nPF00002\tP1\n",
    ],
)
def test_plain_tables_of_lists_mixtures_and_gaps(content):
    assert rows(read(content)) == [("P1", "PF00001"), ("P1", "PF00002")]


def test_domains_may_have_any_names():
    content = "protein\tdomain\nP1\tkinase, N lobe\nP2\tNA\n"
    assert rows(read(content)) == [("P1", "kinase, N lobe"), ("P2", "NA")]


def test_a_domain_cannot_end_before_it_starts():
    with pytest.raises(InputError, match="line 2: The domain starts at 90, after its end"):
        read("protein,domain,start,end\nP1,PF00001,90,10\n")


@pytest.mark.parametrize("header", ["From\tTo", "From\tEntry"])
def test_uniprots_id_mapping_is_a_protein_table(header):
    found = read_proteins(file(f"{header}\nYAL001C\tP34111\n"))
    assert rows(found) == [("P34111", "", "YAL001C", "")]


def test_a_protein_on_several_rows_keeps_all_its_names():
    content = "protein,name,alias\nP1,CYB2,YML054C\nP1,CYB2,FCB2\nP2,ACT1,\n"
    assert rows(read_proteins(file(content))) == [
        ("P1", "CYB2", "YML054C|FCB2", ""),
        ("P2", "ACT1", "", ""),
    ]


@pytest.mark.parametrize("content", [samples.FASTA, "Entry\tSequence\nP00001\tMKVLAA\nB2\tMGG\n"])
def test_sequences(content):
    assert rows(read_sequences(file(content))) == [("P00001", "MKVLAA"), ("B2", "MGG")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("MKVLAA\n", "Expected FASTA"),
        (">A\nMK\n>A\nMG\n", "line 3: A is listed again with another sequence"),
        (">A\nMK%V\n", "line 1: .*'%', no amino acid"),
        (">\nMK\n", "line 1: .*no id"),
    ],
)
def test_bad_sequences(content, message):
    with pytest.raises(InputError, match=message):
        read_sequences(file(content))


def test_domain_names_and_clans():
    assert rows(read_domain_names(file(samples.PFAM_CLANS))) == [
        ("PF00001", "7tm_1", "7 transmembrane", "CL0192"),
        ("PF00008", "EGF", "EGF-like", ""),
    ]
    entries = "ENTRY_AC\tENTRY_TYPE\tENTRY_NAME\nIPR000001\tDomain\tKringle\n"
    assert rows(read_domain_names(file(entries))) == [("IPR000001", "Kringle", "", "")]


@pytest.mark.parametrize(
    ("content", "expected", "reason"),
    [
        (samples.THREE_DID, [("PF00069", "PF00134")], "not seen between two chains"),
        (
            samples.DOMINE,
            [("PF00001", "PF00002"), ("PF00004", "PF00004")],
            "predicted, and seen in no structure",
        ),
        (
            "domain_a,domain_b,interchain\nPF00001,PF00002,1\nPF00001,PF00003,0\n",
            [("PF00001", "PF00002")],
            "not seen between two chains",
        ),
    ],
    ids=["3did", "DOMINE", "table"],
)
def test_a_reference_holds_only_contacts_between_chains(content, expected, reason):
    found = read_domain_pairs(file(content))
    assert (rows(found), left_out(found)) == (expected, {reason: 1})
