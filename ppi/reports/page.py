"""The frame of every report: one HTML file that loads nothing and runs nothing."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import jinja2
import pandas as pd

from ppi.core.version import __version__
from ppi.reports.figures import ImageFormat, figure_bytes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}
# Unlike a share of the page, a width in rem grows when the reader zooms.
_USUAL_REM_PER_INCH, _LEAST_REM_PER_INCH = 7, 5.5


@dataclass(frozen=True)
class Picture:
    """A figure and its caption, which is also its alternative text.

    A `wide` one keeps its labels readable on a narrow screen, and scrolls sideways there.
    """

    figure: "Figure"
    caption: str
    image_format: ImageFormat = "png"
    wide: bool = False


@dataclass(frozen=True)
class Listing:
    """A table with a remark under each row, for text that is too long for a column."""

    table: pd.DataFrame
    remarks: Sequence[str]


# A paragraph, a table (its index is not shown), a list of named facts, or a picture.
Block: TypeAlias = str | pd.DataFrame | Listing | Mapping[str, Any] | Picture


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[Block]


def render_page(title: str, sections: Iterable[Section]) -> bytes:
    """The page as UTF-8. All text is escaped, so users' names may appear anywhere."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader("ppi.reports"), autoescape=True)
    shown = [(section.heading, [_shown(block) for block in section.blocks]) for section in sections]
    page = templates.get_template("page.html")
    return page.render(title=title, sections=shown, version=__version__).encode()


def _shown(block: Block) -> dict[str, Any]:
    if isinstance(block, str):
        return {"paragraph": block.split("`")}
    if isinstance(block, Picture):
        image = base64.b64encode(figure_bytes(block.figure, block.image_format)).decode()
        source = f"data:{_MEDIA_TYPES[block.image_format]};base64,{image}"
        inches = block.figure.get_figwidth()
        style = f"width: {_USUAL_REM_PER_INCH * inches:.1f}rem"
        style += f"; min-width: {_LEAST_REM_PER_INCH * inches:.1f}rem" if block.wide else ""
        return {"image": source, "caption": block.caption, "style": style}
    if isinstance(block, Listing):
        return _shown(block.table) | {"remarks": block.remarks}
    if isinstance(block, pd.DataFrame):
        rows = [[_cell(value) for value in row] for row in block.itertuples(index=False)]
        styles = [_style(dtype, [row[at] for row in rows]) for at, dtype in enumerate(block.dtypes)]
        return {"columns": list(block.columns), "styles": styles, "rows": rows}
    return {"facts": [(name, _cell(value)) for name, value in block.items()]}


def _style(dtype: Any, cells: list[str]) -> str:
    """Long text is given room, so that a narrow screen scrolls and does not stack its words."""
    if pd.api.types.is_numeric_dtype(dtype):
        return "number"
    return "short" if max(map(len, cells), default=0) <= 20 else "long"


def _cell(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if pd.api.types.is_float(value):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if pd.api.types.is_integer(value) else str(value)
