"""How many random cases a test tries: all of them in CI, and a third in a quick run."""

import os


def cases(count):
    return count if os.environ.get("CI") else max(count // 3, 1)
