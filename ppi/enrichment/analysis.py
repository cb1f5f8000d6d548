"""Gene lists against a library: from ids to the table of sets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ppi.core.account import Account
from ppi.core.errors import InputError, LimitError
from ppi.core.multiple_testing import adjust
from ppi.core.runtime import Runtime
from ppi.enrichment.hypergeometric import Tables
from ppi.enrichment.library import Library
from ppi.enrichment.options import EnrichmentOptions
from ppi.enrichment.redundancy import representatives
from ppi.enrichment.statistics import OverlapTest, ScoreTest, SetTest
from ppi.enrichment.universe import Located, Universe

_BETWEEN_IDS = "|"
_TEXT = pa.large_string()
_UNMATCHED_LISTED = 5000


@dataclass(frozen=True)
class Enrichment:
    table: pd.DataFrame
    summary: dict[str, Any]


def enrich(
    lists: pd.DataFrame,
    library: Library,
    *,
    background: Sequence[str] | None = None,
    id_map: pd.DataFrame | None = None,
    options: EnrichmentOptions | None = None,
    runtime: Runtime | None = None,
) -> Enrichment:
    """`lists` has the column gene, with `list` if there are several and `score` for a z test.

    Each list is corrected for multiple testing by itself.
    """
    options, runtime = options or EnrichmentOptions(), runtime or Runtime()
    ids: list[str] = lists["gene"].tolist()
    if not ids:
        raise InputError("The list has no genes.")
    scores = _scores(lists) if options.test == "z" else None
    if scores is not None and background is None:
        background = ids
    universe = Universe(library, ids, background, id_map, options.annotated_only)
    unmatched = universe.unmatched(ids)
    if len(unmatched) == len(set(ids)):
        raise universe.no_match(ids, "the list")
    analysis, parts, size = _Analysis(universe, options), [], 0
    groups = (
        lists.groupby("list", sort=False).indices
        if "list" in lists
        else {None: np.arange(len(ids))}
    )
    for done, rows in enumerate(groups.values()):
        runtime.step("testing lists", done, len(groups))
        located = universe.locate([ids[row] for row in rows.tolist()], analysis.genes)
        parts.append(analysis.of_list(located, None if scores is None else scores[rows]))
        size += parts[-1].nbytes
        if 3 * size > runtime.memory_limit:
            raise LimitError("The result would not fit in memory. List less, with max_q or top.")
    table = pa.Table.from_batches(parts)
    if "list" in lists:
        names = pa.array(list(groups)).take(np.repeat(np.arange(len(parts)), list(map(len, parts))))
        table = table.append_column("list", names)
    summary = {
        "lists": len(groups),
        "genes": analysis.genes.as_dict(),
        "unmatched": unmatched[:_UNMATCHED_LISTED],
        **universe.summary(),
        "sets": analysis.sets_summary(len(table)),
        "notes": analysis.notes(len(set(ids)), unmatched, len(table)),
    }
    return Enrichment(table.to_pandas(use_threads=False), summary)


def _scores(lists: pd.DataFrame) -> np.ndarray:
    if "score" not in lists:
        raise InputError("A z test needs a score for each gene, in a column called score.")
    scores = lists["score"].to_numpy(dtype=np.float64)
    if not np.isfinite(scores).all():
        gene = lists["gene"][~np.isfinite(scores)].iloc[0]
        raise InputError(f"A z test needs finite scores, and that of {gene} is not.")
    return scores


class _Analysis:
    """Tests list after list against one universe, and keeps count of what it leaves out."""

    def __init__(self, universe: Universe, options: EnrichmentOptions) -> None:
        self.genes = Account()
        self._universe, self._library, self._options = universe, universe.library, options
        self._wanted = self._library.in_namespaces(options.namespaces)
        self._set_columns = self._library.set_columns
        self._removed: Counter[str] = Counter()
        self._tested = self._empty_lists = self._whole_universes = 0

    def of_list(self, located: Located, scores: np.ndarray | None) -> pa.RecordBatch:
        options = self._options
        annotated = np.flatnonzero(located.genes < len(self._library.genes))
        members = self._library.members[located.genes[annotated]]
        test = self._test(located, members, annotated, scores)
        sets = self._testable(test.tables)
        tests = len(sets)
        if options.test == "enrichment":  # No overlap means p = 1: a test, but not worth a row.
            sets = sets[self._keep(test.tables.overlap[sets] > 0, "no overlap")]
        log_p = test.log_p(sets)
        order = np.argsort(log_p, kind="stable")  # by the logarithm, which does not underflow
        sets, p_values = sets[order], np.exp(log_p[order])
        q_values = adjust(p_values, options.correction, tests=tests)
        rows = np.flatnonzero(self._keep(q_values <= options.max_q, "q above max_q"))
        hits, more = members.T.tocsr(), {}
        if options.fold_redundant:
            kept, more["folded"] = self._fold(sets[rows], hits)
            rows = rows[kept]
        if options.top is not None:
            rows = rows[self._keep(np.arange(len(rows)) < options.top, "past top")]
        listed = sets[rows]
        hits = hits[listed]
        labels = pa.array(located.labels, _TEXT).take(annotated)
        columns = self._columns(test, listed, p_values[rows], q_values[rows])
        columns["genes"] = _joined(labels.take(hits.indices), hits.indptr)
        return pa.record_batch(columns | {name: cells[: len(rows)] for name, cells in more.items()})

    def sets_summary(self, listed: int) -> dict[str, Any]:
        """Counts are summed over the lists."""
        removed = dict(+self._removed)
        in_library = len(self._library.sets)
        return {
            "in_library": in_library,
            "tested": self._tested,
            "listed": listed,
            "left_out": removed,
        }

    def notes(self, given: int, unmatched: list[str], listed: int) -> list[str]:
        notes = self._universe.notes()
        if 2 * len(unmatched) > given:
            notes.append(
                f"Only {given - len(unmatched):,} of {given:,} ids could be used. The others look "
                f"like {', '.join(unmatched[:3])}, and those of the gene sets like "
                f"{', '.join(self._library.examples)}."
            )
        if self._empty_lists:
            notes.append(f"Lists with no gene in the universe: {self._empty_lists:,}.")
        if self._whole_universes:
            notes.append(
                "A list holds the whole universe, so nothing can stand out. Give only the genes of "
                "interest, or use the z test on their scores."
            )
        if not listed:
            causes = ", ".join(f"{count:,} {why}" for why, count in (+self._removed).items())
            notes.append(f"No set is listed. Left out: {causes}.")
        return notes

    def _test(
        self,
        located: Located,
        members: sparse.csr_array,
        annotated: np.ndarray,
        scores: np.ndarray | None,
    ) -> SetTest:
        self._empty_lists += not len(located.genes)
        if scores is not None:
            used = located.of_entry >= 0
            places = located.of_entry[used]
            return ScoreTest(
                members, annotated, np.bincount(places, scores[used]) / np.bincount(places)
            )
        universe = self._universe
        self._whole_universes += len(located.genes) == universe.size
        overlap = np.bincount(members.indices, minlength=members.shape[1])
        tables = Tables(overlap, universe.set_sizes, len(located.genes), universe.size)
        return OverlapTest(tables, self._options)

    def _testable(self, tables: Tables) -> np.ndarray:
        sets, sizes = np.arange(len(tables.set_size)), tables.set_size
        for reason, wanted in [
            ("the list has no gene in the universe", np.full(len(sets), tables.query_size > 0)),
            ("another namespace", self._wanted),
            ("no gene in the universe", sizes > 0),
            ("smaller than min_size", sizes >= self._options.smallest_set),
            ("larger than max_size", sizes <= (self._options.max_size or tables.universe_size)),
        ]:
            if not wanted.all():
                sets = sets[self._keep(wanted[sets], reason)]
        self._tested += len(sets)
        return sets

    def _keep(self, wanted: np.ndarray, reason: str) -> np.ndarray:
        self._removed[reason] += len(wanted) - int(np.count_nonzero(wanted))
        return wanted

    def _fold(self, sets: np.ndarray, hits: sparse.csr_array) -> tuple[np.ndarray, pa.Array]:
        """Which of the sets stay, and for each of those the terms that it has taken in."""
        namespaces = self._library.namespace_codes[sets]
        standing_for = representatives(hits[sets], namespaces, self._options.fold_similarity)
        kept = self._keep(standing_for == np.arange(len(sets)), "folded into a better term")
        folded = np.flatnonzero(~kept)
        folded = folded[np.argsort(standing_for[folded], kind="stable")]
        ends = np.cumsum(np.bincount(standing_for[folded], minlength=len(sets))[kept])
        return kept, _joined(self._set_columns["term"].take(sets[folded]), np.append(0, ends))

    def _columns(
        self, test: SetTest, sets: np.ndarray, p_values: np.ndarray, q_values: np.ndarray
    ) -> dict[str, Any]:
        described = {name: column.take(sets) for name, column in self._set_columns.items()}
        return {
            "term": described.pop("term"),
            "name": described.pop("name"),
            "overlap": test.tables.overlap[sets],
            "query_size": np.full(len(sets), test.tables.query_size),
            "set_size": test.tables.set_size[sets],
            "universe_size": np.full(len(sets), test.tables.universe_size),
            "p_value": p_values,
            "q_value": q_values,
            **test.effects(sets),
            **described,
        }


def _joined(texts: pa.Array, offsets: np.ndarray) -> pa.Array:
    groups = pa.LargeListArray.from_arrays(offsets.astype(np.int64), texts)
    return pc.binary_join(groups, pa.scalar(_BETWEEN_IDS, _TEXT))
