"""Every operation. A row names its request without importing it, so that help is instant."""

from __future__ import annotations

import pkgutil
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ppi.core.errors import unknown_name

if TYPE_CHECKING:
    from ppi.operations.framework.request import Request


@dataclass(frozen=True)
class Operation:
    """`stem` is the RPC's name, and with "Request" the class's. With a `command` it gets one."""

    module: str
    stem: str
    command: str = ""
    help: str = ""

    @cached_property
    def name(self) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", self.stem).lower()

    @cached_property
    def request(self) -> type[Request[Any]]:
        return pkgutil.resolve_name(f"ppi.operations.requests.{self.module}:{self.stem}Request")


# Work that a server runs as a job.
_LONG = (
    Operation("domains.inference", "Infer", "infer", "Infer which domain pairs interact."),
    Operation("domains.inference", "Update", "update", "Add structures or a screen to a model."),
    Operation(
        "domains.prediction", "Predict", "predict", "Predict protein pairs with a saved model."
    ),
    Operation(
        "domains.prediction", "Screen", "screen", "Find the likeliest pairs among all proteins."
    ),
    Operation(
        "domains.interfaces", "Interfaces", "interfaces", "Say which partners touch, and where."
    ),
    Operation(
        "domains.structures", "Structures", "structures", "Read solved and predicted structures."
    ),
    Operation("domains.complexes", "Complex", "complex", "Wire a complex or a pull-down."),
    Operation("domains.variants", "Variants", "variants", "Say which partners a variant loses."),
    Operation("domains.evaluation", "Evaluate", "evaluate", "Compare methods on held-out data."),
    Operation(
        "domains.simulation", "Simulate", "simulate", "Make a network with planted domain pairs."
    ),
    Operation(
        "genes.expression", "CheckSamples", "expression check", "Name bad samples and batches."
    ),
    Operation("genes.expression", "Normalize", "expression normalize", "Make arrays comparable."),
    Operation("genes.expression", "SelectGenes", "expression select", "Rank genes against labels."),
    Operation(
        "genes.classification", "Classify", "expression classify", "Train and test a classifier."
    ),
    Operation(
        "genes.classification", "ApplyClassifier", "expression apply", "Classify new samples."
    ),
    Operation(
        "genes.expression", "Reduce", "expression reduce", "Project samples on a few components."
    ),
    Operation(
        "genes.clustering", "Cluster", "expression cluster", "Cluster genes, samples or both."
    ),
    Operation("genes.clustering", "Distances", "expression distances", "Compare genes or samples."),
    Operation("genes.enrichment", "Enrich", "enrich", "Test gene lists against gene sets."),
    Operation("genes.enrichment", "AddGeneSets"),
    Operation(
        "joins.clusters",
        "EnrichClusters",
        "join clusters",
        "Cluster genes and enrich each cluster.",
    ),
    Operation(
        "joins.selection", "EnrichSelection", "join selection", "Select genes and enrich them."
    ),
    Operation("joins.partners", "EnrichPartners", "join partners", "Enrich a protein's partners."),
    Operation(
        "joins.domains", "EnrichDomains", "join domains", "Test gene lists for enriched domains."
    ),
    Operation(
        "joins.interactions",
        "LinkGenes",
        "join interactions",
        "List interactions among chosen genes.",
    ),
    Operation("stored.importing", "ImportModel"),
)
_OTHERS = (
    Operation(
        "domains.lookup", "Lookup", "lookup", "Rank a protein's partners, with the evidence."
    ),
    Operation("domains.exploration", "ExplainPair", "explain", "Explain one protein pair."),
    Operation("domains.exploration", "LookupDomain", "lookup-domain", "Rank a domain's partners."),
    Operation(
        "domains.exploration",
        "SearchProteins",
        "search",
        "Search proteins' names and descriptions.",
    ),
    Operation("stored.example", "Example", "example", "Write the simulated example files."),
    Operation("download.organism", "Download", "download", "Fetch an organism's public data."),
    Operation("stored.listing", "ListMethods"),
    Operation("stored.listing", "ListSolvers"),
    Operation("stored.catalogues", "ListModels"),
    Operation("stored.catalogues", "GetModel"),
    Operation("domains.domain_pairs", "ListDomainPairs"),
    Operation("stored.catalogues", "DeleteModel"),
    Operation("stored.catalogues", "ListDatasets"),
    Operation("stored.catalogues", "DeleteDataset"),
    Operation("stored.jobs", "ListJobs"),
    Operation("stored.jobs", "GetJob"),
    Operation("stored.jobs", "CancelJob"),
    Operation("stored.jobs", "ClearJobs"),
)
_ROWS = (*_LONG, *_OTHERS)
JOB_OPERATIONS = frozenset(operation.name for operation in _LONG)
OPERATIONS = {operation.name: operation for operation in _ROWS}
REQUEST_TYPES = {f"{operation.stem}Request": operation for operation in _ROWS}


def operation_named(name: str) -> Operation:
    if name not in OPERATIONS:
        raise unknown_name("operation", name, OPERATIONS)
    return OPERATIONS[name]


def operation_of(request: Request[Any]) -> Operation:
    return REQUEST_TYPES[type(request).__name__]
