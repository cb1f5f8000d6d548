"""Gene sets with a set on each row (GMT) or in each column (GMX)."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ppi.formats.enrichment.columns import (
    are_id_columns,
    names_columns,
    stacked_columns,
    unlike_ids,
)
from ppi.formats.tables.table import Row, Table

_NO_DESCRIPTION = {"na", "n/a", "nan", "none", "null", "-"}


def has_sets_in_columns(table: Table) -> bool:
    rows = table.sample
    if len(rows) < 3:
        return False
    if ".gmx" in table.name.lower() or not any(map(_description, rows[1].cells)):
        return True
    if all(" " in cell or "://" in cell for cell in rows[1].cells):
        return are_id_columns(rows[2:])
    named = table.has_column_names and not rows[0].cells[0].isdigit()
    return (named or names_columns(rows[0], rows[2:])) and are_id_columns(rows[1:])


def read_gmx(table: Table) -> pd.DataFrame:
    """Names, then descriptions unless the second row holds genes already, then genes."""
    names, second, *below = table.sample
    about = [_description(cell) for cell in second.cells]
    ids = [cell for row in below for cell in row.cells if cell]
    described = all(unlike_ids(list(filter(None, about)), ids))
    rows = stacked_columns(table, names, (second if described else names).line, "term")
    found = rows.with_ids("gene").select("term", "gene").frame()
    name_of = dict(zip(names.cells, about, strict=False)) if described else {}
    return found.assign(name=[name_of.get(term, "") for term in found["term"].tolist()])


def read_gmt(table: Table, after: int) -> pd.DataFrame:
    sets: list[Row] = []
    cells = 0
    for row in _described_rows(table, after):
        if table.skip_comment(row):
            continue
        if len(row.cells) < 3:
            table.leave_out(row, "a set without genes")
        elif not row.cells[0]:
            cause = "A set has no name. A GMT has a set on each row: name, description, genes."
            raise table.error(cause, row.line)
        else:
            sets.append(row)
            table.check_memory(64 * (cells := cells + len(row.cells)))
    # Two sets of one name are told apart by their descriptions, and else are one set.
    uses = Counter(term for term, _ in {tuple(row.cells[:2]) for row in sets})
    if sum(count - 1 for count in uses.values()) > len(sets) / 4:
        raise table.error(
            "Many rows start alike, so this is no GMT. Add a header that says set and gene, or "
            "number those columns, as in `columns='set=1,gene=2'`."
        )
    terms = [
        f"{term} ({about})" if uses[term] > 1 else term
        for term, about, *_ in (row.cells for row in sets)
    ]
    names = [_description(row.cells[1]) for row in sets]
    genes = pa.array([row.cells[2:] for row in sets], pa.list_(pa.string()))
    owners = pc.list_parent_indices(genes)
    found = pa.table(
        {
            "term": pa.array(terms, pa.string()).take(owners),
            # Enrichr puts a weight after each gene: TP53,1.0.
            "gene": pc.replace_substring_regex(genes.flatten(), r",\d+\.\d+$", ""),
            "name": pa.array(names, pa.string()).take(owners),
        }
    )
    return found.filter(pc.field("gene") != "").to_pandas()


def _description(cell: str) -> str:
    return "" if cell.lower() in _NO_DESCRIPTION else cell


def _described_rows(table: Table, after: int) -> Iterator[Row]:
    """With an empty description put in, if someone has typed only a name and genes on each row."""
    if not _lacks_descriptions([row for row in table.sample if row.line > after and row.cells[1:]]):
        yield from table.rows(after)
        return
    table.note("The second column holds genes, not descriptions, and was read as genes.")
    for line, (name, *genes) in table.rows(after):
        yield Row(line, [name, "", *genes] if genes else [name])


def _lacks_descriptions(rows: list[Row]) -> bool:
    seconds = {row.cells[1] for row in rows}
    genes = [cell for row in rows for cell in row.cells[2:20] if cell]
    if not genes or len(seconds) < 2 or len({row.cells[0] for row in rows}) < len(rows):
        return False
    if 2 * len(seconds.intersection(genes)) > len(seconds):
        return True
    if not all(map(_description, seconds)) or any(unlike_ids(list(seconds), genes)):
        return False
    # A database's own ids for its sets, such as WP12 and WP345, start alike and unlike the genes.
    starts = {cell[0] for cell in seconds}
    return len(starts) > 1 or 2 * sum(gene[0] in starts for gene in genes) > len(genes)
