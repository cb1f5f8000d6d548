"""The page's addresses."""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from ppi.operations.local import LocalWorkspace
from ppi.web.access import STATIC_PATH, Gate


def build_app(workspace: LocalWorkspace, gate: Gate) -> Starlette:
    routes = [Mount(STATIC_PATH, StaticFiles(packages=[("ppi.web", "static")]))]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=gate)])
