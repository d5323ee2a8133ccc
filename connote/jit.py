"""The numba settings that every compiled function shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering sums lets loops vectorise. Full fastmath would also make every NaN check false.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "arcp", "nsz"}}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk where that is allowed."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # No cache folder is writable, as on a read-only root.
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A small helper of kernels, compiled into each caller."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))
