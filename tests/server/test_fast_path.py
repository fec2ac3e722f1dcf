"""A binary message that arrives alone bypasses the queue of websockets, with no observable difference."""

import asyncio
import itertools

from slu_protocol import encode_message
from slu_stream.server.sessions.session import DialogueSession
from tests.server.wire import TO_MADRID


async def test_message_order_is_independent_of_framing_and_timing(peer_factory):
    peer, turns = await peer_factory("d?results=finals"), range(1, 61)
    for turn, framing in zip(turns, itertools.cycle(["msgpack", "json", "msgpack", "fragments"])):
        message = {"type": "final", "turn": turn, "nbest": TO_MADRID}
        payload = encode_message(message, "json" if framing == "json" else "msgpack")
        await peer.socket.send([payload[:5], payload[5:]] if framing == "fragments" else payload)
        for _ in range(turn % 5):
            await asyncio.sleep(0)
    assert [(reply["type"], reply["turn"]) for reply in await peer.receive_pending()] == [
        ("result", turn) for turn in turns
    ]


async def test_an_exception_in_delivery_does_not_close_the_connection(peer_factory, monkeypatch):
    peer = await peer_factory()
    monkeypatch.setattr(DialogueSession, "_report_final", lambda *_: 1 / 0)
    assert [(await peer.send_and_receive("final", turn, TO_MADRID))["turn"] for turn in (1, 2)] == [1, 2]


async def test_websockets_calls_the_overridden_process_event(peer_factory, monkeypatch):
    """`process_event` is private to websockets: if it were renamed, messages would only be slower."""
    monkeypatch.setattr(
        DialogueSession, "receive_message", lambda *_: 1 / 0
    )  # The entry point of queued messages.
    peer = await peer_factory()
    assert (await peer.send_and_receive("final", 1, TO_MADRID))["final"]
