"""Cytoscape's simple interaction format: a source, a kind of edge, and one or more targets."""

import re
from collections.abc import Iterator

from ppi.formats.options import ReadOptions
from ppi.formats.tables import Batch, Row, Table

_PHYSICAL = re.compile(
    r"pp|ppi|interacts([ _-]?with)?|in-complex-with|binds|binding|physical", re.IGNORECASE
)
_OTHER = re.compile(r"pd|pr|rc|cr|gl|pm|mp|dd|genetic|(controls|catalysis)-[a-z-]+", re.IGNORECASE)


def recognises(table: Table) -> bool:
    rows = (_cells(table, row) for row in table.sample)
    kinds = [cells[1] for cells in rows if len(cells) > 2]
    known = [kind for kind in kinds if _PHYSICAL.fullmatch(kind) or _OTHER.fullmatch(kind)]
    # Below a header, the same cells are a table's, whose later columns are not targets.
    is_headed = kinds and re.search("(?i)interaction|type|relation|kind|link|edge", kinds[0])
    return not is_headed and 2 * len(known) > len(kinds)


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    yield table.batch_of(_edges(table), {"protein_a": 0, "protein_b": 1})


def _cells(table: Table, row: Row) -> list[str]:
    """Lone nodes can hide from the table reader that spaces part the other lines."""
    return row.cells[0].split() or [""] if len(row.cells) == 1 else row.cells


def _edges(table: Table) -> Iterator[Row]:
    for row in table.rows():
        cells = _cells(table, row)
        if table.skip_comment(row):
            continue
        if len(cells) < 3:
            table.leave_out(row, "a node without an edge")
        elif not _PHYSICAL.fullmatch(cells[1]):
            table.leave_out(row, "not a protein-protein edge")
        else:
            yield from (Row(row.line, [cells[0], target]) for target in cells[2:] if target)
