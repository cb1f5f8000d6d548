"""The first view, a search, and a domain: the ways to a protein."""

import re
from contextlib import suppress
from functools import cache, partial

import numpy as np
import pandas as pd
from starlette.responses import RedirectResponse, Response

from ppi.core.errors import InputError, NotFoundError, PpiError
from ppi.domains.queries.notation import is_change
from ppi.operations.framework.result import Result
from ppi.web.request import ViewRequest
from ppi.web.tables import Row, rows_of

_PROTEINS_OFFERED, _DOMAINS_OFFERED = 7, 3
_STARTING_PAIRS, _EXAMPLES = 8, 2
_BETWEEN_NAMES = re.compile(r"(?:\s+(?:and|with)\s|[\s,;+/])+")
# As in CDK2-CCNA2, TP53:p.R175H, TP53(R175H) and BRAFV600E.
_WITHIN_A_WORD = re.compile(r"[-–_:(]|(?=[A-Z]\d{2,}[A-Z*]$)")
# So many words tell what a text is. Each takes a search.
_WORDS_TRIED = 6


def start(request: ViewRequest) -> Response:
    """The model's best domain pairs, and proteins that have the first, as somewhere to begin."""
    if not request.model:
        return request.show("start.html")
    workspace = request.workspace
    pairs = rows_of(workspace.list_domain_pairs(request.model, page_size=_STARTING_PAIRS).table)
    domains = [pair[side] for pair in pairs[:1] for side in ("domain_a", "domain_b")]
    found = [workspace.lookup_domain(request.model, domain, top=1) for domain in domains]
    holders = [row for one in found for row in rows_of(one.tables["holders"].head(_EXAMPLES))]
    return request.show("start.html", pairs=pairs, domains=domains, examples=holders)


def domain(request: ViewRequest) -> Response:
    result = request.workspace.lookup_domain(request.model, request.query, top=request.rows_needed)
    partners, proteins = _both(request, result.table, result.tables["holders"])
    return request.show("domain.html", summary=result.summary, partners=partners, proteins=proteins)


def search(request: ViewRequest) -> Response:
    return _matches(request, _search(request))


def several_names(request: ViewRequest, last_resort: bool = False) -> Response | None:
    """A pair, a complex, or a protein with its changes. Where most words are names this comes
    before any other reading, since many proteins have a domain of their own name. As a last resort
    one name is enough, and two may be written as one word."""
    search = cache(partial(request.workspace.search_proteins, request.model, top=_PROTEINS_OFFERED))
    words = list(filter(None, _BETWEEN_NAMES.split(request.query)))
    if is_joined := last_resort and len(words) == 1:
        words = list(filter(None, _WITHIN_A_WORD.split(words[0].removesuffix(")"), maxsplit=1)))

    def named(word: str) -> list[str]:
        return search(word).summary["named"]

    if len(words) < 2 or named(request.query):
        return None
    changes = [word for word in words[1:_WORDS_TRIED] if is_change(word) and not named(word)]
    names = [word for word in words if word not in changes]
    share = np.mean([bool(named(name)) for name in names[:_WORDS_TRIED]])
    if last_resort:
        is_meant = share > 0 or (bool(changes) and not is_joined)
    else:
        # "BRCA2 and CDKN1A interacting" describes one protein.
        is_meant = share == 1 or (share > 0.5 and not search(request.query).summary["proteins"])
    if not is_meant:
        return None
    domains = [_domain_called(search(name), name) for name in names[:_WORDS_TRIED]]
    offer: Row = {"domains": all(domains) and not names[_WORDS_TRIED:] and ", ".join(domains)}
    if len(names) > 2 and share > 0.5:
        return RedirectResponse(request.url("wiring", q=" ".join(words), **offer), 303)
    for name in names:
        if len(named(name)) != 1:
            values = {"words": words, "name": name, "choices": rows_of(search(name).table)}
            status = 200 if named(name) else 404
            return request.show("which.html", status, named=named(name), **values)
    if len(names) == 1:
        return RedirectResponse(request.url("loss", q=names[0], residues=",".join(changes)), 303)
    # A change is of the name before it.
    first, second = names[::-1] if changes and words[1] not in changes else names
    pair = {"q": first, "with": second, "change": "+".join(changes)}
    return RedirectResponse(request.url(**pair, **offer), 303)


def alternatives(request: ViewRequest, error: InputError | NotFoundError) -> Response:
    """Text that names no one protein is searched for."""
    found = _search(request)
    summary, unknown = found.summary, isinstance(error, NotFoundError)
    if len(summary["named"]) > 1 or (unknown and (summary["proteins"] or summary["domains"])):
        return _matches(request, found)
    if unknown:
        return several_names(request, True) or _matches(request, found, 404, str(error))
    if not summary["named"]:
        return _matches(request, found, 400, str(error))
    raise error


def elsewhere(request: ViewRequest) -> Response:
    """The other models that have a protein of this name. It loads each, so it is asked apart."""
    having = []
    for item in request.models:
        # A model that cannot be read says so when it is chosen.
        with suppress(PpiError):
            found = request.workspace.search_proteins(item.name, request.query, top=1)
            if item.name != request.model and found.summary["named"]:
                having.append(item.name)
    return request.show("elsewhere.html", having=having)


def complete(request: ViewRequest) -> Response:
    found = request.workspace.search_proteins(request.model, request.query, top=_PROTEINS_OFFERED)
    domains = rows_of(found.tables["domains"].head(_DOMAINS_OFFERED))
    return request.show("offers.html", proteins=rows_of(found.table), domains=domains)


def _search(request: ViewRequest) -> Result:
    return request.workspace.search_proteins(request.model, request.query, top=request.rows_needed)


def _domain_called(found: Result, name: str) -> str:
    rows = rows_of(found.tables["domains"])
    return next((row["domain"] for row in rows if row["name"].lower() == name.lower()), "")


def _matches(request: ViewRequest, found: Result, status: int = 200, message: str = "") -> Response:
    proteins, domains = _both(request, found.table, found.tables["domains"])
    values = {"summary": found.summary, "proteins": proteins, "domains": domains}
    return request.show("search.html", status, message=message, **values)


def _both(request: ViewRequest, main: pd.DataFrame, side: pd.DataFrame) -> list[list[Row]]:
    """The rows of a view's two tables, each in the order that was asked for it."""
    return [rows_of(request.shown(main)), rows_of(request.shown(side, "side_sort"))]
