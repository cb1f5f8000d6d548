import csv
import io

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from ppi.core.errors import InputError
from ppi.formats.interactions import read_pairs
from ppi.formats.tables import open_table, text
from tests.effort import cases
from tests.formats.samples import file, rows, tsv

COLUMNS = {"a": 0, "b": 1, "c": 2}


def batched(content, delimiter):
    with open_table(file(content)) as table:
        table.delimiter = delimiter
        return [
            (line, list(cells))
            for batch in table.batches(COLUMNS)
            for line, *cells in zip(
                batch.lines.tolist(), *(batch.text(key).to_pylist() for key in COLUMNS), strict=True
            )
        ]


@settings(max_examples=cases(100))
@given(
    st.lists(st.lists(st.text('ab,;\t" é\n', max_size=4), min_size=2, max_size=2), max_size=8),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([5, 40, 1000]),
)
def test_what_the_csv_module_writes_is_read_back(tails, delimiter, quoting, line_end, block_bytes):
    # A cell that holds what looks like a whole row is taken for two stray quotes.
    assume(not any("\n" in "".join(tail) and delimiter in "".join(tail) for tail in tails))
    records = [["id", *tail] for tail in tails]
    stream, lines = io.StringIO(), []
    writer = csv.writer(stream, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    for record in records:
        lines.append(stream.getvalue().count("\n") + 1)
        writer.writerow(record)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", block_bytes)
        found = batched(stream.getvalue(), delimiter)
    expected = [[cell.strip() for cell in record] for record in records]
    assert found == list(zip(lines, expected, strict=True))


@settings(max_examples=cases(300))
@given(st.text('ab#,\t"  \n\né', max_size=30), st.sampled_from("\t, "))
@example('"a"\t', ",")
def test_the_fast_path_agrees_with_splitting_line_by_line(content, delimiter):
    with open_table(file(content)) as table:
        table.delimiter = delimiter
        rows = [row for row in table.rows() if not row.is_comment]
    assert batched(content, delimiter) == [(row.line, [*map(row.cell, range(3))]) for row in rows]


def test_stray_quotes_do_not_swallow_rows():
    content = 'A\t"5 prime\tx\nB\tplain\ty\nC\t3 prime"\tz\n'
    assert [cells[0] for _, cells in batched(content, "\t")] == ["A", "B", "C"]


def test_a_quoted_cell_may_hold_delimiters_and_line_breaks():
    content = 'A,B,"weak, but\nseen in 1, 2, 3 and 4"\nC,D,x\n'
    assert batched(content, ",") == [
        (1, ["A", "B", "weak, but\nseen in 1, 2, 3 and 4"]),
        (3, ["C", "D", "x"]),
    ]


def numbers(cells, delimiter="\t"):
    with open_table(file(tsv([("id", cell) for cell in cells], delimiter))) as table:
        table.delimiter = delimiter
        return table.gather(table.batches({"value": 1})).numbers("value")


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        (["1.5", " -2e-3 ", "+3", "−4"], "\t", [1.5, -0.002, 3, -4]),
        (["NA", "", "null", "#N/A", "NaN", "1"], "\t", [np.nan] * 5 + [1]),
        (["0,5", "1,234", "7"], "\t", [0.5, 1.234, 7]),
        (["1,234"], ";", [1.234]),
        (["1,234", "0.5"], "\t", [1234, 0.5]),
        (["1,234.5", "1,234,567"], "\t", [1234.5, 1234567]),
        (["1.234,5", "2.500", "0,5"], ";", [1234.5, 2500, 0.5]),
        (["1 234,5"], ";", [1234.5]),
        (['"0,5"'], ",", [0.5]),
    ],
)
def test_numbers_as_people_write_them(cells, delimiter, expected):
    np.testing.assert_array_equal(numbers(cells, delimiter), expected)


@pytest.mark.parametrize("cells", [["7", "1,234"], ["0,5", "1.234"]])
def test_a_number_that_reads_two_ways_is_not_guessed(cells):
    with pytest.raises(InputError, match=r"line 2: .*decimal mark or a thousands separator"):
        numbers(cells)


@pytest.mark.parametrize("mark", ".,")
def test_a_wide_matrix_reads_exactly_across_blocks(monkeypatch, mark):
    monkeypatch.setattr(text, "BLOCK_BYTES", 50_000)
    values = np.random.default_rng(0).normal(size=(300, 400))
    content = tsv([f"g{n}", *row] for n, row in enumerate(values.tolist())).replace(".", mark)
    columns = {f"s{n}": n + 1 for n in range(400)}
    with open_table(file(content)) as table:
        found = np.vstack([batch.matrix(list(columns)) for batch in table.batches(columns)])
    np.testing.assert_array_equal(found, values)


def test_blocks_after_the_first_are_decoded_where_they_are_used(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 100)
    top = b"bait,prey,note\n" + b"A1,B1,x\n" * 60
    assert rows(read_pairs(file(top + b"A2,B2,5 \xb5g\n")))[-1] == ("A2", "B2")
    assert rows(read_pairs(file(top + "A2,e\u0301,x\n".encode())))[-1] == ("A2", "\u00e9")
    with pytest.raises(InputError, match="line 62: This is not UTF-8"):
        read_pairs(file(top + b"A2,B\xb5,x\n"))
