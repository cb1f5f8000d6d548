"""Reading an expression matrix: a plain table, a GEO series matrix, GCT, RES, PCL or CDT."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ppi.core.ids import REPEAT_MARK
from ppi.core.runtime import Runtime
from ppi.formats.choices import choosing
from ppi.formats.expression import geo
from ppi.formats.expression.layout import NO_SAMPLE, Layout, find_layout
from ppi.formats.expression.sample_ids import known_share
from ppi.formats.expression.values import Values
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch, as_mask
from ppi.formats.tables.cells import matches, without_totals
from ppi.formats.tables.header import Header
from ppi.formats.tables.numbers import is_number
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_ID = ""  # The key of the ids, which can be no sample's name.
# As HTSeq, new and old, and STAR write them.
_READS_IN_NO_GENE = (
    r"^(?:__|N_)?(?:no_?[fF]eature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
    r"|unmapped|multimapping)$"
)


def read_matrix(
    source: Source,
    *,
    samples: Collection[str] = (),
    genes: Collection[str] = (),
    samples_in_rows: bool = False,
    runtime: Runtime | None = None,
) -> Read:
    """`table` has genes as its index, samples as its columns, and NaN where a value is missing.

    Samples in rows are recognised by the ids of `samples` or `genes` that the caller expects.
    """
    with open_table(source, runtime, "matrix", _has_samples) as table:
        layout = _layout(table, source, {*samples, *genes})
        read = table.result(_values(table, layout), layout.format)
    if not (samples_in_rows or _is_turned(read.table, samples, genes)):
        return read
    read.notes.append("Its rows are samples, and its columns genes.")
    return replace(read, table=read.table.T.rename_axis(index="gene", columns=None))


def _is_turned(matrix: pd.DataFrame, samples: Collection[str], genes: Collection[str]) -> bool:
    rows, columns = matrix.index, matrix.columns
    as_written = known_share(columns, samples) + known_share(rows, genes)
    # Nothing beats a full match, and going through all the rows takes as long as testing them.
    if as_written == (len(samples) > 0) + (len(genes) > 0):
        return False
    return known_share(rows, samples) + known_share(columns, genes) > as_written


def _layout(table: Table, source: Source, known_ids: Collection[str]) -> Layout:
    if not geo.is_series(table.head):
        return find_layout(table, known_ids)
    if any(map(geo.starts_table, table.head[:-2])):
        return geo.series_layout(table, table.head, known_ids)
    # A table is passed through once, so a description that outruns its head is read apart.
    with choosing(), open_table(source, table.runtime) as again:
        return geo.series_layout(table, again.rows(), known_ids)


def _has_samples(table: Table) -> bool:
    """Unlike a sheet of labels, most of a matrix's cells are numbers."""
    cells = [cell for row in table.sample[1:] for cell in row.cells[1:20] if cell]
    return len(cells) > len(table.sample) and 2 * sum(map(is_number, cells)) > len(cells)


def _values(table: Table, layout: Layout) -> pd.DataFrame:
    if not layout.sample_columns:
        raise table.error("It has no column of numbers.")
    for row in layout.annotations:
        table.leave_out(row, "a row that describes the samples")
    names = [layout.names[at] for at in layout.sample_columns]
    uses = Counter(names)
    keys = [
        name if name and uses[name] == 1 else f"{name} (number {at + 1})".strip()
        for name, at in zip(names, layout.sample_columns, strict=True)
    ]
    ids: list[str] = []
    gathered = Values(keys)
    for batch in _gene_rows(table, layout, keys):
        ids += batch.text(_ID).to_pylist()
        table.check_memory(8 * len(ids) * len(names))
        gathered.add(batch)
    values, names = _of_samples(table, layout, *gathered.result(table))
    if (infinite := np.isinf(values)).any():
        values[infinite] = np.nan
        table.account.leave_out("an infinite value, taken as missing", int(infinite.sum()))
    index = pd.Index(_kept_apart(table, ids, "row id"), name="gene")
    return pd.DataFrame(values.T, index=index, columns=names, copy=False)


def _gene_rows(table: Table, layout: Layout, keys: Sequence[str]) -> Iterator[Batch]:
    """The ids and the columns that may be samples. After the last, it checks that none is lost."""
    columns = {_ID: layout.id_column} | dict(zip(keys, layout.sample_columns, strict=True))
    header = Header(layout.after, columns, layout.names)
    ended, rows, genes = False, 0, 0
    table.is_headed = True
    for batch in table.batches(columns, layout.after, len(layout.names)):
        rows += len(batch)
        batch = batch.with_ids(_ID)
        if layout.format == "geo":
            is_end = as_mask(pc.equal(pc.ascii_lower(batch.text(_ID)), geo.TABLE_END))
            ended |= bool(is_end.any())
            batch = batch.take(np.flatnonzero(~is_end))
        batch = without_totals(header.without_repeats(batch), _ID)
        in_no_gene = matches(batch.text(_ID), _READS_IN_NO_GENE)
        if len(batch := batch.drop(in_no_gene, "a count of reads in no gene")):
            genes += len(batch)
            yield batch
    if not genes:
        raise table.nothing_left()
    if layout.format == "geo" and not ended:
        raise table.error(f"It is cut short: the line {geo.TABLE_END} is missing.")
    if rows < (layout.declared_genes or 0):
        raise table.error(
            f"It declares {layout.declared_genes:,} genes, but has {rows:,}. If it is not cut "
            "short, correct that number."
        )


def _of_samples(
    table: Table, layout: Layout, values: np.ndarray, worded: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """Without the columns of words, and the empty ones that have no name."""
    names = np.array([layout.names[at] for at in layout.sample_columns], object)
    for index in np.flatnonzero((names == "") & ~worded).tolist():
        if not np.isnan(values[index]).all():
            raise table.error(f"Column {layout.sample_columns[index] + 1} has values but no name.")
    table.account.leave_out(NO_SAMPLE, len(words := names[worded & (names != "")]), words)
    if not (count := (kept := ~worded & (names != "")).sum()):
        raise table.error("It has no column of numbers.")
    if layout.declared_samples not in (None, count):
        table.note(f"It declares {layout.declared_samples:,} samples, but has {count:,}.")
    return values if kept.all() else values[kept], _kept_apart(table, names[kept], "column name")


def _kept_apart(table: Table, ids: Iterable[str], kind: str) -> list[str]:
    unique = list(ids)
    taken = set(unique)
    if len(taken) == len(unique):
        return unique
    seen: Counter[str] = Counter()
    renamed = []
    for position, name in enumerate(unique):
        seen[name] += 1
        if seen[name] > 1:
            while (new_name := f"{name}{REPEAT_MARK}{seen[name]}") in taken:
                seen[name] += 1
            unique[position] = new_name
            renamed.append(new_name)
    table.note(f"Repeats of a {kind} were kept apart ({len(renamed):,}), such as {renamed[0]!r}.")
    return unique
