"""Gene lists against a library: from ids to the table of sets."""

from collections import Counter
from collections.abc import Mapping, Sequence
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
from ppi.enrichment.library import Library
from ppi.enrichment.options import RANKING_TESTS, EnrichmentOptions, GeneTableOptions
from ppi.enrichment.redundancy import representatives
from ppi.enrichment.set_tests.base import Query, SetTest
from ppi.enrichment.set_tests.camera import CameraTest, GeneStatistics
from ppi.enrichment.set_tests.gsea import GseaTest
from ppi.enrichment.set_tests.mean_score import MeanScoreTest
from ppi.enrichment.set_tests.overlap import OverlapTest
from ppi.enrichment.set_tests.stratified import StratifiedTest
from ppi.enrichment.universe import Universe

SIGNIFICANT = 0.05
_BETWEEN_IDS = "|"
_TEXT = pa.large_string()
_UNMATCHED_LISTED = 5000
_LISTS_NAMED = 4


@dataclass(frozen=True)
class Enrichment:
    table: pd.DataFrame
    summary: dict[str, Any]


@dataclass(frozen=True)
class GeneLists:
    """`genes` has the column gene, with `list` if there are several and `score` for a ranking."""

    genes: pd.DataFrame
    background: Sequence[str] | None = None
    # A number for each id of the background. Genes are compared only with those of their own.
    strata: np.ndarray | None = None
    # For CAMERA, by list.
    statistics: Mapping[str | None, GeneStatistics] | None = None


def enrich(
    lists: GeneLists,
    library: Library,
    id_map: pd.DataFrame | None = None,
    options: EnrichmentOptions | None = None,
    table_options: GeneTableOptions | None = None,
    runtime: Runtime | None = None,
) -> Enrichment:
    """Each list is corrected for multiple testing by itself."""
    options, runtime = options or EnrichmentOptions(), runtime or Runtime()
    genes, background = lists.genes, lists.background
    ids: list[str] = genes["gene"].tolist()
    if not ids:
        raise InputError("The list has no genes.")
    scores = _scores(genes) if options.test in RANKING_TESTS else None
    if background is None and (scores is not None or lists.statistics):
        background = ids
    universe = Universe(library, ids, background, id_map, options.annotated_only)
    unmatched, in_no_set = universe.unmatched(ids), universe.in_no_set(ids)
    if len(unmatched) == len(set(ids)):
        raise universe.no_match(ids, "the list")

    def test_of(name: str | None, rows: np.ndarray, query: Query) -> SetTest:
        if lists.statistics:
            return CameraTest(query, lists.statistics[name], options.correlation)
        if scores is not None and options.test == "gsea":
            return GseaTest(query, scores[rows], table_options or GeneTableOptions(), runtime)
        if scores is not None:
            return MeanScoreTest(query, scores[rows], options.correlation)
        if lists.strata is not None:
            return StratifiedTest(query, universe, options, lists.strata)
        return OverlapTest(query, universe, options)

    groups = (
        genes.groupby("list", sort=False).indices
        if "list" in genes
        else {None: np.arange(len(ids))}
    )
    # The classes of one study answer one question, so their tests are one family.
    analysis = _Analysis(universe, options, lists_in_family=len(groups) if lists.statistics else 1)
    parts, size, used = [], 0, {}
    for done, (name, rows) in enumerate(groups.items()):
        runtime.step("testing lists", done, len(groups))
        located = universe.locate([ids[row] for row in rows.tolist()], analysis.genes)
        used[name] = len(located.genes)
        parts.append(analysis.of_list(test_of(name, rows, Query(located, universe.library))))
        size += parts[-1].nbytes
        if 3 * size > runtime.memory_limit:
            raise LimitError("The result would not fit in memory. List less: `max_q` or `top`.")
    table = pa.Table.from_batches(parts)
    if "list" in genes:
        names = pa.array(list(groups)).take(np.repeat(np.arange(len(parts)), list(map(len, parts))))
        table = table.append_column("list", names)
    summary: dict[str, Any] = {
        "test": options.chosen_test,
        "lists": len(groups),
        "genes": analysis.genes.as_dict(),
        "unmatched": unmatched[:_UNMATCHED_LISTED],
        "in_no_set": in_no_set[:_UNMATCHED_LISTED],
        **universe.summary(),
        "sets": analysis.sets_summary(len(table)),
        "notes": analysis.notes(len(set(ids)), unmatched, in_no_set, len(table)),
    }
    if analysis.genes.left_out and len(used) <= _LISTS_NAMED:
        counts = (
            f"{count:,}" + f" in {name!r}" * (name is not None) for name, count in used.items()
        )
        summary["notes"].append(f"Distinct genes that were tested: {', '.join(counts)}.")
    return Enrichment(table.to_pandas(use_threads=False), summary)


def _scores(lists: pd.DataFrame) -> np.ndarray:
    if "score" not in lists:
        raise InputError("The test needs a score for each gene, in a column called score.")
    scores = lists["score"].to_numpy(dtype=np.float64)
    if not np.isfinite(scores).all():
        gene = lists["gene"][~np.isfinite(scores)].iloc[0]
        raise InputError(f"The test needs finite scores, and that of {gene} is not.")
    return scores


class _Analysis:
    """Tests list after list against one universe, and keeps count of what it leaves out."""

    def __init__(
        self, universe: Universe, options: EnrichmentOptions, lists_in_family: int
    ) -> None:
        self.genes = Account()
        self._universe, self._library, self._options = universe, universe.library, options
        self._wanted = self._library.in_namespaces(options.namespaces)
        self._set_columns = self._library.set_columns
        self._removed: Counter[str] = Counter()
        self._lists_in_family = lists_in_family
        self._tested = self._significant = self._empty_lists = 0
        self._notes: dict[str, None] = {}

    def of_list(self, test: SetTest) -> pa.RecordBatch:
        options = self._options
        self._empty_lists += not len(test.query)
        sets = self._testable(test)
        tests = len(sets) * self._lists_in_family
        if options.chosen_test == "enrichment":  # No overlap means p = 1: a test, but no row.
            sets = sets[self._keep(test.tables.overlap[sets] > 0, "no overlap")]
        log_p = test.log_p(sets)  # the logarithm, which does not underflow
        order = test.order(sets, log_p)
        sets, p_values = sets[order], np.exp(log_p[order])
        q_values = adjust(p_values, options.correction, tests=tests)
        self._significant += int(np.count_nonzero(q_values <= SIGNIFICANT))
        self._notes |= dict.fromkeys(test.notes)
        rows, more = np.flatnonzero(self._keep(q_values <= options.max_q, "q above max_q")), {}
        if options.fold_redundant:
            kept, more["folded"] = self._fold(sets[rows], test.genes(sets[rows]))
            rows = rows[kept]
        if options.top is not None:
            rows = rows[self._keep(np.arange(len(rows)) < options.top, "past top")]
        hits, labels = test.genes(sets[rows]), pa.array(test.query.located.labels, _TEXT)
        columns = self._columns(test, sets[rows], p_values[rows], q_values[rows])
        columns["genes"] = _joined(labels.take(hits.indices), hits.indptr)
        return pa.record_batch(columns | {name: cells[: len(rows)] for name, cells in more.items()})

    def sets_summary(self, listed: int) -> dict[str, Any]:
        """Counts are summed over the lists. `significant` also counts sets that are not listed."""
        removed = dict(+self._removed)
        in_library = len(self._library.sets)
        return {
            "in_library": in_library,
            "tested": self._tested,
            "significant": self._significant,
            "listed": listed,
            "left_out": removed,
        }

    def notes(
        self, given: int, unmatched: list[str], in_no_set: list[str], listed: int
    ) -> list[str]:
        notes = self._universe.notes()
        if in_no_set:
            notes.append(
                f"{len(in_no_set):,} of {given:,} ids are in no gene set (such as "
                f"{', '.join(in_no_set[:3])}). They still count in the list and the universe."
            )
        if 2 * len(unmatched) > given:
            notes.append(
                f"Only {given - len(unmatched):,} of {given:,} ids could be used. The others look "
                f"like {', '.join(unmatched[:3])}, and those of the gene sets like "
                f"{', '.join(self._library.examples)}."
            )
        if self._empty_lists:
            notes.append(f"Lists with no gene in the universe: {self._empty_lists:,}.")
        notes += self._notes
        if not listed:
            causes = ", ".join(f"{count:,} {why}" for why, count in (+self._removed).items())
            notes.append(f"No set is listed. Left out: {causes}.")
        return notes

    def _testable(self, test: SetTest) -> np.ndarray:
        tables = test.tables
        sets, sizes = np.arange(len(tables.set_size)), tables.set_size
        for reason, wanted in [
            ("the list has no gene in the universe", np.full(len(sets), len(test.query) > 0)),
            ("another namespace", self._wanted),
            ("no gene in the universe", sizes > 0),
            ("smaller than min_size", sizes >= self._options.smallest_set),
            ("larger than max_size", sizes <= (self._options.largest_set or tables.universe_size)),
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
        standing_for = representatives(hits, namespaces, self._options.fold_similarity)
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
