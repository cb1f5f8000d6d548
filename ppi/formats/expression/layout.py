"""Where a matrix file keeps its header, its gene ids and its values.

A format is known by its header. Its columns are then found by name, as in a plain table, so that a
spreadsheet may have moved them or added to them.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, islice, takewhile

from ppi.formats.choices import choosing
from ppi.formats.expression import geo
from ppi.formats.source import Source
from ppi.formats.tables import Row, Table, open_table
from ppi.formats.tables.cells import are_words, is_number
from ppi.formats.tables.header import with_row_names
from ppi.formats.tables.names import ROW_NAMES, match_columns, plain_name
from ppi.formats.tables.table import usual_width

# All names are `plain_name`s.
_ID = re.compile(
    r"id|idref|uniqid|uid|y?orf|name|sample(id|name)?|patient(id)?|symbol|accession"
    r"|(gene|probe|probeset|feature|transcript|protein|entrez|ensembl|hugo)s?"
    r"(gene)?(id|name|symbol|accession|accessionnumber)?"
)
# Columns that hold neither ids nor a sample, though they may hold numbers.
_ANNOTATION = re.compile(
    r"gid|gweight|gorder|(gene)?(description|title)|call\d*|.*detection(pval(ue)?|call)?"
    r"|(gene|protein)?length|chr(omosome)?|start|end|strand|n(proteotypic)?sequences"
    r"|(grand)?total|sum|mean|average|label|class|target|outcome|group"
    # What DESeq2, edgeR and limma write beside the values.
    r"|basemean[ab]?|(log2?|lg)?(foldchange|fc)|lfcse|stat|logcpm|aveexpr"
    r"|(adj|adjusted)?[pq]val(ue)?|padj(ust(ed)?)?|fdr"
)
# What a tool calls its ids, and its samples' columns, the best measure first.
_TOOLS = {
    "MaxQuant's protein groups": (
        "(majority)?proteinids",
        ["lfqintensity.+", r"reporterintensitycorrected\d.*", "ratiohlnormalized.*", "intensity.+"],
    ),
    "FragPipe's proteins": (
        "protein",
        [".+maxlfqintensity", ".+(?<!unique)(?<!total)(?<!razor)(?<!reference)intensity"],
    ),
    "geo": ("idref", [r"gsm\d+"]),
}
_GCT_VERSIONS = {"#1.2", "#1.3", "#1,2", "#1,3"}
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Layout:
    """Values start below line `after`. `value_columns` are those that no name rules out."""

    format: str
    names: Sequence[str]
    after: int
    id_column: int
    value_columns: Sequence[int]
    declared_genes: int = 0


def known_layout(table: Table, source: Source) -> Layout | None:
    """That of a GEO series matrix or data set, or of a GCT, RES, PCL or CDT file."""
    if geo.is_geo(table.head):
        if any(map(geo.starts_table, table.head[:-2])):
            return _geo_layout(table, table.head)
        # A table is passed through once, so a description that outruns its head is read apart.
        with choosing(runtime=table.runtime), open_table(source) as again:
            if geo.is_soft(table.head):  # Its description has no tabs to guess by.
                table.delimiter = again.delimiter = "\t"
            return _geo_layout(table, again.rows())
    for row in table.head[:_MOST_TITLE_ROWS]:
        words, below = set(map(plain_name, row.cells[:200])), table.sample_below(row.line)
        if _GCT_VERSIONS.intersection(row.cells):
            return _gct_layout(table, below)
        if {"description", "accession"} <= words:
            for count in below[:2]:
                if count.cells[-1].isdecimal() and not any(count.cells[:-1]):
                    return _res_layout(table, row, count)
        if words & {"gid", "gweight"}:
            weights = takewhile(_is_cluster_row, below)
            header = Row([row, *weights][-1].line, row.cells)
            data = table.sample_below(header.line)
            return _layout(table, "cdt" if "gid" in words else "pcl", header, data)
    return None


def table_layout(table: Table, known_ids: Collection[str]) -> Layout:
    """That of a plain table. `known_ids` are samples or genes that its header may name."""
    header = _header_row(table, known_ids)
    below = table.sample_below(header.line)
    if below and plain_name(below[0].cells[0]) in ("label", "class", "group", "condition"):
        table.leave_out(below[0], "a row that describes the samples")
        header, below = Row(below[0].line, header.cells), below[1:]
    if not _ID.fullmatch(plain_name(header.cells[0])) or _holds_words(below, 1):
        header = Row(header.line, with_row_names(header.cells, below))
    return _layout(table, "table", header, below)


def _layout(table: Table, format: str, header: Row, data: list[Row], id_name: str = "") -> Layout:
    """`id_name` is what the format calls its ids."""
    plain = [plain_name(name) for name in header.cells]
    title = "name" if format in ("pcl", "cdt") else None  # To Cluster, NAME is no id.
    others = [at for at, n in enumerate(plain) if n != title and not _ANNOTATION.fullmatch(n)]
    for tool, (ids, measures) in _TOOLS.items():
        blocks = ([at for at in others if re.fullmatch(each, plain[at])] for each in measures)
        if match_columns(header.cells, {"": [ids]}) and (block := next(filter(None, blocks), [])):
            format, id_name, others = tool, ids, block
            break
    id_column = table.columns_of(header.cells, {"gene": [id_name] if id_name else []}).get("gene")
    if id_column is None:
        id_column = _id_column(table, plain, others, data)
    others = [at for at in others if at != id_column and not _ID.fullmatch(plain[at])]
    values = [at for at in others if at or plain[at] not in ROW_NAMES]
    return Layout(format, header.cells, header.line, id_column, values)


def _id_column(table: Table, names: list[str], among: list[int], data: Sequence[Row]) -> int:
    """The first column, unless it holds values or row numbers. Then it is the one named so."""
    filled = [at for at in among if names[at] or any(row.cell(at) for row in data)] or [0]
    first, named = filled[0], [at for at in filled if _ID.fullmatch(names[at])]
    if _holds_words(data, first) or named:
        return first if _holds_words(data, first) else named[0]
    if names[first] in ROW_NAMES:
        return next((at for at in filled[1:2] if _holds_words(data, at)), first)
    if len({row.cell(first) for row in data if row.cell(first).isdigit()}) < 0.9 * len(data):
        raise table.missing_columns("the gene ids in the first column", "gene")
    return first


def _geo_layout(table: Table, rows: Iterable[Row]) -> Layout:
    """`rows` are the table's from its top, and are read only as far as the first genes."""
    from_begin = islice(dropwhile(lambda row: not geo.starts_table(row), rows), 50)
    inside = list(takewhile(lambda row: not re.match(geo.TABLE_END, row.cells[0]), from_begin))
    if not inside:
        raise table.error("It is cut short: the line that begins GEO's table is missing.")
    begin, *filled = (row for row in inside if not row.is_comment)
    if len(filled) < 2:
        raise table.error(
            "This series has no table of values, as is usual for sequencing studies. Take the "
            "matrix from its supplementary files; this file can still give the labels.",
            begin.line,
        )
    return _layout(table, "geo", filled[0], filled[1:], "idref")


def _gct_layout(table: Table, rows: Sequence[Row]) -> Layout:
    """Version 1.3 also counts the columns that describe genes, and the rows that do samples."""
    counts = [int(cell) for cell in rows[0].cells if cell.isdecimal()] if len(rows) > 1 else []
    if len(counts) < 2:
        raise table.error("A GCT file's second line must give its numbers of genes and samples.")
    genes, samples, fields, annotations = [*counts, 0, 0][:4]
    header = next((row for row in rows[1:] if len(row.cells) > samples), rows[1])
    top = [header, *table.sample_below(header.line)[:annotations]]
    header = Row(top[-1].line, header.cells)
    layout = _layout(table, "gct", header, table.sample_below(header.line), "name|id")
    columns = [at for at in layout.value_columns if not 0 < at <= fields]
    return replace(layout, value_columns=columns, declared_genes=genes)


def _res_layout(table: Table, header: Row, count: Row) -> Layout:
    """Each sample has an unnamed column of calls, and remarks and a count come before the genes."""
    below = table.sample_below(count.line)
    unnamed = max((len(row.cells) for row in below), default=0) - len(header.cells)
    header = Row(count.line, [*header.cells, *[""] * max(unnamed, 1)])
    layout = _layout(table, "res", header, below, "accession")
    return replace(layout, declared_genes=int(count.cells[-1]))


def _is_cluster_row(row: Row) -> bool:
    """What Cluster writes under its header. AID is also a gene, but that has values."""
    cells = {cell.lower() for cell in row.cells}
    return bool(cells & {"eweight", "eorder"}) or (
        "aid" in cells and not any(map(is_number, cells))
    )


def _header_row(table: Table, known_ids: Collection[str]) -> Row:
    """Of the first rows that are as wide as the data, the one that names ids or samples."""
    if table.has_column_names:
        return table.head[0]
    width = usual_width(table.sample or table.head)
    wide = [row for row in table.sample if len(row.cells) >= max(width - 1, 2)]
    if not wide:
        raise table.error("Expected a column of gene ids and a column for each sample.")
    worded = list(takewhile(lambda row: not any(map(is_number, row.cells)), wide))
    for row in wide[: min(len(worded) + 1, _MOST_TITLE_ROWS)]:
        if _ID.fullmatch(plain_name(row.cells[0])) or all(n in known_ids for n in row.cells[1:]):
            return row
    corner, *names = wide[0].cells
    if plain_name(corner) in ROW_NAMES or 2 * sum(map(is_number, names)) <= len(names):
        return wide[0]
    above = [row for row in table.head if row.line < wide[0].line]
    if above and len(above[-1].cells) >= width:  # A header that begins with #.
        return above[-1]
    if len(names) + 1 < width or "gene" in table.choices:
        return wide[0]
    raise table.error(
        "The first row holds values. Add a header that names the samples, starting with 'gene'. "
        "If these numbers are their names, give `columns='gene=1'`.",
        wide[0].line,
    )


def _holds_words(rows: Sequence[Row], position: int) -> bool:
    return are_words([row.cell(position) for row in rows])
