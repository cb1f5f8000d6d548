"""Reading proteins that were purified together: one list, a table of complexes, or a pull-down."""

from dataclasses import replace

import pyarrow.compute as pc

from ppi.formats import Read, Source
from ppi.formats.enrichment.gene_lists import gene_lists
from ppi.formats.pulldowns import pulldown, pulldown_header
from ppi.formats.tables import Header, Table, find_header, open_table

# The Complex Portal's names come first, then CORUM's.
_MEMBERS = [
    *("expandedparticipantlist", "identifiers.*moleculesincomplex", "subunitsuniprotids?"),
    "(member|subunit|component)(id|name)?s?",
]
_COLUMNS = {
    "protein": [*_MEMBERS, "(protein|uniprot|accession|gene)(id|name|symbol)?s?"],
    "complex": ["complex(ac|id)?", "complexname|recommendedname"],
}
# Numbers of copies, as in P12345(2), and all but the first of [P12345,P67890], which take turns.
_COPIES_OR_PARALOGUES = r"\(\d*\)|\[|,[^\[\]|]*\]|\]"
_NO_PROTEIN = r"^(?:CHEBI:|URS\w{10}|EBI-\d|CPX-\d)"


def read_purified(source: Source, has_bait: bool = False, cut: float | None = None) -> Read:
    """A pull-down as `pulldown` gives it, or the column protein, and complex if there are several.
    `has_bait` says that the user has named a bait, so that even a bare list holds preys."""

    def fits(sheet: Table) -> Header | None:
        return pulldown_header(sheet, has_bait) or find_header(sheet, _COLUMNS, ["protein"])

    with open_table(source, "members", fits) as table:
        if header := pulldown_header(table, has_bait):
            return pulldown(table, header, cut)
        if cut is not None or find_header(table, {"bait": ["baits?"]}, ["bait"]):
            raise table.missing_columns("a pull-down, with a column of preys", "prey")
        if header := _members_header(table):
            return _complexes(table, header)
        read = gene_lists(table)
    names = {"gene": "prey" if has_bait else "protein", "list": "complex"}
    columns = {names[role]: taken for role, taken in read.columns.items() if role in names}
    return replace(read, table=read.table.rename(columns=names), columns=columns, unit="protein")


def _members_header(table: Table) -> Header | None:
    several = find_header(table, _COLUMNS, list(_COLUMNS))
    return several or find_header(table, {"protein": _MEMBERS}, ["protein"])


def _complexes(table: Table, header: Header) -> Read:
    """A row holds one member, or a list of them."""
    rows = header.gather(table, *header.columns)
    if rows.matches("protein", r"\[\w+,").any():
        table.note("Of proteins in square brackets, which take turns, the first was taken.")
    members = pc.replace_substring_regex(rows.text("protein"), _COPIES_OR_PARALOGUES, "")
    rows = rows.with_columns(protein=members).one_item_a_row("protein", r"[|;,\s]")
    rows = rows.drop(rows.matches("protein", _NO_PROTEIN), "a small molecule, an RNA or a complex")
    return table.result(rows, "table", "member")
