"""What the readers of gene lists, gene sets and annotations share."""

from ppi.formats.tables.table import Table

GENE_COLUMN = [
    "gene",
    "(hgnc|official|approved|entrez|ensembl|ncbi|query)?(gene)?symbols?",
    "(entrez|ensembl|ncbi|query)?gene(s|ids?|names?|list|identifiers?)?",
    "(protein|uniprot(kb)?|entrez|ensembl|orf|systematic|locus|domain|pfam)(s|ids?|names?|tag)?",
    "(probe(set)?|feature)(s|ids?)?|idref",
    "ids?|identifiers?|accessions?|entry",
]


def count_rows_above(table: Table, first_line: int) -> None:
    """Without a header to mark where the data starts, what is skipped may have been data."""
    for row in table.sample:
        if row.line < first_line and not row.cells[0].startswith("!"):
            table.leave_out(row, "above the first row of data")
