"""The gene sets that stand out in each cluster of a matrix."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from ppi.core.errors import InputError
from ppi.enrichment.analysis import GeneLists
from ppi.enrichment.library import Library
from ppi.expression.clustering.cluster import cluster
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import source
from ppi.operations.requests.genes.clustering import Clustering
from ppi.operations.requests.genes.enrichment import Enriching, ToTest
from ppi.operations.requests.genes.help import MATRIX_HELP


@dataclass(frozen=True)
class EnrichClustersRequest(Enriching, Clustering):
    """Cluster a matrix's genes, and test every cluster against the genes that were clustered.

    The table is that of `enrich`, with each cluster's number in the column list.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {"members": "Each gene's cluster."}

    matrix: Source = source(MATRIX_HELP)

    def to_test(self, context: Context, library: Library, id_map: pd.DataFrame | None) -> ToTest:
        matrix, summary = self.prepared(self.matrix, context.runtime)
        profiles = self.profiles(matrix, "gene")
        genes = cluster(profiles, self.method, self.options, library, id_map, context.runtime)
        if (members := genes.table).empty:
            raise InputError("No cluster was found, so there is nothing to test.")
        summary["clustering"] = genes.summary
        if genes.partition.labels is not None:
            summary["notes"] = [
                "These clusters were made from the gene sets, so their p values prove nothing."
            ]
        lists = members.rename(columns={"cluster": "list"}).sort_values("list", kind="stable")
        files = self.heat_map_file(matrix, genes, None)
        clusters = GeneLists(lists, profiles.names.tolist())
        return ToTest(clusters, summary, {"members": members}, files)
