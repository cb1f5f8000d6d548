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
from ppi.web.views import finding, protein, saved

# An ending asks for a file of what the view shows.
VIEWS = {
    "": protein.lookup,
    "pair": protein.pair_alone,
    "partners.tsv": protein.lookup,
    "alphafold": protein.alphafold,
    "alphafold.zip": protein.alphafold,
    "loss": protein.loss,
    "loss.tsv": protein.loss,
    "domain": finding.domain,
    "search": finding.search,
    "elsewhere": finding.elsewhere,
    "complete": finding.complete,
    "models": saved.models_and_jobs,
}
_STATUSES = {
    "NOT_FOUND": 404,
    "INVALID_INPUT": 400,
    "LIMIT_EXCEEDED": 400,
    "FAILED_PRECONDITION": 409,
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
            status = _STATUSES.get(error.reason, 500)
            return request.show("problem.html", status, message=str(error))

    routes = [
        Mount(STATIC_PATH, StaticFiles(packages=[("ppi.web", "static")])),
        Mount(gate.home, routes=[Route("/{view:path}", answer)]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=gate)])
