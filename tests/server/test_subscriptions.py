"""The URL options that select and encode results: `results`, `alternatives`, `format` and `tags`."""

import json
from types import SimpleNamespace

import pytest

from slu_protocol import Frame, Result, Slot
from slu_stream.server.admission.connection_options import parse_connection_options
from slu_stream.server.sessions import subscribers
from slu_stream.server.sessions.participant import Participant
from slu_stream.server.state.finals import TurnResult
from tests.server.wire import TO_MADRID, TO_VALENCIA, to_wire_result

PARTIALS = ["", TO_MADRID, TO_MADRID, f" {TO_MADRID}", TO_VALENCIA]
CHANGES = [TO_MADRID, TO_VALENCIA]


@pytest.mark.parametrize(
    ("query", "partials", "finals"),
    [
        ("", CHANGES, 1),
        ("?results=changes", CHANGES, 1),
        ("?results=all", PARTIALS, 1),
        ("?results=finals", [], 1),
        ("?results=none", [], 0),
    ],
)
async def test_each_connection_gets_the_results_of_its_subscription(peer_factory, query, partials, finals):
    sender, listener = await peer_factory("d?results=none"), await peer_factory(f"d{query}")
    for text in PARTIALS:
        await sender.send_message("partial", 1, [text])
        await sender.receive_pending()  # Otherwise the next partial could supersede this one.
    await sender.send_message("final", 1)
    assert await sender.receive_pending() == []
    received = [(result["text"], result["final"]) for result in await listener.receive_pending()]
    assert received == [(text, False) for text in partials] + [(TO_VALENCIA, True)] * finals


async def test_change_detection_resets_per_turn_and_per_connection(peer_factory):
    early_peer = await peer_factory()
    await early_peer.send_and_receive("partial", 1, [TO_MADRID])
    late_peer = await peer_factory()
    await early_peer.send_message("partial", 1, [TO_MADRID])
    await early_peer.send_message("final", 1)
    await early_peer.send_message("partial", 2, [TO_MADRID])
    assert [(result["turn"], result["final"]) for result in await early_peer.receive_pending()] == [
        (1, True),
        (2, False),
    ]
    assert [(result["turn"], result["final"]) for result in await late_peer.receive_pending()] == [
        (1, False),
        (1, True),
        (2, False),
    ]


@pytest.mark.parametrize("signal", ["intent", "slot", "complete", "confidence"])
def test_a_signal_is_a_change_when_it_crosses_a_threshold(signal):
    def build_partial(intent=0.1, slot=0.1, complete=0.1, confidence=0.1):
        frame = Frame("go", [Slot("to", "York", stability=slot)], stability=intent)
        return TurnResult(1, Result("", [frame], [], complete, confidence=confidence), final=False)

    participant = Participant(
        parse_connection_options("/v1/dialogues/d", ["trains"], "public"), SimpleNamespace(is_lagging=False)
    )
    probabilities = [0.1, 0.49, 0.5, 0.89, 0.9, 1.0, 0.7, 0.6, 0.2, 0.95]
    selected = [
        probability
        for probability in probabilities
        if participant.select_result(build_partial(**{signal: probability}))
    ]
    assert selected == [0.1, 0.5, 0.9, 0.7, 0.2, 0.95]


async def test_partials_include_stability_and_complete(peer_factory, trains_model):
    partial = await (await peer_factory()).send_and_receive("partial", 1, [TO_MADRID])
    assert partial == to_wire_result(trains_model.stream().update([TO_MADRID]), 1, final=False)
    [frame] = partial["frames"]
    assert all(
        0 <= signal <= 1
        for signal in (partial["complete"], frame["stability"], frame["slots"][0]["stability"])
    )


async def test_each_connection_gets_its_requested_number_of_alternatives(peer_factory, trains_model):
    peers = {count: await peer_factory(f"d?alternatives={count}") for count in (3, 1, 0)}
    await peers[0].send_message("final", 1, "trains")
    for count, peer in peers.items():
        final = await peer.receive_message()
        assert final == to_wire_result(trains_model.parse("trains", alternatives=count), 1)
        assert len(final.get("alternatives", [])) == count


async def test_format_and_tags_are_per_connection(peer_factory, trains_model):
    default_peer, tagged_peer = await peer_factory(), await peer_factory("d?format=json&tags=1")
    await default_peer.socket.send(json.dumps({"type": "final", "turn": 1, "nbest": TO_MADRID}))
    expected = trains_model.parse(TO_MADRID)
    assert await default_peer.receive_message() == to_wire_result(expected, 1)
    text_frame = await tagged_peer.socket.recv()
    assert isinstance(text_frame, str)
    assert json.loads(text_frame) == to_wire_result(expected, 1, tags=expected.tags)


async def test_a_result_is_encoded_once_per_format(peer_factory, monkeypatch):
    formats, encode_message = [], subscribers.encode_message
    monkeypatch.setattr(
        subscribers,
        "encode_message",
        lambda message, format: formats.append(format) or encode_message(message, format),
    )
    peers = [await peer_factory(f"d?format={format}") for format in ["json", "msgpack"] * 3]
    final = await peers[0].send_and_receive("final", 1, [TO_MADRID])
    assert [await peer.receive_message() for peer in peers[1:]] == [final] * 5
    assert formats == ["json", "msgpack"]
