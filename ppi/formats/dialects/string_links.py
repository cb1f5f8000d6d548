"""STRING's links and actions files, and its API's table: ids behind a taxon, scores up to 1000."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from ppi.formats.dialects.dialect import line_above_data, mostly
from ppi.formats.dialects.interaction_table import PAIR_COLUMNS
from ppi.formats.options import ReadOptions
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import extract, matches
from ppi.formats.tables.header import Header, columns_of, find_header, has_columns
from ppi.formats.tables.table import Row, Table

_COLUMNS = {
    "protein_a": ["protein1|stringida|itemida", *PAIR_COLUMNS["protein_a"]],
    "protein_b": ["protein2|stringidb|itemidb", *PAIR_COLUMNS["protein_b"]],
    "strength": ["combinedscore", "score"],
    "mode": ["mode"],
}
_TAXON, _BEHIND_TAXON = r"^(?P<found>\d+)\.", r"^\d+\.(?P<found>.+)"
_LINK = re.compile(r"(\d+\.\S*[A-Za-z_]\S*\t){2}(.*\t)?[\d.,]+")


def recognises(table: Table) -> bool:
    """Where grep has taken the header away, the first row must be a link too."""
    if has_columns(table, "stringida|itemida") or has_columns(table, "protein1", "combinedscore"):
        return True
    others = (row for row in table.sample[:3] if len(row.cells) > 2 and not _is_link(row))
    return mostly(table, _is_link) and (has_columns(table, "protein1") or not any(others))


def read(table: Table, options: ReadOptions) -> Iterator[Batch]:
    header = find_header(table, _COLUMNS, ["protein_a", "protein_b"]) or _without_header(table)
    for batch in header.batches(table):
        if "mode" in batch:
            batch = batch.keep(
                matches(batch.text("mode"), "^binding$"), "another mode than binding"
            )
        for side in "ab":
            ids = batch.text(f"protein_{side}")
            columns = {f"protein_{side}": pc.coalesce(extract(ids, _BEHIND_TAXON), ids)}
            if options.organism and (taxa := extract(ids, _TAXON)).null_count < len(ids):
                columns[f"taxon_{side}"] = taxa
            batch = batch.with_columns(**columns)
        if "strength" in batch:
            batch = batch.with_ids("protein_a", "protein_b")
            # The API has divided by 1000 already. STRING lists no score as low as 1 in 1000.
            [scores] = batch.decimals("strength")
            batch = batch.with_columns(strength=np.where(scores > 1, scores / 1000, scores))
            batch = batch.drop(scores == 0, "no evidence in the score column")
        yield batch


def _is_link(row: Row) -> bool:
    return bool(_LINK.fullmatch("\t".join(row.cells)))


def _without_header(table: Table) -> Header:
    """The combined score is last in a links file, and the sixth of the API's 13 columns."""
    after = line_above_data(table, _is_link, "STRING")
    cells = next(row.cells for row in table.sample if row.line > after)
    score = 5 if len(cells) == 13 and cells[0].startswith(f"{cells[4]}.") else len(cells) - 1
    columns = {"protein_a": 0, "protein_b": 1, "strength": score}
    return Header(after, columns | columns_of(table, [""] * len(cells), _COLUMNS), width=len(cells))
