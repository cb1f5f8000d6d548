"""Where to draw a protein's best partners: on a ring around it, with those that interact close."""

import math

import networkx as nx
import pandas as pd

from ppi.web.tables import Row

_MOST_NODES = 16
_RADIUS_X, _RADIUS_Y, _LABEL_GAP = 140, 112, 15


def draw_network(query: str | None, partners: list[Row], links: pd.DataFrame) -> Row:
    """`nodes`, which are partners' rows with their places around the origin, and their `links`."""
    others = [partner for partner in partners if partner["protein"] != query][:_MOST_NODES]
    nodes, graph = {partner["protein"]: dict(partner) for partner in others}, nx.Graph()
    graph.add_nodes_from(nodes)
    ends = zip(links["protein_a"].tolist(), links["protein_b"].tolist(), strict=True)
    graph.add_edges_from((a, b) for a, b in ends if a != b and a in nodes and b in nodes)
    for number, protein in enumerate(nx.dfs_preorder_nodes(graph)):
        angle, node = math.tau * number / len(nodes), nodes[protein]
        across, down = math.sin(angle), -math.cos(angle)
        node.update(x=_RADIUS_X * across, label_x=(_RADIUS_X + _LABEL_GAP) * across)
        node.update(y=_RADIUS_Y * down, label_y=(_RADIUS_Y + _LABEL_GAP + 3) * down)
        # SVG's text-anchor for a label that points outwards.
        node["anchor"] = "middle" if abs(across) < 0.2 else "start" if across > 0 else "end"
    return {"nodes": list(nodes.values()), "links": [(nodes[a], nodes[b]) for a, b in graph.edges]}
