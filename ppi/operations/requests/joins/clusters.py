"""The gene sets that stand out in each cluster of a matrix."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from ppi.core.errors import InputError
from ppi.enrichment.analysis import GeneLists
from ppi.formats.source import Source
from ppi.operations.framework.context import Context
from ppi.operations.framework.fields import source
from ppi.operations.framework.result import Result
from ppi.operations.requests.genes.clustering import Clustering
from ppi.operations.requests.genes.enrichment import Enriching
from ppi.operations.requests.genes.expression import MATRIX_HELP


@dataclass(frozen=True)
class EnrichClustersRequest(Enriching, Clustering):
    """Cluster a matrix's genes, and test every cluster against the genes that were clustered.

    The table is that of `enrich`, with each cluster's number in the column list.
    """

    extra_tables: ClassVar[Mapping[str, str]] = {"members": "Each gene's cluster."}

    matrix: Source = source(MATRIX_HELP)

    def run(self, context: Context) -> Result:
        runtime = context.runtime
        self.require_lists()
        library, about = self.load_library(context)
        matrix, summary = self.prepared(self.matrix, runtime)
        id_map = self.read_map(summary["read"], runtime)
        genes = self.clusters(matrix, "gene", runtime, None, library, id_map)
        members = genes.table
        if members.empty:
            raise InputError("No cluster was found, so there is nothing to test.")
        lists = members[["gene", "cluster"]].sort_values("cluster", kind="stable")
        summary |= {"clustering": genes.summary, "library": about}
        if genes.partition.labels is not None:
            summary["notes"] = [
                "These clusters were made from the gene sets, so their p values prove nothing."
            ]
        clusters = GeneLists(
            lists.rename(columns={"cluster": "list"}), genes.profiles.names.tolist()
        )
        found = self.enriched(clusters, library, id_map, summary, runtime)
        files = {**found.files, **self.heat_map_file(matrix, genes, None)}
        return replace(found, tables={"members": members}, files=files)
