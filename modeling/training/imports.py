"""Importing by name, which keeps torch out of processes that run no network."""

import gc
import sys
from importlib import import_module
from typing import Any


def resolve(path: str) -> Any:
    """The object named ``module:name``."""
    module, name = path.split(":")
    if module not in sys.modules and gc.isenabled():
        # Importing torch and Lightning makes a million lasting objects, which the collector need never visit.
        gc.disable()
        try:
            import_module(module)
            gc.freeze()
        finally:
            gc.enable()
    return getattr(import_module(module), name)
