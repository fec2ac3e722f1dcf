"""Conformance tests: the example exchanges, run against the real server without the SDK."""

import json
from contextlib import AsyncExitStack

import msgspec
import pytest

from slu_stream.server import serve
from tests.protocol.test_schema import PROTOCOL_DIRECTORY, build_validator
from tests.server import wire

ENCODERS = {"json": json.dumps, "msgpack": msgspec.msgpack.encode}


def select_expected_fields(actual, expected):
    """Return `actual` without the fields that `expected` omits, recursively."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {
            key: select_expected_fields(actual[key], value)
            for key, value in expected.items()
            if key in actual
        }
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(select_expected_fields, actual, expected, strict=True))
    return actual


@pytest.mark.parametrize("format", ENCODERS)
@pytest.mark.parametrize(
    "path", sorted(PROTOCOL_DIRECTORY.glob("examples/*.jsonl")), ids=lambda path: path.stem
)
async def test_server_conforms_to_the_example(path, format, trains_model):
    peers, ready_messages = {}, {}
    async with serve({"trains": trains_model}) as url, AsyncExitStack() as exit_stack:
        for line_number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            match json.loads(line):
                case {"peer": name, "connect": query}:
                    peers[name] = await exit_stack.enter_async_context(
                        wire.connect_peer(url, f"d?format={format}&{query}")
                    )
                    ready_messages[name] = peers[name].ready
                case {"peer": name, "send": message}:
                    build_validator("ClientMessage").validate(message)
                    await peers[name].socket.send(ENCODERS[format](message))
                case {"peer": name, "expect": expected}:
                    actual = ready_messages.pop(name, None) or await peers[name].receive_message()
                    build_validator("ServerMessage").validate(actual)
                    assert select_expected_fields(actual, expected) == expected, f"line {line_number}"
                case {"peer": name, "close": True}:
                    await peers.pop(name).socket.close()
                case other:
                    assert list(other) == ["note"], f"line {line_number}"
        for name, peer in peers.items():
            assert await peer.receive_pending() == [], f"{name} received unexpected messages"
