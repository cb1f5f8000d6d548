"""A table as a network: which columns are an edge's ends, their names, and its attributes."""

from dataclasses import dataclass

import pandas as pd

from ppi.core.errors import InputError
from ppi.core.results.layout import Layout, Summary
from ppi.core.results.table import layout_of


@dataclass(frozen=True)
class Edges:
    # Cytoscape's word for them: dd between domains, and otherwise pp.
    kind: str
    ends: pd.DataFrame
    names: dict[str, str]
    # With the ends, since an edge has no direction and domain_a belongs to one of them.
    attributes: pd.DataFrame


def require_edges(layout: Layout) -> None:
    if not layout.edge:
        raise InputError(
            "GraphML and SIF hold a network, and this table's rows are not pairs such as protein_a "
            "and protein_b. Write .tsv, .csv or .parquet instead."
        )


def edges_of(table: pd.DataFrame, summary: Summary | None) -> Edges:
    layout = layout_of(table.columns)
    require_edges(layout)
    table, name_columns = table.copy(), dict(layout.names)
    if layout.queries:
        if summary is None:
            raise InputError("The table lacks its query. Give the result's summary too.")
        queries = layout.queries(summary)
        asked = table.get("query", [next(iter(queries))] * len(table))
        table[["query", "query_name"]] = pd.DataFrame(map(queries.get, asked), table.index, [0, 1])
        name_columns["query"] = "query_name"
    for side in "ab":  # two ways to type one protein are one node
        if f"id_{side}" in table:
            ids = table.pop(f"id_{side}")
            table[f"protein_{side}"] = ids.where(ids.fillna("") != "", table[f"protein_{side}"])
    names: dict[str, str] = {}
    for end in layout.edge:
        if name_columns.get(end) in table:
            named = zip(table[end], table.pop(name_columns[end]).fillna(""), strict=True)
            names |= {str(node): name for node, name in named if name}
    kind = "dd" if layout.edge[1].startswith("domain") else "pp"
    ends = list(layout.edge)
    return Edges(kind, table[ends].astype(str), names, table)
