"""Domains, and the tables that describe proteins and domains."""

import pandas as pd
import pytest

from ppi.core.errors import InputError
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domains
from ppi.formats.options import ReadOptions
from ppi.formats.proteins import read_proteins
from ppi.formats.sequences import read_sequences
from ppi.formats.structures import read_domain_pairs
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


def test_fasta_that_pandas_has_read_as_one_column():
    lines = pd.DataFrame({">A1": ["MKV", "LAA", ">B2", "MGG"]})
    assert rows(read_sequences(lines)) == [("A1", "MKVLAA"), ("B2", "MGG")]


def test_a_sequence_ends_at_its_first_stop():
    found = read_sequences(file(">A\nMKT*LL\nV*\n>B\nMK**\n"))
    assert rows(found) == [("A", "MKT"), ("B", "MK")]
    assert left_out(found) == {"residues after a stop (*)": 1}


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


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("['PF00001', 'PF00002']", ["PF00001", "PF00002"]),
        ('c("SH2", "kinase, N lobe")', ["SH2", "kinase, N lobe"]),
        ("PF00001,PF00002", ["PF00001", "PF00002"]),
        ("SH2,PDZ", ["SH2", "PDZ"]),
        ("1,2-dioxygenase", ["1,2-dioxygenase"]),
    ],
)
def test_a_list_is_split_whatever_the_other_rows_hold(cell, expected):
    found = read(f"protein\tdomain\nP1\t{cell}\nP2\t[]\nP3\tcharacter(0)\nP4\tsome, other\n")
    assert found.table["domain"].tolist() == [*expected, "some, other"]
    assert left_out(found) == {"no domain": 2}


def test_each_of_biomarts_databases_has_its_own_positions():
    names = "hgnc_symbol,interpro,interpro_start,interpro_end,pfam,pfam_start,pfam_end"
    text = f"{names}\nSRC,IPR000980,1,99,PF00017,10,80\n"
    assert rows(read(text)) == [("SRC", "PF00017", 10, 80)]
    assert rows(read(text, domain_database="interpro")) == [("SRC", "IPR000980", 1, 99)]
    assert rows(read(text.replace("pfam_", "smart_"))) == [("SRC", "PF00017")]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("SH3_1,SH2", [("P1", "SH3_1"), ("P1", "SH2")]),
        ("SH3_1_5_60,SH2_70_150", [("P1", "SH3_1", 5, 60), ("P1", "SH2", 70, 150)]),
    ],
)
def test_eggnog_mapper(cell, expected):
    text = f"## emapper\n#query\tseed_ortholog\tPFAMs\nP1\t1.A\t{cell}\nP2\t1.B\t-\n## 2 queries\n"
    assert rows(read(text)) == rows(read(text, domain_database="pfam")) == expected


def test_cd_search():
    query = "Q#1 - >sp|P00001|A_YEAST A kinase"
    hits = [("specific", "pfam00069"), ("superfamily", "cl21453"), ("specific", "smart00220")]
    records = [(query, kind, 1, 10, 200, accession) for kind, accession in hits]
    text = tsv([("Query", "Hit type", "PSSM-ID", "From", "To", "Accession"), *records])
    assert rows(read(text)) == [("P00001", "PF00069", 10, 200)]
    assert rows(read(text, domain_database="smart")) == [("P00001", "SM00220", 10, 200)]


def test_a_pfam_scan_row_without_its_accession_is_counted():
    found = read(samples.PFAM_SCAN.replace("PF00018.3", ""))
    assert found.account.left_out["no accession"].examples == ["line 5: P2 SH3_1"]


def hit(family, bits, start, end, model_length=None):
    span = model_length or end - start + 1
    scores, places = f"1e-9 50 0 1 1 1e-9 1e-9 {bits} 0", f"1 {span} {start} {end} 1 {end}"
    return f"F{family} PF0000{family}.1 {span} P1 - 900 {scores} {places} 0.9 -\n"


@pytest.mark.parametrize(
    ("hits", "clans", "kept"),
    [
        ([(1, 50, 10, 200), (2, 90, 20, 210)], None, [2]),
        ([(1, 90, 10, 100), (2, 50, 95, 200)], None, [1, 2]),
        ([(1, 90, 10, 400, 280), (2, 50, 100, 200)], None, [1, 2]),  # within an insertion
        ([(1, 90, 10, 100), (2, 50, 95, 200)], ["CL0001", "CL0001"], [1]),
        ([(1, 50, 10, 200), (2, 90, 20, 210)], ["CL0001", "CL0002"], [1, 2]),
        ([(1, 50, 10, 200), (2, 90, 20, 210)], ["", "CL0002"], [1, 2]),
        ([(1, 90, 10, 45), (1, 50, 43, 80)], ["CL0001", ""], [1, 1]),  # repeats
        ([(1, 90, 10, 99), (2, 50, 90, 200), (1, 20, 190, 280)], ["CL0001", "CL0001"], [1, 1]),
    ],
)
def test_of_overlapping_hits_of_one_clan_the_best_stays(hits, clans, kept):
    names = clans and pd.DataFrame({"domain": ["PF00001", "PF00002"], "name": "", "clan": clans})
    source = file("".join(hit(*each) for each in hits))
    found = read_domains(source, domain_names=names)
    assert found.table["domain"].tolist() == [f"PF0000{family}" for family in kept]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("SH2 PF00017.1 P1 - 1e-9 50 0 1e-9 49 0 1.1 1 0 0 1 1 1 1 SH2\n", "--tblout.*--domtblout"),
        ('<?xml version="1.0"?>\n<results interproscan-version="5">\n', "InterProScan's XML.*TSV"),
        ('{\n "interproscan-version": "5",\n "results": []}\n', "InterProScan's.*JSON.*TSV"),
        ("##gff-version 3\n##interproscan-version 5\nP1\t.\tx\t1\t9\n", "GFF3.*TSV"),
        ('<?xml version="1.0"?>\n<graphml>\n', "GraphML.*SIF"),
    ],
)
def test_a_format_that_is_not_read_is_named_with_the_way_out(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
