"""Work that is tried in the server's own process, and goes to a worker if it turns out large."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import psutil

from ppi.core.errors import CancelledError, LimitError
from ppi.core.memory import return_free_memory
from ppi.core.runtime import Progress, Runtime
from ppi.operations.framework.loaded import LOADED
from ppi.operations.framework.request import Request
from ppi.operations.workspace.limits import MEBIBYTE, Limits
from ppi.operations.workspace.local import LocalWorkspace
from ppi.service.contract import MAX_RESPONSE_BYTES, RPCS, Rpc
from ppi.service.messages import fill
from ppi.service.requests import read_request

Value = TypeVar("Value")
# Joining and sending what has grown takes several times as much again.
_SHARE_OF_LIMIT = 1 / 32
_LEAST_GROWTH, _MOST_GROWTH = 8 * MEBIBYTE, 64 * MEBIBYTE


class _OutgrownError(CancelledError):
    pass


def try_here(
    work: Callable[[Runtime], Value], limits: Limits, cancelled: threading.Event
) -> Value | None:
    """None if the process grew too much between the work's steps.

    Another call may have been the cause, which costs this one only some time.
    """
    allowed = min(max(limits.job_memory_bytes * _SHARE_OF_LIMIT, _LEAST_GROWTH), _MOST_GROWTH)
    started, revision, ceiling = time.monotonic(), -1, 0.0

    def watch(progress: Progress) -> None:
        nonlocal revision, ceiling
        limits.check_time(started)
        size = psutil.Process().memory_info().rss
        if revision != LOADED.revision:  # loaded models have a limit of their own
            revision, ceiling = LOADED.revision, size + allowed
        if size > ceiling:
            raise _OutgrownError

    try:
        return work(
            Runtime(report=watch, cancelled=cancelled, memory_limit=limits.job_memory_bytes)
        )
    except _OutgrownError:
        pass
    return_free_memory()
    return None


def answer(rpc: Rpc, message: Any, workspace: LocalWorkspace, runtime: Runtime) -> bytes:
    """The response to one message of an RPC that runs an operation without a job."""
    return _response(rpc, workspace.run(_request(rpc, message), runtime))


def _request(rpc: Rpc, message: Any) -> Request[Any]:
    assert rpc.operation
    return read_request(rpc.operation, message.request if rpc.one_of_many else message)


def _response(rpc: Rpc, values: Any) -> bytes:
    response = fill(rpc.response(), {"response": values} if rpc.one_of_many else values)
    if len(content := response.SerializeToString()) > MAX_RESPONSE_BYTES:
        most = MAX_RESPONSE_BYTES // MEBIBYTE
        raise LimitError(f"The answer would be over {most} MiB. Ask for less at a time.")
    return content


def answer_in_worker(call: tuple[str, bytes, Path], runtime: Runtime) -> bytes:
    name, message, home = call
    rpc = RPCS[name]
    return answer(rpc, rpc.request.FromString(message), LocalWorkspace(home), runtime)
