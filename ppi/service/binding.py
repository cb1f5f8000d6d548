"""Joins handlers to gRPC: the token check, messages, statuses and a log line for each call.

Calls wait on an event loop and take a thread only to work, so a caller that is idle, or that has
stopped reading, holds none.
"""

import asyncio
import hmac
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc

from ppi.core.errors import AuthenticationError, DeadlineError, InputError, LimitError, PpiError
from ppi.service.contract import BUNDLE_METADATA, RPCS, Rpc
from ppi.service.handlers import Call, Handlers
from ppi.service.statuses import status_of

# A transfer that moves nothing for this long is ended, and what it held is let go.
STALL_SECONDS = 300
_OPEN_TO_ALL = ("/grpc.health.v1.Health/", "/grpc.reflection.")
_log = logging.getLogger(__name__)


class TokenCheck(grpc.aio.ServerInterceptor):
    """Refuses every call but health and reflection unless it bears the token."""

    def __init__(self, token: str) -> None:
        self._token = token.encode()

    async def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        path = handler_call_details.method
        given = dict(handler_call_details.invocation_metadata).get("authorization", "")
        scheme, _, token = given.partition(" ")
        valid = scheme.lower() == "bearer" and hmac.compare_digest(token.encode(), self._token)
        if valid or path.startswith(_OPEN_TO_ALL):
            return await continuation(handler_call_details)

        async def refuse(requests: Any, context: Any) -> None:
            async with _reported(path, context):
                raise AuthenticationError(
                    "The server wants its token, which is in the file named token in its PPI_HOME. "
                    "Set PPI_TOKEN to it, or send the metadata `authorization: Bearer TOKEN`."
                )

        # As a stream, so that it answers without waiting for a message.
        return grpc.stream_stream_rpc_method_handler(refuse)


class Routes(grpc.GenericRpcHandler):
    def __init__(self, handlers: Handlers, threads: Executor) -> None:
        self._by_path = {rpc.path: _Route(rpc, handlers, threads).bound() for rpc in RPCS.values()}

    def service(self, handler_call_details: Any) -> Any:
        return self._by_path.get(handler_call_details.method)


class _Route:
    """One RPC, with a method for each shape. Handlers give their responses as bytes."""

    def __init__(self, rpc: Rpc, handlers: Handlers, threads: Executor) -> None:
        self._rpc, self._threads = rpc, threads
        self._handler = handlers.of(rpc)

    def bound(self) -> Any:
        make = getattr(grpc, f"{self._rpc.shape}_rpc_method_handler")
        return make(getattr(self, self._rpc.shape), self._rpc.request.FromString)

    async def unary_unary(self, request: Any, context: Any) -> bytes:
        async with _reported(self._rpc.path, context) as call:
            return await self._in_thread(self._handler, request, call)

    async def stream_unary(self, requests: Any, context: Any) -> bytes:
        async with _reported(self._rpc.path, context) as call:
            received = _received(context, call, asyncio.get_running_loop())
            return await self._in_thread(self._handler, received, call)

    async def stream_stream(self, requests: Any, context: Any) -> None:
        async with _reported(self._rpc.path, context) as call:
            async for request in requests:
                await _write(context, await self._in_thread(self._handler, request, call))

    async def unary_stream(self, request: Any, context: Any) -> None:
        turn = threading.Lock()

        def advance() -> bytes | None:
            with turn:
                return next(responses, None)

        def close() -> None:
            with turn:
                responses.close()

        async with _reported(self._rpc.path, context) as call:
            call.wants_bundle = BUNDLE_METADATA in map(tuple, context.invocation_metadata())
            responses = self._handler(request, call)
            try:
                while (response := await self._in_thread(advance)) is not None:
                    await _write(context, response)
            except BaseException:
                self._threads.submit(close)
                raise

    def _in_thread(self, function: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        return asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)


async def _write(context: Any, response: bytes) -> None:
    async with _unless_stalled():
        await context.write(response)


def _received(context: Any, call: Call, loop: asyncio.AbstractEventLoop) -> Iterator[Any]:
    """The caller's messages, for a handler's thread."""

    async def read() -> Any:
        async with _unless_stalled():
            if (message := await context.read()) is grpc.aio.EOF:
                # A caller that vanishes looks like one that has finished, until it is written to.
                await context.send_initial_metadata(())
            return message

    with suppress(grpc.aio.BaseError):
        while not call.ended.is_set():
            if (message := asyncio.run_coroutine_threadsafe(read(), loop).result()) is grpc.aio.EOF:
                return
            yield message
    raise InputError("The upload did not arrive whole, so nothing was stored.")


@asynccontextmanager
async def _unless_stalled() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(STALL_SECONDS):
            yield
    except TimeoutError:
        raise DeadlineError(f"The transfer stood still for {STALL_SECONDS} s.") from None


@asynccontextmanager
async def _reported(path: str, context: Any) -> AsyncIterator[Call]:
    start = time.perf_counter()
    call = Call()
    try:
        yield call
        _log.debug("call", extra={"rpc": path, "seconds": round(time.perf_counter() - start, 4)})
        return
    except PpiError as refusal:
        facts = {"rpc": path[:200], "reason": refusal.reason, "peer": context.peer()}
        _log.info("call refused", extra=facts)
        status = status_of(refusal)
    except (asyncio.CancelledError, grpc.aio.BaseError):
        _log.info("caller gone", extra={"rpc": path})
        raise asyncio.CancelledError from None
    except MemoryError:
        status = status_of(LimitError("The request needs more memory than there is."))
    except Exception:
        _log.exception("call failed", extra={"rpc": path})
        status = status_of(PpiError("A fault in ppi; see the server's log."))
    finally:
        call.ended.set()
    await context.abort(status.code, status.details, status.trailing_metadata)
