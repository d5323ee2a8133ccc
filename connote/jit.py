"""The numba settings that every compiled function shares, and a cache that knows when it is stale."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache

from connote.arrays import Array

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering sums lets loops vectorise. Full fastmath would also make every NaN check false.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "arcp", "nsz"}}
_OPTIONS["no_cfunc_wrapper"] = True  # Nothing calls a kernel from C, and the wrapper takes time to compile.


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk where that is allowed."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No cache folder is writable, as on a read-only root.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A small helper of kernels, compiled into each caller."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))


def frozen(table: Array) -> Array:
    """Make it read-only, as a stored one is. Otherwise its kernels would be compiled once for each kind."""
    table.flags.writeable = False
    return table


@contextmanager
def on_first_compile(tell: Callable[[], object]) -> Iterator[None]:
    """Call `tell` when the block first needs a kernel that could be on disk and is not."""
    waiting = [tell]

    class Listener(event.Listener):
        def on_start(self, started: Any) -> None:
            if waiting and started.data["dispatcher"].stats.cache_path:
                waiting.pop()()

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


class _CacheFiles(CompileResultCacheImpl):
    """numba checks only a kernel's own file, though helpers and constants from others are compiled in."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module = function.__module__
        super().__init__(function)

    def get_filename_base(self, fullname: str, abiflags: str) -> Any:
        return super().get_filename_base(f"{fullname}-{_digest(self._module)}", abiflags)


class _Cache(FunctionCache):
    _impl_class = _CacheFiles


@cache
def _digest(module: str) -> str:
    """Of a module and all that it imports, however indirectly, from its own package and from this one."""
    packages = {name.partition(".")[0] for name in (module, __name__)}
    sources, waiting = dict[str, bytes](), [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and name.partition(".")[0] in packages:
            sources[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:16]


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """A module's checksum and imports. It is read from disk, so that the order of imports does not matter."""
    top, *below = module.split(".")
    for folder in getattr(sys.modules[top], "__path__", ()):
        path = Path(folder, *below)
        for file, package in (path / "__init__.py", module), (Path(f"{path}.py"), module.rpartition(".")[0]):
            if file.is_file():
                source = file.read_bytes()
                return hashlib.sha256(source).digest(), list(_imports(ast.parse(source), package))
    return b"", []


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    """All that may be a module. What a function imports for itself is out of a kernel's reach."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), package)
        yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))
    elif not isinstance(node, ast.FunctionDef | ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child, package)
