"""The fast receive path: bypassing the queue for unfragmented binary messages must not be observable."""

import asyncio

import pytest
from websockets.asyncio.server import serve

from slu_client import DisconnectedError
from slu_client.fast_path import FastPathMixin
from slu_protocol import PROTOCOL_VERSION, Limits, ReadyMessage, ResultMessage, encode_message

READY = ReadyMessage(PROTOCOL_VERSION, "mock", "d", "m", "en", Limits(*[1000] * 5), next_turn=1)


def encode_final(turn, format="msgpack"):
    return encode_message(ResultMessage("", [], [], turn=turn, final=True), format)


def split_into_fragments(payload):
    return [payload[:5], payload[5:]]


@pytest.fixture
def mock_server_factory(exit_stack):
    """Starts a server that responds to a client's first message with `messages`, and returns its URL."""

    async def start_server(messages):
        async def send_messages(socket):
            await socket.send(encode_message(READY))
            await socket.recv()
            for message in messages:
                await socket.send(message)
                await asyncio.sleep(0)
            await socket.wait_closed()

        server = await exit_stack.enter_async_context(serve(send_messages, "127.0.0.1", 0))
        return f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    return start_server


async def test_message_order_is_preserved_across_framings(mock_server_factory, client_factory):
    framings = [
        encode_final,
        lambda turn: encode_final(turn, "json"),
        encode_final,
        lambda turn: split_into_fragments(encode_final(turn)),
        encode_final,
    ]
    turns = range(1, 101)
    dialogue = await client_factory(await mock_server_factory([framings[turn % 5](turn) for turn in turns]))
    await dialogue.update("hello")
    assert [(await dialogue.receive()).turn for _ in turns] == list(turns)


async def test_malformed_message_disconnects_after_earlier_messages_are_delivered(
    mock_server_factory, client_factory
):
    dialogue = await client_factory(await mock_server_factory([encode_final(1), b"\xc1", encode_final(2)]))
    await dialogue.update("hello")
    assert (await dialogue.receive()).turn == 1
    with pytest.raises(DisconnectedError, match="malformed"):
        await dialogue.receive()


async def test_websockets_calls_the_overridden_process_event(url, client_factory, monkeypatch):
    """`process_event` is private to websockets: if it were renamed, the only symptom would be latency."""
    queued_payloads, original_method = [], FastPathMixin.dispatch_queued_payload

    def record_payload(connection, payload):
        queued_payloads.append(payload)
        original_method(connection, payload)

    monkeypatch.setattr(FastPathMixin, original_method.__name__, record_payload)
    dialogue = await client_factory(url)
    finals = [await dialogue.finish("hello") for _ in range(20)]
    assert len(queued_payloads) < len(finals)  # The first may arrive before the handler is set.
