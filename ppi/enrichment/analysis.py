"""Gene lists against a library: from ids to the table of sets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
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
from ppi.enrichment.gsea import gsea
from ppi.enrichment.hypergeometric import Tables, fisher_log_p, overlap_effects
from ppi.enrichment.library import Library
from ppi.enrichment.ontology import links
from ppi.enrichment.options import RANKING_TESTS, SCORE_TESTS, EnrichmentOptions, GeneTableOptions
from ppi.enrichment.set_tests import Tested, camera, stratified_test, z_test
from ppi.enrichment.universe import Located, Universe

SIGNIFICANT = 0.05
_TEXT = pa.large_string()
_LISTS_NAMED = 4
_BROAD, _FOLDED = "larger than max_size", "folded into a better term"
_WHOLE_UNIVERSE = (
    "A list holds the whole universe, so nothing can stand out. Give only the genes of interest, "
    "or `test='gsea'` with their scores."
)


@dataclass(frozen=True)
class GeneLists:
    """`genes` has the column gene, with `list` if there are several and `score` for a ranking."""

    genes: pd.DataFrame
    background: Sequence[str] | None = None
    # A number for each id of the background. Genes are compared only with those of their own.
    strata: np.ndarray | None = None
    # For CAMERA, a row for each gene of a list. `genes` then also has the column selected.
    residuals: np.ndarray | None = None


def enrich(
    lists: GeneLists,
    library: Library,
    id_map: pd.DataFrame | None = None,
    options: EnrichmentOptions | None = None,
    table_options: GeneTableOptions | None = None,
    runtime: Runtime | None = None,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each list's sets, best first, and a summary whose counts are sums over the lists."""
    genes, ids, runtime = lists.genes, lists.genes["gene"].tolist(), runtime or Runtime()
    options = (options or EnrichmentOptions()).settled(
        from_matrix=lists.residuals is not None,
        nested=library.parents.nnz > 0,
        stratified=lists.strata is not None,
    )
    if not ids:
        raise InputError("The list has no genes.")
    if options.test == "camera" and lists.residuals is None:
        raise InputError("CAMERA needs the expression matrix: give it to join selection.")
    if options.test in SCORE_TESTS and "score" not in genes:
        raise InputError(
            f"{options.test} needs a score for each gene, and this makes lists without scores. "
            "Give a ranking to enrich, or a matrix to join selection."
        )
    background = lists.background or (ids if options.test in SCORE_TESTS else None)
    universe = Universe(library, ids, background, id_map, options.annotated_only)
    everything = {None: np.arange(len(ids))}
    groups = genes.groupby("list", sort=False).indices if "list" in genes else everything
    # Each list is corrected by itself, but the classes of one study are one family of tests.
    family = len(groups) if options.test == "camera" else 1
    analysis = _Analysis(lists, universe, options, table_options or GeneTableOptions(), runtime)
    account, parts, size, used = Account(), [], 0, dict[Any, int]()
    for name, entries in groups.items():
        runtime.step("testing lists", len(used), len(groups))
        query = universe.locate([ids[entry] for entry in entries.tolist()], account)
        used[name] = len(query.genes)
        parts.append(analysis.of_list(query, entries, family))
        if 3 * (size := size + parts[-1].nbytes) > runtime.memory_limit:
            raise LimitError("The result would not fit in memory. List less: `max_q` or `top`.")
    table = pa.Table.from_batches(parts).to_pandas(use_threads=False)
    described = library.sets.iloc[table.pop("set")].reset_index(drop=True)
    if (library.sets["namespace"] != "").any():
        table.insert(table.columns.get_loc("genes"), "namespace", described["namespace"])
    table = pd.concat([described[["term", "name"]], table], axis=1)
    if "list" in genes:
        table["list"] = pd.Index(list(groups)).repeat([len(part) for part in parts])
    notes = [*universe.notes(), *dict.fromkeys(analysis.notes)]
    if folded := analysis.left_out[_FOLDED]:
        notes.append(
            f"{folded:,} sets that repeat better ones are named in the column folded. "
            "`fold_redundant=False` gives each a row."
        )
    if broad := analysis.left_out[_BROAD] // len(groups):
        notes.append(
            f"{broad:,} sets of over {options.largest_set:,} genes (`max_size`) were not tested."
        )
    if empty := list(used.values()).count(0):
        notes.append(f"Lists with no gene in the universe: {empty:,}.")
    if table.empty:
        causes = ", ".join(f"{count:,} {why}" for why, count in (+analysis.left_out).items())
        notes.append(f"No set is listed. Left out: {causes}.")
    if account.left_out and len(used) <= _LISTS_NAMED:
        counts = (f"{n:,}" + f" in {name!r}" * (name is not None) for name, n in used.items())
        notes.append(f"Distinct genes that were tested: {', '.join(counts)}.")
    summary = {
        "test": options.test,
        "lists": len(groups),
        "genes": account.as_dict(),
        **universe.summary(),
        "sets": {
            "in_library": len(library.sets),
            "tested": analysis.tested,
            "significant": analysis.significant,  # whether or not they are listed
            "listed": len(table),
            "left_out": dict(+analysis.left_out),
        },
        "options": options.as_dict() | (table_options.as_dict() if table_options else {}),
        "notes": notes,
    }
    return table, summary


@dataclass
class _Analysis:
    """Tests list after list against one universe, and keeps count of what it leaves out."""

    lists: GeneLists
    universe: Universe
    options: EnrichmentOptions
    table_options: GeneTableOptions
    runtime: Runtime
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    tested: int = 0
    significant: int = 0

    def __post_init__(self) -> None:
        library = self.universe.library
        self._in_namespaces = library.in_namespaces(self.options.namespaces)
        self._namespaces = pd.factorize(library.sets["namespace"])[0]

    def of_list(self, query: Located, entries: np.ndarray, family: int) -> pa.RecordBatch:
        """The rows of one list, which is at these `entries` of the lists' table."""
        options, library = self.options, self.universe.library
        members = self.universe.members(query)
        overlap, count = np.diff(members.indptr).astype(np.int64), len(query.genes)
        if options.test in SCORE_TESTS:  # Every gene has a score, so the list is the universe.
            tables = Tables(overlap, overlap, count, count)
        else:
            tables = Tables(overlap, self.universe.set_sizes, count, self.universe.size)
            self.notes += [_WHOLE_UNIVERSE] * (count == self.universe.size)
        sets = np.arange(len(overlap))
        for reason, wanted in {
            "the list has no gene in the universe": np.full(len(sets), count > 0),
            "another namespace": self._in_namespaces,
            "no gene in the universe": tables.set_size > 0,
            "smaller than min_size": tables.set_size >= options.smallest_set,
            _BROAD: tables.set_size <= (options.largest_set or np.inf),
        }.items():
            sets = self._keep(sets, wanted[sets], reason)
        tests = len(sets)
        if options.test == "enrichment":  # No overlap means p = 1: a test, but no row.
            sets = self._keep(sets, overlap[sets] > 0, "no overlap")
        tables, found = self._test(query, entries, sets, members[sets], tables[sets])
        p_values = np.exp(found.log_p)
        q_values = adjust(p_values, options.correction, tests * family)
        self.tested += tests
        self.significant += int(np.count_nonzero(q_values <= SIGNIFICANT))
        self.notes += found.notes

        rows = self._keep(np.arange(len(sets)), q_values <= options.max_q, "q above max_q")
        rows = rows[np.argsort(found.log_p[rows], kind="stable")]  # p itself may underflow
        if options.fold_redundant:
            # A set that goes up is no repeat of one that goes down.
            effect = next(
                (found.columns[n] for n in ("t", "es", "z") if n in found.columns), p_values
            )
            kinds = 2 * self._namespaces[sets[rows]] + (effect[rows] < 0)
            genes = members[sets] if options.test == "camera" else found.genes
            into = _fold(genes[rows], kinds, options.fold_similarity)
            terms = library.sets["term"].array[sets[rows]].tolist()
            rows = self._keep(rows, into.diagonal(), _FOLDED)
        rows = self._keep(rows, np.arange(len(rows)) < (options.top or np.inf), "past top")
        tables, effects = tables[rows], {n: cells.take(rows) for n, cells in found.columns.items()}
        if options.test not in RANKING_TESTS and self.lists.strata is None:
            # Odds ratios cost more than the test, so only the listed sets get one.
            effects |= overlap_effects(tables, options.confidence * (options.test == "two-sided"))
        columns = {
            "set": sets[rows],
            "overlap": tables.overlap,
            "query_size": np.full(len(rows), tables.query_size),
            "set_size": tables.set_size,
            "universe_size": np.full(len(rows), tables.universe_size),
            "p_value": p_values[rows],
            "q_value": q_values[rows],
            **effects,
            "genes": _joined(query.labels, found.genes[rows]),
        }
        if options.fold_redundant:
            leaders = np.flatnonzero(into.diagonal())[: len(rows)]
            columns["folded"] = _joined(terms, sparse.triu(into, 1, "csr")[leaders])
        return pa.record_batch(columns)

    def _test(
        self,
        query: Located,
        entries: np.ndarray,
        sets: np.ndarray,
        members: sparse.csr_array,
        tables: Tables,
    ) -> tuple[Tables, Tested]:
        """The chosen test of these sets, with the counts that the table shows beside it."""
        test, lists, background = str(self.options.test), self.lists, self.universe.background
        if lists.strata is not None and background is not None:
            # A gene of several ids has their highest stratum.
            strata = pd.Series(lists.strata).groupby(background.of_entry).max().loc[0:].to_numpy()
            listed = pd.Index(background.genes).get_indexer(query.genes)
            everyone = self.universe.members(background)[sets]
            return tables, stratified_test(everyone, listed, strata, test)
        if test not in SCORE_TESTS:
            return tables, Tested(fisher_log_p(tables, test), members)
        scores = _scores(lists.genes.iloc[entries], query)
        if test == "gsea":
            return tables, gsea(members, scores, query.labels, self.table_options, self.runtime)
        if lists.residuals is None:
            return tables, z_test(members, scores, self.options.correlation)
        selected = query.per_gene(lists.genes["selected"].to_numpy(float)[entries]) > 0
        residuals = query.per_gene(lists.residuals)
        found = camera(members, scores, residuals, selected, self.options.correlation)
        overlap = members @ selected.astype(np.int64)
        return Tables(overlap, tables.set_size, int(selected.sum()), len(scores)), found

    def _keep(self, sets: np.ndarray, wanted: np.ndarray, reason: str) -> np.ndarray:
        self.left_out[reason] += len(sets) - int(np.count_nonzero(wanted))
        return sets[wanted]


def _scores(entries: pd.DataFrame, query: Located) -> np.ndarray:
    """Each gene's mean score."""
    if len(faulty := entries["gene"][~np.isfinite(entries["score"])]):
        raise InputError(f"The test needs finite scores, and that of {faulty.iloc[0]} is not.")
    scores = query.per_gene(entries["score"].to_numpy(dtype=np.float64))
    if len(scores) and scores.min() == scores.max():
        raise InputError("The test needs scores that differ, and these are all the same.")
    return scores


def _fold(hits: sparse.csr_array, kinds: np.ndarray, share: float) -> sparse.csr_array:
    """Sets × sets, true from each set that stays to itself and to the redundant ones it takes in.

    `hits` is sets × genes, best set first. As in a greedy set cover, a set is redundant once the
    better sets of its kind that stay hold `share` of its genes. It goes to the one that holds most.
    """
    sizes, leader = np.diff(hits.indptr), np.arange(hits.shape[0])
    for kind in np.unique(kinds):
        rows = np.flatnonzero((kinds == kind) & (sizes > 0))
        sets_of, uncovered = hits[rows].T.tocsr(), np.ones(hits.shape[1], dtype=bool)
        covered, most, waiting = *np.zeros((2, len(rows))), np.ones(len(rows), dtype=bool)
        while waiting.any():
            best = rows[at := waiting.argmax()]
            genes = hits.indices[hits.indptr[best] : hits.indptr[best + 1]]
            met = sets_of[genes]
            shared = np.bincount(met.indices, minlength=len(rows))
            covered += np.bincount(
                met.indices, uncovered[genes].repeat(np.diff(met.indptr)), len(rows)
            )
            uncovered[genes], most[at] = False, 0
            leader[rows[waiting & (shared > most)]], most = best, np.maximum(most, shared)
            waiting &= covered < share * sizes[rows]
    return links(leader, np.arange(len(sizes)), (len(sizes), len(sizes)))


def _joined(texts: list[str], chosen: sparse.csr_array) -> pa.Array:
    """For each row of `chosen`, the texts of its columns with "|" between them."""
    taken = pa.array(texts, _TEXT).take(chosen.indices)
    groups = pa.LargeListArray.from_arrays(chosen.indptr, taken)
    return pc.binary_join(groups, pa.scalar("|", _TEXT))
