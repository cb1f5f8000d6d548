"""Reading a list of protein variants, such as R175H, with or without their proteins."""

from functools import partial

from ppi.formats import Read, Source
from ppi.formats.tables import Header, find_header, open_table

_COLUMNS = {
    "change": ["(protein|aa|aminoacid)?changes?|hgvsp(short)?", "(mutation|variant|mutant)s?"],
    "protein": ["protein|uniprot(id)?|accession", "(hugo|gene)?symbol|gene(name)?"],
}
_header = partial(find_header, wanted=_COLUMNS, required=["change"])


def read_changes(source: Source) -> Read:
    """change, and protein if the file has it. Without a header, the protein comes first."""
    with open_table(source, "changes", _header) as table:
        if (header := _header(table)) is None:
            if (width := table.width) > 2:
                raise table.missing_columns("the columns protein and change", "protein", "change")
            header = Header(0, {"protein": 0, "change": 1} if width == 2 else {"change": 0})
        return table.result(header.gather(table, *header.columns).frame(), "table", "change")
