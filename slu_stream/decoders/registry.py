"""The registry of decoders.

Each decoder NAME has a module `decoders.NAME.decoder` that defines `DECODER_KIND`, and a module
`training.NAME.cross_validation` that trains it. They are imported on demand, so that `--help` does not wait
for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from slu_stream.decoders.interface import DecoderKind

DecoderName = Literal["crf", "concepts"]
DECODER_NAMES: tuple[DecoderName, ...] = get_args(DecoderName)


def load_decoder_kinds() -> list[DecoderKind]:
    """Import every decoder, and return their registry entries in the order of `DECODER_NAMES`."""
    return [import_module(f"slu_stream.decoders.{name}.decoder").DECODER_KIND for name in DECODER_NAMES]
