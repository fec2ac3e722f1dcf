"""The disk cache of compiled kernels.

Invariant: a kernel's cache key covers its source file and every file of ours that this imports, directly or
not. numba's own key misses a change to a callee or a constant in another file. The key includes no install
path and no timestamp, so equal sources share their machine code.
"""

import ast
import functools
import hashlib
import os
import pickle
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

import slu_protocol
from slu_stream.filesystem import get_cache_directory

_PACKAGE_DIRECTORIES = {
    "slu_stream": Path(__file__).parents[1],
    "slu_protocol": Path(slu_protocol.__path__[0]),
}
# Only the import statements are parsed: parsing whole files would add to the time of every start.
_IMPORT_STATEMENT = re.compile(
    r"^ *(from (?:slu_|\.)[\w.]* import (?:\([^)]*\)|.*)|import slu_.*)", re.MULTILINE
)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Maps a kernel to the cache directory of its source file."""

    def __init__(self, function: Callable[..., Any], source_file: str) -> None:
        self._py_file, self._line_number = source_file, function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], source_file: str) -> _Locator:
        return cls(function, source_file)

    def get_cache_path(self) -> str:
        return str(get_kernel_directory(Path(self._py_file)))

    def get_source_stamp(self) -> str:
        return hash_sources(Path(self._py_file))

    def get_disambiguator(self) -> str:
        return str(self._line_number)


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Treat an index that is corrupt, or that names a class which has since moved, as a miss."""
        try:
            return super().load_overload(signature, context)
        except AttributeError, ImportError, EOFError, pickle.UnpicklingError:
            self.flush()
            return None


def enable_caching(dispatcher: Any) -> None:
    """Cache the machine code of a numba `dispatcher`, unless its cache directory is not writable."""
    directory = get_kernel_directory(Path(dispatcher.py_func.__code__.co_filename))
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError:
        return
    if os.access(directory, os.W_OK):
        dispatcher._cache = _KernelCache(dispatcher.py_func)


def get_kernel_directory(source_file: Path) -> Path:
    """Return the cache directory for the kernels of `source_file`. Bounds-checked code has its own."""
    root = os.environ.get("NUMBA_CACHE_DIR") or get_cache_directory("kernels")
    suffix = "-checked" if numba.config.BOUNDSCHECK else ""
    return Path(root, f"{source_file.stem}-{hash_sources(source_file)}{suffix}")


@functools.cache
def hash_sources(source_file: Path) -> str:
    """Return a digest of `source_file` and of the transitive closure of its imports."""
    closure = [source_file]
    for file in closure:
        closure += sorted(_find_imported_files(file).difference(closure))
    return hashlib.sha256(b"".join(map(_hash_file, closure))).hexdigest()[:16]


@functools.cache
def _hash_file(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@functools.cache
def _find_imported_files(file: Path) -> set[Path]:
    """Return our source files that `file` imports: absolutely or relatively, as a module or as a package."""
    module_paths = []
    for statement in ast.parse("\n".join(_IMPORT_STATEMENT.findall(file.read_text("utf-8")))).body:
        if isinstance(statement, ast.Import):
            module_paths += [_locate_module(alias.name, 0, file) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            parent = _locate_module(statement.module or "", statement.level, file)
            module_paths.append(parent)
            if parent and parent.is_dir():
                module_paths += [parent / alias.name for alias in statement.names]
    candidates = (
        candidate
        for path in filter(None, module_paths)
        for candidate in (path.with_suffix(".py"), path / "__init__.py")
    )
    return set(filter(Path.is_file, candidates))


def _locate_module(name: str, level: int, importer: Path) -> Path | None:
    """Return a module's path without its suffix, or None if it is not ours. `level` counts leading dots."""
    parts = name.split(".")
    if level:
        return importer.parents[level - 1].joinpath(*parts)
    package_directory = _PACKAGE_DIRECTORIES.get(parts[0])
    return package_directory and package_directory.joinpath(*parts[1:])
