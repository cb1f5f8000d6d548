"""Who touches whom, as a picture."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import jinja2
import networkx as nx
from markupsafe import Markup


class Look(NamedTuple):
    colour: str
    dashes: str = "none"


FIRM, DOUBTFUL, FAINT = Look("#16697a"), Look("#d07a1c", "5 4"), Look("#8794a0")
# In pixels. The width leaves room for a label of ten letters on either side of the ring.
_WIDTH, _RADIUS, _ROW = 420, 112, 17
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("ppi.reports"), autoescape=True)


class Node(NamedTuple):
    label: str
    look: Look = FIRM
    url: str = ""


class Line(NamedTuple):
    a: str
    b: str
    look: Look
    # The likelier, the thicker.
    probability: float = 0.1
    title: str = ""
    url: str = ""


def draw_network(
    nodes: Mapping[str, Node], lines: Sequence[Line], centre: str | None = None
) -> Markup:
    """An SVG of the nodes on a ring, those that solid lines join side by side.

    Each has a row of its own on the ring's left or right half, so no labels overlap, and the ring
    grows only in height, so it fits a phone.
    """
    lines = [line for line in lines if line.a != line.b and {line.a, line.b} <= nodes.keys()]
    graph = nx.empty_graph([node for node in nodes if node != centre])
    graph.add_edges_from(e[:2] for e in lines if e.look != DOUBTFUL and centre not in e[:2])
    ring, rows = list(nx.dfs_preorder_nodes(graph)), math.ceil(len(graph) / 2)
    height, places = max(rows * _ROW, min(rows * 4 * _ROW, 2 * _RADIUS)), {centre: (0.0, 0.0)}
    for side, half in (1, ring[:rows]), (-1, ring[rows:]):
        for row, node in enumerate(half):
            down = (2 * row + 1) / len(half) - 1
            x, y = _RADIUS * math.sqrt(1 - down**2), down * height / 2
            places[node] = round(side * x, 1), round(side * y, 1)
    # The firm lines lie on top.
    lines.sort(key=lambda line: (line.look == FIRM, line.probability))
    paths = [(line, _curve(places[line.a], places[line.b])) for line in lines]
    values = {"nodes": nodes, "places": places, "centre": centre, "lines": paths}
    picture = _TEMPLATES.get_template("network.svg")
    return Markup(picture.render(values, width=_WIDTH, height=height + _ROW))


def _curve(start: tuple[float, float], end: tuple[float, float]) -> str:
    """Bent towards the ring's axis, so that it clears the nodes that it passes."""
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    x -= math.copysign(min(abs(x), 0.4 * abs(start[1] - end[1])), x)
    return "M{},{} Q{:.1f},{:.1f} {},{}".format(*start, x, y, *end)
