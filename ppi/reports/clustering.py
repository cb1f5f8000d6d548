"""The clustered heat map, and the report around it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ppi.expression.clustering.cluster import CLUSTERING_METHODS, Clusters
from ppi.reports.heat_maps import Side, heat_map
from ppi.reports.page import Picture, Sections, in_words, render_page, some_of

_CLUSTERS_LISTED = 100
_CAPTION = (
    "Each gene is scaled to mean 0 and variance 1: red is high, blue low and grey missing. The "
    "bands are the clusters, numbered as in the table."
)


def cluster_map(
    matrix: pd.DataFrame,
    genes: Clusters | None,
    samples: Clusters | None,
    classes: pd.Series | None = None,
    symbols: pd.Series | None = None,
) -> Figure:
    """An axis that was not clustered keeps the matrix's order, within any classes."""

    def side(clusters: Clusters | None) -> Side:
        if clusters is None:
            return Side()
        found = clusters.partition
        return Side(clusters.profiles.source_rows[found.rows], found.clusters + 1, found.tree)

    top, bar = side(samples), None
    if classes is not None:
        bar = classes.reindex(matrix.columns).fillna("no label").to_numpy()
        top = top if samples else Side(np.argsort(pd.factorize(bar)[0], kind="stable"))
    return heat_map(matrix.set_axis(_named(matrix.index, symbols)), side(genes), top, bar)


def _named(ids: Iterable[str], symbols: pd.Series | None) -> list[str]:
    known = {} if symbols is None else symbols.to_dict()
    return [known.get(each) or each for each in ids]


def cluster_report(
    matrix: pd.DataFrame,
    genes: Clusters | None,
    samples: Clusters | None,
    classes: pd.Series | None,
    symbols: pd.Series | None,
    summary: dict[str, Any],
) -> bytes:
    picture = Picture(cluster_map(matrix, genes, samples, classes, symbols), _CAPTION, wide=True)
    found = [
        f"{len(np.unique(each.partition.rows)):,} of {len(each.profiles):,} {each.profiles.axis}s "
        f"lie in {each.summary['clusters']:,} clusters."
        for each in filter(None, (genes, samples))
    ]
    fewer = summary.get("less_variable_genes", 0)
    cut = f"Only the most variable genes were used, which left out {fewer:,}." if fewer else ""
    sections: Sections = {
        "What was found": [" ".join(found), *summary.get("notes", ()), picture, cut]
    }
    for clusters in filter(None, (genes, samples)):
        own, profiles = clusters.summary, clusters.profiles
        facts = {"Method": in_words(CLUSTERING_METHODS, own["method"])}
        if linkage := own["options"].get("linkage"):
            facts["Linkage between clusters"] = linkage
        facts["Distance"] = f"{profiles.distance.score}. {profiles.distance.description}"
        if "agreement" in own and own["method"] != "guided":  # whose clusters are the sets
            facts["Agreement with the annotation (1 is chance)"] = own["agreement"]["ratio"]
        members = clusters.table.sort_values("order")
        members[profiles.axis] = _named(members[profiles.axis], symbols)
        groups = members.groupby("cluster")
        table = groups.first().drop(columns=[profiles.axis, "order"]).assign(size=groups.size())
        table["members"] = groups[profiles.axis].agg(lambda ids: some_of(ids.tolist(), 8))
        largest = table.nlargest(_CLUSTERS_LISTED, "size").reset_index()
        cut = f"The table has the {len(largest)} largest." if len(largest) < len(table) else ""
        sections[f"Clusters of {profiles.axis}s"] = [facts, cut, largest]
    return render_page("Clusters", sections, summary)
