"""The first view, a search, and a domain: the ways to a protein."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import groupby

import numpy as np
import pandas as pd
from starlette.responses import RedirectResponse, Response

from ppi.core.errors import InputError, NotFoundError, PpiError
from ppi.domains.queries.lookup.wording import shortened
from ppi.domains.queries.notation import is_change
from ppi.operations.framework.result import Result
from ppi.web.request import ViewRequest
from ppi.web.tables import Row, rows_of

_PROTEINS_OFFERED, _DOMAINS_OFFERED = 7, 3
_STARTING_PAIRS, _EXAMPLES = 8, 2
# As in TP53:p.R175H and TP53(R175H), else CDK2-CCNA2 and NKX2-1_R178L, else BRAFV600E.
_TWO_IN_A_WORD = re.compile(r"(.+?)[:(](.+?)\)?|(.+)[-–_](.+)|(.+?)([A-Z]\d{2,}[A-Z*])")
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


def search(request: ViewRequest, error: InputError | NotFoundError | None = None) -> Response:
    """Also for text that a lookup refused. Its error is shown unless there is a choice to make."""
    found = request.workspace.search_proteins(request.model, request.query, top=request.rows_needed)
    summary, is_unknown = found.summary, isinstance(error, NotFoundError)
    if summary["named"][1:] or (is_unknown and (summary["proteins"] or summary["domains"])):
        error = None
    elif is_unknown and (of_several := several_names(request, last_resort=True)):
        return of_several
    proteins, domains = _both(request, found.table, found.tables["domains"])
    return request.show("search.html", error, summary=summary, proteins=proteins, domains=domains)


def several_names(request: ViewRequest, last_resort: bool = False) -> Response | None:
    """A pair, a complex, or a protein with its changes. Where most words are names this comes
    before any other reading, since many proteins have a domain of their own name. As a last resort
    one name is enough, and two may be written as one word."""
    offers, words = cache(partial(_offers, request)), request.words
    if joined := last_resort and len(words) == 1 and _TWO_IN_A_WORD.fullmatch(words[0]):
        words = list(filter(None, joined.groups()))

    def named(word: str) -> list[str]:
        return offers(word).summary["named"]

    if len(words) < 2 or named(request.query):
        return None
    # "14-3-3 zeta" is one protein, but "NME1 NME2" are two, although there is an NME1-NME2.
    if named(hyphenated := "-".join(words)) and any(len(named(word)) != 1 for word in words):
        return RedirectResponse(request.url(q=hyphenated), 303)
    # Only the first run of changes, since any later one is of another protein.
    runs = groupby(words[1:_WORDS_TRIED], lambda word: is_change(word) and not named(word))
    changes = next((list(run) for are_changes, run in runs if are_changes), [])
    names = [word for word in words if word not in changes]
    share = np.mean([bool(named(name)) for name in names[:_WORDS_TRIED]])
    if last_resort:
        is_meant = share > 0 or (bool(changes) and not joined)
    else:
        # "BRCA2 and CDKN1A interacting" describes one protein.
        is_meant = share == 1 or (share > 0.5 and not offers(request.query).summary["proteins"])
    if not is_meant:
        return None
    domains = [_domain_called(offers(name), name) for name in names[:_WORDS_TRIED]]
    offer: Row = {"domains": all(domains) and not names[_WORDS_TRIED:] and ", ".join(domains)}
    if len(names) > 2 and share > 0.5:
        return RedirectResponse(request.url("wiring", q=" ".join(words), **offer), 303)
    for name in names:
        if len(named(name)) != 1:
            return which(request, words, name)
    if len(names) == 1:
        return RedirectResponse(request.url("loss", q=names[0], residues=",".join(changes)), 303)
    # A change is of the name before it.
    first, second = names[::-1] if changes and words[1] not in changes else names
    url = request.url_of_proteins(first, second, change="+".join(changes), **offer)
    return RedirectResponse(url, 303)


def which(request: ViewRequest, words: Sequence[str] = (), name: str = "") -> Response:
    """What one of several names may mean, each as a link to the same question."""
    name = name or request.parameters.get("name", "")
    found = _offers(request, name)
    named, choices = found.summary["named"], rows_of(found.table)
    unknown = NotFoundError(f"No protein of this model is called “{shortened(name)}”.")
    values = {"words": words or request.words, "name": name, "named": named, "choices": choices}
    return request.show("which.html", None if named else unknown, **values)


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
    found = _offers(request, request.query)
    domains = rows_of(found.tables["domains"].head(_DOMAINS_OFFERED))
    return request.show("offers.html", proteins=rows_of(found.table), domains=domains)


def _offers(request: ViewRequest, text: str) -> Result:
    return request.workspace.search_proteins(request.model, text, top=_PROTEINS_OFFERED)


def _domain_called(found: Result, name: str) -> str:
    rows = rows_of(found.tables["domains"])
    return next((row["domain"] for row in rows if row["name"].lower() == name.lower()), "")


def _both(request: ViewRequest, main: pd.DataFrame, side: pd.DataFrame) -> list[list[Row]]:
    """The rows of a view's two tables, each in the order that was asked for it."""
    return [rows_of(request.shown(main)), rows_of(request.shown(side, "side_sort"))]
