import os
import subprocess
import sys

import pytest
import scipy.linalg  # noqa: F401 - loads every BLAS
from threadpoolctl import threadpool_info, threadpool_limits

from ppi.core.blas import one_blas_thread


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_users_that_leave_out_of_order_restore_the_setting():
    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == before


@pytest.mark.slow
def test_a_library_that_is_first_imported_in_the_block_is_limited_too():
    """Or a process's first fit would differ from its later ones."""
    program = """
from ppi.core.blas import one_blas_thread
from threadpoolctl import threadpool_info
with one_blas_thread():
    import numpy, scipy.linalg, scipy.optimize
    print({pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"})
"""
    command, env = [sys.executable, "-c", program], os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.stdout == "{1}\n"
