"""The protos' comments: a request field's help, range and default, and a response's columns."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ppi.core.results.table import BY_OPERATION
from ppi.operations.framework.fields import fields_of
from ppi.operations.framework.keywords import Keyword, group_keywords, own_keywords
from ppi.operations.framework.request import TABLE_CHOICES
from ppi.operations.table import OPERATIONS
from ppi.service.contract import RPCS


def commented_protos(folder: Path) -> dict[Path, str]:
    """The protos' text with those comments rewritten. All else in them is written by hand."""
    texts: dict[Path, str] = {}
    found: dict[Any, dict[str, str]] = {}
    for message, comments in _messages():
        if found.setdefault(message, comments) != comments:
            raise ValueError(f"{message.name} stands for two types whose help or defaults differ.")
        path = folder / message.file.name
        texts[path] = _commented(texts.get(path) or path.read_text("utf-8"), message.name, comments)
    return texts


def _messages() -> Iterator[tuple[Any, dict[str, str]]]:
    for operation in OPERATIONS.values():
        if (request := operation.request).local_only:
            continue
        message = RPCS[operation.stem].method.input_type
        comments = _by_field(own_keywords(request))
        for info in fields_of(request, "source"):
            # How several files are given shows in the field's type.
            comments[info.public_name] = "Required. " * info.required + info.help
        for info in fields_of(request, "method_options"):
            comments[info.name] = (
                f"The own options of what `{info.chosen_by}` names, as ListMethods gives them for "
                f'the family "{info.subject.family}".'
            )
        yield message, comments
        if layout := BY_OPERATION.get(operation.name):
            listed = (f"{name} ({kind.__name__})" for name, (kind, _) in layout.columns.items())
            columns = (
                f"The main table's columns, of which options choose some: {', '.join(listed)}."
            )
            yield RPCS[operation.stem].method.output_type, dict.fromkeys(("table", "part"), columns)
        for info in fields_of(request, "group"):
            if info.name != TABLE_CHOICES:  # which each Input carries
                held = message.fields_by_name[info.name].message_type
                yield held, _by_field(group_keywords(info.subject))


def _by_field(keywords: list[Keyword]) -> dict[str, str]:
    return {k.name: k.meaning for k in keywords}


def _commented(text: str, message: str, comments: dict[str, str]) -> str:
    def field(found: re.Match[str]) -> str:
        if found["name"] not in comments:
            return found[0]
        lines = textwrap.wrap(comments[found["name"]], 95, break_on_hyphens=False)
        return "".join(f"  // {line}\n" for line in lines) + found["declaration"]

    fields = re.compile(r"^(?:  //.*\n)*(?P<declaration>  \w[^=\n]* (?P<name>\w+) = \d+)", re.M)
    body = re.compile(rf"^message {message} {{\n.*?^}}", re.M | re.S)
    return body.sub(lambda found: fields.sub(field, found[0]), text)
