"""A protein's partners, one pair, and what a lost domain would cost."""

from collections import Counter
from typing import Any

import pandas as pd
from starlette.responses import Response

from ppi.core.errors import InputError, NotFoundError, StateError
from ppi.domains.queries.lookup.evidence import DOMAIN_PAIR, MOTIF
from ppi.domains.queries.lookup.options import MAX_PARTNERS
from ppi.domains.queries.lookup.wording import ASK_FOR_MORE
from ppi.operations.result import Result
from ppi.web.network_picture import draw_network
from ppi.web.pair_picture import draw_pair, draw_protein
from ppi.web.request import ViewRequest
from ppi.web.tables import Row, as_download, as_tsv, in_order, rows_of
from ppi.web.views import finding

_INTERACTIONS_SHOWN = 24


def lookup(request: ViewRequest) -> Response:
    if not request.query:
        return finding.start(request)
    try:
        result, table = _partners(request, details=True)
    except (InputError, NotFoundError) as error:
        return finding.alternatives(request, error)
    about, partners = _about(result), rows_of(_sorted(request, table))
    chosen = request.partner or (partners[0]["protein"] if partners else "")
    return request.show(
        "lookup.html",
        **about,
        partners=partners,
        network=draw_network(about["query"].get("protein"), table, result.tables["links"]),
        pair=_pair(request, chosen) if chosen else None,
    )


def pair_alone(request: ViewRequest) -> Response:
    """For the script that puts another pair beside a list, which may be long."""
    protein = request.workspace.lookup(request.model, request.query, top=1, details=True)
    return request.show("pair.html", **_about(protein), pair=_pair(request, request.partner))


def download_partners(request: ViewRequest) -> Response:
    result, table = _partners(request)
    return as_tsv(_sorted(request, table), f"partners_{_label(result)}")


def download_alphafold(request: ViewRequest) -> Response:
    """For the one pair if there is one, else for the list as it is shown."""
    result, table = _partners(request)
    [query] = result.summary["queries"]
    if not _can_be_folded(result):
        raise StateError("AlphaFold's jobs need a protein of the model, and the model's sequences.")
    partners = [request.partner] if request.partner else _sorted(request, table)["protein"].tolist()
    pairs = pd.DataFrame({"protein_a": query["protein"], "protein_b": partners})
    jobs = request.workspace.interfaces(request.model, pairs, alphafold="zip").files["alphafold"]
    title = f"alphafold_{_label(result)}_{request.partner or 'partners'}"
    return as_download(jobs, title, "zip", "application/zip")


def loss(request: ViewRequest) -> Response:
    protein = request.workspace.lookup(request.model, request.query, top=1, details=True)
    about = _about(protein)
    if not _lacking(request):
        return request.show("loss.html", **about)
    try:
        result, table = _losses(request)
    except InputError as error:
        return request.show("loss.html", 400, **about, message=str(error))
    [variant] = result.summary["variants"]
    about["notes"] = result.summary["notes"]
    expected = result.table["lost"].sum()
    return request.show(
        "loss.html", **about, variant=variant, losses=rows_of(table), expected=expected
    )


def download_losses(request: ViewRequest) -> Response:
    result, table = _losses(request)
    return as_tsv(table, result.summary["variants"][0]["variant"])


def _partners(request: ViewRequest, details: bool = False) -> tuple[Result, pd.DataFrame]:
    """The lookup, and the rows of it that are shown."""
    ask, asked = request.workspace.lookup, (request.model, request.query)
    if not request.known_only:
        result = ask(*asked, top=request.top, new_only=request.new_only, details=details)
        return result, result.table
    count = ask(*asked, top=1).summary["queries"][0]["known_partners"]
    result = ask(*asked, top=max(count, 1), order="probability", details=details)
    return result, in_order(result.table[result.table["known"]], "-direct").head(request.top)


def _losses(request: ViewRequest) -> tuple[Result, pd.DataFrame]:
    result = request.workspace.variants(request.model, request.query, without=_lacking(request))
    return result, _sorted(request, result.table.head(request.top))


def _lacking(request: ViewRequest) -> list[str]:
    residues = request.parameters.get("residues", "").split(",")
    return [part for part in (*request.parameters.getlist("without"), *residues) if part.strip()]


def _sorted(request: ViewRequest, table: pd.DataFrame) -> pd.DataFrame:
    return in_order(table, request.parameters.get("sort"))


def _about(result: Result) -> dict[str, Any]:
    """What heads every view of a protein."""
    [query] = result.summary["queries"]
    has_direct = "interface" in result.table
    measure = "In a screen" if has_direct else "Probability"
    return {
        "has_direct": has_direct,
        "measure": measure if result.summary["predicts"] == "interaction" else "Strength",
        "query": query,
        "label": _label(result),
        # The list's own links say that.
        "notes": [note for note in result.summary["notes"] if not note.endswith(ASK_FOR_MORE)],
        "track": draw_protein(rows_of(result.tables["regions"]), query["length"]),
        "can_be_folded": _can_be_folded(result),
    }


def _label(result: Result) -> str:
    [query] = result.summary["queries"]
    if "change" in query:
        return query["query"]
    return query.get("name") or query.get("protein") or query["query"]


def _can_be_folded(result: Result) -> bool:
    [query] = result.summary["queries"]
    return result.summary["has_sequences"] and "protein" in query and "change" not in query


def _pair(request: ViewRequest, partner: str) -> Row:
    shown = MAX_PARTNERS if request.parameters.get("support") else _INTERACTIONS_SHOWN
    result = request.workspace.explain_pair(
        request.model, request.query, partner, max_interactions=shown
    )
    facts, causes = result.summary, rows_of(result.table)
    interactions = rows_of(result.tables["interactions"])
    domain_pairs = [cause for cause in causes if cause["cause"] in (DOMAIN_PAIR, MOTIF)]
    domain_pairs.sort(key=lambda pair: -(pair.get("confidence") or pair["share"]))
    for pair in domain_pairs:
        ends = pair["domain_a"], pair["domain_b"]
        pair["interactions"] = [i for i in interactions if (i["domain_a"], i["domain_b"]) == ends]
        # A published method has no confidence, and believes in a pair as far as it predicts by it.
        pair["belief"] = pair.get("confidence", pair["share"] * (facts["probability"] or 0))
    shares: Counter[str] = Counter()
    for cause in causes:
        shares["domains" if cause["cause"] == DOMAIN_PAIR else cause["cause"]] += cause["share"]
    lengths = {side: facts[f"protein_{side}"]["length"] for side in "ab"}
    return facts | {
        "domain_pairs": domain_pairs,
        "causes": [(cause, share) for cause, share in shares.most_common() if share > 0],
        "shared": rows_of(result.tables["shared_partners"]),
        "picture": draw_pair(rows_of(result.tables["regions"]), lengths, domain_pairs),
    }
