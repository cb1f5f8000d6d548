"""Reading interactions, and the pairs to predict."""

import re
import sys
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ppi.core.errors import InputError
from ppi.formats import ENDS, Read, ReadOptions, Source
from ppi.formats.choices import Choice
from ppi.formats.dialects import fixed, interaction_table, mitab, sif, string_links
from ppi.formats.tables import Batch, open_table
from ppi.formats.tables.dialect import recognise
from ppi.sources.organisms import Organism, find_organism

_DIALECTS: dict[str, Any] = {
    "mitab": mitab,
    "biogrid": fixed.BIOGRID,
    "string": string_links,
    "hippie": fixed.HIPPIE,
    "sif": sif,
    "table": interaction_table,
}
_format_of = partial(recognise, _DIALECTS)
_EVIDENCE: tuple[str, ...] = ("strength", "observed", "trials", "label")
_TOO_WEAK = "the score is under `min_score`"
_LACKING = {
    "score_column": "No column is {name!r}, which `score_column` names.",
    "organism": "It names no organisms, so it cannot be filtered by `organism`.",
    "experiments": "It names no experimental methods, so it cannot be filtered by `experiments`.",
    "min_score": "No column was read as strengths, so it cannot be filtered by `min_score`. If one "
    "holds them, name it, as in {option}.",
    "min_count": "It has no counts or repeats, so it cannot be filtered by `min_count`.",
}


def read_interactions(
    source: Source, options: ReadOptions | None = None, *, skipped: set[str] | None = None
) -> Read:
    """protein_a, protein_b, and any of strength, observed, trials, label and expanded.

    Repeats stay. `expanded` marks the pairs that a database has derived from a complex. An option
    that the file cannot honour is an error. For one of several screens, give a set as `skipped`:
    such an option is then added to it, with a note.
    """
    options, unfit = options or ReadOptions(), set[str]()
    with open_table(edges_if_graph(source), "interactions", _format_of) as table:
        format = options.interactions_format or _format_of(table) or "table"
        own = Choice("", "strength", options.score_column or "")
        if options.score_column is not None:
            if not (choice := table.choices.get("strength")):
                table.choices["strength"] = own
            elif skipped is None or not choice.input:
                raise InputError("Name the strengths in `score_column` or in `columns`, not both.")
        batches = _DIALECTS[format].read(table, options)
        rows = table.gather(_filtered(batch, options, unfit) for batch in batches)
        rows = _seen_often(_scored(rows, options, unfit), options, format, unfit)
        if table.choices.get("strength") is own and own not in table.honoured:
            unfit.add("score_column")
        for name in filter(unfit.__contains__, _LACKING):
            option = table.columns_option("strength=NAME")
            cause = _LACKING[name].format(name=options.score_column, option=option)
            if skipped is None:
                raise table.error(f"{cause} {table.columns_seen}".strip())
            skipped.add(name)
            table.note(f"{cause} It was read without that option.")
        return table.result(_without_empty_columns(rows), format)


def read_pairs(source: Source, role: str = "pairs") -> Read:
    """protein_a and protein_b of every row, in order."""
    with open_table(edges_if_graph(source), role, _format_of) as table:
        format = _format_of(table) or "table"
        if format == "table":
            batches = interaction_table.read_columns(table, {})
        else:
            batches = _DIALECTS[format].read(table, ReadOptions())
        rows = table.gather(batch.select(*ENDS).with_ids(*ENDS) for batch in batches)
        table.unread("strength")
        return table.result(rows, format)


def edges_if_graph(source: Any) -> Source:
    """A networkx graph as a table of its edges and their attributes; any other source as it is."""
    networkx = sys.modules.get("networkx")  # Whoever holds a graph has imported it.
    if networkx is None or not isinstance(source, networkx.Graph):
        return source
    if not source.number_of_edges():
        raise InputError("The graph has no edges.", "interactions")
    edges = source.edges(data=True)
    return pd.DataFrame({"protein_a": str(a), "protein_b": str(b)} | data for a, b, data in edges)


def _filtered(batch: Batch, options: ReadOptions, unfit: set[str]) -> Batch:
    """The filters that need only a row itself. Those that lack their column go into `unfit`."""
    batch = batch.select(*ENDS, *batch.columns).with_ids(*ENDS)
    if options.organism and "taxon_a" in batch:
        within = [_is_within(batch, find_organism(name)) for name in options.organism.split(",")]
        batch = batch.keep(np.logical_or.reduce(within), "of another organism")
    elif options.organism:
        unfit.add("organism")
    if options.experiments and "method" in batch:
        words = (re.findall(r"[^\W_]+", experiment) for experiment in options.experiments)
        pattern = "(?i)" + "|".join(r"\b" + r"[\W_]*".join(each) + r"\b" for each in words)
        batch = batch.keep(batch.matches("method", pattern), "found by another method")
    elif options.experiments:
        unfit.add("experiments")
    evidence = _EVIDENCE[1:] if batch.table.is_told("strength", "none") else _EVIDENCE
    batch = _checked(batch.select(*ENDS, *evidence, "expanded"))
    return batch.drop(_strengths(batch) < (options.min_score or 0), _TOO_WEAK)


def _checked(batch: Batch) -> Batch:
    if "strength" in batch:
        way_out = f"To read no strengths, give {batch.table.columns_option('strength=none')}."
        strength = batch.numbers("strength", "small", way_out)
        cause = f"The strength {{}} is outside 0 to 1. Rescale {batch.table.name_of('strength')}."
        batch.refuse((strength < 0) | (strength > 1), "strength", f"{cause} {way_out}")
        batch = batch.with_columns(strength=strength)
    counts = {key: batch.whole_numbers(key) for key in ("observed", "trials") if key in batch}
    batch = batch.with_columns(**{key: count.cast(pa.float64()) for key, count in counts.items()})
    if len(counts) == 2:
        observed, trials = batch.numbers("observed"), batch.numbers("trials")
        batch.refuse(observed > trials, "observed", "observed is {}, which is more than trials.")
        cause = "One of observed and trials is missing. Give both or neither."
        batch.refuse(np.isnan(observed) != np.isnan(trials), "trials", cause)
        batch = batch.drop(trials == 0, "never tested: trials is 0")
    return batch


def _is_within(batch: Batch, organism: Organism) -> np.ndarray:
    taxa = "|".join(map(str, organism.taxa))
    names = "|".join(map(re.escape, (organism.name, *organism.other_names)))
    pattern = rf"(?i)(?:^|taxid:)(?:{taxa})(?:\D|$)|^(?:{names})(?: \(|$)"
    within = [batch.matches(key, pattern) for key in ("taxon_a", "taxon_b") if key in batch]
    return np.logical_and.reduce(within)


def _strengths(batch: Batch) -> np.ndarray:
    """NaN for a row without one, and for a listed negative, which passes the filters."""
    ratio = batch.numbers("observed") / batch.numbers("trials").clip(1)
    strength = batch.numbers("strength") if "strength" in batch else ratio
    return np.where(batch.numbers("label") == 0, np.nan, strength)


def _scored(rows: Batch, options: ReadOptions, unfit: set[str]) -> Batch:
    """Only the whole file shows whether it has scores, since MITAB always has their column."""
    if options.min_score is None:
        return rows
    scored = ~np.isnan(_strengths(rows))
    if not (scored.any() or _TOO_WEAK in rows.table.account.left_out):
        unfit.add("min_score")
        return rows
    return rows.keep(scored | (rows.numbers("label") == 0), "no score to compare with `min_score`")


def _seen_often(rows: Batch, options: ReadOptions, format: str, unfit: set[str]) -> Batch:
    """Repeats of a pair add up, in either direction. STRING lists both, and has no counts."""
    if options.min_count is None:
        return rows
    ends = pa.concat_arrays([rows.columns[key] for key in ENDS]).dictionary_encode()
    first, second = np.sort(ends.indices.to_numpy().astype(np.int64).reshape(2, -1), axis=0)
    _, pair = np.unique(first * len(ends.dictionary) + second, return_inverse=True)
    negative = rows.numbers("label") == 0
    hits = np.nan_to_num(rows.numbers("observed"), nan=1) if "observed" in rows else ~negative
    counts = np.bincount(pair, weights=hits)[pair]
    if format == "string" or ("observed" not in rows and counts.max() <= 1 < options.min_count):
        unfit.add("min_count")
        return rows
    return rows.keep((counts >= options.min_count) | negative, "seen fewer than `min_count` times")


def _without_empty_columns(rows: Batch) -> Batch:
    filled = [key for key in _EVIDENCE if not np.isnan(rows.numbers(key)).all()]
    rows.table.unread(*set(_EVIDENCE) - set(filled))
    if ("observed" in filled) != ("trials" in filled):
        rows.table.note("Counts give strengths only with both observed and trials.")
        rows = rows.drop(rows.numbers("observed") == 0, "never observed")
        filled = [key for key in filled if key not in ("observed", "trials")]
    if "expanded" in rows and (count := rows.columns["expanded"].true_count):
        rows.table.note(f"Pairs expanded from a complex, which may not touch: {count:,}.")
        filled.append("expanded")
    return rows.select(*ENDS, *filled)
