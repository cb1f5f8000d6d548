"""Who touches whom, as an SVG for a report or the page."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import jinja2
import networkx as nx
import pandas as pd
from markupsafe import Markup

from ppi.domains.queries.lookup.wording import figure

# Where a pair of proteins leads, or one protein.
Link = Callable[..., str]
Point = tuple[float, float]

# In pixels. The width leaves room for a label of ten letters on either side of the ring.
_WIDTH, _RADIUS, _ROW, _INDENT, _PREY_LABEL = 420, 112, 17, 22, 260
# The node of a lookup's query or a pull-down's bait, which is drawn at the origin.
_CENTRE = ""
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("ppi.reports"), autoescape=True)
_TEAL, _ORANGE, _GREY, _VIOLET = "#16697a", "#d07a1c", "#8794a0", "#5b44a0"


class _Look(NamedTuple):
    meaning: str
    colour: str
    is_dashed: bool = False


_KNOWN, _NEW = _Look("known", _TEAL), _Look("new", _ORANGE, True)
_AMONG, _SOLVED = _Look("among partners", _GREY), _Look("solved", _VIOLET)
_WIRED, _OTHER = _Look("likeliest wiring", _TEAL), _Look("also likely", _ORANGE, True)
_CALLS = {"direct": _Look("direct", _TEAL), "bridged": _Look("bridged", _ORANGE)}


class _Node(NamedTuple):
    label: str
    colour: str = _GREY
    url: str = ""
    remark: str = ""


class _Line(NamedTuple):
    a: str
    b: str
    look: _Look
    # The likelier, the thicker.
    probability: float = 0.1
    title: str = ""
    url: str = ""


def draw_partners(query: str, partners: pd.DataFrame, links: pd.DataFrame, link: Link) -> Markup:
    """A lookup's partners around its query, and the known interactions among them."""
    nodes, lines = {_CENTRE: _Node(query)}, []
    for protein, name, known in partners[["protein", "name", "known"]].to_numpy():
        lines.append(_Line(_CENTRE, protein, look := _KNOWN if known else _NEW))
        nodes[protein] = _Node(name or protein, look.colour, link(protein))
    ends = links[["protein_a", "protein_b"]].to_numpy()
    lines += [_Line(a, b, _AMONG) for a, b in ends if a != b and {a, b} <= nodes.keys()]
    return _ring(nodes, lines)


def draw_complex(pairs: pd.DataFrame, wiring: pd.DataFrame, link: Link = lambda *_: "") -> Markup:
    """One complex's wiring. A subunit that has no answer stays, in grey."""
    nodes, lines = {}, []
    for side in "ab":
        for protein, name in pairs[[f"protein_{side}", f"name_{side}"]].dropna().to_numpy():
            if name or protein not in nodes:
                nodes[protein] = _Node(name or protein)
    for row in wiring.to_dict("records"):
        ends = row["protein_a"], row["protein_b"]
        look = _SOLVED if row["direct"] == 1 else _WIRED if row["wired"] else _OTHER
        title = f"{' – '.join(nodes[end].label for end in ends)}: {figure(row['direct'])}"
        lines.append(_Line(*ends, look, row["direct"], title, link(*ends)))
        nodes |= {end: _Node(nodes[end].label, _TEAL, link(end)) for end in ends}
    return _ring(nodes, lines)


def draw_pulldown(preys: pd.DataFrame, link: Link = lambda *_: "") -> Markup:
    """One bait's preys, each in a row of its own under the protein that it hangs on."""
    bait = preys["bait_name"].max() or preys["bait"].iloc[0]
    nodes, lines, tree = {_CENTRE: _Node(bait)}, [], nx.DiGraph({_CENTRE: []})
    for row in preys[preys["call"] != "bait"].drop_duplicates("prey").to_dict("records"):
        prey, label, bridge = row["prey"], row["prey_name"] or row["prey"], row["bridge"]
        tree.add_edge(bridge or _CENTRE, prey)
        nodes[prey] = _Node(label, remark="no answer")
        if bridge or row["call"] == "direct":
            look, probability = _CALLS[row["call"]], row["bridge_direct" if bridge else "direct"]
            url = link(bridge or row["bait_id"], prey)
            nodes[prey] = _Node(label, look.colour, url, figure(probability))
            lines.append(_Line(bridge or _CENTRE, prey, look, probability))
    depths, order = nx.shortest_path_length(tree, _CENTRE), nx.dfs_preorder_nodes(tree, _CENTRE)
    places = {node: (_INDENT * depths[node], _ROW * (row + 0.5)) for row, node in enumerate(order)}
    places[_CENTRE] = 0, 0
    width = _INDENT * max(depths.values()) + _PREY_LABEL
    return _svg(nodes, places, lines, _elbow, (-50, -_ROW, width, _ROW * (len(nodes) + 1)))


def _ring(nodes: Mapping[str, _Node], lines: list[_Line]) -> Markup:
    """Nodes that solid lines join stand side by side. Each has a row of its own on the ring's left
    or right half, so no labels overlap, and the ring grows only in height, so it fits a phone."""
    graph = nx.empty_graph([node for node in nodes if node != _CENTRE])
    graph.add_edges_from(e[:2] for e in lines if not e.look.is_dashed and e.a != _CENTRE)
    ring, rows = list(nx.dfs_preorder_nodes(graph)), math.ceil(len(graph) / 2)
    height, places = max(rows * _ROW, min(rows * 4 * _ROW, 2 * _RADIUS)), {_CENTRE: (0.0, 0.0)}
    for side, half in (1, ring[:rows]), (-1, ring[rows:]):
        for row, node in enumerate(half):
            down = (2 * row + 1) / len(half) - 1
            x, y = _RADIUS * math.sqrt(1 - down**2), down * height / 2
            places[node] = round(side * x, 1), round(side * y, 1)
    return _svg(nodes, places, lines, _curve, (-_WIDTH / 2, -height / 2, _WIDTH, height))


def _svg(
    nodes: Mapping[str, _Node],
    places: Mapping[str, Point],
    lines: list[_Line],
    path: Callable[[Point, Point], str],
    box: tuple[float, ...],
) -> Markup:
    template = _TEMPLATES.get_template("network.svg")
    return Markup(template.render(nodes=nodes, places=places, lines=lines, path=path, box=box))


def _curve(start: Point, end: Point) -> str:
    """Bent towards the ring's axis, so that it clears the nodes that it passes."""
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    x -= math.copysign(min(abs(x), 0.4 * abs(start[1] - end[1])), x)
    return "M{},{} Q{:.1f},{:.1f} {},{}".format(*start, x, y, *end)


def _elbow(start: Point, end: Point) -> str:
    return f"M{start[0]},{start[1]} V{end[1]} H{end[0]}"
