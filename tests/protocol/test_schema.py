"""`protocol/schema.json` must match the message types and the server's decoder."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from slu_protocol import MessageError, decode_client_message
from slu_protocol.schema import build_json_schema

PROTOCOL_DIRECTORY = Path(__file__).parents[2] / "protocol"
SCHEMA = json.loads((PROTOCOL_DIRECTORY / "schema.json").read_text("utf-8"))


def build_validator(direction):
    return Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{direction}"})


def test_schema_file_is_up_to_date():
    Draft202012Validator.check_schema(SCHEMA)
    assert build_json_schema() == SCHEMA, "run: python -m slu_protocol.schema > protocol/schema.json"


@pytest.mark.parametrize(
    "message",
    [
        {"turn": 1, "nbest": "yes"},
        {"type": "partial", "turn": 1},
        {"type": "partial", "turn": 0, "nbest": "yes"},
        {"type": "segment", "turn": 1, "nbest": "yes"},
        {"type": "final", "turn": 1, "n_best": "yes"},
        {"type": "final", "turn": 1, "nbest": [{"score": 1}]},
        {"type": "context", "allow": "price"},
        {"type": "context_set"},
    ],
    ids=json.dumps,
)
def test_schema_and_decoder_reject_invalid_messages(message):
    assert not build_validator("ClientMessage").is_valid(message)
    with pytest.raises(MessageError):
        decode_client_message(json.dumps(message))
