"""Reading interactions, and the pairs to predict."""

import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ppi.core.errors import InputError
from ppi.core.runtime import Runtime
from ppi.formats.choices import Choice
from ppi.formats.dialects import biogrid, headless, interaction_table, mitab, sif, string_links
from ppi.formats.dialects.dialect import Dialect, recognise
from ppi.formats.options import ReadOptions
from ppi.formats.result import Read
from ppi.formats.source import Source
from ppi.formats.tables.batch import Batch
from ppi.formats.tables.cells import matches, whole_numbers
from ppi.formats.tables.opening import open_table
from ppi.formats.tables.table import Table
from ppi.sources.organisms import Organism, find_organism

_DIALECTS: dict[str, Dialect] = {
    "mitab": mitab,
    "biogrid": biogrid,
    "string": string_links,
    "hippie": headless.hippie,
    "sif": sif,
    "table": interaction_table,
}
_ENDS = ("protein_a", "protein_b")
_EVIDENCE = ("strength", "observed", "trials", "label")
_HALF_A_COUNT = "One of observed and trials is missing. Give both or neither."
_TOO_WEAK = "the score is under `min_score`"

# Called with an option that the file cannot honour, and the cause.
_Unfit = Callable[[str, str], None]


def read_interactions(
    source: Source,
    options: ReadOptions | None = None,
    *,
    runtime: Runtime | None = None,
    role: str = "interactions",
    skipped: set[str] | None = None,
) -> Read:
    """protein_a, protein_b, and any of strength, observed, trials, label and expanded.

    Repeats stay. `expanded` marks the pairs that a database has derived from a complex. An option
    that the file cannot honour is an error. For one of several screens, give a set as `skipped`:
    such an option is then added to it, with a note.
    """
    options, is_alone = options or ReadOptions(), skipped is None
    with open_table(edges_if_graph(source), runtime, role, _format_of) as table:

        def unfit(option: str, cause: str) -> None:
            if skipped is None:
                raise table.error(cause)
            skipped.add(option)
            table.note(f"{cause} It was read without that option.")

        format = options.interactions_format or _format_of(table) or "table"
        if options.score_column is not None:
            if not (choice := table.choice("strength")):
                table.own_choices["strength"] = Choice("", "strength", options.score_column)
            elif is_alone or not choice.input:
                raise InputError("Name the strengths in `score_column` or in `columns`, not both.")
        rows = table.gather(_tidied(table, format, options, unfit, is_alone))
        if options.min_score is not None:
            rows = _scored(rows, unfit)
        if options.min_count is not None:
            if format == "string":
                unfit("min_count", "STRING has no hit counts for `min_count`. Use `min_score`.")
            else:
                rows = _seen_often(rows, options.min_count, unfit)
        return table.result(_without_empty_columns(rows), format)


def read_pairs(source: Source, *, runtime: Runtime | None = None) -> Read:
    """protein_a and protein_b of every row, in order."""
    with open_table(edges_if_graph(source), runtime, "pairs", _format_of) as table:
        format = _format_of(table) or "table"
        if format == "table":
            batches = interaction_table.read_ends(table)
        else:
            batches = _DIALECTS[format].read(table, ReadOptions())
        rows = table.gather(batch.select(*_ENDS).with_ids(*_ENDS) for batch in batches)
        return table.result(rows, format)


def edges_if_graph(source: Any) -> Source:
    """A networkx graph as a table of its edges and their attributes; any other source as it is."""
    networkx = sys.modules.get("networkx")  # Whoever holds a graph has imported it.
    if networkx is None or not isinstance(source, networkx.Graph):
        return source
    edges = [
        {**attributes, "protein_a": str(first), "protein_b": str(second)}
        for first, second, attributes in source.edges(data=True)
    ]
    if not edges:
        raise InputError("The graph has no edges.", "interactions")
    return pd.DataFrame(edges)


def _format_of(table: Table) -> str | None:
    return recognise(table, _DIALECTS)


def _tidied(
    table: Table, format: str, options: ReadOptions, unfit: _Unfit, is_alone: bool
) -> Iterator[Batch]:
    choice = table.choice("strength")
    if unscored := choice is not None and choice.name.lower() == "none":
        table.honoured.update(filter(None, [choice]))
    evidence = _EVIDENCE[1:] if unscored else _EVIDENCE
    for batch in _DIALECTS[format].read(table, options):
        if format != "mitab":  # whose scores are named in its rows
            _check_score_column(table, format, unfit)
        batch = batch.select(*_ENDS, *batch.columns).with_ids(*_ENDS)
        batch = _of_experiments(_of_organism(batch, options, unfit), options, unfit)
        batch = _checked(batch.select(*_ENDS, *evidence, "expanded"), is_alone)
        if options.min_score is not None:
            batch = batch.drop(_strengths(batch) < options.min_score, _TOO_WEAK)
        yield batch
    _check_score_column(table, format, unfit)


def _check_score_column(table: Table, format: str, unfit: _Unfit) -> None:
    for choice in set(table.own_choices.values()) - table.honoured:
        found = table.columns_seen or f"Read as {format}, it has no names for its columns."
        unfit("score_column", f"No column is {choice.name!r}, which `score_column` names. {found}")


def _checked(batch: Batch, is_alone: bool) -> Batch:
    if "strength" in batch:
        [strength] = batch.decimals("strength")
        of_this_one = f"columns='{batch.table.input}.strength=none'"
        unscored = "score_column='none'" if is_alone else of_this_one
        batch.refuse(
            (strength < 0) | (strength > 1),
            "strength",
            f"The strength {{}} is outside 0 to 1. Rescale the column, or give `{unscored}`.",
        )
        batch = batch.with_columns(strength=strength)
    counts = {key: whole_numbers(batch, key) for key in ("observed", "trials") if key in batch}
    batch = batch.with_columns(**{key: count.cast(pa.float64()) for key, count in counts.items()})
    if len(counts) == 2:
        observed, trials = batch.numbers("observed"), batch.numbers("trials")
        batch.refuse(observed > trials, "observed", "observed is {}, which is more than trials.")
        batch.refuse(np.isnan(observed) != np.isnan(trials), "trials", _HALF_A_COUNT)
        batch = batch.drop(trials == 0, "never tested: trials is 0")
    return batch


def _of_organism(batch: Batch, options: ReadOptions, unfit: _Unfit) -> Batch:
    if options.organism is None:
        return batch
    organisms = [find_organism(name) for name in options.organism.split(",")]
    if "taxon_a" not in batch:
        unfit("organism", "It names no organisms, so it cannot be filtered by `organism`.")
        return batch
    within = [_is_within(batch, organism) for organism in organisms]
    return batch.keep(np.logical_or.reduce(within), "of another organism")


def _is_within(batch: Batch, organism: Organism) -> np.ndarray:
    taxa = "|".join(map(str, organism.taxa))
    names = "|".join(map(re.escape, (organism.name, *organism.other_names)))
    pattern = rf"(?i)(?:^|taxid:)(?:{taxa})(?:\D|$)|^(?:{names})(?: \(|$)"
    within = [matches(batch.text(key), pattern) for key in ("taxon_a", "taxon_b") if key in batch]
    return np.logical_and.reduce(within)


def _of_experiments(batch: Batch, options: ReadOptions, unfit: _Unfit) -> Batch:
    if not options.experiments:
        return batch
    if "method" not in batch:
        cause = "It names no experimental methods, so it cannot be filtered by `experiments`."
        unfit("experiments", cause)
        return batch
    words = (re.findall(r"[^\W_]+", experiment) for experiment in options.experiments)
    pattern = "(?i)" + "|".join(r"\b" + r"[\W_]*".join(each) + r"\b" for each in words)
    return batch.keep(matches(batch.text("method"), pattern), "found by another method")


def _strengths(batch: Batch) -> np.ndarray:
    """NaN for a row without one, and for a listed negative."""
    strength = np.full(len(batch), np.nan)
    if "strength" in batch:
        strength = batch.numbers("strength")
    elif "observed" in batch and "trials" in batch:
        strength = batch.numbers("observed") / batch.numbers("trials")
    return np.where(_is_negative(batch), np.nan, strength)


def _scored(rows: Batch, unfit: _Unfit) -> Batch:
    """Only the whole file shows whether it has scores, since MITAB always has their column."""
    scored = ~np.isnan(_strengths(rows))
    if not (scored.any() or _TOO_WEAK in rows.table.account.left_out):
        unfit("min_score", "It has no strengths, so it cannot be filtered by `min_score`.")
        return rows
    return rows.keep(scored | _is_negative(rows), "no score to compare with `min_score`")


def _seen_often(rows: Batch, min_count: int, unfit: _Unfit) -> Batch:
    """Repeats of a pair add up, in either direction."""
    ends = pa.concat_arrays([rows.columns[key] for key in _ENDS]).dictionary_encode()
    first, second = np.sort(ends.indices.to_numpy().astype(np.int64).reshape(2, -1), axis=0)
    _, pair = np.unique(first * len(ends.dictionary) + second, return_inverse=True)
    negative = _is_negative(rows)
    hits = np.nan_to_num(rows.numbers("observed"), nan=1) if "observed" in rows else ~negative
    counts = np.bincount(pair, weights=hits)[pair]
    if "observed" not in rows and counts.max() <= 1 < min_count:
        unfit("min_count", "It has no counts or repeats, so it cannot be filtered by `min_count`.")
        return rows
    return rows.keep((counts >= min_count) | negative, "seen fewer than `min_count` times")


def _is_negative(batch: Batch) -> np.ndarray:
    """Listed negatives pass the filters that ask for more evidence."""
    return batch.numbers("label") == 0 if "label" in batch else np.zeros(len(batch), bool)


def _without_empty_columns(rows: Batch) -> Batch:
    filled = [key for key in _EVIDENCE if key in rows and not np.isnan(rows.numbers(key)).all()]
    if ("observed" in filled) != ("trials" in filled):
        rows.table.note("Counts give strengths only with both observed and trials.")
        if "observed" in filled:
            rows = rows.drop(rows.numbers("observed") == 0, "never observed")
        filled = [key for key in filled if key not in ("observed", "trials")]
    if "expanded" in rows and (count := rows.columns["expanded"].true_count):
        rows.table.note(f"Pairs expanded from a complex, which may not touch: {count:,}.")
        filled.append("expanded")
    return rows.select(*_ENDS, *filled)
