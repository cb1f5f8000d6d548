"""The frame of every report: one HTML file that loads nothing and runs nothing."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import jinja2
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from ppi.core.methods import MethodTable
from ppi.core.results.layout import Summary, matching
from ppi.core.results.notes import notes, readings
from ppi.core.results.table import BY_OPERATION
from ppi.core.version import __version__
from ppi.reports.figures import DOTS_PER_INCH, figure_bytes

CORRECTIONS = {
    "bh": "Benjamini and Hochberg's false discovery rate",
    "by": "Benjamini and Yekutieli's false discovery rate",
    "holm": "Holm's family-wise error rate",
    "bonferroni": "Bonferroni's family-wise error rate",
}
# The column of a table whose text is too long for one, and stands under its row.
REMARK = "remark"
# Unlike a share of the page, a width in rem grows when the reader zooms.
_USUAL_REM_PER_INCH, _LEAST_REM_PER_INCH = 7, 5
# A wider picture would be too small to read on a phone, and scrolls sideways there.
_WIDE_INCHES = 7


class Picture(NamedTuple):
    """A figure and its caption, which is also its alternative text."""

    figure: Figure
    caption: str


# A paragraph, a table (its index is not shown), a list of named facts, or a picture.
Block: TypeAlias = str | pd.DataFrame | Mapping[str, Any] | Picture
Sections: TypeAlias = dict[str, Sequence[Block]]


def render_page(title: str, sections: Sections, summary: Summary) -> bytes:
    """The sections by their headings, and then how the inputs were read, as a command says it.

    All text is escaped, so users' names may appear anywhere.
    """
    inputs = [*readings(summary), *notes({**summary, "notes": ()})]
    sections = sections | {"Inputs, and what was left out": inputs}
    shown = {heading: list(map(_shown, blocks)) for heading, blocks in sections.items()}
    templates = jinja2.Environment(loader=jinja2.PackageLoader("ppi.reports"), autoescape=True)
    page = templates.get_template("page.html")
    return page.render(title=title, sections=shown, version=__version__).encode()


def meanings(operation: str, columns: Sequence[str]) -> dict[str, str]:
    """What these columns of an operation's table mean, as they are declared."""
    declared = reversed(list(BY_OPERATION[operation].columns.items()))  # so that the first wins
    found = {name: text for each, (_, text) in declared for name in matching([each], columns)}
    return {name: found[name] for name in columns if name in found}


def in_words(table: MethodTable[Any], name: str) -> str:
    """A method's name, with what it stands for."""
    return f"{name}: {table[name].description}"


def class_sizes(sizes: Mapping[str, int] | pd.Series) -> str:
    return ", ".join(f"{size:,} {name}" for name, size in sizes.items())


def some_of(names: Sequence[str], most: int = 20) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _shown(block: Block) -> dict[str, Any]:
    if isinstance(block, Markup):  # an SVG whose text is escaped already
        return {"drawing": block}
    if isinstance(block, str):
        return {"paragraph": block.split("`")}
    if isinstance(block, Picture):
        png = figure_bytes(block.figure)
        inches = int.from_bytes(png[16:20]) / DOTS_PER_INCH  # the width, in the PNG's header
        style, caption = f"width: {_USUAL_REM_PER_INCH * inches:.1f}rem", block.caption
        if inches > _WIDE_INCHES:
            style += f"; min-width: {_LEAST_REM_PER_INCH * inches:.1f}rem"
            caption += " If the picture is wider than the window, scroll it sideways."
        return {"image": base64.b64encode(png).decode(), "caption": caption, "style": style}
    if isinstance(block, pd.DataFrame):
        remarks, block = list(block.get(REMARK, ())), block.drop(columns=REMARK, errors="ignore")
        rows = [[_cell(value) for value in row] for row in block.itertuples(index=False)]
        styles = [_style(dtype, [row[at] for row in rows]) for at, dtype in enumerate(block.dtypes)]
        return {"columns": list(block), "styles": styles, "rows": rows, "remarks": remarks}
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
