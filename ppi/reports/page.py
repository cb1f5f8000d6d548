"""The frame of every report: one HTML file that loads nothing and runs nothing."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import jinja2
import pandas as pd

from ppi.core.methods import MethodTable
from ppi.core.results.layout import Summary, matching
from ppi.core.results.notes import notes, readings
from ppi.core.results.table import BY_OPERATION
from ppi.core.results.view import cell
from ppi.core.version import __version__
from ppi.domains.queries.lookup.wording import some_of
from ppi.reports.figures import DOTS_PER_INCH, Plot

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

# A paragraph, an SVG drawing, a table (its index is not shown), a list of named facts, or a plot.
Block: TypeAlias = str | pd.DataFrame | Mapping[str, Any] | Plot
Sections: TypeAlias = dict[str, Sequence[Block]]


def render_page(title: str, sections: Sections, summary: Summary) -> bytes:
    """The sections by their headings, and then how the inputs were read, as a command says it.

    All text is escaped, so users' names may appear anywhere.
    """
    inputs = [*readings(summary), *notes({**summary, "notes": ()})]
    sections = sections | {"Inputs, and what was left out": inputs}
    templates = jinja2.Environment(loader=jinja2.PackageLoader("ppi.reports"), autoescape=True)
    templates.filters |= {"cell": cell, "image": _image}
    page = templates.get_template("page.html", globals={"REMARK": REMARK, "version": __version__})
    return page.render(title=title, sections=sections).encode()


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


def genes_listed(ids: Iterable[str], symbols: Mapping[str, str]) -> str:
    return some_of([symbols.get(id, id) for id in ids], 20)


def _image(plot: Plot) -> dict[str, str]:
    png, caption = plot.as_bytes(), plot.caption
    inches = int.from_bytes(png[16:20]) / DOTS_PER_INCH  # the width, in the PNG's header
    style = f"width: {_USUAL_REM_PER_INCH * inches:.1f}rem"
    if inches > _WIDE_INCHES:
        style += f"; min-width: {_LEAST_REM_PER_INCH * inches:.1f}rem"
        caption += " If the picture is wider than the window, scroll it sideways."
    return {"png": base64.b64encode(png).decode(), "caption": caption, "style": style}
