"""Loading a large library in the middle of a call."""

import gc
import sys
from importlib import import_module


def import_quickly(module: str) -> None:
    """An import makes many objects and no garbage, yet sets off a collection of the kernel's whole heap."""
    if module in sys.modules:
        return
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        import_module(module)
    finally:
        if was_enabled:
            gc.enable()
