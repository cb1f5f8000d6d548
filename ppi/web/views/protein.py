"""A protein's partners, one pair, and what a lost domain would cost."""

from collections import defaultdict
from functools import partial

import pandas as pd
from starlette.responses import RedirectResponse, Response

from ppi.core.errors import InputError, NotFoundError, StateError
from ppi.domains.queries.lookup.evidence import DOMAIN_PAIR, MOTIF
from ppi.domains.queries.lookup.partners import MAX_PARTNERS
from ppi.domains.queries.notation import is_change
from ppi.operations.framework.result import Result
from ppi.operations.requests.domains.lookup import ASK_FOR_MORE
from ppi.reports.wiring import draw_partners
from ppi.web.pair_picture import draw_joins, draw_tracks
from ppi.web.request import ViewRequest
from ppi.web.tables import Row, in_order, rows_of
from ppi.web.views import finding

_INTERACTIONS_SHOWN, _PARTNERS_DRAWN = 24, 16


def lookup(request: ViewRequest) -> Response:
    if not (request.query and request.model):
        return finding.start(request)
    if of_several := finding.several_names(request):
        return of_several
    try:
        about, table = _partners(request)
    except (InputError, NotFoundError) as error:
        return finding.search(request, error)
    if request.ending:
        return request.download(table, f"partners_{about['label']}")
    partners, drawn = rows_of(table), table.head(_PARTNERS_DRAWN)
    boxes = about["track"]["boxes"] if about["query"]["found_by"] == "domains" else []
    # One domain's name means the domain. Its accession asks for a protein that has only it.
    if len(boxes) == 1 and boxes[0]["domain"].casefold() not in request.query.casefold():
        return RedirectResponse(request.url("domain", q=boxes[0]["domain"]), 303)
    chosen = request.partner or (partners[0]["protein"] if partners else "")
    return request.show(
        "lookup.html",
        **about,
        partners=partners,
        network=draw_partners(about["label"], drawn, about["links"], request.with_partner),
        pair=_pair(request, chosen) if chosen else None,
    )


def pair_alone(request: ViewRequest) -> Response:
    """For the script that puts another pair beside a list, which may be long."""
    return request.show("pair.html", **_alone(request), pair=_pair(request, request.partner))


def alphafold(request: ViewRequest) -> Response:
    """For the one pair if there is one, else for the list as it is shown."""
    about, table = _partners(request)
    if not about["can_be_folded"]:
        raise StateError("AlphaFold's jobs need a protein of the model, and the model's sequences.")
    partners = [request.partner] if request.partner else table["protein"].tolist()
    pairs = pd.DataFrame({"protein_a": about["query"]["protein"], "protein_b": partners})
    result = request.workspace.interfaces(request.model, pairs, alphafold="zip")
    return request.download_jobs(result, f"{about['label']}_{request.partner or 'partners'}")


def loss(request: ViewRequest) -> Response:
    given = (
        *request.parameters.getlist("without"),
        *request.parameters.get("residues", "").split(","),
    )
    about, parts = _alone(request), [part for part in given if part.strip()]
    if not parts and not request.ending:
        return request.show("loss.html", **about)
    is_variant = parts and all(map(is_change, parts))
    asked: Row = {"change": ["+".join(parts)]} if is_variant else {"without": parts}
    try:
        result = request.workspace.variants(request.model, request.query, **asked)
    except InputError as error:
        return request.show("loss.html", error, **about)
    [variant], table = result.summary["variants"], request.shown(result.table)
    if request.ending:
        return request.download(table, variant["variant"])
    about |= {"notes": result.summary["notes"], "expected": result.table["lost"].sum()}
    return request.show("loss.html", **about, **asked, variant=variant, losses=rows_of(table))


def _partners(request: ViewRequest) -> tuple[Row, pd.DataFrame]:
    """`_about` the lookup, and the rows of it that are shown, in their order."""
    ask = partial(request.workspace.lookup, request.model, request.query, new_only=request.new_only)
    if not (request.known_only or request.sort == "-probability"):
        result = ask(top=request.top, details=True)
        return _about(result), request.shown(result.table)
    # In this order all the known partners come first, and then the likeliest new ones.
    known = 0 if request.new_only else ask(top=1).summary["queries"][0]["known_partners"]
    top = min(known + request.top, MAX_PARTNERS)
    result = ask(top=top, order="probability", details=True)
    table = result.table[result.table["known"]] if request.known_only else result.table
    return _about(result), request.shown(in_order(table, "-direct"))


def _alone(request: ViewRequest) -> Row:
    return _about(request.workspace.lookup(request.model, request.query, top=1, details=True))


def _about(result: Result) -> Row:
    """What heads every view of a protein."""
    [query] = result.summary["queries"]
    has_direct = "interface" in result.table
    # Only for a protein of the model, as it is there.
    protein = "change" not in query and (query.get("name") or query.get("protein"))
    measure = "In a screen" if has_direct else "Probability"
    return {
        "has_direct": has_direct,
        "measure": measure if result.summary["predicts"] == "interaction" else "Strength",
        "query": query,
        "label": protein or query["query"],
        "links": result.tables["links"],
        # The list's own links say that.
        "notes": [note for note in result.summary["notes"] if not note.endswith(ASK_FOR_MORE)],
        "track": draw_tracks(rows_of(result.tables["regions"]), {"a": query["length"]})["a"],
        "can_be_folded": result.summary["has_sequences"] and protein,
    }


def _pair(request: ViewRequest, partner: str) -> Row:
    shown = MAX_PARTNERS if request.parameters.get("support") else _INTERACTIONS_SHOWN
    change = request.parameters.get("change")
    result = request.workspace.explain_pair(
        request.model, request.query, partner, max_interactions=shown, change=change
    )
    facts = result.summary
    domain_pairs = [
        cause for cause in rows_of(result.table) if cause["cause"] in (DOMAIN_PAIR, MOTIF)
    ]
    supporting = defaultdict(list)
    for row in rows_of(result.tables["interactions"]):
        supporting[row["domain_a"], row["domain_b"]].append(row)
    for pair in domain_pairs:
        pair["interactions"] = supporting[pair["domain_a"], pair["domain_b"]]
        # A published method has no confidence, and believes in a pair as far as it predicts by it.
        pair["belief"] = pair.get("confidence", pair["share"] * (facts["probability"] or 0))
    lengths = {side: facts[f"protein_{side}"]["length"] for side in "ab"}
    tracks = draw_tracks(rows_of(result.tables["regions"]), lengths)
    return facts | {
        "domain_pairs": domain_pairs,
        "shared": rows_of(result.tables["shared_partners"]),
        "picture": {"tracks": tracks, "joins": draw_joins(tracks, domain_pairs)},
    }
