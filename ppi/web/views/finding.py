"""The first view, a search, and a domain: the ways to a protein."""

import re
from contextlib import suppress
from functools import partial

import pandas as pd
from starlette.responses import JSONResponse, RedirectResponse, Response

from ppi.core.errors import InputError, NotFoundError, PpiError
from ppi.domains.methods.table import DEFAULT_METHOD
from ppi.domains.queries.notation import is_change
from ppi.operations.framework.result import Result
from ppi.web.request import ViewRequest
from ppi.web.tables import Row, rows_of

_PROTEINS_OFFERED, _DOMAINS_OFFERED = 7, 3
_STARTING_PAIRS, _EXAMPLES = 8, 4
_TWO_NAMES = re.compile(r"([^\s,;+]+)(?:\s+(?:and|with)\s+|[\s,;+]+)([^\s,;+]+)")


def start(request: ViewRequest) -> Response:
    """The model's best domain pairs and their best-connected proteins, as somewhere to begin."""
    if not request.model:
        return request.show("start.html")
    workspace = request.workspace
    pairs = rows_of(workspace.list_domain_pairs(request.model, page_size=_STARTING_PAIRS).table)
    domains = dict.fromkeys(pair[side] for pair in pairs for side in ("domain_a", "domain_b"))
    found = [workspace.lookup_domain(request.model, domain, top=1) for domain in domains]
    proteins = pd.concat([result.tables["holders"].head(1) for result in found])
    examples = rows_of(proteins.drop_duplicates("protein").nlargest(_EXAMPLES, "known_partners"))
    values: Row = {"pairs": pairs, "domains": list(domains), "examples": examples}
    return request.show(
        "start.html", **values, is_contact=found[0].summary["method"] == DEFAULT_METHOD
    )


def domain(request: ViewRequest) -> Response:
    result = request.workspace.lookup_domain(request.model, request.query, top=request.rows_needed)
    partners, proteins = _both(request, result.table, result.tables["holders"])
    return request.show("domain.html", summary=result.summary, partners=partners, proteins=proteins)


def search(request: ViewRequest) -> Response:
    return _matches(request, _search(request))


def two_names(request: ViewRequest) -> Response | None:
    """A protein with another, or with its change. It comes before any other reading of two words,
    since many proteins have a domain of their own name. Where one name is clear and the words
    match nothing together, the other name is asked about."""
    if not (both := _TWO_NAMES.fullmatch(request.query)):
        return None
    search = partial(request.workspace.search_proteins, request.model, top=_PROTEINS_OFFERED)
    names, whole = both.groups(), search(request.query).summary
    first, second = found = [search(name) for name in names]
    counts = [len(result.summary["named"]) for result in found]
    if whole["named"] or 1 not in counts:
        return None
    if counts == [1, 1]:
        return RedirectResponse(request.url(q=names[0], **{"with": names[1]}), 303)
    if counts[0] == 1 and not counts[1] and is_change(names[1]):
        return RedirectResponse(request.url("loss", q=names[0], residues=names[1]), 303)
    clear, asked, name = (first, second, names[1]) if counts[0] == 1 else (second, first, names[0])
    if not all(counts) and (whole["proteins"] or _is_domain(asked, name)):
        return None
    named, rows = asked.summary["named"], rows_of(asked.table)
    choices = [row for row in rows if not named or row["protein"] in named]
    values = {"name": name, "named": named, "choices": choices, "other": clear.summary["named"][0]}
    return request.show("which.html", 200 if named else 404, **values)


def alternatives(request: ViewRequest, error: InputError | NotFoundError) -> Response:
    """Text that names no one protein is searched for."""
    found = _search(request)
    summary, unknown = found.summary, isinstance(error, NotFoundError)
    if len(summary["named"]) > 1 or (unknown and (summary["proteins"] or summary["domains"])):
        return _matches(request, found)
    if unknown or not summary["named"]:
        return _matches(request, found, 404 if unknown else 400, str(error))
    raise error


def elsewhere(request: ViewRequest) -> Response:
    """The other models that have a protein of this name. It loads each, so it is asked apart."""
    having = []
    for item in request.models:
        # A model that cannot be read says so when it is chosen.
        with suppress(PpiError):
            if item.name != request.model and _named(request, item.name, request.query):
                having.append(item.name)
    return request.show("elsewhere.html", having=having)


def complete(request: ViewRequest) -> Response:
    found = request.workspace.search_proteins(request.model, request.query, top=_PROTEINS_OFFERED)
    proteins, domains = found.table, found.tables["domains"].head(_DOMAINS_OFFERED)
    offers = [_offer(row, "protein", request.url(q=row["protein"])) for row in rows_of(proteins)]
    offers += [_offer(r, "domain", request.url("domain", q=r["domain"])) for r in rows_of(domains)]
    return JSONResponse(offers)


def _search(request: ViewRequest) -> Result:
    return request.workspace.search_proteins(request.model, request.query, top=request.rows_needed)


def _named(request: ViewRequest, model: str, name: str) -> list[str]:
    return request.workspace.search_proteins(model, name, top=1).summary["named"]


def _is_domain(found: Result, text: str) -> bool:
    domains = found.tables["domains"][["domain", "name"]].to_numpy().ravel()
    return text.lower() in map(str.lower, domains)


def _matches(request: ViewRequest, found: Result, status: int = 200, message: str = "") -> Response:
    proteins, domains = _both(request, found.table, found.tables["domains"])
    values = {"summary": found.summary, "proteins": proteins, "domains": domains}
    return request.show("search.html", status, message=message, **values)


def _both(request: ViewRequest, main: pd.DataFrame, side: pd.DataFrame) -> list[list[Row]]:
    """The rows of a view's two tables, each in the order that was asked for it."""
    return [rows_of(request.shown(main)), rows_of(request.shown(side, "side_sort"))]


def _offer(row: Row, kind: str, url: str) -> dict[str, str]:
    label, detail = row["name"] or row[kind], row["description"]
    return {"kind": kind, "id": row[kind], "label": label, "detail": detail, "url": url}
