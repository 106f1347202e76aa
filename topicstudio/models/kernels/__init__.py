"""Jitted code. Kernels trust their input, allocate nothing, release the GIL and round alike on every processor.

numba's cache notices edits to a kernel's own file only: delete `__pycache__` after changing one that it calls.
"""

from collections.abc import Callable
from typing import TypeVar

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable)
Index = np.uint64  # spares numba's test for a negative index

# No fastmath, which would let each processor round its own way. Without the runtime, no array is reference-counted.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Called from Python."""
    return numba.njit(nogil=True, cache=True, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Called from kernels only."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
