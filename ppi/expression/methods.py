"""A method's row in its table is read from its function, so that the method is described once."""

import inspect
import re
from collections.abc import Callable
from typing import Any


def documented(function: Callable[..., Any]) -> dict[str, Any]:
    """`Method`'s fields, from the type of `options`, and the docstring's first line and labels."""
    text = inspect.getdoc(function) or ""
    labelled = dict(re.findall(r"^(Score|Source): (.*)\.$", text, re.MULTILINE))
    return {
        "function": function,
        "options": inspect.signature(function).parameters["options"].annotation,
        "description": text.partition("\n")[0],
        "score": labelled.get("Score", ""),
        "citation": labelled.get("Source", ""),
    }
