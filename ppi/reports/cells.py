"""The coloured cells of a heat map, and the names along an axis."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ppi.expression.clustering.correlation import z_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

MOST_LABELS = 80
LABEL_POINTS = 8
LABEL_INCHES = 0.135  # from one label to the next
_LABEL_LENGTH = 24
_MOST_PIXELS = 1200  # more rows than this are averaged in runs, which a screen would do anyway
_COLOUR_RANGE = 2.5  # standard deviations


def draw_cells(axes: "Axes", matrix: pd.DataFrame) -> None:
    """Genes by samples, each gene scaled. Cell i is centred on i."""
    from matplotlib import colormaps

    rows, columns = matrix.shape
    values = matrix.to_numpy(dtype=float)
    scaled = np.where(np.isnan(values), np.nan, np.nan_to_num(z_scores(values)))
    runs = np.arange(rows) * min(rows, _MOST_PIXELS) // rows
    image = axes.imshow(
        pd.DataFrame(scaled).groupby(runs).mean(),
        cmap=colormaps["RdBu_r"].with_extremes(bad="0.6"),
        vmin=-_COLOUR_RANGE,
        vmax=_COLOUR_RANGE,
        aspect="auto",
        interpolation="nearest",
        extent=(-0.5, columns - 0.5, rows - 0.5, -0.5),
    )
    name_ticks(axes.yaxis, matrix.index, "genes")
    name_ticks(axes.xaxis, matrix.columns, "samples")
    axes.tick_params(length=0)
    label = "standard deviations from the gene's mean"
    axes.figure.colorbar(image, ax=axes, shrink=0.5, aspect=30, pad=0.02, label=label)


def name_ticks(axis: "Axis", names: pd.Index, kind: str) -> None:
    """Of too many names, only their number."""
    if len(names) > MOST_LABELS:
        axis.set_ticks([])
        axis.set_label_text(f"{len(names):,} {kind}")
    else:
        labels, turn = [shortened(name) for name in names], 90 * (kind == "samples")
        axis.set_ticks(range(len(names)), labels, fontsize=LABEL_POINTS, rotation=turn)


def shortened(name: object) -> str:
    """In the middle, since long names often differ only at their ends."""
    text, half = str(name), _LABEL_LENGTH // 2
    return text if len(text) <= _LABEL_LENGTH else f"{text[:half]}…{text[1 - half :]}"
