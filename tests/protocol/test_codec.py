"""Encoding and decoding of wire messages, including malformed payloads."""

import json
import re
from types import MappingProxyType

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu_protocol import (
    Context,
    ContextMessage,
    FinalMessage,
    Frame,
    Hypothesis,
    MessageError,
    PartialMessage,
    Result,
    ResultMessage,
    Slot,
    decode_client_message,
    decode_server_message,
    encode_message,
)


@pytest.mark.parametrize(("format", "frame_type"), [("msgpack", bytes), ("json", str)])
def test_messages_round_trip_in_both_formats(format, frame_type):
    partial = PartialMessage(1, ["到北京", Hypothesis("to madrid", score=-1.5)])
    frames = [Frame(None, [Slot("count", 2), Slot("price")])]
    result = ResultMessage("two", frames, [], turn=1, final=True, tags=[("two", "O")])
    assert isinstance(encode_message(partial, format), frame_type)
    assert decode_client_message(encode_message(partial, format)) == partial
    assert decode_server_message(encode_message(result, format)) == result


def test_encoded_result_omits_default_fields():
    fields = json.loads(encode_message(ResultMessage("", [], [], turn=3, final=False), "json"))
    assert fields == {"type": "result", "turn": 3, "final": False, "text": "", "frames": [], "segments": []}


def test_messages_include_every_field_of_their_base_types():
    assert set(Result.__struct_fields__) < set(ResultMessage.__struct_fields__)
    assert Context.__struct_fields__ == ContextMessage.__struct_fields__


def test_context_distinguishes_null_from_omitted():
    assert decode_client_message('{"type": "context", "system": null}').system is None
    assert decode_client_message('{"type": "context"}').system is msgspec.UNSET


def test_numpy_scalars_and_custom_containers_are_encoded():
    nbest = (MappingProxyType({"text": np.str_("yes"), "score": np.float32(-0.5)}),)
    decoded = decode_client_message(encode_message({"type": "final", "turn": np.int64(1), "nbest": nbest}))
    assert decoded == FinalMessage(1, [Hypothesis("yes", -0.5)])


PARTIAL_PREFIX_BEFORE_NBEST = encode_message({"type": "partial", "turn": 1, "nbest": []})[:-1]
MALFORMED_PAYLOADS = {
    "truncated": b"",
    "Expected `object`": "[]",
    "missing required field `type`": '{"turn": 1}',
    "'hello'": '{"type": "hello"}',
    ">= 1": '{"type": "cancel", "turn": 0}',
    "unknown field `nbests`": '{"type": "final", "turn": 1, "nbests": ["yes"]}',
    "missing required field `index`": '{"type": "segment", "turn": 1, "nbest": []}',
    "$.nbest[0]": '{"type": "partial", "turn": 1, "nbest": [7]}',
    "nested too deeply": '{"x": ' + "[" * 500_000,
    "utf-8": PARTIAL_PREFIX_BEFORE_NBEST + b"\xa1\xff",
    "data was truncated": PARTIAL_PREFIX_BEFORE_NBEST + b"\xdd\xff\xff\xff\xff",
}


@pytest.mark.parametrize("cause", MALFORMED_PAYLOADS)
def test_malformed_message_error_states_the_cause(cause):
    with pytest.raises(MessageError, match=f"(?i){re.escape(cause)}"):
        decode_client_message(MALFORMED_PAYLOADS[cause])


@given(st.data())
def test_corrupted_payload_decodes_or_raises_message_error(data):
    payload = bytearray(encode_message(PartialMessage(1, [Hypothesis("to madrid", -1.0), "to"], index=0)))
    for byte_index in data.draw(st.lists(st.integers(0, len(payload) - 1), min_size=1, max_size=4)):
        payload[byte_index] = data.draw(st.integers(0, 255))
    try:
        assert decode_client_message(bytes(payload)).turn >= 1
    except MessageError as error:
        assert str(error)
