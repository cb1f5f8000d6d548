import gzip

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from ppi.core.errors import InputError
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.source import File

GENES, SAMPLES = ["NA", "007", "1e5"], ["S1", "S2", "S3"]
VALUES = [[1.5, -2, 30], [4, np.nan, 6.25], [7, 8, np.nan]]
ROWS = "NA\t1.5\t-2\t30\n007\t4\tNA\t6.25\n1e5\t7\t8\t\n"
CLEAN = "gene\tS1\tS2\tS3\n" + ROWS
SERIES = '!Series_title\t"A study"\n\n!Sample_geo_accession\t"S1"\t"S2"\t"S3"\n'
BEGIN, END = (
    '!series_matrix_table_begin\n"ID_REF"\t"S1"\t"S2"\t"S3"\n',
    "!series_matrix_table_end\n",
)


def with_cells(cells, before=""):
    """The rows, with further cells after each id."""
    return "".join(before + row.replace("\t", f"\t{cells}\t", 1) for row in ROWS.splitlines(True))


SPELLINGS = {
    "clean": CLEAN,
    "csv with a mark and CRLF": "\ufeff" + CLEAN.replace("\t", ",").replace("\n", "\r\n"),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "spaces": CLEAN.replace("8\t", "8\tNaN").replace("\t", "  "),
    "a title and empty rows": "My study\n\n# by me\n" + CLEAN.replace("\n", "\t\t\n\n"),
    "a commented header": "#" + CLEAN,
    "from R": CLEAN.removeprefix("gene\t").replace("8\t", "8\tNA"),
    "an empty first column": "".join(f"\t{row}" for row in CLEAN.splitlines(True)),
    "from pandas": CLEAN.removeprefix("gene"),
    "row numbers": "\t"
    + "".join(f"{n or ''}\t{r}".lstrip("\t") for n, r in enumerate(CLEAN.splitlines(True))),
    "annotations": "probe\tTitle\tEntrez ID\tS1\tS2\tS3\n" + with_cells("a kinase\t7157"),
    "a row of classes": "gene\tS1\tS2\tS3\nclass\tALL\tALL\tAML\n" + ROWS,
    "a row of totals": CLEAN + "Total\t12.5\t6\t36.25\n",
    "ids last": "S1,S2,S3,gene\n1.5,-2,30,NA\n4,,6.25,007\n7,8,,1e5\n",
    "joined files": CLEAN.replace("007", "gene\tS1\tS2\tS3\n007"),
    "an infinite value": CLEAN.replace("\tNA", "\t-Inf"),
    "a SOFT data set": "^DATASET = GDS1\n!dataset_title = a, b, c\n#S1 = one\n"
    "!dataset_table_begin\nID_REF\tIDENTIFIER\tS1\tS2\tS3\n"
    + with_cells("TP53")
    + "!dataset_table_end\n",
    "calls": "Gene Description,Gene Accession Number,S1,call,S2,call,S3,call\n"
    "a b,NA,1.5,A,-2,P,30,A\nc,007,4,A,,A,6.25,P\nd,1e5,7,M,8,P,,A\n",
    "geo": SERIES + BEGIN + ROWS.replace("\tNA", "\tnull") + END,
    "gct": "#1.2\n3\t3\nName\tDescription\tS1\tS2\tS3\n" + with_cells("na"),
    "gct with a title": "#1.2\n3\t3\nMy study\nName\tDescription\tS1\tS2\tS3\n" + with_cells("na"),
    "gct 1.3": "#1.3\n3\t3\t2\t1\nid\tx\ty\tS1\tS2\tS3\nage\tna\tna\t5\t6\t7\n"
    + with_cells("1\t2"),
    "res": "Description\tAccession\tS1\t\tS2\t\tS3\t\n\tfirst\t\tsecond\t\tthird\n3\n"
    "a\tNA\t1.5\tA\t-2\tP\t30\tA\nb\t007\t4\tA\t\tA\t6.25\tP\nc\t1e5\t7\tM\t8\tP\t\tA\n",
    "pcl": "YORF\tNAME\tGWEIGHT\tS1\tS2\tS3\nEWEIGHT\t\t\t1\t1\t1\n" + with_cells("\t1"),
    "cdt": "GID\tYORF\tNAME\tGWEIGHT\tS1\tS2\tS3\nAID\t\t\t\tARRY0X\tARRY2X\tARRY1X\n"
    + with_cells("a name\t1", before="GENE1X\t"),
}


def read(text, **options):
    return read_matrix(File("m.txt", text.encode()), **options)


def assert_is_the_matrix(table):
    assert (table.index.tolist(), table.columns.tolist()) == (GENES, SAMPLES)
    assert_array_equal(table, VALUES)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_the_same(spelling):
    assert_is_the_matrix(read(SPELLINGS[spelling]).table)


def test_frames_workbooks_parquet_and_gzip(tmp_path):
    frame = pd.DataFrame(VALUES, GENES, SAMPLES)
    frame.to_excel(tmp_path / "m.xlsx")
    frame.to_parquet(tmp_path / "m.parquet")
    zipped = File("m.gz", gzip.compress(CLEAN.encode()))
    for source in (frame, tmp_path / "m.xlsx", tmp_path / "m.parquet", zipped):
        assert_is_the_matrix(read_matrix(source).table)


@pytest.mark.parametrize("hint", [{"listed": SAMPLES}, {"genes": GENES}, {"samples_in_rows": True}])
def test_samples_in_rows(hint):
    text = pd.DataFrame(VALUES, GENES, SAMPLES).T.to_csv()
    assert_is_the_matrix(read(text, **hint).table)


def test_repeated_ids_and_names_are_kept_apart_and_counted():
    result = read("gene\ta\tb\ta\nx\t1\t2\t3\nx\t4\t5\t6\nx#2\t7\t8\t9\n\t0\t0\t0\n")
    assert result.table.index.tolist() == ["x", "x#3", "x#2"]
    assert result.table.columns.tolist() == ["a", "b", "a#2"]
    assert len(result.notes) == 2 and result.account.left_out["an id is missing"].count == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS, "line 1: The first row holds values"),
        ("S1\tS2\tS3\n1.5\t2\t3\n4.5\t5\t6\n", "gene ids in the first column"),
        (CLEAN.replace("6.25", "high"), "line 3: In column S3, 'high' is not a number"),
        (CLEAN.replace("6.25", "6\t25"), "line 3: The row has 5 cells"),
        (CLEAN.replace("S2", ""), "Column 3 has values but no name"),
        ("gene\tS1\tS2\n", "no rows"),
        ("TP53\nBRCA1\n", "a column for each sample"),
        ("sample\tlabel\nS1\ta\nS2\tb\nS3\ta\n", "no column of numbers"),
        (SERIES + BEGIN + END, "no table of values"),
        (SERIES + BEGIN + ROWS, "cut short"),
        (SERIES, "cut short"),
        (SPELLINGS["gct"].replace("3\t3", "9\t3", 1), "declares 9 genes, but has 3"),
        ("#1.2\nName\tDescription\tS1\n", "second line"),
    ],
)
def test_what_is_no_matrix_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_real_formats_agree(real_data):
    def table(name):
        return read_matrix(real_data / "formats" / name).table

    assert table("all_aml_train.head300.gct").equals(table("all_aml_train.head300.res"))
    assert table("spellman.cdt").equals(table("spellman.derived.pcl"))
    assert table("spellman.cdt").shape == (97, 60)
    assert table("GSE285754_series_matrix.txt.gz").shape == (757, 18)
    tidy = pd.read_csv(real_data / "expression/golub.tsv.gz", sep="\t", index_col=0, nrows=300)
    with_calls = table("data_set_ALL_AML_train.head300.csv")
    assert_array_equal(with_calls, tidy[[f"P{int(name):02}" for name in with_calls]])


@pytest.mark.parametrize("spelling", ["gct", "gct 1.3", "res", "pcl", "cdt", "geo"])
def test_a_title_and_a_column_of_remarks_change_nothing(spelling):
    rows = [line.split("\t") for line in SPELLINGS[spelling].splitlines()]
    for row in rows:
        if row[0] != "!Sample_geo_accession" and {"S1", '"S1"'} & set(row):
            row.append("Remarks")
        elif set(row[:2]) & set(GENES):
            row.append("checked")
    text = "My study\n\n" + "".join("\t".join(row) + "\n" for row in rows)
    assert_is_the_matrix(read(text).table)


@pytest.mark.parametrize(("spelling", "above"), [("gct", 2), ("res", 0), ("pcl", 0), ("cdt", 0)])
def test_columns_may_be_moved(spelling, above):
    lines = SPELLINGS[spelling].splitlines()
    cells = pd.Series(lines[above:]).str.split("\t", expand=True).fillna("")
    for seed in range(20):
        moved = cells.sample(frac=1, axis=1, random_state=seed)
        text = "\n".join([*lines[:above], *moved.agg("\t".join, axis=1)])
        assert_is_the_matrix(read(text).table.sort_index(axis=1))


@pytest.mark.parametrize(("lines", "length"), [(700, 10), (50, 100_000)])
def test_a_series_may_describe_itself_at_any_length(lines, length):
    protocol = "!Sample_protocol" + f"\t{'x' * length}" * 3 + "\n"
    assert_is_the_matrix(read(SERIES + protocol * lines + BEGIN + ROWS + END).table)


def test_a_gene_called_aid_is_kept():
    assert read("gene\ta\tb\nAID\t1\t2\nx\t3\t4\n").table.index.tolist() == ["AID", "x"]


def test_what_read_counters_write_beside_the_counts_is_left_out():
    counts = (
        "Geneid\tChr\tStrand\tLength\ta\tb\n__no_feature\t\t\t\t90\t80\nG1\t1;1\t+;+\t900\t1\t2\n"
    )
    result = read(counts + "N_unmapped\t\t\t\t70\t60\nG2\t2\t-\t800\t3\t4\n")
    assert result.table.to_dict("index") == {"G1": {"a": 1, "b": 2}, "G2": {"a": 3, "b": 4}}
    assert result.account.left_out["a count of reads in no gene"].count == 2


def test_a_column_of_words_is_known_however_late_they_start():
    text = "gene\tremark\ta\n" + "".join(f"g{n}\t{'odd' * (n > 700)}\t1\n" for n in range(705))
    assert read(text).table.columns.tolist() == ["a"]


def test_two_time_courses_may_have_the_same_times():
    table = read("GID\tUID\tNAME\tGWEIGHT\t0\t2\t0\t2\nGENE0X\tY1\tone\t1\t1\t2\t3\t4\n").table
    assert table.to_dict("index") == {"Y1": {"0": 1, "2": 2, "0#2": 3, "2#2": 4}}


def test_a_series_may_describe_itself_in_another_encoding():
    text = '!Series_summary\t"at 37 °C"\n' + SERIES + BEGIN + ROWS + END
    assert_is_the_matrix(read_matrix(File("m.txt", text.encode("latin-1"))).table)


@pytest.mark.parametrize("samples", [("S1", "s2", "S3"), ("S1, S2,S3",), ("S?",), ("3-5",)])
def test_samples_chooses_the_columns(samples):
    text = "gene\tpeptides\tS1\tS2\tS3\n" + with_cells("3;2")
    found = read(text, samples=samples)
    assert_is_the_matrix(found.table)
    assert found.reading().endswith(
        "Columns: gene; samples from S1, S2 and S3. Not read: peptides."
    )
    with pytest.raises(InputError, match=r"'3;2' is not a number.*`samples`"):
        read(text)
    with pytest.raises(InputError, match=r"'T\*' fits none of: 'gene', 'peptides'"):
        read(text, samples=("T*",))


def test_samples_chooses_rows_where_they_are_the_samples():
    text = pd.DataFrame([*np.transpose(VALUES), [0, 0, 0]], [*SAMPLES, "blank"], GENES).to_csv()
    assert_is_the_matrix(read(text, samples=("S*",), samples_in_rows=True).table)
