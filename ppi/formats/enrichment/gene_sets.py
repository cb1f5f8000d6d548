"""Gene sets: on rows (GMT), in columns (GMX), or with a row for each gene of each set."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse, zip_longest

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats import Read, Source
from ppi.formats.tables import Header, Row, Table, find_header, find_id_columns, open_table

GENE_COLUMN = [
    "gene",
    "(hgnc|official|approved|entrez|ensembl|ncbi|query)?(gene)?symbols?",
    "(entrez|ensembl|ncbi|query)?gene(s|(stable)?ids?|names?|list|identifiers?)?",
    "(protein|uniprot(kb)?|entrez|ensembl|orf|systematic|locus)(s|ids?|names?|tag)?|query",
    "(domain|pfam)(s|ids?|names?)?",
    "(probe(set)?|feature|transcript)(s|ids?)?|idref|(target|tracking|test)id|rownames?",
    "ids?|identifiers?|(gene)?accessions?(number)?|entry|yorf|uniqid",
]
_SET = (
    "(go|gs|term|goterm|set|geneset|pathway|category|complex|module|cluster|group|list|signature)"
)
# Source and target are decoupler's names, and tf DoRothEA's.
_SET_COLUMN = [
    f"{_SET}(id|accession)",
    f"{_SET}s?",
    f"{_SET}names?",
    "geneontology(ids?|go)?|gotermaccession",
    "tf|regulon|regulator|source",
]
_OTHER_COLUMNS = {
    "gene": [*GENE_COLUMN, "members?|target(gene)?s?(symbol)?"],
    "name": [f"{_SET}(name|description)?", "name|description"],
}
_TERM_ID = re.compile(r"[A-Za-z]+:\d+")
_ONE_ID = re.compile(r"[^\s,;/]+")
_NO_DESCRIPTION = {"", "na", "n/a", "nan", "none", "null", "-"}
_BETWEEN_IDS = r"\s*[,;|]\s*"
_LIST_OF_IDS = rf"^\S+({_BETWEEN_IDS}[^\s,;|]{{2,}})+[,;|]?$"


def read_gene_sets(source: Source) -> Read:
    """The columns term, gene and, if the file has one, name."""
    with open_table(source, "sets", named_memberships) as table:
        start = " ".join(table.head[0].cells)
        if start.startswith(("format-version:", "[Term]")):
            raise table.error("This is an ontology. Give it as the ontology, with annotations.")
        if start.startswith(("!gaf-version", "!version date", "#tax_id")):
            raise table.error(
                "These are GO annotations. Give them as annotations, with an ontology."
            )
        in_columns = table.is_told("set", "header")
        header = None if in_columns else named_memberships(table)
        if in_columns or (not header and _is_gmx(table)):
            return table.result(_read_gmt(table, _columns_as_rows(table)), "gmx", "membership")
        widest = max(len(row.cells) for row in table.sample or table.head)
        # A GMT may have been given a header.
        is_gmt = header and header.columns["gene"] == 2 and widest > len(header.names)
        if not is_gmt and (header or has_two_columns(table, "set")):
            return table.result(memberships(table, "set"), "table", "membership")
        rows = filterfalse(table.skip_comment, table.rows(header.line if header else 0))
        table.record_columns([""], {"set": 0})
        return table.result(_read_gmt(table, rows), "gmt", "membership")


def named_memberships(table: Table, key: str = "set") -> Header | None:
    """`key` is what the sets are called."""
    return find_header(table, {key: _SET_COLUMN, **_OTHER_COLUMNS}, [key, "gene"])


def has_two_columns(table: Table, key: str) -> bool:
    """Below any title, or because the user says which they are."""
    widths = [len(row.cells) for row in table.sample if len(row.cells) > 1]
    return bool(key in table.choices) or max(widths[len(widths) // 10 :], default=0) == 2


def memberships(table: Table, key: str) -> pd.DataFrame:
    """Of two columns without a header the first is the sets, unless the second has GO's ids."""
    wanted, last = {key: _SET_COLUMN, **_OTHER_COLUMNS}, (table.sample or table.head)[-1]
    if not (header := named_memberships(table, key)):
        swap = last.cell(1).startswith("GO:") or (
            key == "term" and not _TERM_ID.match(last.cell(0))
        )
        header = find_id_columns(table, {"gene": GENE_COLUMN} | wanted if swap else wanted)
        swapped = f"{key}={header.columns['gene'] + 1},gene={header.columns[key] + 1}"
        table.note(f"No header names the columns. To swap them, give `columns='{swapped}'`.")
    rows = header.gather(table, key, "gene").texts(*filter(header.columns.__contains__, wanted))
    for many, single in (("gene", key), (key, "gene")):
        # A row for each set with its genes in one cell, or the other way round.
        listed = rows.matches(many, r"^GO:\d+[,;| ]+GO:").any()
        once_each = len(pc.unique(rows.columns[single])) == len(rows)
        if (listed or once_each) and rows.matches(many, _LIST_OF_IDS).any():
            rows = rows.one_item_a_row(many, _BETWEEN_IDS)
    return rows.frame().rename(columns={key: "term"})


def _is_gmx(table: Table) -> bool:
    """A GMX is known by its name or its row of descriptions. A table like one is asked about."""
    rows, widths = table.sample, [len(row.cells) for row in table.sample]
    if max(widths, default=0) < 2:
        raise table.missing_columns("a GMT file, or two columns: set and gene")
    if len(rows) < 3 or "set" in table.choices:
        return False
    # Unlike a GMT's names and descriptions, a column's ids are distinct single words.
    columns = ([row.cell(at) for row in rows[2:] if row.cell(at)] for at in (0, 1))
    are_ids = all(len({c for c in ids if _ONE_ID.fullmatch(c)}) > 0.8 * len(ids) for ids in columns)
    is_named = table.has_column_names and not rows[0].cells[0].isdigit()
    if ".gmx" in table.name.lower() or not any(map(_description, rows[1].cells)):
        return True
    if is_named or _describes_sets(rows[1].cells):
        return are_ids
    if are_ids and len(rows) > widths[0] == max(widths) and "name" not in table.choices:
        raise table.error(
            "If each column is a set under its name, give `columns='set=header'`. If each row "
            "is a set with a description, as in a GMT, give `columns='name=2'`."
        )
    return False


def _describes_sets(cells: list[str]) -> bool:
    return all(" " in cell or "://" in cell or not _description(cell) for cell in cells)


def _columns_as_rows(table: Table) -> Iterable[Row]:
    """A GMX as a GMT. A table that is not called GMX may lack the descriptions."""
    rows = list(filterfalse(table.skip_comment, table.rows()))
    cells = [row.cells for row in rows]
    if not (".gmx" in table.name.lower() or all(map(_describes_sets, cells[1:2]))):
        cells.insert(1, [])
    columns = (Row.trimmed(rows[0].line, [*each]) for each in zip_longest(*cells, fillvalue=""))
    return (column for column in columns if column.cells)


def _read_gmt(table: Table, rows: Iterable[Row]) -> pd.DataFrame:
    sets: list[Row] = []
    cells, first_gene = 0, 1 if table.is_told("name", "none") else 2
    for row in rows:
        if len(row.cells) <= first_gene:
            table.leave_out(row, "a set without genes")
        elif not row.cells[0]:
            cause = "A set has no name. A GMT has a set on each row: name, description, genes."
            raise table.error(cause, row.line)
        else:
            sets.append(row)
            table.check_memory(64 * (cells := cells + len(row.cells)))
    heads = [(row.cells[0], row.cells[1] if first_gene == 2 else "") for row in sets]
    uses = Counter(term for term, _ in set(heads))
    if sum(count - 1 for count in uses.values()) > len(sets) / 4:  # Rows that start alike.
        raise table.missing_columns("a GMT file, or the columns set and gene", "set", "gene")
    genes = pa.array([row.cells[first_gene:] for row in sets], pa.list_(pa.string()))
    seconds = {about for _, about in heads if _description(about)}
    members = seconds.intersection(genes.flatten().unique().to_pylist())
    if not table.is_told("name", "2") and 2 * len(members) > len(seconds) > 1:
        raise table.error(
            f"A GMT's second column describes each set, but {min(members)} is a gene of another. "
            "If it holds genes, give `columns='name=none'`, and otherwise `columns='name=2'`."
        )
    # Two sets of one name are told apart by their descriptions, and else are one set.
    terms = [f"{term} ({about})" if uses[term] > 1 else term for term, about in heads]
    owners = pc.list_parent_indices(genes)
    found = {
        "term": pa.array(terms, pa.string()).take(owners),
        # Enrichr puts a weight after each gene: TP53,1.0.
        "gene": pc.replace_substring_regex(genes.flatten(), r",\d+\.\d+$", ""),
        "name": pa.array([_description(about) for _, about in heads], pa.string()).take(owners),
    }
    return pa.table(found).filter(pc.field("gene") != "").to_pandas()


def _description(cell: str) -> str:
    return "" if cell.lower() in _NO_DESCRIPTION else cell
