"""The gRPC server, with the job queue behind it."""

import asyncio
import functools
import os
import shutil
import ssl
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self, TypeVar

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from ppi.core.addresses import Address
from ppi.core.errors import InputError, StateError, StorageError
from ppi.jobs.worker import Executor, WorkerPool
from ppi.operations.framework.loaded import LOADED
from ppi.operations.workspace.limits import MEBIBYTE
from ppi.service import access
from ppi.service.binding import Routes
from ppi.service.contract import RPCS, SERVICES
from ppi.service.dispatcher import Dispatcher
from ppi.service.gate import MAX_WAITING_CALLS, Gate
from ppi.service.handlers import Handlers
from ppi.service.settings import Settings

Value = TypeVar("Value")
_THREADS = MAX_WAITING_CALLS + 56
_GRACE_SECONDS = 3
_OPTIONS = [
    # Otherwise two servers share a port in silence.
    ("grpc.so_reuseport", 0),
    # Finds a caller whose machine has gone, so that its work is stopped.
    ("grpc.keepalive_time_ms", 60_000),
    # Lets a client do the same.
    ("grpc.http2.min_ping_interval_without_data_ms", 500),
    # A busy server answers late. Otherwise a call that waits 30 s to be accepted is cancelled.
    ("grpc.server_max_unrequested_time_in_server", 300),
]


class Server:
    """Serves from entering a `with` block until leaving it."""

    address: Address
    token: str

    def __init__(
        self, settings: Settings | None = None, home: str | os.PathLike[str] | None = None
    ) -> None:
        self._settings = settings or Settings()
        self.workspace = Gate(home, self._settings)

    def __enter__(self) -> Self:
        settings, store = self._settings, self.workspace.store
        LOADED.limit = int((settings.max_loaded_mb or 0) * MEBIBYTE) or None
        store.database.migrate()
        with ExitStack() as started:
            try:
                publish = started.enter_context(access.only_server(store.home))
                self.token = access.server_token(store.home)
                pool = WorkerPool(_empty_scratch(store.home), settings.job_memory_bytes)
            except OSError as error:
                raise StorageError(
                    f"A server cannot write to {store.home}: {error.strerror}. Set PPI_HOME to a "
                    "folder that it can write to."
                ) from error
            started.callback(pool.close)
            self.workspace.workers = pool
            self.workspace.stopping.clear()
            if settings.scheduler:
                from ppi.jobs.cluster import ClusterExecutor

                cluster = ClusterExecutor(settings.scheduler, settings.workers)
                executor: Executor = started.enter_context(closing(cluster))
            else:
                executor = Executor(pool, settings.workers)
            for rpc in RPCS.values():  # imported now, so that no first call waits for it
                _ = rpc.operation and rpc.operation.request
            server, checks = _on_loop(self._start())
            started.callback(lambda: _on_loop(server.stop(_GRACE_SECONDS)))
            publish(self.address)
            started.callback(Dispatcher(self.workspace, executor).stop)
            started.callback(lambda: _on_loop(checks.enter_graceful_shutdown()))
            self._stop = started.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.close()

    async def _start(self) -> tuple[grpc.aio.Server, Any]:
        routes = Routes(Handlers(self.workspace), ThreadPoolExecutor(_THREADS), self.token)
        server = grpc.aio.server(handlers=[routes], options=_OPTIONS)
        self.address = self._bind(server)
        checks = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        names = [service.full_name for service in SERVICES]
        for name in names:
            await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
        names += [health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, server)
        await server.start()
        return server, checks

    def _bind(self, server: grpc.aio.Server) -> Address:
        wanted = Address.parse(self._settings.address)
        listen = wanted.numeric
        credentials = self._credentials()
        try:
            if credentials:
                return Address(listen.host, server.add_secure_port(str(listen), credentials))
            return Address(listen.host, server.add_insecure_port(str(listen)))
        except RuntimeError as error:
            raise StateError(
                f"Cannot listen on {wanted}: the port is in use, or the host is not this machine. "
                "Choose another with --address."
            ) from error

    def _credentials(self) -> grpc.ServerCredentials | None:
        certificate, key = self._settings.certificate, self._settings.key
        if not (certificate and key):
            return None
        try:
            # gRPC would only say that it cannot listen.
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        except OSError as error:
            raise InputError(f"The certificate and key cannot be used: {error}") from error
        pair = (Path(key).read_bytes(), Path(certificate).read_bytes())
        return grpc.ssl_server_credentials([pair])


@functools.cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """One for the process, since gRPC cannot share its poller among several."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="grpc", daemon=True).start()
    return loop


def _on_loop(work: Coroutine[Any, Any, Value]) -> Value:
    return asyncio.run_coroutine_threadsafe(work, _event_loop()).result()


def _empty_scratch(home: Path) -> Path:
    scratch = home / "scratch"
    for abandoned in scratch.glob("ppi-*-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    scratch.mkdir(mode=0o700, exist_ok=True)
    return scratch
