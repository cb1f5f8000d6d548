"""Clustering a matrix, and the distances behind it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.options import option
from ppi.core.runtime import Runtime
from ppi.expression.clustering.cluster import (
    CLUSTERING_METHODS,
    DEFAULT_CLUSTERING,
    Clusters,
    cluster,
    most_variable,
)
from ppi.expression.clustering.distances import DEFAULT_DISTANCE, DISTANCES
from ppi.expression.clustering.profiles import Axis, Profiles, closest_pairs, distance_matrix
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.formats.expression.matrix import read_matrix
from ppi.formats.expression.options import SAMPLES_HELP
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import attachment, group, method_options, source
from ppi.operations.framework.request import Request
from ppi.operations.framework.result import Result
from ppi.operations.requests.genes.expression import MATRIX_HELP, TURNED_HELP
from ppi.operations.requests.genes.gene_sets import GeneSetChoice, IdMapping
from ppi.reports.figures import ImageFormat, figure_bytes


@dataclass(frozen=True, kw_only=True)
class Comparing(Request[Result]):
    """What every request that measures distances in a matrix has."""

    distance: str = option(DEFAULT_DISTANCE, "How to compare two rows.")
    distance_options: Mapping[str, Any] = method_options(DISTANCES, chosen_by="distance")
    most_variable: int | None = option(
        None, "Keep only this many genes, those of greatest variance.", at_least=2
    )
    samples: tuple[str, ...] = option((), SAMPLES_HELP)
    samples_in_rows: bool = option(False, TURNED_HELP)
    preparation: Preparation = group(Preparation)

    def prepared(self, matrix: Source, runtime: Runtime) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The matrix to compare, and the start of a summary."""
        read = read_matrix(
            matrix, samples=self.samples, samples_in_rows=self.samples_in_rows, runtime=runtime
        )
        values, preparation = prepare_matrix(read.table, self.preparation)
        summary: dict[str, Any] = {"read": {"matrix": read.summary()}, "preparation": preparation}
        if self.most_variable is not None and self.most_variable < len(values):
            summary["less_variable_genes"] = len(values) - self.most_variable
            values = most_variable(values, self.most_variable)
        return values, summary

    def profiles(self, matrix: pd.DataFrame, axis: Axis) -> Profiles:
        return Profiles.of(matrix, axis, self.distance, self.distance_options)


@dataclass(frozen=True, kw_only=True)
class Clustering(Comparing, GeneSetChoice, IdMapping):
    """What every request that clusters genes has."""

    method: str = option(DEFAULT_CLUSTERING, "How to cluster.")
    options: Mapping[str, Any] = method_options(CLUSTERING_METHODS, chosen_by="method")
    heat_map: ImageFormat | None = attachment(
        "The clustered heat map, with its trees.", "png", "svg"
    )

    def heat_map_file(
        self, matrix: pd.DataFrame, genes: Clusters | None, samples: Clusters | None
    ) -> dict[str, bytes]:
        if not self.heat_map:
            return {}
        from ppi.reports.clustering import cluster_map

        return {"heat_map": figure_bytes(cluster_map(matrix, genes, samples), self.heat_map)}


@dataclass(frozen=True)
class ClusterRequest(Clustering):
    """Cluster a matrix's genes, its samples or both.

    The table gives each gene's cluster and its place in the heat map. Raw intensities are taken to
    log2 first. With gene sets, the summary says how well the clusters agree with them.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {
        "sample_table": "The samples' clusters.",
        "gene_tree": "The genes' merges, as R's hclust gives them.",
        "sample_tree": "The samples' merges.",
    }

    matrix: Source = source(MATRIX_HELP)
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
        matrix, summary = self.prepared(self.matrix, runtime)
        genes = samples = library = None
        if self.axis != "genes":  # first, since it is quick, and some methods refuse it
            profiles = self.profiles(matrix, "sample")
            samples = cluster(profiles, self.method, self._sample_options(), runtime=runtime)
        if self.axis != "samples":
            if has_sets:
                library, summary["library"] = self.load_library(context)
            profiles = self.profiles(matrix, "gene")
            id_map = self.read_map(summary["read"], runtime)
            genes = cluster(profiles, self.method, self.options, library, id_map, runtime)
        found = list(filter(None, (genes, samples)))
        tables = {"sample_table": samples.table} if samples else {}
        for clusters in found:
            summary[f"{clusters.profiles.axis}s"] = clusters.summary
            if (merges := clusters.merges) is not None:
                tables[f"{clusters.profiles.axis}_tree"] = merges
        files = self.heat_map_file(matrix, genes, samples)
        if self.report:
            from ppi.reports.clustering import cluster_report

            files["report"] = cluster_report(matrix, genes, samples, summary)
        return Result(found[0].table, summary, tables, files)

    def _sample_options(self) -> Mapping[str, Any]:
        """With both axes, a cut by number or height is the genes'."""
        if self.axis == "samples":
            return self.options
        options = {k: v for k, v in self.options.items() if k not in ("clusters", "height")}
        return options | ({"clusters": self.sample_clusters} if self.sample_clusters else {})


@dataclass(frozen=True)
class DistancesRequest(Comparing):
    """Measure the distance between every two genes, or samples, or list only the closest pairs.

    For CLARITY, the closest pairs come with their shift, window, correlation and p value.
    """

    matrix: Source = source(MATRIX_HELP)
    axis: Literal["genes", "samples"] = option("genes", "What to compare.")
    top: int | None = option(
        None, "List this many closest pairs in place of the matrix.", at_least=1, at_most=1_000_000
    )

    def run(self, context: Context) -> Result:
        matrix, summary = self.prepared(self.matrix, context.runtime)
        profiles = self.profiles(matrix, "gene" if self.axis == "genes" else "sample")
        if self.top is not None:
            table = closest_pairs(profiles, self.top, context.runtime)
        else:
            table = distance_matrix(profiles, context.runtime).reset_index(allow_duplicates=True)
        return Result(table, summary | {self.axis: profiles.summary()})
