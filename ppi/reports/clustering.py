"""The clustered heat map, and the report around it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ppi.domains.queries.lookup.wording import counted
from ppi.expression.clustering.cluster import CLUSTERING_METHODS
from ppi.expression.clustering.methods import Clusters
from ppi.reports.figures import Plot
from ppi.reports.heat_maps import Side, heat_map
from ppi.reports.page import REMARK, Sections, class_sizes, genes_listed, in_words, render_page
from ppi.reports.set_names import named_sets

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
) -> Plot:
    """An axis that was not clustered keeps the matrix's order, within any classes."""

    def side(found: Clusters | None) -> Side:
        if found is None:
            return Side()
        return Side(found.profiles.source_rows[found.rows], found.numbers + 1, found.tree)

    top, bar = side(samples), None
    if classes is not None and classes.notna().any():
        bar = classes.reindex(matrix.columns).fillna("no label").to_numpy()
        top = top if samples else Side(np.argsort(pd.factorize(bar)[0], kind="stable"))
    return heat_map(matrix, side(genes), top, _CAPTION, bar)


def cluster_report(
    figure: Plot,
    found: list[Clusters],
    classes: pd.Series,
    symbols: Mapping[str, str],
    summary: dict[str, Any],
) -> bytes:
    tables = [_by_size(each, classes, symbols) for each in found]
    said = list(map(_finding, found, tables))
    if fewer := summary.get("less_variable_genes"):
        said.append(f"Only the most variable genes were used, which left out {fewer:,}.")
    sections: Sections = {"What was found": [" ".join(said), *summary.get("notes", ()), figure]}
    for clusters, table in zip(found, tables, strict=True):
        cut = f"The table has the {_CLUSTERS_LISTED} largest." * (len(table) > _CLUSTERS_LISTED)
        heading = f"Clusters of {clusters.profiles.axis}s"
        sections[heading] = [_facts(clusters), cut, table.head(_CLUSTERS_LISTED)]
    return render_page("Clusters", sections, summary)


def _finding(clusters: Clusters, table: pd.DataFrame) -> str:
    rows, profiles = clusters.rows, clusters.profiles
    placed = len(set(rows))
    who = f"{placed:,} of" if placed < len(profiles) else "The"
    text = f"{who} {len(profiles):,} {profiles.axis}s lie in {counted(len(table), 'cluster')}."
    text += f" Some are in several, so the sizes add up to {len(rows):,}." * (placed < len(rows))
    names = table.get("set", "cluster " + table["cluster"]).head(3)
    largest = "; ".join(f"{name}, with {table['size'][at]:,}" for at, name in names.items())
    return text + f" The largest: {largest}." * (len(table) > 1)


def _facts(clusters: Clusters) -> dict[str, Any]:
    own, distance = clusters.summary, clusters.profiles.distance
    facts = {"Method": in_words(CLUSTERING_METHODS, own["method"])}
    if linkage := own["options"].get("linkage"):
        facts["Linkage between clusters"] = linkage
    facts["Distance"] = f"{distance.score}. {distance.description}"
    if "agreement" in own:
        facts["Agreement with the annotation (1 is chance)"] = own["agreement"]["ratio"]
    return facts


def _by_size(clusters: Clusters, classes: pd.Series, symbols: Mapping[str, str]) -> pd.DataFrame:
    """A row for each cluster, with its first genes or all its samples, in the heat map's order."""
    axis, groups = clusters.profiles.axis, clusters.table.sort_values("order").groupby("cluster")
    table = groups.size().to_frame("size")
    if "term" in clusters.table:  # A guided cluster is a gene set.
        table = table.join(named_sets(groups.first())[["set", "id", "spread"]])
    if axis == "gene":
        table[REMARK] = groups[axis].agg(lambda ids: genes_listed(ids, symbols))
    else:
        table[REMARK] = groups[axis].agg(", ".join)
        labels = groups[axis].agg(lambda ids: class_sizes(classes.reindex(ids).value_counts()))
        table = table.assign(classes=labels) if len(classes) else table
    return table.nlargest(len(table), "size").reset_index().astype({"cluster": str})
