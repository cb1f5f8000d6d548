"""Plots without pyplot's global state, and their bytes. Sizes are in inches."""

import io
import math
from collections.abc import Iterable, Sequence
from itertools import cycle, product
from typing import Any, Self

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")
NARROW = 5  # Axes of this width can still be read on a phone.
MOST_LABELS, LABEL_POINTS, _LABEL_LENGTH = 300, 8, 24
LABEL_INCHES = 0.135  # from one label to the next
DOTS_PER_INCH = 180
_KEY_INCHES = 0.55  # before each label of a legend


class Plot(Figure):
    """Its axes fill it. Labels and keys stand outside, and the image grows to hold them.

    A report shows the caption under it, and as its alternative text.
    """

    def __init__(self, caption: str, width: float = NARROW, height: float = 3.6) -> None:
        super().__init__((width, height))
        self.subplots_adjust(0, 0, 1, 1, hspace=0.4)
        self.caption = caption

    def with_legend(self, marks: Sequence[Any], at: float = 1, **style: Any) -> Self:
        """With these marks' labels in as many columns as fit, above `at`, which is 1 at its top."""
        if labels := [str(mark.get_label()) for mark in marks]:
            style |= {"fontsize": 9, "frameon": False, "columnspacing": 1, "borderaxespad": 0.2}
            style["ncols"] = max(1, int(NARROW / (_KEY_INCHES + inches_of(labels))))
            self.legend(marks, labels, loc="lower left", bbox_to_anchor=(0, at), **style)
        return self

    def as_bytes(self, format: str = "png") -> bytes:
        """An image in which every label reads as typed, and `$…$` is no formula."""
        for axis in (axis for axes in self.axes for axis in (axes.xaxis, axes.yaxis)):
            if axis.get_scale() != "linear":
                axis.set_major_formatter("{x:,g}")  # whose own ticks are formulas
                axis.set_minor_formatter("")
        for text in self.findobj(Text):
            text.set_parse_math(False)
        image, undated = io.BytesIO(), {"Date": None} if format == "svg" else None
        self.savefig(image, format=format, dpi=DOTS_PER_INCH, metadata=undated, bbox_inches="tight")
        return image.getvalue()


def saying(message: str) -> Plot:
    """In place of a plot that has nothing to show."""
    (plot := Plot(message, height=1)).text(0, 0, message)
    return plot


def curve_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Keywords that tell up to 35 curves apart: by colour, and then by marker.

    The lines stay solid, which leaves dashes for baselines. Yellow is too pale for a line.
    """
    looks = zip(names, cycle(product("o^sDv", COLOURS[:-1])), strict=False)
    return {name: {"color": colour, "marker": marker} for name, (marker, colour) in looks}


def inches_of(labels: Iterable[str]) -> float:
    """The width of the longest, with a gap to its neighbour."""
    font, measure = FontProperties(size=LABEL_POINTS), text_to_path.get_text_width_height_descent
    return max(measure(label, font, ismath=False)[0] for label in labels) / 72 + 0.08


def room_for_samples(count: int) -> float:
    return max(NARROW, LABEL_INCHES * (min(count, MOST_LABELS) + 1))


def name_ticks(axis: Axis, names: Sequence[object], kind: str) -> None:
    """Too many are named at even steps."""
    step, turn = math.ceil(len(names) / MOST_LABELS), 90 * (kind == "samples")
    labels = [shortened(name) for name in names[::step]]
    axis.set_ticks(range(0, len(names), step), labels, fontsize=LABEL_POINTS, rotation=turn)
    axis.set_label_text(f"{len(names):,} {kind}, of which 1 in {step} is named" * (step > 1))


def shortened(name: object) -> str:
    """In the middle, since long names often differ only at their ends."""
    text, half = str(name), _LABEL_LENGTH // 2
    return text if len(text) <= _LABEL_LENGTH else f"{text[:half]}…{text[1 - half :]}"
