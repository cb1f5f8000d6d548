"""What gene lists and gene sets share: the names of a gene column, and a group in each column."""

import re
from collections.abc import Sequence

from ppi.formats.tables.batch import Batch
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.table import Row, Table

GENE_COLUMN = [
    "gene",
    "(hgnc|official|approved|entrez|ensembl|ncbi|query)?(gene)?symbols?",
    "(entrez|ensembl|ncbi|query)?gene(s|(stable)?ids?|names?|list|identifiers?)?",
    "(protein|uniprot(kb)?|entrez|ensembl|orf|systematic|locus)(s|ids?|names?|tag)?|query",
    "(domain|pfam)(s|ids?|names?)?",
    "(probe(set)?|feature|transcript)(s|ids?)?|idref|(target|tracking|test)id|rownames?",
    "ids?|identifiers?|(gene)?accessions?(number)?|entry|yorf|uniqid",
]


def is_told(table: Table, key: str, word: str) -> bool:
    """Whether `columns` says `key=word`, as in `list=header`."""
    if (choice := table.choice(key)) and choice.name.lower() == word:
        table.honoured.add(choice)
        return True
    return False


def are_id_columns(rows: Sequence[Row]) -> bool:
    """Whether several columns stand side by side that may each be a list of distinct ids."""
    width = max((len(row.cells) for row in rows), default=0)
    columns = [cells for at in range(width) if (cells := [r.cell(at) for r in rows if r.cell(at)])]
    entrez = all(cell.isdigit() for cells in columns for cell in cells)
    return len(columns) > 1 and all(
        len(set(cells)) >= 0.8 * len(cells)
        and (
            entrez
            or 2 * sum(bool(re.search("[ ,;]", c)) or is_number(c) for c in cells) < len(cells)
        )
        for cells in columns
    )


def stacked_columns(table: Table, names: Row, after: int, key: str) -> Batch:
    """The cells below line `after` as `gene`, each with its column's name as `key`."""
    filled = [at for at, name in enumerate(names.cells) if name]
    if len({names.cells[at] for at in filled}) < len(filled):
        raise table.error("Two columns of genes have the same name.", names.line)
    table.leave_out_above(names.line)
    table.record_columns(names.cells, {f"{key}s": filled})
    cells = (
        Row(row.line, [gene, names.cell(at)])
        for row in table.rows(after)
        if not table.skip_comment(row)
        for at, gene in enumerate(row.cells)
        if gene
    )
    genes = table.batch_of(cells, {"gene": 0, key: 1})
    genes.refuse(
        [not name for name in genes.text(key).to_pylist()], "gene", "The column of {} has no name."
    )
    return genes
