"""docs/reference.md: every operation, option and method."""

import inspect
import re
from collections.abc import Iterable, Iterator
from typing import Any

import ppi
from ppi.core.methods import MethodTable
from ppi.core.results.layout import Layout, matching
from ppi.core.results.table import BY_OPERATION
from ppi.operations.framework.fields import fields_of
from ppi.operations.framework.keywords import Keyword, group_keywords, method_keywords, own_keywords
from ppi.operations.table import OPERATIONS, Operation
from ppi.service.contract import RPCS

_INTRODUCTION = """\
<!-- Generated from the request types by `make api`. Do not edit. -->

# Reference

This page lists every operation with its inputs, options and columns, then the other functions, the
options that several operations share, and every method. A result has those of its columns that its
method and options give; `name_[ab]` stands for `name_a` and `name_b`, and `*` for any text.

Names are given as in Python and gRPC. On the command line, `min_score` is `--min-score`.
[The APIs](api.md) says how to call them. An operation without a command is under `ppi models`,
`datasets`, `jobs`, `methods` or `solvers`."""


def reference_page() -> str:
    requests = [operation.request for operation in OPERATIONS.values()]
    groups = dict.fromkeys(info.subject for r in requests for info in fields_of(r, "group"))
    tables = dict.fromkeys(i.subject for r in requests for i in fields_of(r, "method_options"))
    ways = _table(("Python", "Command", "RPC"), list(map(_ways, OPERATIONS.values())))
    blocks = [_INTRODUCTION, "## Operations", ways]
    for operation in OPERATIONS.values():
        blocks += _operation(operation)
    blocks += ["## Other functions", _table(("Function", "What it does"), list(_other_functions()))]
    blocks.append("## Shared options")
    for group in groups:
        blocks += [f"### {_group_title(group)}", _keyword_table(group_keywords(group))]
    blocks.append("## Methods")
    for table in tables:
        blocks += _family(table)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _ways(operation: Operation) -> tuple[str, str, str]:
    rpc = None if operation.request.local_only else RPCS[operation.stem].method
    return (
        f"[`ppi.{operation.name}`](#{operation.name})",
        f"`ppi {operation.command}`" if operation.command else "",
        f"`{rpc.containing_service.name}.{operation.stem}`" if rpc else "",
    )


def _operation(operation: Operation) -> Iterator[str]:
    request = operation.request
    yield f"### {operation.name}"
    yield inspect.getdoc(request) or ""
    holders = {info.name for info in fields_of(request, "method_options")}
    yield _keyword_table(k for k in own_keywords(request) if k.name not in holders)
    titles = [_group_title(info.subject) for info in fields_of(request, "group")]
    titles += [_family_title(info.subject) for info in fields_of(request, "method_options")]
    if titles:
        links = (f"[{title}](#{title.lower().replace(' ', '-')})" for title in titles)
        yield f"It also takes the options under {', '.join(links)}."
    if layout := BY_OPERATION.get(operation.name):
        first = layout.operations[0]
        yield (
            _columns(layout)
            if first == operation.name
            else f"Its columns are as in [{first}](#{first})."
        )
    further = [(f"`{name}`", help) for name, help in request.extra_tables.items()]
    yield _table(("Further table", "Holds"), further)


def _columns(layout: Layout) -> str:
    def is_shown(name: str) -> bool:
        return bool(matching([name], layout.short) or matching(layout.short, [name]))

    rows = [
        (f"`{name}`", kind.__name__, meaning, "yes" * is_shown(name))
        for name, (kind, meaning) in layout.columns.items()
    ]
    return _table(("Column", "Type", "Meaning", "In the short view"), rows)


def _other_functions() -> Iterator[tuple[str, str]]:
    """Those of `ppi` that are written by hand."""
    for name in dir(ppi):
        if name not in OPERATIONS and inspect.isroutine(function := getattr(ppi, name)):
            parameters = inspect.signature(function).parameters.values()
            untyped = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
            yield f"`ppi.{name}{untyped}`", " ".join((inspect.getdoc(function) or "").split())


def _family(table: MethodTable[Any]) -> Iterator[str]:
    yield f"### {_family_title(table)}"
    rows = [(f"`{row.name}`", row.description, row.score, row.citation) for row in table]
    yield _table(("Name", "What it does", "Its score", "Source"), rows)
    yield _keyword_table(method_keywords(table))


def _group_title(group: type) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", " ", group.__name__).capitalize()


def _family_title(table: MethodTable[Any]) -> str:
    return f"Choice of {table.family}"


def _keyword_table(keywords: Iterable[Keyword]) -> str:
    return _table(("Input or option", "Meaning"), [(f"`{k.name}`", k.meaning) for k in keywords])


def _table(header: tuple[str, ...], rows: list[Any]) -> str:
    """Without the columns that no row fills."""
    if not rows:
        return ""
    filled = [place for place in range(len(header)) if any(row[place] for row in rows)]
    lines = [header, ["---"] * len(header), *rows]
    cells = ([line[place].replace("|", r"\|") for place in filled] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
