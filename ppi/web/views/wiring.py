"""Who touches whom among a list of proteins."""

from starlette.responses import Response

from ppi.core.errors import InputError, LimitError
from ppi.reports.wiring import draw_complex, draw_pulldown
from ppi.web.request import ViewRequest
from ppi.web.tables import in_order, rows_of


def wiring(request: ViewRequest) -> Response:
    """As one complex, or with a bait as its pull-down."""
    try:
        result = request.workspace.complex(request.model, names=request.words, bait=request.bait)
    except (InputError, LimitError) as error:
        return request.show("wiring.html", error)
    table, contacts, link = result.table, result.tables["wiring"], request.url_of_proteins
    if request.ending:
        chosen = in_order(table, request.sort) if request.ending == "tsv" else contacts
        return request.download(chosen, f"wiring_{request.query}")
    picture = draw_pulldown(table, link) if request.bait else draw_complex(table, contacts, link)
    rows = rows_of(request.shown(table))
    return request.show("wiring.html", rows=rows, result=result, picture=picture)


def jobs(request: ViewRequest) -> Response:
    result = request.workspace.complex(
        request.model, names=request.words, bait=request.bait, alphafold="zip"
    )
    return request.download_jobs(result, request.query)
