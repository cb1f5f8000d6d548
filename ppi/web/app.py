"""The page's addresses."""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ppi.core.errors import NotFoundError, PpiError
from ppi.operations.workspace.local import LocalWorkspace
from ppi.web.access import STATIC_PATH, Gate
from ppi.web.request import ViewRequest
from ppi.web.views import finding, protein, saved, wiring

# Each with the endings that ask for a file of what it shows.
VIEWS = {
    "": protein.lookup,
    "partners.tsv": protein.lookup,
    "pair": protein.pair_alone,
    **dict.fromkeys(["alphafold", "alphafold.zip"], protein.alphafold),
    **dict.fromkeys(["loss", "loss.tsv"], protein.loss),
    **dict.fromkeys(["wiring", "wiring.tsv", "wiring.graphml"], wiring.wiring),
    **dict.fromkeys(["wiring_jobs", "wiring_jobs.zip"], wiring.jobs),
    "which": finding.which,
    "domain": finding.domain,
    "search": finding.search,
    "elsewhere": finding.elsewhere,
    "complete": finding.complete,
    "models": saved.models_and_jobs,
}


def build_app(workspace: LocalWorkspace, gate: Gate) -> Starlette:
    def answer(received: Request) -> Response:
        view = received.path_params["view"]
        request = ViewRequest(workspace, gate.home, view, received.query_params)
        try:
            if view not in VIEWS:
                raise NotFoundError("The page has nothing at this address.")
            return VIEWS[view](request)
        except PpiError as error:
            return request.show("problem.html", error)

    routes = [
        Mount(STATIC_PATH, StaticFiles(packages=[("ppi.web", "static")])),
        Mount(gate.home, routes=[Route("/{view:path}", answer)]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=gate)])
