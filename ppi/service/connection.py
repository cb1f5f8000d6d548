"""A channel to a server: TLS, the token, deadlines, cancellation and errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import Any

import grpc

from ppi.core.addresses import Address
from ppi.core.errors import CancelledError, InputError
from ppi.service.access import find_token
from ppi.service.contract import (
    BUNDLE_METADATA,
    KEEPALIVE_SECONDS,
    MAX_RESPONSE_BYTES,
    RPCS,
    error_of,
)
from ppi.service.messages import message_of
from ppi.store.store import home_folder


class Connection:
    def __init__(
        self, address: str, token: str | None, ca_file: str, timeout: float | None
    ) -> None:
        self._address = Address.parse(address)
        self._token, self._timeout = token, timeout
        self._home = home_folder()
        self.channel = _open_channel(self._address, ca_file or os.environ.get("PPI_CA_FILE"))

    def call(self, name: str, request: Any, cancelled: Event | None = None) -> Any:
        """The response to a request's values, or to messages. `cancelled` cancels the call."""
        stub, request = self._prepared(name, request)
        with self._errors():
            if not cancelled:
                return stub(request, **self._settings())
            return _cancellable(stub.future(request, **self._settings()), cancelled).result()

    def stream(self, name: str, request: Any, cancelled: Event | None = None) -> Iterator[Any]:
        """The responses. Leaving them early, or setting `cancelled`, cancels the call."""
        stub, request = self._prepared(name, request)
        responses = _cancellable(stub(request, **self._settings()), cancelled)
        try:
            with self._errors():
                yield from responses
        finally:
            responses.cancel()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.FutureCancelledError:
            raise CancelledError("The call was cancelled.") from None
        except grpc.RpcError as failure:
            raise error_of(failure, str(self._address)) from None

    def _prepared(self, name: str, request: Any) -> tuple[Any, Any]:
        rpc = RPCS[name]
        make = getattr(self.channel, rpc.shape)
        stub = make(rpc.path, rpc.request.SerializeToString, rpc.response.FromString)
        return stub, request if rpc.method.client_streaming else message_of(rpc.request, request)

    def _settings(self) -> dict[str, Any]:
        metadata = [BUNDLE_METADATA]
        # Looked for at each call, since the server may have stopped and a stranger taken its port.
        if token := self._token or find_token(self._home, self._address):
            if not (token.isascii() and token.isprintable()):
                raise InputError("A token has only printable ASCII characters.")
            metadata.append(("authorization", f"Bearer {token}"))
        return {"metadata": metadata, "timeout": self._timeout}


def _open_channel(address: Address, ca_file: str | None) -> grpc.Channel:
    options = [
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.max_reconnect_backoff_ms", 1000),
        ("grpc.max_receive_message_length", MAX_RESPONSE_BYTES),
        # Without pings, a call to a machine that has vanished would wait for ever.
        ("grpc.keepalive_time_ms", 1000 * KEEPALIVE_SECONDS),
        ("grpc.keepalive_timeout_ms", 1000 * KEEPALIVE_SECONDS),
        ("grpc.http2.ping_timeout_ms", 1000 * KEEPALIVE_SECONDS),
        ("grpc.http2.max_pings_without_data", 0),
    ]
    if address.is_loopback and not ca_file:
        # In the clear, so never through a proxy.
        direct = [*options, ("grpc.enable_http_proxy", 0)]
        return grpc.insecure_channel(str(address.numeric), direct)
    try:
        roots = Path(ca_file).read_bytes() if ca_file else None
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.", str(ca_file)) from error
    return grpc.secure_channel(f"dns:///{address}", grpc.ssl_channel_credentials(roots), options)


def _cancellable(call: Any, cancelled: Event | None) -> Any:
    def watch(event: Event) -> None:
        while not call.done():
            if event.wait(0.1):
                call.cancel()

    if cancelled:
        Thread(target=watch, args=[cancelled], daemon=True).start()
    return call
