"""Where a matrix file keeps its gene ids, its samples and its values."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import mode

from ppi.formats.expression import geo
from ppi.formats.tables.header import plain_name
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table

_ID_NAME = re.compile(
    r"|unnamed0|index|id|idref|uniqid|uid|y?orf|name|sample(id|name)?|patient(id)?"
    r"|(gene|probe|probeset|feature|transcript|protein|entrez|ensembl|hugo)s?"
    r"(gene)?(id|name|symbol|accession|accessionnumber)?|symbol|accession"
)
# What R and pandas write above their row numbers.
ROW_NUMBER_NAMES = ("", "unnamed0", "index")
_DESCRIPTION = re.compile(r"gid|(gene)?(description|title)")
# Columns that are no sample, though they may hold numbers. The last few occur with samples in rows.
_ANNOTATION = re.compile(
    r"description|gweight|gorder|call\d*|.*detection(pval(ue)?|call)?|(gene)?length|chr(omosome)?|start|end"
    r"|(grand)?total|sum|mean|average"
    r"|label|class|target|outcome|group"
)
# The rows that Cluster writes under the header of a PCL or CDT file.
_CLUSTER_ROWS = ("aid", "eweight", "eorder")
_NOT_WORDS = ("na", "nan", "null", "none", "inf", "infinity")


@dataclass(frozen=True)
class Layout:
    """Values start below line `after`. `annotations` holds rows of cells that describe samples."""

    format: str
    names: Sequence[str]
    after: int
    id_column: int
    value_columns: Sequence[int]
    annotations: Sequence[Row] = field(default_factory=list)
    declared_genes: int | None = None


def find_layout(table: Table, known_ids: Collection[str]) -> Layout:
    """`known_ids` are samples or genes that the file is expected to name."""
    first = table.head[0].cells[0]
    if geo.is_series(table.head):
        header = geo.table_header(table)
        columns = range(1, len(header.cells))
        return Layout("geo", header.cells, header.line, 0, columns)
    if first in ("#1.2", "#1.3", "#1,2", "#1,3"):
        return _gct_layout(table)
    header = _header_row(table, known_ids)
    below = [row for row in table.sample if row.line > header.line]
    if [plain_name(name) for name in header.cells[:2]] == ["description", "accession"]:
        return _res_layout(table, header, below)
    return _plain_layout(table, header, below, known_ids)


def _gct_layout(table: Table) -> Layout:
    rows = table.sample
    if len(rows) < 2 or len(rows[0].cells) < 2 or not all(map(str.isdecimal, rows[0].cells)):
        raise table.error("A GCT file's second line must give its numbers of genes and samples.")
    genes, _, gene_fields, sample_fields = [*map(int, rows[0].cells), 1, 0][:4]
    header, annotations = rows[1], rows[2 : 2 + sample_fields]
    columns = range(1 + gene_fields, len(header.cells))
    return Layout(
        "gct", header.cells, [header, *annotations][-1].line, 0, columns, annotations, genes
    )


def _res_layout(table: Table, header: Row, below: Sequence[Row]) -> Layout:
    """Each sample has a column of calls, and two lines of remarks come before the genes."""
    count = next((row for row in below[:2] if len(row.cells) == 1), None)
    if count is None or not count.cells[0].isdecimal():
        return _plain_layout(table, header, below, ())
    columns = range(2, len(header.cells), 2)
    return Layout("res", [*header.cells, ""], count.line, 1, columns, [], int(count.cells[0]))


def _header_row(table: Table, known_ids: Collection[str]) -> Row:
    """The first row as wide as the data, unless it is a title above a better one."""
    if table.has_column_names:
        return table.head[0]
    width = mode(len(row.cells) for row in reversed(table.sample or table.head))
    wide = [row for row in table.sample if len(row.cells) >= max(width - 1, 2)]
    if not wide:
        raise table.error("Expected a column of gene ids and a column for each sample.")
    header = wide[0]
    for row in wide[1:]:
        names_samples = _is_text_row(row) and len(set(row.cells)) == len(row.cells)
        if not names_samples or plain_name(row.cells[0]) in _CLUSTER_ROWS:
            break
        if not any(name in known_ids for name in header.cells):
            header = row
    if len(wide) > 1 and not any(_is_value(cell) for row in wide for cell in row.cells[1:]):
        raise table.error("It has no column of numbers.")
    if _could_name_samples(header, known_ids):
        return header
    above = [row for row in table.head if row.line < header.line]
    if above and above[-1].is_comment and len(above[-1].cells) >= width:
        return above[-1]
    raise table.error(
        "The first row holds values. Add a header that names the samples, starting with 'gene'.",
        header.line,
    )


def _could_name_samples(row: Row, known_ids: Collection[str]) -> bool:
    corner, *names = row.cells
    if _is_id_name(corner) or all(name in known_ids for name in names):
        return True
    numbers = [float(name.replace(",", ".")) for name in names if is_number(name)]
    rising = len(numbers) > 5 and numbers == sorted(set(numbers))
    return rising or sum(map(_is_word, names)) >= len(numbers)


def _plain_layout(
    table: Table, header: Row, below: Sequence[Row], known_ids: Collection[str]
) -> Layout:
    width = len(header.cells)
    annotations = list(takewhile(lambda row: _describes_samples(row, width), below[:-1]))
    data = below[len(annotations) :]
    names = list(header.cells)
    # R writes no name above its row names.
    one_more = bool(data) and mode(len(row.cells) for row in data) == width + 1
    if one_more and (not _is_id_name(names[0]) or _is_text_column(data, 1)):
        names.insert(0, "")
    id_column = _id_column(names, data)
    first_value = id_column + 1
    if not id_column and _starts_with_values(names, data, known_ids):
        named = (at for at, name in enumerate(names) if name and _is_id_name(name))
        id_column, first_value = next(named, 0), 0
        if not id_column:
            raise table.error("The first column holds values, but must hold gene ids.", header.line)

    columns: list[int] = []
    for position, name in enumerate(names):
        if position < first_value or position == id_column:
            continue
        if not name:
            if any(_is_value(row.cell(position)) for row in data):
                raise table.error(f"Column {position + 1} has values but no name.", header.line)
        elif _is_text_column(data, position) or (
            name not in known_ids and _is_annotation(name, after_a_sample=bool(columns))
        ):
            table.account.leave_out("a column that is no sample", 1, [name])
        else:
            columns.append(position)
    leading = [plain_name(name) for name in names[:5]]
    kind = "cdt" if leading[0] == "gid" else "pcl" if "gweight" in leading else "table"
    return Layout(kind, names, [header, *annotations][-1].line, id_column, columns, annotations)


def _id_column(names: Sequence[str], data: Sequence[Row]) -> int:
    """The first, unless it holds row numbers or descriptions and the second holds ids."""
    first = plain_name(names[0])
    numbered = first in ROW_NUMBER_NAMES and all(row.cells[0].isdigit() for row in data)
    has_second = len(names) > 2 and (_is_text_column(data, 1) or _is_id_name(names[1]))
    return int(has_second and (numbered or bool(_DESCRIPTION.fullmatch(first))))


def _is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(plain_name(name)))


def _is_annotation(name: str, after_a_sample: bool) -> bool:
    """Further ids, such as Entrez numbers, come before the samples."""
    is_id = not after_a_sample and _is_id_name(name)
    return is_id or bool(_ANNOTATION.fullmatch(plain_name(name)))


def _describes_samples(row: Row, width: int) -> bool:
    named = plain_name(row.cells[0]) in (*_CLUSTER_ROWS, "label", "class")
    return named or (len(row.cells) >= width and _is_text_row(row))


def _starts_with_values(
    names: Sequence[str], data: Sequence[Row], known_ids: Collection[str]
) -> bool:
    """Whether a first column of numbers is one more sample, where ids were left out."""
    if _is_id_name(names[0]) or _is_text_column(data, 0):
        return False
    stems = {name.rstrip("0123456789") for name in names}
    return names[0] in known_ids or len(stems) == 1 or not all(r.cells[0].isalnum() for r in data)


def _is_text_row(row: Row) -> bool:
    """Words for most samples and a number for none, unlike a described gene with no values."""
    cells = row.cells[1:]
    return not any(map(_is_value, cells)) and 2 * sum(map(_is_word, cells)) > len(cells)


def _is_text_column(data: Sequence[Row], position: int) -> bool:
    if all(is_number(row.cell(position)) for row in data[:3]):
        return False
    cells = [row.cell(position) for row in data]
    return sum(map(_is_word, cells)) > sum(map(_is_value, cells))


def _is_value(cell: str) -> bool:
    """A number, however it is written: whether it can be read is for the table to say."""
    return any(character.isdigit() for character in cell) and not _is_word(cell)


def _is_word(cell: str) -> bool:
    """Text that is neither a number, however written, nor a mark for a missing one."""
    has_letter = any(character.isalpha() for character in cell)
    return has_letter and not is_number(cell) and plain_name(cell) not in _NOT_WORDS
