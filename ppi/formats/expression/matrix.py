"""Reading an expression matrix: a plain table, a tool's, GEO's, GCT, RES, PCL or CDT."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ppi.core.ids import REPEAT_MARK
from ppi.formats import Read, Source
from ppi.formats.expression import geo
from ppi.formats.expression.layout import Layout, known_layout, table_layout
from ppi.formats.expression.sample_ids import chosen_names, known_share
from ppi.formats.tables import Batch, Header, Table, open_table
from ppi.formats.tables.cells import NUMBER, are_words, is_number
from ppi.formats.tables.names import match_columns

_ID = ""  # The key of the ids, which can be no sample's name.
# Rows that are no gene, by their ids, as HTSeq, STAR, MaxQuant and FragPipe write them.
_NO_GENES = {
    "a count of reads in no gene": r"^(?:__|N_)?(?:no_?[fF]eature|ambiguous|too_low_aQual"
    r"|not_aligned|alignment_not_unique|unmapped|multimapping)$",
    "a decoy or a contaminant": r"^(?:REV__|CON__|contam_)",
}
# The columns in which MaxQuant marks such rows with a plus.
_FLAGS = {
    "a decoy": ["reverse|decoy"],
    "a contaminant": ["(potential)?contaminant"],
    "identified only by a modified site": ["onlyidentifiedbysite"],
}


def read_matrix(
    source: Source,
    *,
    samples: Sequence[str] = (),
    listed: Collection[str] = (),
    labelled: Callable[[list[str], list[str]], Collection[str]] | None = None,
    genes: Collection[str] = (),
    samples_in_rows: bool = False,
) -> Read:
    """`table` has genes as its index, samples as its columns, and NaN where a value is missing.

    The samples are those that the patterns of `samples` give; or else those that `labelled` picks,
    from all names and those that may be samples; or else all that hold numbers. Samples in rows are
    recognised by the ids of the `listed` samples or of the `genes` that the caller expects.
    """
    with open_table(source, "matrix", _has_samples) as table:
        layout = known_layout(table, source) or table_layout(table, {*listed, *genes})
        names = _kept_apart(table, layout.names, "column name", layout.value_columns)

        def choose(every: list[str], usual: list[str]) -> Collection[str]:
            if samples:
                return set(chosen_names(table, samples, every))
            return set(labelled(every, usual) if labelled else usual)

        usual = [names[at] for at in layout.value_columns]
        ids = [row.cell(layout.id_column) for row in table.sample_below(layout.after)]
        as_written = known_share(usual, listed) + known_share(ids, genes)
        turned = (
            samples_in_rows or known_share(ids, listed) + known_share(usual, genes) > as_written
        )
        wanted = {*usual, *genes} if turned else choose(names, usual)
        # A column without a name is read only to see that it holds no values.
        columns = [at for at, name in enumerate(names) if name and name in wanted]
        columns += [at for at in layout.value_columns if not names[at] and "" in wanted]
        columns = [at for at in columns if at != layout.id_column]
        roles = ("samples", "genes") if turned else ("gene", "samples")
        matrix = _values(table, replace(layout, names=names, value_columns=columns), roles)
        if not turned:
            return table.result(matrix, layout.format, "gene")
        rows = matrix.index.tolist()
        kept = matrix.index.isin(choose(rows, rows))
        table.account.leave_out("not among the samples", (~kept).sum(), matrix.index[~kept])
        read = table.result(matrix[kept], layout.format, "sample")
    return replace(read, table=read.table.T.rename_axis(index="gene", columns=None))


def _has_samples(table: Table) -> bool:
    """Unlike a sheet of labels, most of a matrix's cells are numbers."""
    cells = [cell for row in table.sample[1:] for cell in row.cells[1:20] if cell]
    return len(cells) > len(table.sample) and 2 * sum(map(is_number, cells)) > len(cells)


def _values(table: Table, layout: Layout, roles: tuple[str, str]) -> pd.DataFrame:
    """Without the columns of words, and the empty ones that have no name."""
    columns = {layout.names[at] or f"number {at + 1}": at for at in layout.value_columns}
    flags = match_columns(layout.names, _FLAGS) if "MaxQuant" in layout.format else {}
    rows = _gene_rows(table, layout, {_ID: layout.id_column} | columns | flags)
    for reason in flags:
        rows = rows.drop(rows.matches(reason, r"^\+$"), reason)
    columns = {key: at for key, at in columns.items() if not are_words(rows.columns[key])}
    for key, at in list(columns.items()):
        if not layout.names[at] and rows.matches(key, NUMBER).any():
            raise table.error(f"Column {at + 1} has values but no name.")
    if not (columns := {key: at for key, at in columns.items() if layout.names[at]}):
        raise table.error("It has no column of numbers.")
    if not len(rows):
        raise table.nothing_left()
    advice = "If it is no sample, choose those that are with `samples`."
    values = rows.matrix(list(columns), advice=advice)
    if (infinite := np.isinf(values)).any():
        values = np.where(infinite, np.nan, values)
        table.account.leave_out("an infinite value, taken as missing", int(infinite.sum()))
    used = {roles[0]: [layout.id_column], roles[1]: list(columns.values())}
    table.record_columns(layout.names, used | {"flags": list(flags.values())})
    ids = _kept_apart(table, rows.text(_ID).to_pylist(), "row id", range(len(rows)))
    return pd.DataFrame(values, pd.Index(ids, name="gene"), list(columns), copy=False)


def _gene_rows(table: Table, layout: Layout, columns: dict[str, int]) -> Batch:
    table.is_headed = True
    rows = table.gather(table.batches(columns, layout.after, len(layout.names)))
    if len(rows) < layout.declared_genes:
        raise table.error(
            f"It declares {layout.declared_genes:,} genes, but has {len(rows):,}. If it is not "
            "cut short, correct that number."
        )
    if geo.is_geo(table.head):
        if not (is_end := rows.matches(_ID, geo.TABLE_END)).any():
            raise table.error("It is cut short: the line that ends GEO's table is missing.")
        rows = rows.take(np.flatnonzero(~is_end))
    rows = Header(layout.after, columns, layout.names).without_repeats(rows.with_ids(_ID))
    for reason, pattern in _NO_GENES.items():
        rows = rows.drop(rows.matches(_ID, pattern), reason)
    return rows.without_totals(_ID)


def _kept_apart(table: Table, ids: Sequence[str], kind: str, among: Sequence[int]) -> list[str]:
    """With the repeats at these positions renamed: TP53, TP53#2."""
    unique, taken = list(ids), set(ids)
    seen: Counter[str] = Counter()
    renamed = []
    for position in among if len(taken) < len(unique) else ():
        seen[name := ids[position]] += 1
        if name and seen[name] > 1:
            while (new_name := f"{name}{REPEAT_MARK}{seen[name]}") in taken:
                seen[name] += 1
            unique[position] = new_name
            renamed.append(new_name)
    if renamed:
        table.note(f"Repeats of a {kind} were kept apart ({len(renamed):,}), as {renamed[0]!r}.")
    return unique
