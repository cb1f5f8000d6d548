"""Gene lists: ids one after another, a column of a larger table, or a list in each column."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

import pyarrow.compute as pc

from ppi.enrichment.id_map import numbers_rows
from ppi.formats import Read, Source
from ppi.formats.enrichment.gene_sets import GENE_COLUMN
from ppi.formats.enrichment.gene_statistics import statistic_columns, with_statistics
from ppi.formats.expression.layout import known_layout
from ppi.formats.tables import Batch, Header, Row, Table, find_header, open_table
from ppi.formats.tables.cells import TOTAL, is_decimal, is_number
from ppi.formats.tables.header import first_row, with_row_names
from ppi.formats.tables.names import ROW_NAMES, match_columns, plain_name

_COLUMNS = {
    "gene": [*GENE_COLUMN, "names?"],
    "list": ["list(id|name)?", "(cluster|module)(id|name|number)?", "group|contrast"],
}
_LIST_NAME = re.compile(r"(up|down)(regulated)?|(list|set|cluster|module|group)(\d+|[a-z])")
_SEVERAL_COLUMNS = (
    "Several columns hold ids. If each is a list under its name, give `columns='list=header'`. If "
    "all cells are one list, give `columns='gene=all'`. Or choose one, as in `columns='gene=2'`."
)
# Ids as people type them: among bullets, quotes, remarks, a title and a total.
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


def read_gene_lists(
    source: Source,
    *,
    scores: bool = False,
    statistics: bool = False,
    role: str = "genes",
) -> Read:
    """The column gene, with `list` if the file names several.

    `statistics` adds what a table of results has beside its genes; `scores` also demands a score.
    """
    with open_table(source, role, _named_columns) as table:
        if role == "background" and (layout := known_layout(table, source)):
            header = Header(layout.after, {"gene": layout.id_column}, layout.names)
            return table.result(_of_table(table, header, False, False), layout.format, "gene")
        return gene_lists(table, scores, statistics, role == "background")


def gene_lists(
    table: Table, scores: bool = False, statistics: bool = False, is_background: bool = False
) -> Read:
    if not (rows := _below_title(table)):
        raise table.nothing_left()
    one_list, in_columns = table.is_told("gene", "all"), table.is_told("list", "header")
    named = None if one_list or in_columns else _named_columns(table)
    names = [plain_name(name) for name in rows[0].cells if name]
    is_open = not (named or scores or in_columns or "gene" in table.choices)
    if is_open and _has_columns(table, rows) and _are_side_by_side(rows[1:]):
        in_columns = table.has_column_names or all(map(_LIST_NAME.fullmatch, names))
        if not in_columns or is_background:
            raise table.error(_SEVERAL_COLUMNS, rows[0].line)
    if in_columns:
        return table.result(_stacked(table, rows[0]), "a list in each column", "gene")
    if not one_list and (named or scores or "gene" in table.choices or _has_columns(table, rows)):
        header = named or _unnamed_columns(table, rows, scores or is_background)
        return table.result(_of_table(table, header, scores, statistics), "table")
    table.leave_out_above(rows[0].line)
    genes = table.batch_of(_typed_ids(table, rows[0].line - 1), {"gene": 0})
    return table.result(_without_footer(genes), "list", "gene")


def _named_columns(table: Table) -> Header | None:
    """Below several bare words, a word such as ID is one more gene and not a header."""
    header = find_header(table, _COLUMNS, required=["gene"])
    above = [row for row in table.sample if header and row.line < header.line]
    if header is None or sum(" " not in " ".join(row.cells) for row in above) > 1:
        return None
    below = table.sample_below(header.line)
    if header.width == len(header.names) > 1 and any(is_number(row.cells[-1]) for row in below):
        names = with_row_names(header.names, below)
        return Header(header.line, table.columns_of(names, _COLUMNS), names)
    return header


def _has_columns(table: Table, rows: list[Row]) -> bool:
    """Whether it is a table, and not ids that were typed with spaces or bullets between them."""
    wide = [row for row in rows if len(row.cells) > 1 and " " in _bare(row)]
    typed = table.delimiter == " " and not any(is_number(row.cells[-1]) for row in wide)
    return table.has_column_names or (not typed and 2 * len(wide) > len(rows) > 1)


def _are_side_by_side(rows: list[Row]) -> bool:
    """Whether several columns hold distinct ids: nearly all single words, or all Entrez's."""
    placed = [(at, cell) for row in rows for at, cell in enumerate(row.cells) if cell]
    cells, firsts = [cell for _, cell in placed], [row.cells[0] for row in rows]
    are_entrez = all(map(str.isdigit, cells)) and not numbers_rows(["1", *firsts])
    are_ids = are_entrez or 10 * sum(" " in cell or is_number(cell) for cell in cells) < len(cells)
    return are_ids and len(cells) > len(rows) and len(set(placed)) >= 0.8 * len(placed)


def _unnamed_columns(table: Table, rows: list[Row], has_values: bool) -> Header:
    """The genes are the row names, or without a header the first column, after any row numbers."""
    header = first_row(table, _COLUMNS, rows)
    if "gene" in header.columns:
        return header
    names, data = header.names, [row for row in rows if row.line > header.line] or rows
    numbers = [row.cells[0].rstrip(".)") for row in data]
    # R and pandas call a vector x and 0.
    at = int(numbers_rows(numbers) or not any(numbers) or names in (["", "x"], ["", "0"]))
    at = at or (names.index("") if "" in names else 0)
    ids = [row.cell(at) for row in data]
    is_meant = at or has_values or not names[1:] or plain_name(names[0]) in (*ROW_NAMES, "x", "0")
    if not is_meant or at in header.columns.values() or is_decimal(ids[0]) or numbers_rows(ids):
        raise table.missing_columns("a column called gene", "gene")
    return replace(header, columns={"gene": at} | header.columns)


def _stacked(table: Table, names: Row) -> Batch:
    """The cells below these names as `gene`, each with its column's name as `list`."""
    filled = [at for at, name in enumerate(names.cells) if name]
    if len({names.cells[at] for at in filled}) < len(filled):
        raise table.error("Two columns of genes have the same name.", names.line)
    table.leave_out_above(names.line)
    table.record_columns(names.cells, {"lists": filled})
    cells = (
        Row(row.line, [gene, names.cell(at)])
        for row in table.rows(names.line)
        if not table.skip_comment(row)
        for at, gene in enumerate(row.cells)
        if gene
    )
    genes = table.batch_of(cells, {"gene": 0, "list": 1})
    genes.refuse(genes.matches("list", "^$"), "gene", "The column of {} has no name.")
    return _without_footer(genes)


def _of_table(table: Table, header: Header, scores: bool, statistics: bool) -> Batch:
    columns = header.columns
    if scores or statistics:
        columns = statistic_columns(table, header, scores) | columns
    # Cuffdiff and others give a symbol where there is one, and always an id.
    free = ["" if at in columns.values() else name for at, name in enumerate(header.names)]
    spare = {} if "gene" in table.choices else match_columns(free, {"spare": GENE_COLUMN[2:3]})
    header = replace(header, columns=header.columns | columns | spare, width=None)
    genes = table.gather(header.batches(table))
    if spare and (lacking := genes.matches("gene", "^-?$")).any():
        ids = pc.if_else(lacking, genes.text("spare"), genes.text("gene"))
        genes = genes.with_columns(gene=ids)
        table.merge_roles("gene", ["gene", "spare"])
        table.note(f"{lacking.sum():,} rows go by {free[spare['spare']]}, for want of a name.")
    table.unread("spare")
    genes = _without_footer(genes)
    if "list" in genes:
        genes = genes.with_ids("list", reason="in no list")
    return with_statistics(genes, header, scores)


def _below_title(table: Table) -> list[Row]:
    """The sample without the lines of prose at its top."""
    width = table.width

    def is_title(row: Row) -> bool:
        is_narrow = 1 in (width, len(row.cells))
        return is_narrow and bool(_WORDS.search(_bare(row).replace(" and ", ",")))

    below = list(dropwhile(is_title, table.sample))
    return table.sample if table.has_column_names or not below else below


def _typed_ids(table: Table, after: int) -> Iterator[Row]:
    """A row for each id below line `after`, and each line of a footer whole."""
    for row in table.rows(after):
        if table.skip_comment(row):
            continue
        text = row.cells[0] if row.cells[0].isalnum() and len(row.cells) == 1 else _bare(row)
        if text.isalnum() or any(footer.match(text) for footer in _FOOTER_LINES):
            yield Row(row.line, [text])
            continue
        for given in filter(None, _BETWEEN_IDS.split(text)):
            given = _PRINTING.sub("", given)
            yield Row(row.line, [given if re.search(r"[(\[]", given) else given.rstrip(")]}")])


def _without_footer(genes: Batch) -> Batch:
    genes = genes.with_ids("gene")
    for reason, pattern in _FOOTER.items():
        genes = genes.drop(genes.matches("gene", pattern), reason)
    return genes


def _bare(row: Row) -> str:
    """The line without its bullet and its remarks in brackets."""
    return _BULLET_OR_REMARK.sub("", " ".join(filter(None, row.cells)))
