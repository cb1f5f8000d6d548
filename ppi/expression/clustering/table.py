"""The clustering methods, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from ppi.core.methods import Method, MethodTable
from ppi.core.runtime import Runtime
from ppi.expression.clustering.guided import GuidedOptions, guided
from ppi.expression.clustering.hierarchical import HierarchicalOptions, hierarchical
from ppi.expression.clustering.kmeans import KMeansOptions, kmeans
from ppi.expression.clustering.partition import Annotation, Partition
from ppi.expression.clustering.profiles import Profiles

Divide: TypeAlias = Callable[[Profiles, Any, Annotation | None, Runtime], Partition]


@dataclass(frozen=True, kw_only=True)
class ClusteringMethod(Method[Divide]):
    # Such a method clusters genes alone, and may put one in several clusters or in none.
    follows_annotation: bool = False


DEFAULT_CLUSTERING = "hierarchical"

CLUSTERING_METHODS = MethodTable(
    "clustering method",
    ClusteringMethod(
        name="hierarchical",
        function=hierarchical,
        options=HierarchicalOptions,
        description="Joins the two closest clusters again and again, and cuts the tree.",
        citation="Eisen et al. 1998",
    ),
    ClusteringMethod(
        name="kmeans",
        function=kmeans,
        options=KMeansOptions,
        description="Moves a fixed number of centres to the means of their nearest rows.",
        citation="Lloyd 1982",
    ),
    ClusteringMethod(
        name="guided",
        function=guided,
        options=GuidedOptions,
        description="Takes the most general GO terms, or any gene sets, whose genes behave alike.",
        citation="Fang et al. 2006",
        follows_annotation=True,
    ),
)
