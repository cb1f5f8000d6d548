"""How a notebook shows a result: its short view, its notes, and its pictures and reports."""

import base64
from collections.abc import Iterable, Mapping
from html import escape

import pandas as pd

from ppi.core.results.layout import Summary
from ppi.core.results.notes import notes, readings
from ppi.core.results.view import short_view


def notebook_html(table: pd.DataFrame, summary: Summary, held_in: str, more: str = "") -> str:
    """`held_in` is the attribute that has the whole table, and `more` is markup to go below."""
    view = short_view(table, summary)
    shown = pd.DataFrame({column.name: column.cells for column in view.columns})
    parts = [
        paragraphs(view.sentences),
        shown.to_html(index=False) if view.columns else "",
        paragraphs(view.footer(len(view.columns), f"The whole table is .{held_in}.")),
        paragraphs([*readings(summary), *notes(summary)]),
    ]
    # The classes keep a notebook from setting what lies between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}{more}</div>'


def paragraphs(sentences: Iterable[str]) -> str:
    return "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences)


def pictures(files: Mapping[str, bytes]) -> str:
    """Those of the files that a browser can show. None of them can run a script."""
    parts = []
    for name, content in files.items():
        if content[:14].lower() == b"<!doctype html":
            page = escape(content.decode())
            parts.append(f'<iframe sandbox srcdoc="{page}" width="100%" height="600"></iframe>')
        elif content.startswith((b"\x89PNG", b"<?xml", b"<svg")):
            kind = "svg+xml" if content.startswith(b"<") else "png"
            source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
            parts.append(f'<img alt="{escape(name)}" src="{source}" style="max-width: 100%">')
    return "".join(parts)
