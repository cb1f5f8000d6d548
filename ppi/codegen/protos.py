"""What the protos take from the declarations: the fields of typed rows, and fields' comments."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ppi.core.options import describe
from ppi.core.results.layout import Columns
from ppi.core.results.table import BY_OPERATION
from ppi.operations.framework.keywords import group_keywords, own_keywords
from ppi.operations.framework.request import TABLE_CHOICES
from ppi.service.contract import RPCS

# Missing text is empty, as in a table. A missing number or flag is not set.
_TYPES = {str: "string", float: "optional double", int: "optional int32", bool: "optional bool"}
_FIELD = re.compile(r"^(?:  //.*\n)*(?P<declaration>  \w[^=\n]* (?P<name>\w+) = \d+)", re.M)
# By a field's name: its comment, and its type if the field is to be added where it is missing.
Fields = dict[str, tuple[str, str]]


def updated_protos(folder: Path) -> dict[Path, str]:
    """The protos' text, up to date. All else in them is written by hand."""
    texts: dict[Path, str] = {}
    found: dict[Any, Fields] = {}
    for message, fields in _messages():
        if found.setdefault(message, fields) != fields:
            raise ValueError(f"{message.name} stands for two types whose help or defaults differ.")
        path = folder / message.file.name
        texts[path] = with_fields(texts.get(path) or path.read_text("utf-8"), message.name, fields)
    return texts


def row_fields(columns: Columns) -> Fields:
    """`name_[ab]` is two fields, and the columns `name_*` are a map."""
    fields = {}
    for name, (kind, meaning) in columns.items():
        if name.endswith("_*"):
            fields[name.removesuffix("_*")] = meaning, f"map<string, {_TYPES[kind].split()[-1]}>"
        else:
            sides = (name.replace("[ab]", side) for side in "ab")
            fields |= dict.fromkeys(sides, (meaning, _TYPES[kind]))
    return fields


def with_fields(text: str, message: str, fields: Fields) -> str:
    """A new field is numbered after all others, reserved ones too, so that no number changes."""

    def commented(field: re.Match[str]) -> str:
        if field["name"] not in fields:
            return field[0]
        lines = textwrap.wrap(fields[field["name"]][0], 95, break_on_hyphens=False)
        return "".join(f"  // {line}\n" for line in lines) + field["declaration"]

    def completed(found: re.Match[str]) -> str:
        body = found[0]
        for name, (_, kind) in fields.items():
            if kind and f" {name} = " not in body:
                numbers = re.findall(r"\b\d+\b", re.sub("//.*", "", body))
                body += f"  {kind} {name} = {max(map(int, numbers), default=0) + 1};\n"
        return _FIELD.sub(commented, body)

    return re.sub(rf"(?ms)^message {message} {{\n.*?^(?=}})", completed, text)


def _messages() -> Iterator[tuple[Any, Fields]]:
    for rpc in RPCS.values():
        if not (operation := rpc.operation):
            continue
        request, message = operation.request, rpc.method.input_type
        comments = {keyword.name: keyword.meaning for keyword in own_keywords(request)}
        for info in describe(request, "source"):
            # How several files are given shows in the field's type.
            comments[info.public_name] = "Required. " * info.required + info.help
        for info in describe(request, "method_options"):
            comments[info.name] = (
                f"The own options of what `{info.chosen_by}` names, as ListMethods gives them for "
                f'the family "{info.subject.family}".'
            )
        yield message, {name: (comment, "") for name, comment in comments.items()}
        for info in describe(request, "group"):
            if info.name != TABLE_CHOICES:  # which each Input carries
                held = message.fields_by_name[info.name].message_type
                yield held, {k.name: (k.meaning, "") for k in group_keywords(info.subject)}
        response = rpc.method.output_type
        if rows := response.fields_by_name.get("rows"):
            yield rows.message_type, row_fields(BY_OPERATION[operation.name].columns)
        elif layout := BY_OPERATION.get(operation.name):
            listed = (f"{name} ({kind.__name__})" for name, (kind, _) in layout.columns.items())
            about = f"The main table's columns, of which options choose some: {', '.join(listed)}."
            yield response, dict.fromkeys(("table", "part"), (about, ""))
