"""The clustering methods by name, and the rows that they are given."""

from collections.abc import Callable, Mapping
from dataclasses import replace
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
from ppi.expression.arrays import unit_rows
from ppi.expression.clustering.guided import agreement, guided
from ppi.expression.clustering.methods import Clusters, hierarchical, kmeans
from ppi.expression.clustering.profiles import Profiles
from ppi.expression.options import Preparation
from ppi.expression.preparation import prepare_matrix
from ppi.expression.study import some

DEFAULT_CLUSTERING = "hierarchical"

_FEW_GENES, _SURELY_WHOLE = 200, 1000
_FOLLOWED = 0.3  # of the variance that the level leaves, beyond the share that chance gives it
CLUSTERING_METHODS: MethodTable[Method[Callable[..., Clusters]]] = MethodTable(
    "clustering method",
    Method.of("hierarchical", hierarchical),
    Method.of("kmeans", kmeans),
    Method.of("guided", guided),
)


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
    found = row.function(profiles, chosen, runtime or Runtime(), *guide)
    summary = {
        "method": method,
        "options": chosen.as_dict(),
        "clusters": len(np.unique(found.numbers)),
        **profiles.summary(),
        **found.summary,
    }
    if annotation is not None:
        summary["annotated"] = int(np.count_nonzero(np.diff(annotation.members.indptr)))
    if annotation is not None and not guide:  # Guided clusters are the sets, and so must agree.
        summary["agreement"] = agreement(found, annotation)
    return replace(found, summary=summary)


def annotate(genes: list[str], library: Library, id_map: pd.DataFrame | None) -> Library:
    """The library with a row for each id. Several probes of one gene each have its sets."""
    universe = Universe(library, genes, id_map=id_map, what="the matrix")
    located = universe.locate(genes, Account())
    rows = np.append(located.genes, -1)[located.of_entry]
    library = universe.library
    of_gene = links(np.arange(len(genes)), rows, (len(genes), len(library.genes)))
    return replace(library, genes=pd.DataFrame({"gene": genes}), members=of_gene @ library.members)


def rows_to_compare(
    matrix: pd.DataFrame, preparation: Preparation, most_variable: int | None, listed: Any = None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Of the prepared genes any that are `listed`, and of those the most variable, in order."""
    values, about = _prepared(matrix, preparation)
    summary: dict[str, Any] = {"preparation": about}
    if listed is not None:
        lost = pd.Index(listed).difference(values.index)
        note = f"The preparation left out {len(lost):,} listed genes: {some(lost)}."
        values, summary["notes"] = values[values.index.isin(listed)], [note] if len(lost) else []
    if most_variable is not None and most_variable < len(values):
        summary["less_variable_genes"] = len(values) - most_variable
        variances = values.var(axis=1).fillna(0).to_numpy()
        values = values.iloc[np.sort(np.argsort(-variances, kind="stable")[:most_variable])]
    return values, summary


def _prepared(
    matrix: pd.DataFrame, preparation: Preparation
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """As `prepare_matrix`, but a matrix that may be a list of hits keeps its samples' levels.

    If its genes move one way, their level is the very effect. That cannot be ruled out among few
    genes. Among some hundreds it shows, as genes that follow the level by different amounts.
    """
    if preparation.level == "auto" and len(matrix) < _SURELY_WHOLE:
        values, summary = prepare_matrix(matrix, replace(preparation, level="no"))
        centred = values.sub(values.mean(axis=1), axis=0).fillna(0).to_numpy()
        levels = np.median(centred, axis=0)
        rest, levels = centred - levels, unit_rows(levels[None])[0]
        followed = np.sum((rest @ levels) ** 2) / (np.sum(rest**2) or 1) - 1 / len(levels)
        if summary["values"]["log"] and (len(matrix) < _FEW_GENES or followed > _FOLLOWED):
            summary["notes"].append(
                "These genes may be hits or a panel, so each sample's overall level was left in. "
                "If it is technical, give `level='yes'`, or the whole matrix and a `gene_list`."
            )
            return values, summary
    return prepare_matrix(matrix, preparation)
