"""Where to draw two proteins' domains, and the lines that join the interacting ones.

Horizontal places are percentages of the width, so the picture fits any screen at one type size.
"""

from collections.abc import Mapping
from itertools import product

from ppi.web.tables import Row

_COLOURS = 8
_MOST_JOINS = 6
# Of the domain pairs after the first, fainter ones would only clutter.
_FAINTEST_JOIN = 0.05
_NARROWEST_BOX, _WIDEST_SCHEMATIC_SLOT = 0.8, 26


def draw_tracks(regions: list[Row], lengths: Mapping[str, int | None]) -> dict[str, Row]:
    """For each side, its `boxes` and `width` on one scale, and whether it is drawn `to_scale`,
    which needs the positions of all its domains. Regions without a side are those of "a"."""
    domains = list(dict.fromkeys(region["domain"] for region in regions))
    sides = {side: [r for r in regions if r.get("side", "a") == side] for side in lengths}
    extents = {
        side: max([lengths[side] or 0, *(region["end"] for region in own)])
        for side, own in sides.items()
        if all(region["start"] and region["end"] for region in own)
    }
    unit, tracks = 100 / max([1, *extents.values()]), {}
    for side, own in sides.items():
        extent, slots, boxes = extents.get(side, 0), max(len(own), 1), []
        slot = min(100 / slots, _WIDEST_SCHEMATIC_SLOT)
        for number, region in enumerate(own):
            left, width, span = (number + 0.08) * slot, 0.84 * slot, ""
            if extent:
                start, end = region["start"], region["end"]
                left, span = (start - 1) * unit, f"{start}–{end}"
                width = max((end - start + 1) * unit, _NARROWEST_BOX)
            box = {"left": left, "width": width, "middle": left + width / 2, "span": span}
            box["colour"] = domains.index(region["domain"]) % _COLOURS
            box["label"] = region["name"] or region["domain"]
            boxes.append(region | box | {"is_motif": region.get("kind") == "motif"})
        tracks[side] = {"boxes": boxes, "width": extent * unit or slot * slots, "to_scale": extent}
    return tracks


def draw_joins(tracks: Mapping[str, Row], domain_pairs: list[Row]) -> list[Row]:
    """A line for the likeliest few, with its `belief` on one scale for all protein pairs, so that
    the best of a poor choice looks poor. A model cannot tell a domain's repeats apart, so the line
    joins the closest two."""
    believed = [pair for pair in domain_pairs[1:_MOST_JOINS] if pair["belief"] >= _FAINTEST_JOIN]
    joins = []
    for pair in domain_pairs[:1] + believed:
        if ends := list(product(*(_boxes_of(pair, side, tracks[side]) for side in "ab"))):
            upper, lower = min(ends, key=lambda both: abs(both[0]["middle"] - both[1]["middle"]))
            joins.append(pair | {"upper": upper, "lower": lower, "is_one_of_several": ends[1:]})
    return joins


def _boxes_of(pair: Row, side: str, track: Row) -> list[Row]:
    """Each match of a motif is a site of its own."""
    own = [box for box in track["boxes"] if box["domain"] == pair[f"domain_{side}"]]
    return [box for box in own if not box["is_motif"] or box["start"] == pair["motif_start"]]
