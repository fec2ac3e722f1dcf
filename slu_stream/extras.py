"""The error for an optional extra that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from slu_stream.errors import SluError


class MissingExtraError(SluError, ImportError):
    """An optional extra is not installed, or is too old."""


def format_install_hint(extra: str, needed_by: str) -> str:
    return f'{needed_by} needs the extra {extra!r}: in a clone of slu-stream, run pip install ".[{extra}]"'


@contextmanager
def require_extra(extra: str, needed_by: str = "this integration") -> Iterator[None]:
    """Turn an ImportError within the block into a MissingExtraError that names `extra`."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f"{format_install_hint(extra, needed_by)} ({error})", name=error.name
        ) from error
