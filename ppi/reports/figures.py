"""Figures without pyplot's global state, and their bytes."""

import io
import math
from collections.abc import Iterable, Sequence
from itertools import cycle, product
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

ImageFormat = Literal["png", "svg"]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")
# In inches. A figure of this width can still be read on a phone.
NARROW = 5.8
MOST_LABELS, LABEL_POINTS, _LABEL_LENGTH = 80, 8, 24
LABEL_INCHES = 0.135  # from one label to the next
_DOTS_PER_INCH = 180
# In inches, of a legend: a letter, the key before a label, and a row.
_LETTER, _KEY, _ROW = 0.08, 0.65, 0.2


def curve_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Keywords of `Axes.plot` that tell up to 35 curves apart: by colour, and then by markers.

    The lines stay solid, which leaves dashes for baselines. Yellow is too pale for a line.
    """
    looks = cycle(product(("", "o", "^", "s", "x"), COLOURS[:-1]))
    return {
        name: {"color": colour, "marker": marker, "markevery": 0.1, "markersize": 5}
        for name, (marker, colour) in zip(names, looks, strict=False)
    }


def new_figure(width: float = NARROW, height: float = 4.2) -> "Figure":
    """An empty figure, sized in inches, that lays its axes out by itself."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def with_legend(figure: "Figure", marks: Sequence["Artist"], marker_scale: float = 1) -> "Figure":
    """With these marks' labels above it, in as many columns as fit. It grows to hold them."""
    if labels := [str(mark.get_label()) for mark in marks]:
        columns = max(1, int(NARROW / (_KEY + _LETTER * max(map(len, labels)))))
        figure.set_figheight(figure.get_figheight() + _ROW * math.ceil(len(labels) / columns))
        style: dict[str, Any] = {"fontsize": 9, "frameon": False, "markerscale": marker_scale}
        figure.legend(marks, labels, loc="outside upper left", ncols=columns, **style)
    return figure


def name_ticks(axis: "Axis", names: Sequence[object], kind: str) -> None:
    """Of too many names, only their number."""
    if len(names) > MOST_LABELS:
        axis.set(ticks=[], label_text=f"{len(names):,} {kind}")
    else:
        labels, turn = [shortened(name) for name in names], 90 * (kind == "samples")
        axis.set_ticks(range(len(names)), labels, fontsize=LABEL_POINTS, rotation=turn)


def shortened(name: object) -> str:
    """In the middle, since long names often differ only at their ends."""
    text, half = str(name), _LABEL_LENGTH // 2
    return text if len(text) <= _LABEL_LENGTH else f"{text[:half]}…{text[1 - half :]}"


def figure_bytes(figure: "Figure", image_format: ImageFormat = "png") -> bytes:
    """The figure as an image in which every label reads as typed, and `$…$` is no formula."""
    from matplotlib.text import Text

    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if axis.get_scale() != "linear":
            axis.set_major_formatter("{x:,g}")  # whose own ticks are formulas
            axis.set_minor_formatter("")
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    image, undated = io.BytesIO(), {"Date": None} if image_format == "svg" else None
    figure.savefig(image, format=image_format, dpi=_DOTS_PER_INCH, metadata=undated)
    return image.getvalue()
