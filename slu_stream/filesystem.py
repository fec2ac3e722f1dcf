"""The cache directory and the atomic file write."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs


def get_cache_directory(name: str) -> Path:
    """Return the subdirectory `name` of `$SLU_STREAM_CACHE` or of the user's cache. It may not exist yet."""
    return Path(os.environ.get("SLU_STREAM_CACHE") or platformdirs.user_cache_dir("slu-stream"), name)


@contextlib.contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` on success, so that no reader sees a partial write."""
    temporary_path = path.parent / f".{path.name}.{secrets.token_hex(4)}"
    try:
        with temporary_path.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
    finally:
        with contextlib.suppress(OSError):
            temporary_path.unlink()
