"""Who touches whom, as an SVG for a report or the page.

A graph's nodes have a label and a place, and may have a kind, a url and a remark. Its edges have a
kind, and may have a probability, a title and a url. network.svg gives each kind its look.
"""

import math
from collections.abc import Callable, Sequence

import jinja2
import networkx as nx
import pandas as pd
from markupsafe import Markup

from ppi.domains.queries.lookup.wording import figure

# Where a pair of proteins leads, or one protein.
Link = Callable[..., str]
Point = tuple[float, float]

HOW_TO_READ = {
    "complex": "The solid lines are the likeliest way to connect all the subunits. The thicker a "
    "line, the likelier the contact, so a thin one is only the best of poor choices.",
    "bait": "The figure beside a prey is its chance of touching the protein that it hangs on. "
    "Every prey must hang on somewhere, so a low one marks only the best of poor choices.",
}
# In pixels. The width leaves room for a label of ten letters on either side of the ring.
_WIDTH, _RADIUS, _ROW, _INDENT, _PREY_LABEL = 420, 112, 17, 22, 260
# The node of a lookup's query or a pull-down's bait, which is drawn at the origin.
_CENTRE = ""
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("ppi.reports"), autoescape=True)


def draw_partners(query: str, partners: pd.DataFrame, links: pd.DataFrame, link: Link) -> Markup:
    """A lookup's partners around its query, and the known interactions among them."""
    (graph := nx.DiGraph()).add_node(_CENTRE, label=query, place=(0, 0))
    for protein, name, known in partners[["protein", "name", "known"]].to_numpy():
        graph.add_edge(_CENTRE, protein, kind=(kind := "known" if known else "new"))
        graph.add_node(protein, label=name or protein, kind=kind, url=link(protein))
    ends = links[["protein_a", "protein_b"]].to_numpy()
    among = [(a, b) for a, b in ends if a != b and a in graph and b in graph]
    graph.add_edges_from(among, kind="among partners")
    return _ring(graph, among)


def draw_complex(pairs: pd.DataFrame, wiring: pd.DataFrame, link: Link = lambda *_: "") -> Markup:
    """One complex's wiring. A subunit that has no answer stays, in grey."""
    graph, ends = nx.DiGraph(), pairs[["protein_a", "name_a", "protein_b", "name_b"]].fillna("")
    for protein, name in ends.to_numpy().reshape(-1, 2):
        if name or protein not in graph:
            graph.add_node(protein, label=name or protein)
    for a, b, direct, wired in wiring[["protein_a", "protein_b", "direct", "wired"]].to_numpy():
        kind = "solved" if direct == 1 else "likeliest wiring" if wired else "also likely"
        title = f"{graph.nodes[a]['label']} – {graph.nodes[b]['label']}: {figure(direct)}"
        graph.add_edge(a, b, kind=kind, probability=direct, title=title, url=link(a, b))
        graph.add_nodes_from((end, {"kind": "known", "url": link(end)}) for end in (a, b))
    return _ring(graph, wiring.loc[wiring["wired"], ["protein_a", "protein_b"]].to_numpy().tolist())


def draw_pulldown(preys: pd.DataFrame, link: Link = lambda *_: "") -> Markup:
    """One bait's preys, each in a row of its own under the protein that it hangs on."""
    tree = nx.DiGraph()
    for row in preys[preys["call"] != "bait"].drop_duplicates("prey").to_dict("records"):
        prey, bridge, kind = row["prey"], row["bridge"], row["call"]
        probability = row["bridge_direct" if bridge else "direct"]
        tree.add_edge(bridge or _CENTRE, prey, kind=kind, probability=probability)
        tree.add_node(prey, label=row["prey_name"] or prey, kind=kind, remark="no answer")
        if kind:
            url = link(bridge or row["bait_id"], prey)
            tree.add_node(prey, url=url, remark=figure(probability))
    tree.add_node(_CENTRE, label=preys["bait_name"].max() or preys["bait"].iloc[0])
    depths = nx.shortest_path_length(tree, _CENTRE)
    for number, node in enumerate(nx.dfs_preorder_nodes(tree, _CENTRE)):
        tree.add_node(node, place=(_INDENT * depths[node], number and _ROW * (number + 0.5)))
    width = _INDENT * max(depths.values()) + _PREY_LABEL
    return _svg(tree, _elbow, (-50, -_ROW, width, _ROW * (len(tree) + 1)))


def _ring(graph: nx.DiGraph, neighbours: Sequence[Sequence[str]]) -> Markup:
    """Neighbours stand side by side. Each node has a row of its own on the ring's left or right
    half, so no labels overlap, and the ring grows only in height, so it fits a phone."""
    near = nx.empty_graph([node for node in graph if node != _CENTRE])
    near.add_edges_from(neighbours)
    ring, rows = list(nx.dfs_preorder_nodes(near)), math.ceil(len(near) / 2)
    height = max(rows * _ROW, min(rows * 4 * _ROW, 2 * _RADIUS))
    for side, half in (1, ring[:rows]), (-1, ring[rows:]):
        for row, node in enumerate(half):
            down = (2 * row + 1) / len(half) - 1
            x, y = _RADIUS * math.sqrt(1 - down**2), down * height / 2
            graph.add_node(node, place=(round(side * x, 1), round(side * y, 1)))
    return _svg(graph, _curve, (-_WIDTH / 2, -height / 2, _WIDTH, height))


def _svg(graph: nx.DiGraph, path: Callable[[Point, Point], str], box: tuple[float, ...]) -> Markup:
    return Markup(_TEMPLATES.get_template("network.svg").render(graph=graph, path=path, box=box))


def _curve(start: Point, end: Point) -> str:
    """Bent towards the ring's axis, so that it clears the nodes that it passes."""
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    x -= math.copysign(min(abs(x), 0.4 * abs(start[1] - end[1])), x)
    return "M{},{} Q{:.1f},{:.1f} {},{}".format(*start, x, y, *end)


def _elbow(start: Point, end: Point) -> str:
    return f"M{start[0]},{start[1]} V{end[1]} H{end[0]}"
