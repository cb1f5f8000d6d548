"""Serving the page on a thread of its own."""

import socket
import ssl
import threading
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from ppi.core.addresses import Address
from ppi.core.errors import InputError, StateError
from ppi.operations.workspace.local import LocalWorkspace
from ppi.web.access import Gate
from ppi.web.app import build_app

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_EVERY_INTERFACE = ("", "0.0.0.0", "::")
_STOP_SECONDS = 3
# A shared URL may hold the longest sequence that can be looked up.
_MAX_HEADER_BYTES = 256 * 1024


class Page:
    """`allowed_hosts` are the names, besides `host` and loopback's, that browsers may use."""

    def __init__(
        self,
        workspace: LocalWorkspace,
        token: str,
        host: str,
        port: int,
        certificate: str | Path | None = None,
        key: str | Path | None = None,
        allowed_hosts: Sequence[str] = (),
    ) -> None:
        self.host, self.port = host.strip("[]"), port
        if not (certificate or Address(self.host, port).is_loopback):
            raise InputError(f"To serve the page on {host}, give a TLS certificate and its key.")
        own_name = socket.gethostname() if self.host in _EVERY_INTERFACE else self.host
        self._name = allowed_hosts[0] if allowed_hosts else own_name
        self._gate = Gate(token, [own_name, *_LOOPBACK_NAMES, *allowed_hosts])
        self._config = uvicorn.Config(
            build_app(workspace, self._gate),
            ssl_certfile=certificate,
            ssl_keyfile=key,
            # The access log would hold the link's secret.
            access_log=False,
            log_config=None,
            http="h11",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            h11_max_incomplete_event_size=_MAX_HEADER_BYTES,
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        self._server = uvicorn.Server(self._config)

    @property
    def link(self) -> str:
        """Signs in the first browser that opens it. Read it after `start`."""
        scheme = "https" if self._config.is_ssl else "http"
        return f"{scheme}://{Address(self._name, self.port)}{self._gate.link_path}"

    def start(self) -> None:
        try:
            self._config.load()
        except (ssl.SSLError, OSError) as error:
            raise InputError(f"The page cannot use the certificate and key: {error}.") from error
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except (OSError, OverflowError) as error:
            raise StateError(
                f"The page cannot listen on {self.host}:{self.port}: {error}. Choose another port."
            ) from error
        # Accepted connections inherit it. Without it a small answer waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join(_STOP_SECONDS + 1)
