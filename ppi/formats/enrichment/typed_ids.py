"""Ids as people type them: among bullets, quotes, remarks, a title and a total."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import TOTAL, matches
from ppi.formats.tables.header import usual_width
from ppi.formats.tables.table import Row, Table

_FOOTER = {
    "a total or a mean, not a gene": f"{TOTAL}(?:[:= ]|$)",
    "a remark, not a gene": r"^!|^[^:]* (?:are|were|was|is|the|of|from|with) [^:]*$",
}
_FOOTER_LINES = [re.compile(pattern) for pattern in _FOOTER.values()]
_BETWEEN_IDS = re.compile(r",?[\s;]+(?:and\s+)?|,$")  # A comma alone may be in an id: ADE5,7.
_BULLET_OR_REMARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+|\s\([^()]*\)(?=$|[\s,;])")
# As Python and R print a list.
_PRINTING = re.compile(r"""^(?:c\(|[\[({])?['"](?=.)|['"][\])}]?$""")
_WORDS = re.compile(r"\b[A-Z]?[a-z]+:? \w|\w [A-Z]?[a-z]+\b")


def below_title(table: Table) -> list[Row]:
    """The sample without the lines of prose at its top."""
    width = usual_width(table.sample)

    def is_title(row: Row) -> bool:
        return 1 in (width, len(row.cells)) and bool(_WORDS.search(bare(row).replace(" and ", ",")))

    below = list(dropwhile(is_title, table.sample))
    return table.sample if table.has_column_names or not below else below


def typed_ids(table: Table, after: int) -> Iterator[Row]:
    """A row for each id below line `after`, and each line of a footer whole."""
    for row in table.rows(after):
        if table.skip_comment(row):
            continue
        text = row.cells[0] if row.cells[0].isalnum() and len(row.cells) == 1 else bare(row)
        if text.isalnum() or any(footer.match(text) for footer in _FOOTER_LINES):
            yield Row(row.line, [text])
            continue
        for given in filter(None, _BETWEEN_IDS.split(text)):
            given = _PRINTING.sub("", given)
            yield Row(row.line, [given if re.search(r"[(\[]", given) else given.rstrip(")]}")])


def without_footer(genes: Batch) -> Batch:
    genes = genes.with_ids("gene")
    for reason, pattern in _FOOTER.items():
        genes = genes.drop(matches(genes.columns["gene"], pattern), reason)
    return genes


def bare(row: Row) -> str:
    """The line without its bullet and its remarks in brackets."""
    return _BULLET_OR_REMARK.sub("", " ".join(filter(None, row.cells)))
