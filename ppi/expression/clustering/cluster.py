"""The clustering methods by name, and the tables of what they find."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ppi.core.account import Account
from ppi.core.errors import InputError
from ppi.core.methods import Method, MethodTable
from ppi.core.runtime import Runtime
from ppi.enrichment.library import Library
from ppi.enrichment.ontology import links
from ppi.enrichment.universe import Universe
from ppi.expression.clustering.guided import GuidedOptions, agreement, guided
from ppi.expression.clustering.methods import (
    HierarchicalOptions,
    KMeansOptions,
    Partition,
    hierarchical,
    kmeans,
)
from ppi.expression.clustering.profiles import Profiles

DEFAULT_CLUSTERING = "hierarchical"

CLUSTERING_METHODS: MethodTable[Method[Callable[..., Partition]]] = MethodTable(
    "clustering method",
    Method(
        name="hierarchical",
        function=hierarchical,
        options=HierarchicalOptions,
        description="Joins the two closest clusters again and again, and cuts the tree.",
        citation="Eisen et al. 1998",
    ),
    Method(
        name="kmeans",
        function=kmeans,
        options=KMeansOptions,
        description="Moves a fixed number of centres to the means of their nearest rows.",
        citation="Lloyd 1982",
    ),
    Method(
        name="guided",
        function=guided,
        options=GuidedOptions,
        description="Takes the most general GO terms, or any gene sets, whose genes behave alike.",
        citation="Fang et al. 2006",
    ),
)


@dataclass(frozen=True)
class Clusters:
    """The clusters along one axis of a matrix."""

    profiles: Profiles
    partition: Partition
    summary: dict[str, Any]

    @property
    def table(self) -> pd.DataFrame:
        """In the matrix's order: the id, its cluster, and its place in the tree or heat map."""
        partition = self.partition
        places = np.argsort(partition.rows, kind="stable")
        clusters = partition.clusters[places]
        names = self.profiles.names[partition.rows[places]]
        table = pd.DataFrame(
            {self.profiles.axis: names, "cluster": clusters + 1, "order": places + 1}
        )
        if partition.labels is None:
            return table
        return table.join(partition.labels.iloc[clusters].reset_index(drop=True))

    @property
    def merges(self) -> pd.DataFrame | None:
        """The tree as R's `hclust` gives it: −i is row i of `table`, and j what step j made."""
        if (tree := self.partition.tree) is None:
            return None
        nodes, leaves = tree[:, :2].astype(np.int64), len(tree) + 1
        left, right = np.where(nodes < leaves, -nodes - 1, nodes - leaves + 1).T
        steps = {"step": np.arange(1, leaves), "left": left, "right": right}
        return pd.DataFrame(steps | {"height": tree[:, 2], "size": tree[:, 3].astype(np.int64)})


def cluster(
    profiles: Profiles,
    method: str = DEFAULT_CLUSTERING,
    options: Mapping[str, Any] | None = None,
    library: Library | None = None,
    id_map: pd.DataFrame | None = None,
    runtime: Runtime | None = None,
) -> Clusters:
    """With a library, the summary also says how well the genes' clusters agree with it."""
    row = CLUSTERING_METHODS[method]
    chosen = row.parse(options or {})
    if method == "guided" and profiles.axis == "sample":
        raise InputError("Guided clustering is for genes, not samples.")
    if method == "guided" and library is None:
        raise InputError("Guided clustering needs an ontology with annotations, or gene sets.")
    annotation = library and annotate(profiles.names.tolist(), library, id_map)
    guide = [annotation] if method == "guided" else []
    partition = row.function(profiles, chosen, runtime or Runtime(), *guide)
    summary = {
        "method": method,
        "options": chosen.as_dict(),
        "clusters": len(np.unique(partition.clusters)),
        **profiles.summary(),
        **partition.summary,
    }
    if annotation is not None:
        summary["annotated"] = int(np.count_nonzero(np.diff(annotation.members.indptr)))
        summary["agreement"] = agreement(partition, annotation)
    return Clusters(profiles, partition, summary)


def annotate(genes: list[str], library: Library, id_map: pd.DataFrame | None) -> Library:
    """The library with a row for each id. Several probes of one gene each have its sets."""
    universe = Universe(library, genes, id_map=id_map, what="the matrix")
    located = universe.locate(genes, Account())
    rows = np.append(located.genes, -1)[located.of_entry]
    library = universe.library
    of_gene = links(np.arange(len(genes)), rows, (len(genes), len(library.genes)))
    return replace(library, genes=pd.DataFrame({"gene": genes}), members=of_gene @ library.members)


def most_variable(matrix: pd.DataFrame, count: int) -> pd.DataFrame:
    """The `count` genes of greatest variance, in their own order."""
    variances = matrix.var(axis=1).fillna(0).to_numpy()
    return matrix.iloc[np.sort(np.argsort(-variances, kind="stable")[:count])]
