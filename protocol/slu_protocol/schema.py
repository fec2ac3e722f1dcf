"""Generates the messages' JSON Schema: `python -m slu_protocol.schema > protocol/schema.json`."""

import json
from typing import Any

import msgspec

from slu_protocol.messages import PROTOCOL_VERSION, ClientMessage, ServerMessage

_MESSAGE_UNIONS: dict[str, Any] = {"ClientMessage": ClientMessage, "ServerMessage": ServerMessage}


def build_json_schema() -> dict[str, Any]:
    """Return a schema that accepts any message.

    `#/$defs/ClientMessage` and `#/$defs/ServerMessage` each accept the messages of one direction.
    """
    # The JSON round trip turns a default of `()` into a list.
    unions, definitions = json.loads(json.dumps(msgspec.json.schema_components(_MESSAGE_UNIONS.values())))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A message of the slu-stream protocol, version {PROTOCOL_VERSION}",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in _MESSAGE_UNIONS],
        "$defs": dict(zip(_MESSAGE_UNIONS, unions)) | dict(sorted(definitions.items())),
    }


if __name__ == "__main__":
    print(json.dumps(build_json_schema(), indent=2))
