"""The page's addresses."""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ppi.core.errors import PpiError
from ppi.operations.local import LocalWorkspace
from ppi.web import views
from ppi.web.access import STATIC_PATH, Gate
from ppi.web.visit import Visit

_VIEWS = {
    "/": views.lookup,
    "/partners.tsv": views.download,
    "/domain": views.domain,
    "/search": views.search,
    "/complete": views.complete,
    "/models": views.models_and_jobs,
}


def build_app(workspace: LocalWorkspace, gate: Gate) -> Starlette:
    def answer(request: Request) -> Response:
        visit = Visit(workspace, request.query_params)
        try:
            return _VIEWS[request.scope["route"].path](visit)
        except PpiError as error:
            return views.problem(visit, error)

    routes = [
        Mount(STATIC_PATH, StaticFiles(packages=[("ppi.web", "static")])),
        Mount(gate.home, routes=[Route(path, answer) for path in _VIEWS]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=gate)])
