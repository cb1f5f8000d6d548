"""Keeping BLAS on one thread: beside our own threads its threads only spin, and their number
changes the last digits of a result."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_lock = threading.Lock()
_limits = ExitStack()
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The setting is the whole process's, so it is restored only when the last user leaves."""
    import scipy.linalg  # noqa: F401 - its own BLAS must be loaded to be limited
    from threadpoolctl import threadpool_limits

    global _users
    with _lock:
        if not _users:
            _limits.enter_context(threadpool_limits(1, "blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
