"""The tagged union of the decoders' stored models, and the construction of a decoder from one."""

import functools
import operator
from typing import TYPE_CHECKING

import msgspec

from slu_stream.decoders.interface import Decoder
from slu_stream.decoders.registry import load_decoder_kinds
from slu_stream.frames.labels import Label
from slu_stream.frames.resolver import ValueResolver
from slu_stream.graph.turn import GraphBuilder

_FACTORY_BY_MODEL_TYPE = dict(load_decoder_kinds())

if TYPE_CHECKING:
    StoredDecoder = msgspec.Struct
else:
    StoredDecoder = functools.reduce(operator.or_, _FACTORY_BY_MODEL_TYPE)


def build_decoder(
    model: StoredDecoder, labels: list[Label], builder: GraphBuilder, resolver: ValueResolver
) -> Decoder:
    """Return the decoder that is registered for the type of `model`."""
    return _FACTORY_BY_MODEL_TYPE[type(model)](model, labels, builder, resolver)
