"""However a table was saved, it reads as a clean one does."""

import io
import os
import threading

import pandas as pd
import pytest

from ppi.core.errors import CancelledError, InputError
from ppi.core.runtime import Runtime
from ppi.formats.choices import choosing
from ppi.formats.domains import read_domains
from ppi.formats.interactions import read_interactions, read_pairs
from ppi.formats.proteins import read_proteins
from ppi.formats.source import File
from ppi.formats.structures import read_domain_pairs
from tests.formats.samples import file, gzipped, left_out, rows, tsv, workbook, zipped

TABLES = {
    read_interactions: [("protein_a", "protein_b", "score"), ("P1", "P2", 0.5), ("P2", "P3", 0.25)],
    read_pairs: [("protein_a", "protein_b"), ("P2", "P1"), ("P1", "P3"), ("P2", "P1")],
    read_domains: [("protein", "domain", "start", "end"), ("P1", "PF00001", 3, 1319),
                   ("P2", "PF00002", 1, 80)],
    read_proteins: [("protein", "name", "aliases", "description"), ("P1", "CYB2", "Y1|Y2", "b2"),
                    ("P2", "ACT1", "Y3", "Actin")],
    read_domain_pairs: [("domain_a", "domain_b"), ("PF00001", "PF00002"), ("PF00002", "PF00003")],
}  # fmt: skip


def parquet(records):
    stream = io.BytesIO()
    pd.DataFrame(records[1:], columns=records[0]).to_parquet(stream)
    return stream.getvalue()


def with_header(records, change):
    return tsv([map(change, records[0]), *records[1:]])


def as_r_writes(records):
    quoted = [[f'"{cell}"' if isinstance(cell, str) else cell for cell in row] for row in records]
    return tsv([quoted[0], *([f'"{n}"', *row] for n, row in enumerate(quoted[1:], 1))], " ")


SAVED = {
    "commas": lambda records: tsv(records, ","),
    "semicolons with decimal commas": lambda records: tsv(records, ";").replace(".", ","),
    "tabs with decimal commas": lambda records: tsv(records).replace(".", ","),
    "spaces": lambda records: tsv(records, " "),
    "aligned": lambda records: tsv(records, "    "),
    "BOM": lambda records: "\ufeff" + tsv(records, ","),
    "CRLF": lambda records: tsv(records).replace("\n", "\r\n"),
    "CR": lambda records: tsv(records).replace("\n", "\r"),
    "no last line end": lambda records: tsv(records).rstrip(),
    "gzip": lambda records: gzipped(tsv(records)),
    "zip from a Mac": lambda records: zipped({"a/t.txt": tsv(records), "__MACOSX/a/._t.txt": "x"}),
    "Excel": workbook,
    "Excel after a sheet of prose": lambda records: workbook([["The hits of our screen"]], records),
    "Excel after a Read me": lambda records: workbook(
        [["bait", "the tagged protein"]], records, first_title="Read me"
    ),
    "Excel below a title": lambda records: workbook([["Table S1"], [], *records], [["other"]]),
    "Parquet": parquet,
    "gzipped Parquet": lambda records: gzipped(parquet(records)),
    "title": lambda records: "Table S1, from the 2020 screen\n\n" + tsv(records, ","),
    "comments": lambda records: "# protein_a\tprotein_b\n# made today\n" + tsv(records),
    "empty rows": lambda records: tsv(records, ",").replace("\n", "\n\n,,\n  \n"),
    "trailing separators": lambda records: tsv(records).replace("\n", "\t\t\n"),
    "a remark beside a row": lambda records: workbook([*records[:-1], (*records[-1], "check")]),
    "padded": lambda records: tsv(records, " , "),
    "quoted": lambda records: tsv([[f'"{cell}"' for cell in row] for row in records], ","),
    "quoted and padded": lambda records: tsv([[f'"{c}"' for c in row] for row in records], ", "),
    "capitals": lambda records: with_header(records, str.upper),
    "words": lambda records: with_header(records, lambda name: name.replace("_", " ").title()),
    "commented header": lambda records: "#" + tsv(records),
    "reversed columns": lambda records: tsv(map(reversed, records)),
    "pandas' index": lambda records: pd.DataFrame(records[1:], columns=records[0]).to_csv(),
    "R's write.table": as_r_writes,
    "two files joined": lambda records: tsv([*records[:2], records[0], *records[2:]]),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("reader", TABLES, ids=lambda reader: reader.__name__)
def test_a_table_reads_the_same_however_it_was_saved(reader, save):
    assert rows(reader(file(save(TABLES[reader])))) == TABLES[reader][1:]


@pytest.mark.parametrize("reader", TABLES, ids=lambda reader: reader.__name__)
def test_a_dataframe_reads_as_its_file_does(reader):
    header, *records = TABLES[reader]
    frame = pd.DataFrame(records, columns=header)
    for source in (frame, frame.set_index(header[0]), frame.astype("category")):
        assert rows(reader(source)) == records


@pytest.mark.parametrize(
    "header",
    [
        "Protein 1\tProtein 2",
        "bait\tprey",
        "#node1\tnode2",
        "Interactor A\tInteractor B",
        "source\ttarget",
        "Gene1\tGene2",
        "V1\tV2",
        "a\tb",
    ],
)
def test_other_usual_column_names(header):
    assert rows(read_interactions(file(f"{header}\nP00001\tP00002\n"))) == [("P00001", "P00002")]


def test_rows_that_sorting_put_above_the_header_are_counted():
    read = read_interactions(file("P00001\tP00002\nprotein_a\tprotein_b\nQ00001\tQ00002\n"))
    assert left_out(read) == {"stands above the header": 1}


def test_accessions_are_preferred_to_symbols():
    text = "Symbol A,Symbol B,UniProt A,UniProt B\nTP53,MDM2,P04637,Q00987\n"
    assert rows(read_interactions(file(text))) == [("P04637", "Q00987")]


@pytest.mark.parametrize(
    "records",
    [
        [("P04637", "Q00987"), ("O15151", "P38398")],
        [("A", "B"), ("B", "C")],
        [("P1", "P2"), ("P3", "P4")],
        [("MYC", "MAX"), ("TP53", "MDM2")],
        [("dpp", "tkv"), ("wg", "fz")],
        [("protein1", "protein2"), ("protein2", "protein3")],
        [("7157", "4193"), ("672", "580")],
        [("P04637", "Q00987")],
        [("7", "8"), ("1", "2"), ("P1", "P2")],
    ],
)
def test_without_a_header_the_first_row_is_data(records):
    assert rows(read_interactions(file(tsv(records)))) == records


@pytest.mark.parametrize(
    "first", ["foo\tbar", "Left partner\tRight partner", "x1\tx2", "Table S1\tPairs"]
)
def test_a_first_row_that_may_be_either_gets_a_message(first):
    with pytest.raises(InputError, match=r"input, line 1: Cannot tell whether .* ids or column"):
        read_interactions(file(f"{first}\nP04637\tQ00987\n"))


@pytest.mark.parametrize("save", [tsv, lambda records: tsv(records, ","), workbook, parquet])
def test_ids_are_text_and_stay_as_typed(save):
    records = [("NA", "NaN"), ("None", "007"), ("1e5", "null"), ("TRUE", "1.10")]
    assert rows(read_interactions(file(save([("protein_a", "protein_b"), *records])))) == records


def test_numbers_that_a_workbook_or_frame_holds_as_ids_get_no_decimal_point():
    records = [("protein_a", "protein_b"), (7157, 4193.0)]
    assert rows(read_pairs(file(workbook(records)))) == [("7157", "4193")]
    assert rows(read_pairs(pd.DataFrame(records[1:]))) == [("7157", "4193")]


def test_accents_match_whichever_way_they_are_stored():
    assert rows(read_pairs(file("protein_a,protein_b\ne\u0301,\u00e9\n"))) == [("\u00e9", "\u00e9")]


def test_what_is_left_out_is_counted_with_examples():
    read = read_interactions(file("protein_a\tprotein_b\nA1\tB1\nC1\t\n# D1\tE1\n#N/A\tF1\n"))
    assert read.summary()["taken"] == 1
    assert left_out(read) == {"commented out with #": 1, "an id is missing": 2}
    assert read.account.left_out["an id is missing"].examples == ["line 3: C1", "line 5: #N/A F1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "input: The file is empty"),
        ("protein_a\tprotein_b\n", "input: It has no rows"),
        ("protein_b\tscore\nA\t0.5\n", "line 1: Expected .* protein_a and protein_b.*'score'"),
        ("protein_a\tprotein_b\nrow\tA\tB\n", "line 2: The row has 3 cells"),
        ("protein_a,protein_b,score\n\nA,B,0,5\n", "line 3: The row has 4 cells"),
        ("protein_a,protein_b,score\nA,B,0.5\n\nC,D,high\n", "line 4: .*'high' is not a number"),
        (workbook([[], [], ["bait", "prey", "score"], ["A", "B", "x"]]), "line 4: .*'x' is not"),
        ("protein_a,protein_b\nA,B\nC,Dé\n".encode("cp1252"), "line 3: This is not UTF-8"),
        ("protein_a,protein_b\nA,B\n".encode("utf-16"), "line 1: This is not UTF-8"),
        ("<!DOCTYPE html>\n<html>\n<body>Sign in, please</body>\n", "web page"),
        (gzipped("protein_a,protein_b\nA,B\n")[:-9], "damaged or cut short"),
        (zipped({"a.txt": "A B", "b.txt": "C D"}), r"2 files \(a.txt, b.txt\)"),
        (b"BZh91AY&SY", "neither gzip nor zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_an_error_names_the_file_the_line_and_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_interactions(file(content))


@pytest.mark.parametrize("name", ["absent", "."])
def test_a_message_never_shows_the_path_behind_a_name(tmp_path, name):
    with pytest.raises(InputError, match=r"^upload: Cannot open it") as raised:
        read_interactions(File("upload", tmp_path / name))
    assert str(tmp_path) not in str(raised.value)


def test_the_content_decides_and_not_the_name(tmp_path):
    path = tmp_path / "table.xlsx"
    path.write_bytes(gzipped(tsv(TABLES[read_pairs], ",")))
    assert rows(read_pairs(path)) == TABLES[read_pairs][1:]


@pytest.mark.parametrize("save", ["commas", "gzip", "zip from a Mac", "Excel", "Parquet"])
def test_a_pipe_can_be_read(tmp_path, save):
    os.mkfifo(pipe := tmp_path / "pipe")
    content = file(SAVED[save](TABLES[read_pairs])).content
    writer = threading.Thread(target=pipe.write_bytes, args=[content], daemon=True)
    writer.start()
    assert rows(read_pairs(pipe)) == TABLES[read_pairs][1:]


def test_reading_can_be_cancelled():
    runtime = Runtime()
    runtime.cancelled.set()
    with pytest.raises(CancelledError), choosing(runtime=runtime):
        read_pairs(file("A1 B1\n"))


def test_columns_that_are_not_read_may_hold_anything():
    frame = pd.DataFrame(
        {
            "protein_a": ["A1", "B2"],
            "protein_b": ["C3", "D4"],
            "bin": pd.cut([0.1, float("nan")], 2),
            "rare": pd.arrays.SparseArray([True, False]),
            "raw": [b"\xff", b"\xfe"],
        }
    )
    assert rows(read_pairs(frame)) == [("A1", "C3"), ("B2", "D4")]


def test_a_summary_names_the_file_in_utf_8_and_without_its_folder(tmp_path):
    path = tmp_path / os.fsdecode(b"d\xe9.tsv")
    path.write_text("bait\tprey\nA1\tB2\n")
    assert read_pairs(path).summary()["file"] == "d\ufffd.tsv"


def test_an_id_may_begin_with_the_mark_of_a_comment():
    found = read_pairs(file("#bait\tprey\n#1\tP2\n# P3\tP4\n#remark\nP5\t#6\n#bait\tprey\n"))
    assert rows(found) == [("#1", "P2"), ("P5", "#6")]
    assert left_out(found) == {"commented out with #": 1, "repeats the header": 1}


def test_bytes_that_are_not_utf_8_matter_only_where_they_are_used():
    text = "# at 37 °C\nbait,prey,note\nA1,B1,5 µg\nA2,B2,x\n"
    found = read_interactions(file(text.encode("latin-1")))
    assert rows(found) == [("A1", "B1"), ("A2", "B2")] and "Line 1 is not UTF-8" in found.notes[0]
    with pytest.raises(InputError, match="line 4: This is not UTF-8"):
        read_interactions(file(text.replace("B2", "Bµ").encode("latin-1")))
    with pytest.raises(InputError, match="line 1: This is not UTF-8"):
        read_interactions(file(text.encode("utf-16-le")))
