"""Encodes and decodes websocket payloads: binary frames are MessagePack, and text frames are JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import msgspec

from slu_protocol.messages import ClientMessage, Format, ServerMessage


class MessageError(ValueError):
    """A message does not follow the protocol."""


def _convert_to_builtin(value: Any) -> Any:
    """Convert the numpy scalars and custom containers of recognisers, which msgspec cannot encode."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Sequence):
        return list(value)
    raise MessageError(f"cannot encode an object of type {type(value).__name__}")


_MSGPACK_ENCODER = msgspec.msgpack.Encoder(enc_hook=_convert_to_builtin)
_JSON_ENCODER = msgspec.json.Encoder(enc_hook=_convert_to_builtin)


def encode_message(
    message: ClientMessage | ServerMessage | Mapping[str, Any], format: Format = "msgpack"
) -> bytes | str:
    """Return the payload of a binary frame (bytes) or of a text frame (str)."""
    return _JSON_ENCODER.encode(message).decode() if format == "json" else _MSGPACK_ENCODER.encode(message)


class _MessageDecoder:
    """Decodes a union of message types from either format."""

    def __init__(self, message_union: Any) -> None:
        self._msgpack_decoder = msgspec.msgpack.Decoder(message_union)
        self._json_decoder = msgspec.json.Decoder(message_union)

    def decode_payload(self, payload: bytes | str) -> object:
        try:
            return (
                self._json_decoder.decode(payload)
                if isinstance(payload, str)
                else self._msgpack_decoder.decode(payload)
            )
        except (msgspec.DecodeError, UnicodeError) as error:
            raise MessageError(str(error)) from None
        except RecursionError:
            raise MessageError("the message is nested too deeply") from None


_CLIENT_MESSAGE_DECODER = _MessageDecoder(ClientMessage)
_SERVER_MESSAGE_DECODER = _MessageDecoder(ServerMessage)


def decode_client_message(payload: bytes | str) -> ClientMessage:
    """Decode and validate a client's payload, or raise `MessageError`."""
    return cast(ClientMessage, _CLIENT_MESSAGE_DECODER.decode_payload(payload))


def decode_server_message(payload: bytes | str) -> ServerMessage:
    """Decode and validate a server's payload, or raise `MessageError`."""
    return cast(ServerMessage, _SERVER_MESSAGE_DECODER.decode_payload(payload))
