"""Who may see the page.

A browser sends a host's cookies to every port of it, and on a shared machine anyone can listen on
another port. So the cookie never holds the token, lasts only as long as this process, and is
confined to a path that is derived from the token and told to nobody who has not signed in.
"""

import hmac
import secrets
from collections.abc import Iterable
from urllib.parse import parse_qs

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from ppi.web.rendering import render

STATIC_PATH = "/static"
_MAX_FORM_BYTES = 16 * 1024
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """Middleware that admits a browser which has shown the one-time link or the token."""

    def __init__(self, token: str, hosts: Iterable[str]) -> None:
        self._token = token
        self._hosts = {host.strip("[]").lower() for host in hosts}
        self._session = secrets.token_urlsafe()
        self._link_key = secrets.token_urlsafe(18)
        self._link_spent = False
        self.link_path = f"/?key={self._link_key}"
        # The same after a restart, so that shared URLs last.
        self.home = "/" + hmac.new(token.encode(), b"page path", "sha256").hexdigest()[:16]

    async def __call__(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await self._turn_away(request) or await call_next(request)
        response.headers.update(_HEADERS)
        return response

    async def _turn_away(self, request: Request) -> Response | None:
        if _host_name(request) not in self._hosts:
            return PlainTextResponse("This server does not answer to that host name.", 400)
        if request.method == "POST":
            if _same(await _posted_token(request), self._token):
                return self._admit(request)
            return _sign_in_form("That is not this server's token.")
        if request.scope["path"].startswith(f"{STATIC_PATH}/"):
            return None
        if _same(request.cookies.get(_cookie_name(request), ""), self._session):
            return None
        if "key" not in request.query_params or request.method != "GET":
            return _sign_in_form()
        if self._link_spent or not _same(request.query_params["key"], self._link_key):
            return _sign_in_form("That link has been used, or is from an earlier start.")
        self._link_spent = True
        return self._admit(request)

    def _admit(self, request: Request) -> Response:
        """Set the cookie, and go on to the result that was asked for."""
        wanted = request.url.remove_query_params("key")
        inside = _same(wanted.path[: len(self.home) + 1], f"{self.home}/")
        path = wanted.path if inside else f"{self.home}/"
        response = RedirectResponse(f"{path}?{wanted.query}".rstrip("?"), 303)
        response.set_cookie(
            _cookie_name(request),
            self._session,
            path=self.home,
            secure=request.scope["scheme"] == "https",
            httponly=True,
            samesite="lax",
        )
        return response


def _host_name(request: Request) -> str:
    """Without the port, which an SSH tunnel changes."""
    host = request.headers.get("host", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _cookie_name(request: Request) -> str:
    return f"ppi_{request.scope['server'][1]}"


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


async def _posted_token(request: Request) -> str:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_FORM_BYTES:
            return ""
    return parse_qs(body.decode(errors="replace")).get("token", [""])[0].strip()


def _sign_in_form(problem: str = "") -> Response:
    return render("sign_in.html", 401, problem=problem)
