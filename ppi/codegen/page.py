"""docs/reference.md: every operation, option and method."""

import inspect
import re
from collections.abc import Iterable, Iterator

import ppi
from ppi.core.options import OptionInfo, describe
from ppi.core.results.layout import matching
from ppi.core.results.table import BY_OPERATION
from ppi.operations.framework.keywords import group_keywords, method_keywords, own_keywords
from ppi.operations.table import OPERATIONS, Operation
from ppi.service.contract import RPCS

_INTRODUCTION = """\
<!-- Generated from the request types by `make api`. Do not edit. -->

# Reference

Every operation with its inputs, options and columns: {areas}. Then come the
[other functions](#other-functions) and the
[shared options and methods](#shared-options-and-methods).

Names are given as in [Python and gRPC](api.md). On the command line, `min_score` is `--min-score`.
A result has those of its columns that its method and options give. `name_[ab]` stands for `name_a`
and `name_b`, and `*` for any text. A terminal's short view shows the columns in bold."""
# By the folder of their requests.
_AREAS = {
    "domains": "Domains and proteins",
    "genes": "Expression and enrichment",
    "joins": "Joined analyses",
    "download": "Public data",
    "stored": "Saved models and jobs",
}
_OPTIONS = ("Input or option", "Meaning")
Row = tuple[str, ...]


def reference_page() -> str:
    blocks = [_INTRODUCTION.format(areas=", ".join(map(_link, _AREAS.values())))]
    for folder, title in _AREAS.items():
        operations = [row for row in OPERATIONS.values() if row.module.startswith(folder)]
        ways = _table(("Python", "Command", "RPC", "Purpose"), map(_ways, operations))
        blocks += [f"## {title}", ways]
        blocks += [block for operation in operations for block in _operation(operation)]
    blocks += ["## Other functions", _table(("Function", "What it does"), _other_functions())]
    blocks.append("## Shared options and methods")
    shared = {_title(info): info for row in OPERATIONS.values() for info in _shared(row)}
    for title, info in sorted(shared.items()):
        blocks.append(f"### {title}")
        if info.role == "method_options":
            rows = [(f"`{m.name}`", m.description, m.score, m.citation) for m in info.subject]
            blocks.append(_table(("Name", "What it does", "Its score", "Source"), rows))
        keywords = group_keywords if info.role == "group" else method_keywords
        blocks.append(_table(_OPTIONS, map(_option, keywords(info.subject))))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _ways(operation: Operation) -> Row:
    command = f"`ppi {operation.command}`" if operation.command else ""
    rpc = f"`{RPCS[operation.stem].path.rpartition('.')[2]}`" if operation.stem in RPCS else ""
    return f"[`ppi.{operation.name}`](#{operation.name})", command, rpc, operation.help


def _operation(operation: Operation) -> Iterator[str]:
    name, request = operation.name, operation.request
    yield f"### {name}"
    yield inspect.getdoc(request) or ""
    holders = {info.name for info in _shared(operation)}
    options = [_option(keyword) for keyword in own_keywords(request) if keyword.name not in holders]
    yield _table(_OPTIONS, options)
    if links := [_link(_title(info)) for info in _shared(operation)]:
        yield f"It also takes the options under {', '.join(links)}."
    if (layout := BY_OPERATION.get(name)) and layout.operations[0] != name:
        yield f"Its columns are as in {_link(layout.operations[0])}."
    elif layout:
        columns = []
        for column, (kind, meaning) in layout.columns.items():
            is_shown = matching([column], layout.short) or matching(layout.short, [column])
            cell = f"**`{column}`**" if is_shown else f"`{column}`"
            columns.append((cell, kind.__name__, meaning))
        yield _table(("Column", "Type", "Meaning"), columns)
    further = [(f"`{table}`", help) for table, help in request.extra_tables.items()]
    yield _table(("Further table", "Holds"), further)


def _other_functions() -> Iterator[Row]:
    """Those of `ppi` that are written by hand."""
    for name in dir(ppi):
        if name not in OPERATIONS and inspect.isroutine(function := getattr(ppi, name)):
            parameters = inspect.signature(function).parameters.values()
            untyped = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
            yield f"`ppi.{name}{untyped}`", " ".join((inspect.getdoc(function) or "").split())


def _shared(operation: Operation) -> list[OptionInfo]:
    return describe(operation.request, "group", "method_options")


def _title(info: OptionInfo) -> str:
    if info.role == "method_options":
        return f"Choice of {info.subject.family}"
    return re.sub(r"(?<!^)(?=[A-Z])", " ", info.subject.__name__).capitalize()


def _link(title: str) -> str:
    return f"[{title}](#{title.lower().replace(' ', '-')})"


def _option(keyword: OptionInfo) -> Row:
    return f"`{keyword.name}`", keyword.meaning


def _table(header: Row, rows: Iterable[Row]) -> str:
    """Without the columns that no row fills."""
    listed = list(rows)
    filled = [place for place in range(len(header)) if any(row[place] for row in listed)]
    lines = [header, ("---",) * len(header), *listed]
    cells = ([line[place].replace("|", r"\|") for place in filled] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells) if listed else ""
