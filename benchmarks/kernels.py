"""Timing cells in real kernels."""

import time
from contextlib import contextmanager
from subprocess import DEVNULL

from jupyter_client.manager import start_new_kernel


@contextmanager
def fresh_kernel():
    """Gives a function that runs a cell, waits for all of its output, and returns the seconds that took."""
    manager, client = start_new_kernel(stderr=DEVNULL)

    def seconds_for(code):
        began = time.perf_counter()
        reply = client.execute_interactive(code, output_hook=lambda _: None, timeout=600)["content"]
        assert reply["status"] == "ok", reply
        return time.perf_counter() - began

    try:
        seconds_for("None")
        yield seconds_for
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
