"""Thousands separators and rows of totals, as spreadsheets leave them in any table."""

import pytest

from ppi.core.errors import InputError
from ppi.formats.domains import read_domains
from ppi.formats.embeddings import read_embeddings
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.interactions import read_interactions
from ppi.formats.proteins import read_proteins
from ppi.formats.tables import text
from tests.formats.samples import file, left_out, rows, tsv, workbook

TWO_WAYS = "decimal mark or a thousands separator"


@pytest.fixture(autouse=True)
def batches_of_a_few_rows(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 200)


def table_with(header, first, filler, last, delimiter):
    """The first and the last cell lie many batches apart, since long ids fill the blocks."""
    cells = [first, *[filler] * 150, last]
    return file(tsv([header, *([f"G{n:0400}", *row] for n, row in enumerate(cells))], delimiter))


def ends_of_matrix(first, filler, last, delimiter):
    source = table_with(
        ["gene", "a", "b"], *([cell] * 2 for cell in (first, filler, last)), delimiter
    )
    return read_matrix(source).table["b"].iloc[[0, -1]].tolist()


@pytest.mark.parametrize(
    ("cell", "filler", "other", "delimiter", "expected"),
    [
        ("1.000", "7", "1.234.567", ";", [1000, 1234567]),
        ("1.001", "7", "1.234,5", ";", [1001, 1234.5]),
        ("1,000", "7", "1,234,567", ";", [1000, 1234567]),
        ("1,234", "7", "0.5", "\t", [1234, 0.5]),
        ("1,234", "7", "0,5", "\t", [1.234, 0.5]),
        ("1.234", "7", "1.5e1", "\t", [1.234, 15]),
        ("1.000", "7.125", "12.500", "\t", [1, 12.5]),
        ("1,000", "7,125", "12,500", ";", [1, 12.5]),
    ],
)
def test_a_number_anywhere_settles_all(cell, filler, other, delimiter, expected):
    assert ends_of_matrix(cell, filler, other, delimiter) == expected
    assert ends_of_matrix(other, filler, cell, delimiter) == expected[::-1]


@pytest.mark.parametrize("delimiter", "\t;")
@pytest.mark.parametrize("cells", [("1.000", "250"), ("1,000", "250"), ("1.234", "0,5")])
def test_counts_that_nothing_settles_are_refused_in_any_order(cells, delimiter):
    for first, last in (cells, cells[::-1]):
        with pytest.raises(InputError, match=f"In column a, '{cells[0]}' .*{TWO_WAYS}"):
            ends_of_matrix(first, "0", last, delimiter)


def test_one_mark_cannot_be_both():
    for first, last in (("0.5", "1.234.567"), ("1.234.567", "0.5")):
        with pytest.raises(InputError, match=r"'1\.234\.567' parts its thousands"):
            ends_of_matrix(first, "7", last, "\t")


def test_a_workbook_has_no_separators():
    read = read_matrix(file(workbook([("gene", "a", "b"), ("x", 1.234, 7), ("y", 250, 3)])))
    assert read.table["a"].tolist() == [1.234, 250]


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    ("reader", "header", "beside"),
    [
        (read_domains, ["protein", "domain", "start", "end"], ["PF00001", 1]),
        (read_interactions, ["bait", "prey", "observed", "trials"], ["P1", 1]),
        (read_proteins, ["protein", "name", "length"], ["CYB2"]),
    ],
)
def test_whole_numbers_with_separators(reader, header, beside, mark):
    def ends(first, last):
        cells = ([*beside, cell.replace(".", mark)] for cell in (first, "80", last))
        return reader(table_with(header, *cells, ";")).table.iloc[[0, -1], -1].tolist()

    assert ends("1.000", "1.319") == [1000, 1319]
    assert ends("1.319", "1.000") == [1319, 1000]
    with pytest.raises(InputError, match=TWO_WAYS):
        ends("1.000", "319")


def test_a_strength_is_never_a_thousand():
    read = read_interactions(file("bait\tprey\tscore\nA1\tB1\t1,000\n"))
    assert rows(read) == [("A1", "B1", 1)]


@pytest.mark.parametrize("total", ["Total", "Grand Total", "MEAN:"])
@pytest.mark.parametrize(
    ("reader", "content"),
    [
        (read_embeddings, "protein,e0,e1\nSUM1,0.5,1\nMAX,1,2\n{},1.5,3\n"),
        (read_proteins, "protein,length\nSUM1,100\nMAX,160\n{},260\n"),
        (read_domains, "protein,domain\nSUM1,PF00001\nMAX,PF00010\n{},2\n"),
        (read_interactions, "bait,prey\nSUM1,HST1\nMAX,MYC\n{},2\n"),
    ],
)
def test_a_row_of_totals_is_no_protein(reader, content, total):
    read = reader(file(content.format(total)))
    assert read.table.iloc[:, 0].tolist() == ["SUM1", "MAX"]
    assert left_out(read) == {"a row of totals": 1}
