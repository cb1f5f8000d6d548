"""The order of a file's rows never changes how its columns are read."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppi.core.errors import InputError
from ppi.formats.domains import read_domains
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.enrichment.id_maps import read_id_map
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.interactions import read_interactions
from ppi.formats.tables.table import HEAD_ROWS
from tests.effort import cases
from tests.formats.samples import file, left_out, tsv

# A reader, its header, and what the last column may hold. The other cells follow from the row.
CASES = [
    (read_interactions, "protein_a protein_b class", ["1", "0", "2", "genetic", ""]),
    (read_interactions, "bait prey result", ["Positive", "Negative", "failed", "weak", "NA"]),
    (read_interactions, "source target weight", ["0.5", "1", "12", "high", ""]),
    (read_interactions, "bait prey label", ["1", "no", "first", "second", "third"]),
    (read_interactions, "bait prey type", ["pp", "pd", "1", "-1", "0"]),
    (read_interactions, "protein1 protein2 combined_score", ["1", "0.4", "900", "0"]),
    (read_interactions, "bait prey note", ["x", "a\tb", "a;b;c", "a b c"]),
    (read_domains, "protein other pfam", ["PF00001,PF00002", "PF00003", "NA", "[]", "SH2,PDZ"]),
    (read_domains, "protein other domain", ["PF00001 PF00002", "IPR000001", "kinase, N lobe"]),
    (read_matrix, "gene place s1 s2 extra", ["", "1.5", "kinase", "NA"]),
    (partial(read_gene_lists, statistics=True), "gene other logFC", ["1.5", "NA", "up"]),
    (read_id_map, "probe symbol about", ["", "x", "a description " * 4]),
]


def outcome(reader, header, records, delimiter):
    quoted = [[f'"{c}"' if delimiter in c else c for c in cells] for cells in [header, *records]]
    try:
        read = reader(file(tsv(quoted, delimiter)))
    except InputError:
        return "refused"
    table = read.table.reset_index(drop=reader is not read_matrix)
    return list(table.columns), sorted(map(str, table.to_numpy().tolist())), left_out(read)


@pytest.mark.parametrize(("reader", "names", "values"), CASES, ids=[case[1] for case in CASES])
@settings(max_examples=cases(12), deadline=None)
@given(data=st.data())
def test_rows_in_any_order_read_alike(reader, names, values, data):
    """One value fills more rows than a reader looks ahead, and a few others come after it."""
    header, cell = names.split(), st.sampled_from(values)
    cells = [data.draw(cell)] * (2 * HEAD_ROWS + 10) + data.draw(st.lists(cell, min_size=1))
    numbers = ["7", "2.5"] * (reader is read_matrix)
    records = [[f"A{n}", f"B{n}", *numbers, value] for n, value in enumerate(cells)]
    shuffled = data.draw(st.randoms(use_true_random=True)).sample(records, len(records))
    delimiter = data.draw(st.sampled_from("\t,;"))
    first, *others = (
        outcome(reader, header, order, delimiter) for order in (records, records[::-1], shuffled)
    )
    assert others == [first, first]
