"""Clustering a matrix, and the distances behind it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar, Literal

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.ids import IdMatcher
from ppi.enrichment.gene_tables import best_genes
from ppi.enrichment.universe import no_match
from ppi.expression.clustering.cluster import (
    CLUSTERING_METHODS,
    DEFAULT_CLUSTERING,
    cluster,
    rows_to_compare,
)
from ppi.expression.clustering.distances import DEFAULT_DISTANCE, DISTANCES
from ppi.expression.clustering.profiles import Axis, Profiles, closest_pairs, distance_matrix
from ppi.expression.selection.select import gene_symbols
from ppi.formats.enrichment.gene_lists import read_gene_lists
from ppi.formats.expression.labels import Labelled
from ppi.formats.options import SAMPLES_HELP, LabelColumns
from ppi.formats.result import Read
from ppi.formats.unmatched import nothing_matches
from ppi.operations.framework import Context, Result, Source
from ppi.operations.framework.fields import attachment, method_options, option, source
from ppi.operations.requests.genes.gene_sets import GeneSetChoice, IdMapping
from ppi.operations.requests.genes.matrix import OnMatrix


class Comparing(OnMatrix, kw_only=True):
    """What every request that measures distances in a matrix has."""

    distance: str = option(DEFAULT_DISTANCE, "How to compare two rows.")
    distance_options: Mapping[str, Any] = method_options(DISTANCES, chosen_by="distance")
    most_variable: int | None = option(
        None, "Keep only this many genes, those of greatest variance.", at_least=2
    )
    samples: tuple[str, ...] = option((), SAMPLES_HELP)

    def read_samples(self, labels: Source | None = None, column: str | None = None) -> Labelled:
        return self.read(labels, LabelColumns(column, "none", self.samples))

    def prepared(self, read: Labelled, listed: Any = None) -> tuple[pd.DataFrame, dict[str, Any]]:
        return rows_to_compare(read.matrix, self.preparation, self.most_variable, listed)

    def profiles(self, matrix: pd.DataFrame, axis: Axis) -> Profiles:
        return Profiles(matrix, axis, self.distance, self.distance_options)


class Clustering(Comparing, GeneSetChoice, IdMapping, kw_only=True):
    """What every request that clusters genes has."""

    method: str = option(DEFAULT_CLUSTERING, "How to cluster.")
    options: Mapping[str, Any] = method_options(CLUSTERING_METHODS, chosen_by="method")
    heat_map: str | None = attachment("The clustered heat map, with its trees.", "png", "svg")


class ClusterRequest(Clustering):
    """Cluster a matrix's genes, its samples or both.

    The table gives each gene's cluster and its place in the heat map. Raw intensities are taken to
    log2 first. With gene sets, the summary says how well the clusters agree with them.
    """

    extra_tables: ClassVar = {
        "sample_table": "The samples' clusters.",
        "gene_tree": "The genes' merges, as R's hclust gives them.",
        "sample_tree": "The samples' merges.",
    }

    optional_arguments = ("labels",)

    labels: Source | None = source("Each sample's class, for a bar on the heat map.", optional=True)
    label_column: str | None = option(None, "The column of the labels that holds the classes.")
    gene_list: Source | None = source(
        "Use only these genes, once the whole matrix is prepared: a list, or a table of results.",
        optional=True,
    )
    genes: int | None = option(
        None,
        "How many of the list, the best first. By default all, or those with q ≤ 0.05.",
        at_least=2,
    )
    axis: Literal["genes", "samples", "both"] = option("genes", "What to cluster.")
    sample_clusters: int | None = option(
        None, "How many clusters of samples, when both axes are clustered.", at_least=1
    )
    report: str | None = attachment("A page with the heat map and the clusters.", "html")

    def run(self, context: Context) -> Result:
        runtime = context.runtime
        if self.sample_clusters is not None and self.axis != "both":
            raise InputError("`sample_clusters` goes with the axis both. For one, use `clusters`.")
        if len(self.samples) == 1 and re.fullmatch(r"[^*]*\.(tsv|csv|parquet).*", self.samples[0]):
            raise InputError("`samples` chooses columns. `sample_table` writes their clusters.")
        has_sets = self.library is not None or bool(self.set_files)
        if has_sets and self.axis == "samples":
            raise InputError("Gene sets are of no use in clustering samples.")
        if self.genes and self.gene_list is None:
            raise InputError("`genes` goes with a `gene_list`. Else use `most_variable`.")
        read, id_map = self.read_samples(self.labels, self.label_column), self.read_map()
        symbols = rows = genes = samples = library = None
        if id_map is not None:
            with suppress(*[InputError] * has_sets):  # A map to the sets' ids needs no symbols.
                symbols = gene_symbols(read.matrix.index, id_map)[0]
        if self.gene_list is not None:
            listed = read_gene_lists(self.gene_list, statistics=True)
            ids, notes = best_genes(listed.table, self.genes)
            rows = listed_rows(listed, read.matrix.index, ids, symbols)
        matrix, summary = self.prepared(read, rows)
        if rows is not None:
            summary["notes"][:0] = notes
        if self.axis != "genes":  # first, since it is quick, and some methods refuse it
            profiles = self.profiles(matrix, "sample")
            samples = cluster(profiles, self.method, self._sample_options(), runtime=runtime)
        if self.axis != "samples":
            if has_sets:
                library, summary["library"] = self.load_library(context)
            profiles = self.profiles(matrix, "gene")
            genes = cluster(profiles, self.method, self.options, library, id_map, runtime)
        found = list(filter(None, (genes, samples)))
        tables = {"sample_table": samples.table} if samples else {}
        for clusters in found:
            summary[f"{clusters.profiles.axis}s"] = clusters.summary
            if (merges := clusters.merges) is not None:
                tables[f"{clusters.profiles.axis}_tree"] = merges
        table, files, summary["read"] = found[0].table, {}, self.reads()
        if genes and symbols is not None:
            table.insert(1, "symbol", symbols[table["gene"]].to_numpy())
        if self.heat_map or self.report:
            from ppi.reports.clustering import cluster_map, cluster_report

            names = {} if library is None else library.symbols(matrix.index)
            names |= {} if symbols is None else symbols[symbols != ""].to_dict()
            figure = cluster_map(matrix.rename(index=names), genes, samples, read.labels)
            if self.heat_map:
                files["heat_map"] = figure.as_bytes(self.heat_map)
            if self.report:
                files["report"] = cluster_report(figure, found, read.labels, names, summary)
        return Result(table, summary, tables, files)

    def _sample_options(self) -> Mapping[str, Any]:
        """With both axes, a cut by number or height is the genes'."""
        if self.axis == "samples":
            return self.options
        options = {k: v for k, v in self.options.items() if k not in ("clusters", "height")}
        return options | ({"clusters": self.sample_clusters} if self.sample_clusters else {})


class DistancesRequest(Comparing):
    """Measure the distance between every two genes, or samples, or list only the closest pairs.

    For CLARITY, the closest pairs come with their shift, window, correlation, p and q value.
    """

    axis: Literal["genes", "samples"] = option("genes", "What to compare.")
    top: int | None = option(
        None, "List this many closest pairs in place of the matrix.", at_least=1, at_most=1_000_000
    )

    def run(self, context: Context) -> Result:
        matrix, summary = self.prepared(self.read_samples())
        profiles = self.profiles(matrix, "gene" if self.axis == "genes" else "sample")
        if self.top is not None:
            table = closest_pairs(profiles, self.top, context.runtime)
        else:
            table = distance_matrix(profiles, context.runtime).reset_index(allow_duplicates=True)
        return Result(table, summary | {self.axis: profiles.summary()})


def listed_rows(
    listed: Read, rows: pd.Index, ids: list[str] | None = None, symbols: pd.Series | None = None
) -> list[str]:
    """The rows that a list's `ids` name, by id or symbol. The others go into the list's account."""
    ids = ids or listed.table["gene"].tolist()
    names = [] if symbols is None else list(symbols[symbols != ""].items())
    matcher = IdMatcher(rows.tolist(), names=names)
    found = {given: matcher.candidates(given) for given in ids}
    if not any(found.values()):
        finding = no_match(ids, "the list", "the matrix", ", ".join(rows[:3]), False)
        raise nothing_matches(listed, ["gene"], matcher.match, finding)
    absent = [given for given in ids if not found[given]]
    listed.account.leave_out("not in the matrix", len(absent), absent)
    listed.account.taken -= len(absent)
    return [row for matched in found.values() for row in matched]
