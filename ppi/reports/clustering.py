"""The clustered heat map, and the report around it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ppi.expression.clustering.cluster import CLUSTERING_METHODS, Clusters
from ppi.reports.heat_maps import Side, heat_map
from ppi.reports.page import (
    REMARK,
    Block,
    Picture,
    Sections,
    class_sizes,
    in_words,
    render_page,
    some_of,
)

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
) -> Figure:
    """An axis that was not clustered keeps the matrix's order, within any classes."""

    def side(clusters: Clusters | None) -> Side:
        if clusters is None:
            return Side()
        found = clusters.partition
        return Side(clusters.profiles.source_rows[found.rows], found.clusters + 1, found.tree)

    top, bar = side(samples), None
    if classes is not None and classes.notna().any():
        bar = classes.reindex(matrix.columns).fillna("no label").to_numpy()
        top = top if samples else Side(np.argsort(pd.factorize(bar)[0], kind="stable"))
    return heat_map(matrix, side(genes), top, bar)


def cluster_report(
    figure: Figure,
    found: list[Clusters],
    classes: pd.Series,
    symbols: Mapping[str, str],
    summary: dict[str, Any],
) -> bytes:
    said = list(map(_finding, found))
    if fewer := summary.get("less_variable_genes"):
        said.append(f"Only the most variable genes were used, which left out {fewer:,}.")
    sections: Sections = {
        "What was found": [" ".join(said), *summary.get("notes", ()), Picture(figure, _CAPTION)],
        **{f"Clusters of {each.profiles.axis}s": _listed(each, classes, symbols) for each in found},
    }
    return render_page("Clusters", sections, summary)


def _finding(clusters: Clusters) -> str:
    rows, count, profiles = clusters.partition.rows, clusters.summary["clusters"], clusters.profiles
    text = f"{len(set(rows)):,} of {len(profiles):,} {profiles.axis}s lie in {count:,} cluster"
    repeats = f" Some are in several, so the sizes add up to {len(rows):,}."
    return f"{text}{'s' * (count != 1)}." + repeats * (len(set(rows)) < len(rows))


def _listed(clusters: Clusters, classes: pd.Series, symbols: Mapping[str, str]) -> list[Block]:
    """Each cluster's first genes, or all its samples, in the heat map's order."""
    own, axis, distance = clusters.summary, clusters.profiles.axis, clusters.profiles.distance
    facts = {"Method": in_words(CLUSTERING_METHODS, own["method"])}
    if linkage := own["options"].get("linkage"):
        facts["Linkage between clusters"] = linkage
    facts["Distance"] = f"{distance.score}. {distance.description}"
    if "agreement" in own and own["method"] != "guided":  # whose clusters are the sets
        facts["Agreement with the annotation (1 is chance)"] = own["agreement"]["ratio"]
    groups = clusters.table.sort_values("order").groupby("cluster")
    table = groups.first().drop(columns=[axis, "order"]).assign(size=groups.size())
    if axis == "gene":
        table[REMARK] = groups[axis].agg(lambda ids: some_of([symbols.get(id, id) for id in ids]))
    else:
        table[REMARK] = groups[axis].agg(", ".join)
        labels = groups[axis].agg(lambda ids: class_sizes(classes.reindex(ids).value_counts()))
        table = table.assign(classes=labels) if len(classes) else table
    largest = table.nlargest(_CLUSTERS_LISTED, "size").reset_index().astype({"cluster": str})
    cut = f"The table has the {len(largest)} largest." if len(largest) < len(table) else ""
    return [facts, cut, largest]
