"""Columns and sheets that the user names, for every kind of table and by every interface."""

import io

import pandas as pd
import pytest

import ppi
from ppi.core.errors import InputError
from ppi.formats.choices import choosing
from ppi.formats.domain_names import read_domain_names
from ppi.formats.domains import read_domains
from ppi.formats.enrichment.annotations import read_annotations
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.enrichment.gene_sets import read_gene_sets
from ppi.formats.enrichment.id_maps import read_id_map
from ppi.formats.expression.labels import read_labelled
from ppi.formats.interactions import read_interactions, read_pairs
from ppi.formats.proteins import read_proteins
from ppi.formats.sequences import read_sequences
from ppi.formats.structures import read_domain_pairs
from tests.formats.samples import BIOGRID, file, mitab, rows, tsv

ODD = [("run", "Col. two", "Col. three", "q"), ("r1", "AAA", "CCC", 0.5), ("r2", "DDD", "EEE", 1)]
READERS = {
    read_pairs: ("protein_a", "protein_b"),
    read_interactions: ("protein_a", "protein_b"),
    read_domains: ("protein", "domain"),
    read_domain_pairs: ("domain_a", "domain_b"),
    read_domain_names: ("domain", "name"),
    read_proteins: ("protein", "name"),
    read_sequences: ("protein", "sequence"),
    read_gene_sets: ("set", "gene"),
    read_annotations: ("gene", "term"),
    read_gene_lists: ("gene", "list"),
}


def book(**sheets):
    with pd.ExcelWriter(stream := io.BytesIO()) as writer:
        for name, records in sheets.items():
            pd.DataFrame(records).to_excel(writer, sheet_name=name, header=False, index=False)
    return file(stream.getvalue(), "book.xlsx")


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader.__name__)
def test_every_reader_takes_the_columns_that_it_is_told(reader):
    first, second = READERS[reader]
    for source in (file(tsv(ODD, ",")), pd.DataFrame(ODD[1:], columns=ODD[0])):
        with choosing(f"{first}=col three,{second}=Col. two"):
            assert [row[:2] for row in rows(reader(source))] == [("CCC", "AAA"), ("EEE", "DDD")]


def test_numbers_name_the_columns_of_a_table_without_a_header():
    with choosing({"protein_a": 3, "protein_b": 2, "strength": 4}):
        found = read_interactions(file(tsv(ODD[1:])))
    assert rows(found) == [("CCC", "AAA", 0.5), ("EEE", "DDD", 1)]
    with choosing("gene=2"):
        assert rows(read_gene_lists(file(tsv(ODD[1:])))) == [("AAA",), ("DDD",)]
    with pytest.raises(InputError, match="Cannot tell"), choosing("protein_a=2,protein_b=3"):
        read_interactions(file(tsv(ODD)))


def test_a_choice_comes_before_a_usual_name_and_none_reads_no_column():
    text = "bait,prey,Gene B,label,type\nP1,P2,G2,0,genetic\n"
    with choosing("protein_b=Gene B,label=none,kind=none"):
        assert rows(read_interactions(file(text))) == [("P1", "G2")]


def test_database_formats_obey_too():
    with choosing("protein_a=Official Symbol Interactor A,protein_b=Official Symbol Interactor B"):
        assert rows(read_interactions(file(BIOGRID)))[0] == ("A1", "B1")
    with choosing("protein_b=4"):
        found = read_interactions(file(mitab("uniprotkb:P00001", "a:b", c4="entrez:7")))
    assert rows(found) == [("P00001", "7")]


def test_a_matrix_its_labels_and_an_id_map():
    matrix = file("probe\tHUGO name\ts1\ts2\n1_at\tTP53\t1\t2\n2_at\tMYC\t3\t4\n")
    labels = file("sample\tchip\tlabel\tarm\ns2\ts1\tx\tdrug\ns1\ts2\ty\tplacebo\n")
    with choosing("gene=HUGO name,sample=chip,label=arm"):
        found = read_labelled(matrix, labels)
    assert found.matrix.to_dict("index") == {"TP53": {"s1": 1, "s2": 2}, "MYC": {"s1": 3, "s2": 4}}
    assert found.labels.to_dict() == {"s1": "drug", "s2": "placebo"}
    with choosing("from=Col. two,to=run"):
        assert rows(read_id_map(file(tsv(ODD)))) == [("r1", "AAA"), ("r2", "DDD")]


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        (tsv(ODD), "", r"found 'run', 'Col. two', .*`columns='protein_a=NAME,protein_b=NAME'`"),
        ("bait,prey,p\nA1,B1,0.5\n", "strength=pp", "strength=pp fits no .*'bait', 'prey', 'p'"),
        ("bait,prey,p\nA1,B1,0.5\n", "strenght=p", "fits no input.*told its protein_a, .*strength"),
        ("A pp B\n", "strength=3", "fits no input"),
        ("bait,prey\nA1,B1\n", "protein_a", "entries such as protein_a=AD"),
        ("bait,prey\nA1,B1\n", "label=a,label=b", "two columns for label"),
        ("bait,prey\nA1,B1\n", "protein_a=prey,protein_b=prey", "protein_a and protein_b the same"),
    ],
)
def test_a_choice_that_is_missing_or_cannot_hold_is_an_error(content, columns, message):
    with pytest.raises(InputError, match=message), choosing(columns):
        read_interactions(file(content))


PAIRS = [("bait", "prey"), ("P1", "P2")]
OTHER_PAIRS = [("bait", "prey"), ("P1", "P3")]
DOMAINS = [("protein", "domain"), ("P1", "PF00001"), ("P2", "PF00002"), ("P3", "PF00003")]


def test_of_a_workbook_the_only_sheet_with_the_columns_is_read():
    source = book(Primers=[("F1", "ACGT"), ("F2", "TTGA")], Domains=DOMAINS, Hits=PAIRS)
    assert rows(read_interactions(source)) == PAIRS[1:]
    assert rows(read_domains(source)) == DOMAINS[1:]


def test_of_several_such_sheets_the_user_chooses():
    source = book(One=PAIRS, Two=OTHER_PAIRS, Bare=[("P00008", "P00009")])
    with pytest.raises(InputError, match=r"'One', 'Two'. Choose one, as in `sheet='One'`"):
        read_interactions(source)
    with choosing(sheet="bare"):
        assert rows(read_interactions(source)) == [("P00008", "P00009")]
    with (
        pytest.raises(InputError, match=r"'Three'.* 'One', 'Two', 'Bare'"),
        choosing(sheet="Three"),
    ):
        read_interactions(source)
    with pytest.raises(InputError, match="No input is a workbook"), choosing(sheet="One"):
        read_interactions(file(tsv(PAIRS)))


def test_where_no_sheet_names_its_columns_the_user_chooses():
    source = book(Notes=[("The hits of our screen",)], Bare=[("P00008", "P00009")])
    with pytest.raises(InputError, match=r"'Notes', 'Bare'. Choose one"):
        read_interactions(source)


@pytest.mark.parametrize(
    "terms",
    [[("gene", "term"), ("7157", "GO:0000001")], [(9606, 7157, "GO:0000001", "IDA", "enables")]],
    ids=["table", "gene2go"],
)
def test_annotations_find_their_sheet(terms):
    source = book(Notes=[("What we found",)], Terms=terms)
    assert rows(read_annotations(source)) == [("7157", "GO:0000001")]


def test_domain_names_find_their_sheet():
    source = book(Hits=PAIRS, Names=[("PF00017", "SH2")])
    assert rows(read_domain_names(source)) == [("PF00017", "SH2", "", "")]


def test_labels_and_matrix_find_their_sheets_in_one_workbook():
    values = [("gene", "s1", "s2"), ("TP53", 1, 2), ("MYC", 3, 4)]
    source = book(A=[("sample", "label", "age"), ("s1", "x", 50), ("s2", "y", 60)], B=values)
    found = read_labelled(source, source)
    assert (found.matrix.shape, found.labels.tolist()) == ((2, 2), ["x", "y"])


def test_python_the_command_and_a_server_agree(tmp_path, client, run_ppi):
    odd = [("x", "y", "p"), ("P1", "P3", 0.9), ("P1", "P2", 0.1)]
    path = tmp_path / "book.xlsx"
    path.write_bytes(book(One=odd[:1] + odd[2:], Two=odd, Domains=DOMAINS).content)
    columns = {"protein_a": "x", "protein_b": "y", "interactions.strength": "p"}
    options = {"method": "association", "min_score": 0.5, "columns": columns, "sheet": "Two"}
    here, there = ppi.infer(path, path, **options), client.infer(path, path, **options)
    for table in (here.domain_pairs, there.table):
        assert table[["domain_a", "domain_b"]].to_numpy().tolist() == [["PF00001", "PF00003"]]
    flags = ["--method", "association", "--columns", "protein_a=x,protein_b=y"]
    assert "PF00003" in run_ppi("infer", path, path, *flags, "--sheet", "Two").stdout
    assert "--sheet interactions=One" in run_ppi("infer", path, path, *flags).stderr
