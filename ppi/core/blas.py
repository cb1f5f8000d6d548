"""Keeping BLAS on one thread: beside our own threads its threads only spin, and their number
changes the last digits of a result."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_lock = threading.Lock()
_limiters: list[Any] = []


@functools.cache
def _libraries() -> Any:
    """Found once, since that takes longer than a small fit."""
    import scipy.linalg  # noqa: F401 - its own BLAS must be loaded to be limited
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The setting is the whole process's, so it is restored only when the last user leaves."""
    with _lock:
        _limiters.append(_libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            _limiters.pop().restore_original_limits()
