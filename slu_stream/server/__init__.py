"""The websocket server. Each dialogue's state machine is in `state`, and does no I/O."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from slu_stream.server.settings import Settings

if TYPE_CHECKING:
    from slu_stream.server.worker import Worker, serve

__all__ = ["Settings", "Worker", "serve"]


def __getattr__(name: str) -> Any:
    """Import `Worker` and `serve` lazily: `--help` shows the defaults, and must not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.worker"), name)
