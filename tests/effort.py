"""What a quick run leaves to CI, where the variable CI is set."""

import os

import pytest

THOROUGH = bool(os.environ.get("CI"))
# For a slow test of what quicker ones cover too.
thorough = pytest.mark.skipif(not THOROUGH, reason="CI is not set")


def cases(count):
    """How many random cases to try."""
    return count if THOROUGH else max(count // 3, 1)
