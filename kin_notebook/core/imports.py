"""Loading a large library in the middle of a call."""

import gc
from importlib import import_module
from types import ModuleType


def import_quickly(module: str) -> ModuleType:
    """An import makes many objects and no garbage, yet sets off a collection of the kernel's whole heap."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return import_module(module)
    finally:
        if was_enabled:
            gc.enable()
