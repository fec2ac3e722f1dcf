"""Reading and writing the model file: a signature, a format version, a SHA-256, and compressed MessagePack.

Invariants: every stored struct forbids unknown fields, so a key that a migration misses is an error and not a
silent loss. The file holds only data; a corrupt one raises ModelError before any kernel reads it.
"""

import hashlib
import io
import struct
import zlib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from slu_stream.candidates.clauses.cues import CueConfig
from slu_stream.candidates.generators import GeneratorName
from slu_stream.candidates.orders.stored import OrderModel
from slu_stream.candidates.templates import TemplateGroups
from slu_stream.candidates.words.stored import WordModel
from slu_stream.decoders.stored import StoredDecoder
from slu_stream.decoders.translation.decoder import TranslatedModel
from slu_stream.errors import ModelError
from slu_stream.filesystem import open_atomically
from slu_stream.frames.converter import Schema
from slu_stream.frames.forms import Forms
from slu_stream.lexicon.linker import Lexicons
from slu_stream.ranking.confidence import ConfidenceWeights
from slu_stream.ranking.stability import StabilityModel
from slu_stream.storage.migrations import MIGRATIONS
from slu_stream.text.tokeniser import Unit

FORMAT_VERSION = 3

_SIGNATURE = b"slu-stream model\n"
_HEADER = struct.Struct(f"<{len(_SIGNATURE)}sI32s")
_MAX_CONTENT_BYTES = 2 << 30

DecoderModel = StoredDecoder | TranslatedModel


class ModelData(msgspec.Struct, forbid_unknown_fields=True):
    """The content of a model file."""

    language: str
    unit: Unit
    schema: Schema
    lexicons: Lexicons
    cue_config: CueConfig
    stability: StabilityModel
    decoder: DecoderModel
    template_groups: TemplateGroups
    words: WordModel
    forms: Forms
    generators: list[GeneratorName]
    """The optional generators that are enabled."""
    ranker_weights: dict[str, float]
    confidence_weights: ConfidenceWeights
    simplifies_chinese: bool
    """Whether a traditional Chinese character has the token key of its simplified form."""
    orders: OrderModel = msgspec.field(default_factory=OrderModel)

    def __post_init__(self) -> None:
        self.stability.validate_weights()
        self.orders.validate_names(self.schema, self.lexicons)
        for label in self.schema.labels:
            if label.slot is not None and not self.schema.intents_by_slot.get(label.slot):
                raise ModelError(f"schema.intents_by_slot has no intent for the slot {label.slot!r}")


def write_model(data: ModelData, path: Path) -> None:
    """Write `data` atomically, in the current format."""
    payload = zlib.compress(msgspec.msgpack.encode(data, enc_hook=_pack_array), 4)
    try:
        with open_atomically(path) as file:
            file.write(_HEADER.pack(_SIGNATURE, FORMAT_VERSION, hashlib.sha256(payload).digest()) + payload)
    except OSError as error:
        raise ModelError(f"{path}: cannot write the model: {error.strerror}") from None


def read_model(path: Path) -> ModelData:
    """Read a file of any released format, migrate it to the current one, and validate it."""
    try:
        with path.open("rb") as file:
            version, digest = _parse_header(file.read(_HEADER.size))
            payload = file.read()
    except OSError as error:
        raise ModelError(f"cannot read the model: {error.strerror}") from None
    if hashlib.sha256(payload).digest() != digest:
        raise ModelError("the model file is corrupt or truncated: its checksum does not match")
    try:
        content = zlib.decompressobj().decompress(payload, _MAX_CONTENT_BYTES)
        if version < FORMAT_VERSION:
            content = _migrate_content(content, version)
        return msgspec.msgpack.decode(content, type=ModelData, dec_hook=_unpack_array)
    except (zlib.error, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ModelError(f"the model file is malformed: {error}") from None


def _migrate_content(content: bytes, version: int) -> bytes:
    """Convert MessagePack `content` of format `version` to the current format."""
    try:
        model = msgspec.msgpack.decode(content)
        for source_version in range(version, FORMAT_VERSION):
            model = MIGRATIONS[source_version](model)
        return msgspec.msgpack.encode(model)
    except (KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"the model file is malformed for format {version}: {error!r}") from None


def _parse_header(header: bytes) -> tuple[int, bytes]:
    """Return the format version and the payload's SHA-256."""
    if not header.startswith(_SIGNATURE):
        raise ModelError("not a slu-stream model file (`slu-stream train` makes one)")
    if len(header) < _HEADER.size:
        raise ModelError("the model file is truncated: it has no checksum")
    _, version, digest = _HEADER.unpack(header)
    if version > FORMAT_VERSION:
        raise ModelError(
            f"the model has format {version}, newer than this release's {FORMAT_VERSION}: upgrade slu-stream"
        )
    if version < min(MIGRATIONS):
        raise ModelError(f"the model has format {version}, which no release wrote: train it again")
    return version, digest


def _pack_array(array: Any) -> bytes:
    packed = io.BytesIO()
    np.save(packed, np.ascontiguousarray(array), allow_pickle=False)
    return packed.getvalue()


def _unpack_array(_: type, packed: Any) -> Any:
    try:
        array = np.lib.format.read_array(io.BytesIO(packed), allow_pickle=False)
    except Exception as error:  # numpy's header parser raises many kinds
        raise ValueError(f"invalid array ({error})") from None
    # The file has a record's padding, but not the dtype's `align` flag, which numba requires.
    return (
        array.astype(np.dtype([(name, array.dtype[name]) for name in array.dtype.names], align=True))
        if array.dtype.names
        else array
    )
