"""The gene sets that stand out in each cluster of a matrix."""

from typing import ClassVar

import pandas as pd

from ppi.core.errors import InputError
from ppi.enrichment.analysis import GeneLists
from ppi.enrichment.library import Library
from ppi.expression.clustering.cluster import cluster
from ppi.operations.framework import Context
from ppi.operations.requests.genes.clustering import Clustering
from ppi.operations.requests.genes.enrichment import Enriching, ToTest


class EnrichClustersRequest(Enriching, Clustering):
    """Cluster a matrix's genes, and test every cluster against the genes that were clustered.

    The table is that of `enrich`, with each cluster's number in the column list.
    """

    extra_tables: ClassVar = {"members": "Each gene's cluster."}

    def to_test(self, context: Context, library: Library, id_map: pd.DataFrame | None) -> ToTest:
        matrix, summary = self.prepared(self.read_samples())
        profiles = self.profiles(matrix, "gene")
        genes = cluster(profiles, self.method, self.options, library, id_map, context.runtime)
        if (members := genes.table).empty:
            raise InputError("No cluster was found, so there is nothing to test.")
        summary["clustering"] = genes.summary
        if genes.labels is not None:
            summary["notes"] = [
                "These clusters were made from the gene sets, so their p values prove nothing."
            ]
        lists = members.rename(columns={"cluster": "list"}).sort_values("list", kind="stable")
        files = {}
        if self.heat_map:
            from ppi.reports.clustering import cluster_map

            files["heat_map"] = cluster_map(matrix, genes, None).as_bytes(self.heat_map)
        clusters = GeneLists(lists, profiles.names.tolist())
        return ToTest(clusters, summary, {"members": members}, files)
