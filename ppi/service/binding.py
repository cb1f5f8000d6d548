"""Joins handlers to gRPC: the token check, messages, statuses and a log line for each call.

Calls wait on an event loop and take a thread only to work, so a caller that is idle, or that has
stopped reading, holds none.
"""

import asyncio
import functools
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
from ppi.service.contract import BUNDLE_METADATA, RPCS, Rpc, status_of
from ppi.service.handlers import Call, Handlers, response_bytes

# A transfer that moves nothing for this long is ended, and what it held is let go.
STALL_SECONDS = 300
_OPEN_TO_ALL = ("/grpc.health.v1.Health/", "/grpc.reflection.")
_log = logging.getLogger(__name__)


class Routes(grpc.GenericRpcHandler):
    """Refuses every call but health and reflection unless it bears the token."""

    def __init__(self, handlers: Handlers, threads: Executor, token: str) -> None:
        self._by_path = {rpc.path: _route(rpc, handlers.of(rpc), threads) for rpc in RPCS.values()}
        self._token = token.encode()

    def service(self, handler_call_details: Any) -> Any:
        path = handler_call_details.method
        given = dict(handler_call_details.invocation_metadata).get("authorization", "")
        scheme, _, token = given.partition(" ")
        valid = scheme.lower() == "bearer" and hmac.compare_digest(token.encode(), self._token)
        if valid or path.startswith(_OPEN_TO_ALL):
            return self._by_path.get(path)

        async def refuse(requests: Any, context: Any) -> None:
            async with _reported(path, context):
                raise AuthenticationError(
                    "The server wants its token, which is in the file named token in its PPI_HOME. "
                    "Set PPI_TOKEN to it, or send the metadata `authorization: Bearer TOKEN`."
                )

        # As a stream, so that it answers without waiting for a message.
        return grpc.stream_stream_rpc_method_handler(refuse)


def _route(rpc: Rpc, handler: Callable[[Any, Call], Any], threads: Executor) -> Any:
    encoded = functools.partial(response_bytes, rpc.method.name)

    def in_thread(function: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        return asyncio.get_running_loop().run_in_executor(threads, function, *arguments)

    async def answer_once(request: Any, context: Any) -> bytes:
        async with _reported(rpc.path, context) as call:
            if rpc.method.client_streaming:
                request = _received(context, call, asyncio.get_running_loop())
            return await in_thread(lambda: encoded(handler(request, call)))

    async def answer_each(requests: Any, context: Any) -> None:
        async with _reported(rpc.path, context) as call:
            async for request in requests:
                await _write(context, await in_thread(handler, request, call))

    async def answer_in_parts(request: Any, context: Any) -> None:
        turn = threading.Lock()

        def advance() -> bytes | None:
            with turn:
                return next(map(encoded, responses), None)

        def close() -> None:
            with turn:
                responses.close()

        async with _reported(rpc.path, context) as call:
            call.wants_bundle = BUNDLE_METADATA in map(tuple, context.invocation_metadata())
            responses = handler(request, call)
            try:
                while (response := await in_thread(advance)) is not None:
                    await _write(context, response)
            except BaseException:
                threads.submit(close)
                raise

    streams = {"stream_stream": answer_each, "unary_stream": answer_in_parts}
    make = getattr(grpc, f"{rpc.shape}_rpc_method_handler")
    return make(streams.get(rpc.shape, answer_once), rpc.request.FromString)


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
