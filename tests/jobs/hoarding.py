"""Work for a worker process, in a module that is quick to import."""

import time


def hoard(size, until, runtime):
    held = b"x" * size
    runtime.step("Holding")
    while not until.exists():
        time.sleep(0.02)
    return len(held)
