"""Reading an expression matrix: a plain table, a GEO series matrix, GCT, RES, PCL or CDT."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ppi.core.ids import REPEAT_MARK
from ppi.core.runtime import Runtime
from ppi.formats.expression import geo
from ppi.formats.expression.layout import Layout, find_layout
from ppi.formats.expression.sample_ids import known_share
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.header import plain_name
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table

_SUMMARY_ROWS = ("total", "totals", "grandtotal", "sum", "mean", "average")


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
    with open_table(source, runtime, "matrix") as table:
        layout = _layout(table, source, {*samples, *genes})
        read = table.result(_values(table, layout), layout.format)
    rows, columns = read.table.index, read.table.columns
    as_written = known_share(columns, samples) + known_share(rows, genes)
    turned = known_share(rows, samples) + known_share(columns, genes)
    if not samples_in_rows and turned <= as_written:
        return read
    read.notes.append("Its rows are samples, and its columns genes.")
    return replace(read, table=read.table.T.rename_axis(index="gene", columns=None))


def _layout(table: Table, source: Source, known_ids: Collection[str]) -> Layout:
    if not geo.is_series(table.head):
        return find_layout(table, known_ids)
    if any(map(geo.starts_table, table.head[:-2])):
        return geo.series_layout(table, table.head, known_ids)
    # A table is passed through once, so a description that outruns its head is read apart.
    with open_table(source, table.runtime) as again:
        return geo.series_layout(table, again.rows(), known_ids)


def _values(table: Table, layout: Layout) -> pd.DataFrame:
    if not layout.sample_columns:
        raise table.error("It has no column of numbers.")
    for row in layout.annotations:
        table.leave_out(row, "a row that describes the samples")
    names = _kept_apart(table, (layout.names[at] for at in layout.sample_columns), "column name")
    # The empty key can be no sample's name.
    columns = {"": layout.id_column} | dict(zip(names, layout.sample_columns, strict=True))
    ids: list[str] = []
    blocks, ended, row_count = [], False, 0
    for batch in table.batches(columns, layout.after, len(layout.names)):
        row_count += len(batch)
        batch = batch.with_ids("")
        if layout.format == "geo":
            is_end = pc.equal(pc.ascii_lower(batch.text("")), geo.TABLE_END)
            ended |= bool(pc.any(is_end).as_py())
            batch = batch.take(np.flatnonzero(pc.invert(is_end)))
        repeats = pc.and_(
            pc.equal(batch.text(""), layout.names[layout.id_column]),
            pc.equal(batch.text(names[0]), names[0]),
        )
        batch = batch.drop(repeats, "repeats the header")
        ids += batch.text("").to_pylist()
        table.check_memory(8 * len(ids) * len(names))
        if len(batch):
            blocks.append(batch.matrix(names).T)
    if ids and plain_name(ids[-1]) in _SUMMARY_ROWS:
        table.account.leave_out("a row of totals", 1, [ids.pop()])
        blocks[-1] = blocks[-1][:, :-1]
    if not ids:
        raise table.nothing_left()
    if layout.format == "geo" and not ended:
        raise table.error(f"It is cut short: the line {geo.TABLE_END} is missing.")
    if row_count < (layout.declared_genes or 0):
        raise table.error(
            f"It declares {layout.declared_genes:,} genes, but has {row_count:,}. If it is not cut "
            "short, correct that number."
        )
    values = np.concatenate(blocks, axis=1)
    if (infinite := np.isinf(values)).any():
        values[infinite] = np.nan
        table.account.leave_out("an infinite value, taken as missing", int(infinite.sum()))
    index = pd.Index(_kept_apart(table, ids, "row id"), name="gene")
    return pd.DataFrame(values.T, index=index, columns=names, copy=False)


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
