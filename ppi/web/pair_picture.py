"""Where to draw two proteins' domains, and the lines that join the interacting ones.

Horizontal places are percentages of the width, so the picture fits any screen at one type size.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from ppi.web.tables import Row

_COLOURS = 8
_MOST_JOINS = 6
# Of the domain pairs after the first, fainter ones would only clutter.
_FAINTEST_JOIN = 0.05
_NARROWEST_BOX = 0.8
_WIDEST_SCHEMATIC_SLOT = 26
_THINNEST_JOIN, _THICKEST_JOIN = 1, 12


@dataclass(frozen=True)
class Box:
    domain: str
    label: str
    # The residues that it spans, or "".
    span: str
    left: float
    width: float
    colour: int
    is_motif: bool

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass(frozen=True)
class Track:
    """One protein. It is to scale if all its domains have positions."""

    boxes: list[Box]
    width: float
    to_scale: bool


@dataclass(frozen=True)
class Join:
    upper: Box
    lower: Box
    # From 0 to 1, on one scale for all pairs, so that the best of a poor choice looks poor.
    belief: float
    is_one_of_several: bool

    @property
    def thickness(self) -> float:
        return _THINNEST_JOIN + (_THICKEST_JOIN - _THINNEST_JOIN) * self.belief


@dataclass(frozen=True)
class PairPicture:
    tracks: dict[str, Track]
    joins: list[Join]


def draw_protein(regions: list[Row], length: int | None) -> Track:
    return draw_pair([region | {"side": "a"} for region in regions], {"a": length}, []).tracks["a"]


def draw_pair(
    regions: list[Row],
    lengths: Mapping[str, int | None],
    domain_pairs: list[Row],
) -> PairPicture:
    """From ExplainPair's rows. The sides are "a" and "b", and they share one scale."""
    domains = dict.fromkeys(region["domain"] for region in regions)
    colours = {domain: number % _COLOURS for number, domain in enumerate(domains)}
    sides = {side: [region for region in regions if region["side"] == side] for side in lengths}
    extents = {side: _extent(own, lengths[side]) for side, own in sides.items()}
    longest = max(extents.values())
    tracks = {
        side: _to_scale(own, extents[side], longest, colours)
        if extents[side]
        else _schematic(own, colours)
        for side, own in sides.items()
    }
    believed = [pair for pair in domain_pairs[1:_MOST_JOINS] if pair["belief"] >= _FAINTEST_JOIN]
    joins = [join for pair in domain_pairs[:1] + believed if (join := _join(tracks, pair))]
    return PairPicture(tracks, joins)


def _extent(regions: list[Row], length: int | None) -> int:
    """In residues, or 0 if the protein cannot be drawn to scale."""
    if any(region["start"] is None or region["end"] is None for region in regions):
        return 0
    return max([length or 0, *(region["end"] for region in regions)])


def _to_scale(regions: list[Row], extent: int, longest: int, colours: Mapping[str, int]) -> Track:
    unit, boxes = 100 / longest, []
    for region in regions:
        start, end = region["start"], region["end"]
        width = max((end - start + 1) * unit, _NARROWEST_BOX)
        boxes.append(_box(region, f"{start}–{end}", (start - 1) * unit, width, colours))
    return Track(boxes, extent * unit, to_scale=True)


def _schematic(regions: list[Row], colours: Mapping[str, int]) -> Track:
    slot = min(100 / max(len(regions), 1), _WIDEST_SCHEMATIC_SLOT)
    boxes = [
        _box(region, "", (number + 0.08) * slot, 0.84 * slot, colours)
        for number, region in enumerate(regions)
    ]
    return Track(boxes, slot * max(len(regions), 1), to_scale=False)


def _box(region: Row, span: str, left: float, width: float, colours: Mapping[str, int]) -> Box:
    domain, is_motif = region["domain"], region.get("kind") == "motif"
    return Box(domain, region["name"] or domain, span, left, width, colours[domain], is_motif)


def _join(tracks: Mapping[str, Track], pair: Row) -> Join | None:
    """A model cannot tell a domain's repeats apart, so the line joins the closest two."""
    sides = (
        [box for box in tracks[side].boxes if _is_end(box, pair[f"domain_{side}"], pair)]
        for side in "ab"
    )
    ends = list(product(*sides))
    joins = (Join(upper, lower, pair["belief"], len(ends) > 1) for upper, lower in ends)
    return min(joins, key=lambda join: abs(join.upper.middle - join.lower.middle), default=None)


def _is_end(box: Box, domain: str, pair: Row) -> bool:
    """Each match of a motif is a site of its own."""
    if box.is_motif and box.span and not box.span.startswith(f"{pair['motif_start']}–"):
        return False
    return box.domain == domain
