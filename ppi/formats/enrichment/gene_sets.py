"""Gene sets: on rows (GMT), in columns (GMX), or with a row for each gene of each set."""

import re
from collections import Counter

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.core.runtime import Runtime
from ppi.formats.enrichment.grids import GENE_COLUMN, are_id_columns, is_told, stacked_columns
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.cells import matches, one_item_a_row
from ppi.formats.tables.header import Header, columns_of, find_header, missing_columns
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Row, Table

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
TERM_ID = re.compile(r"[A-Za-z]+:\d+")
_NO_DESCRIPTION = {"", "na", "n/a", "nan", "none", "null", "-"}
_BETWEEN_IDS = r"\s*[,;|]\s*"
_LIST_OF_IDS = rf"^\S+({_BETWEEN_IDS}[^\s,;|]{{2,}})+[,;|]?$"


def read_gene_sets(source: Source, *, runtime: Runtime | None = None) -> Read:
    """The columns term, gene and, if the file has one, name."""
    with open_table(source, runtime, "sets", named_memberships) as table:
        start = " ".join(table.head[0].cells)
        if start.startswith(("format-version:", "[Term]")):
            raise table.error("This is an ontology. Give it as the ontology, with annotations.")
        if start.startswith(("!gaf-version", "!version date", "#tax_id")):
            raise table.error(
                "These are GO annotations. Give them as annotations, with an ontology."
            )
        header = None if is_told(table, "set", "header") else named_memberships(table)
        if not header and _has_sets_in_columns(table):
            return table.result(_read_gmx(table), "gmx", "membership")
        header = header or unnamed_memberships(table, "set")
        widest = max(len(row.cells) for row in table.sample)
        # A GMT may have been given a header.
        if not header or (header.columns["gene"] == 2 and widest > len(header.names) > 0):
            return table.result(_read_gmt(table, header.line if header else 0), "gmt", "membership")
        return table.result(memberships(table, header, "set"), "table", "membership")


def named_memberships(table: Table, key: str = "set") -> Header | None:
    """By a header, or by the numbers that the user gives. `key` is what the sets are called."""
    wanted = {key: _SET_COLUMN, **_OTHER_COLUMNS}
    if header := find_header(table, wanted, required=[key, "gene"]):
        return header
    for row in [row for row in table.sample if len(row.cells) > 1][:1]:
        if {key, "gene"} <= (columns := columns_of(table, [""] * len(row.cells), wanted)).keys():
            return Header(row.line - 1, columns)
    return None


def unnamed_memberships(table: Table, key: str) -> Header | None:
    """Of two columns without a header the first is the sets, unless the second has GO's ids."""
    rows = [row for row in table.sample if len(row.cells) > 1]
    if not rows:
        raise missing_columns(table, "a GMT file, or two columns: set and gene")
    if any(len(row.cells) > 2 for row in rows[len(rows) // 10 :]):
        return None
    first = next(row for row in rows if len(row.cells) == 2)
    table.leave_out_above(first.line)
    place = int(
        rows[-1].cells[1].startswith("GO:")
        or (key == "term" and not TERM_ID.match(rows[-1].cells[0]))
    )
    swapped = f"{key}={2 - place},gene={1 + place}"
    table.note(f"No header names the columns. To swap them, give `columns='{swapped}'`.")
    columns = {key: place, "gene": 1 - place}
    return Header(max(first.line - 1, table.has_column_names), columns, width=2)


def memberships(table: Table, header: Header, key: str) -> pd.DataFrame:
    rows = table.gather(header.batches(table)).with_ids(key, "gene")
    if "name" in rows:
        rows = rows.with_columns(name=rows.text("name"))
    for many, single in (("gene", key), (key, "gene")):
        # A row for each set with its genes in one cell, or the other way round.
        listed = matches(rows.columns[many], r"^GO:\d+[,;| ]+GO:").any()
        once_each = len(pc.unique(rows.columns[single])) == len(rows)
        if (listed or once_each) and matches(rows.columns[many], _LIST_OF_IDS).any():
            rows = one_item_a_row(rows, many, _BETWEEN_IDS)
    return rows.frame().rename(columns={key: "term"})


def _has_sets_in_columns(table: Table) -> bool:
    """A GMX is known by its name or its row of descriptions. A table like one is asked about."""
    rows = table.sample
    if len(rows) < 3:
        return False
    told = table.choice("set") or ".gmx" in table.name.lower()
    if told or not any(map(_description, rows[1].cells)):
        return True
    if _describes_sets(rows[1]) or (table.has_column_names and not rows[0].cells[0].isdigit()):
        return are_id_columns(rows[2:])
    width = len(rows[0].cells)
    is_tall = len(rows) > width == max(len(row.cells) for row in rows)
    if is_tall and are_id_columns(rows[1:]) and not table.choice("name"):
        raise table.error(
            "If each column is a set under its name, give `columns='set=header'`. If each row "
            "is a set with a description, as in a GMT, give `columns='name=2'`."
        )
    return False


def _describes_sets(row: Row) -> bool:
    return all(" " in cell or "://" in cell or not _description(cell) for cell in row.cells)


def _read_gmx(table: Table) -> pd.DataFrame:
    """Names, then descriptions, then genes. A table that is not called GMX may lack the second."""
    names, second, *_ = table.sample
    described = ".gmx" in table.name.lower() or _describes_sets(second)
    described &= not is_told(table, "name", "none")
    rows = stacked_columns(table, names, (second if described else names).line, "set")
    found = rows.with_ids("gene").select("set", "gene").frame().rename(columns={"set": "term"})
    about = dict(zip(names.cells, second.cells, strict=False)) if described else {}
    return found.assign(name=[_description(about.get(term, "")) for term in found["term"].tolist()])


def _read_gmt(table: Table, after: int) -> pd.DataFrame:
    sets: list[Row] = []
    cells, first_gene = 0, 1 if is_told(table, "name", "none") else 2
    for row in table.rows(after):
        if table.skip_comment(row):
            continue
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
        raise missing_columns(table, "a GMT file, or the columns set and gene", "set", "gene")
    genes = pa.array([row.cells[first_gene:] for row in sets], pa.list_(pa.string()))
    seconds = {about for _, about in heads if _description(about)}
    members = seconds.intersection(genes.flatten().unique().to_pylist())
    if 2 * len(members) > len(seconds) > 1 and not is_told(table, "name", "2"):
        raise table.error(
            f"A GMT's second column describes each set, but {min(members)} is a gene of another. "
            "If it holds genes, give `columns='name=none'`, and otherwise `columns='name=2'`."
        )
    is_told(table, "name", "2")
    table.record_columns([""] * first_gene, {"set": 0, "name": range(1, first_gene)})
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
