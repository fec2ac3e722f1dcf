"""Understands speech while it is being spoken: live n-best lists in, frames out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from slu_protocol import Context, DialogueState, Frame, Hypothesis, Result, Segment, Slot, Span
    from slu_stream.errors import DataError, InputError, LimitError, ModelError, SluError
    from slu_stream.model import Model
    from slu_stream.stream import Stream
    from slu_stream.training.api import train

__all__ = [
    "Context",
    "DataError",
    "DialogueState",
    "Frame",
    "Hypothesis",
    "InputError",
    "LimitError",
    "Model",
    "ModelError",
    "Result",
    "Segment",
    "Slot",
    "SluError",
    "Span",
    "Stream",
    "train",
]

# Imported on first use: `--help` should not wait for numba, nor a running model for the trainers.
_MODULE_BY_NAME = {
    "Model": "slu_stream.model",
    "Stream": "slu_stream.stream",
    "train": "slu_stream.training.api",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'slu_stream' has no attribute {name!r}")
    module_name = _MODULE_BY_NAME.get(name, "slu_stream.errors" if name.endswith("Error") else "slu_protocol")
    return getattr(import_module(module_name), name)
