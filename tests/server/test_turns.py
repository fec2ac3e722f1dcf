"""The turn state machine, through the wire protocol."""

import json

import pytest

from slu_stream.server.limits import MAX_STORED_FINALS
from slu_stream.server.state import dialogue
from tests.server.wire import TO_MADRID, TO_VALENCIA, to_wire_result


async def test_a_final_reaches_every_connection_of_its_dialogue_once(peer_factory, trains_model):
    sender, listener, other_dialogue = await peer_factory(), await peer_factory(), await peer_factory("other")
    nbest = [{"text": TO_MADRID, "score": -1}, {"text": TO_VALENCIA, "score": -3}]
    await sender.send_message("final", 1, nbest)
    assert (
        await sender.receive_pending()
        == await listener.receive_pending()
        == [to_wire_result(trains_model.parse(nbest), 1)]
    )
    assert await other_dialogue.receive_pending() == []


async def test_a_turn_is_its_segments_and_the_latest_partial(peer_factory):
    peer = await peer_factory("d?results=all")
    await peer.send_message("segment", 1, ["what time are"], index=0)
    await peer.send_message("partial", 1, ["the trains to"], index=1)
    await peer.send_message("partial", 1, ["the trains to madrid"])
    await peer.send_message("final", 1)
    assert [(reply["text"], reply["final"]) for reply in await peer.receive_pending()] == [
        ("what time are", False),
        ("what time are the trains to", False),
        (TO_MADRID, False),
        (TO_MADRID, True),
    ]


@pytest.mark.parametrize("type", ["partial", "segment", "final"])
async def test_an_index_gap_is_rejected_and_the_turn_stays_open(peer_factory, type):
    peer = await peer_factory("d?results=finals")
    await peer.send_message("segment", 1, ["what time are"], index=0)
    error = await peer.send_and_receive(type, 1, ["lost"], index=2)
    assert (error["code"], error["turn"], error["seq"], error["next_index"]) == ("bad_index", 1, 2, 1)
    assert (await peer.send_and_receive("final", 1, ["the trains to madrid"]))["text"] == TO_MADRID


async def test_a_duplicate_segment_or_late_partial_is_ignored(peer_factory):
    peer = await peer_factory("d?results=finals")
    await peer.send_message("segment", 1, [TO_MADRID], index=0)
    await peer.send_message("segment", 1, [TO_MADRID], index=0)
    await peer.send_message("partial", 1, ["what time"], index=0)
    assert (await peer.send_and_receive("segment", 1, ["other words"], index=0))["code"] == "bad_index"
    assert (await peer.send_and_receive("final", 1))["text"] == TO_MADRID


async def test_segments_are_limited_even_when_empty(peer_factory, monkeypatch):
    monkeypatch.setattr(dialogue, "MAX_SEGMENTS", 3)
    peer = await peer_factory("d?results=finals")
    for index in range(4):
        await peer.send_message("segment", 1, [""], index=index)
    assert [(reply["code"], reply["seq"]) for reply in await peer.receive_pending()] == [("limit", 4)]


async def test_a_higher_turn_supersedes_the_open_one(peer_factory, trains_model):
    peer = await peer_factory("d?results=finals")
    await peer.send_message("partial", 1, [TO_MADRID])
    await peer.send_message("final", 5, [TO_VALENCIA])
    assert await peer.receive_pending() == [
        to_wire_result(trains_model.parse(TO_MADRID), 1, reason="superseded"),
        to_wire_result(trains_model.parse(TO_VALENCIA), 5),
    ]


async def test_a_rejected_message_does_not_supersede_the_open_turn(peer_factory, trains_model):
    peer = await peer_factory("d?results=finals")
    await peer.send_message("partial", 1, [TO_MADRID])
    assert (await peer.send_and_receive("partial", 2, [{"text": "a", "score": float("nan")}]))[
        "code"
    ] == "bad_input"
    assert (await peer.send_and_receive("segment", 2, ["a"], index=1))["code"] == "bad_index"
    assert await peer.send_and_receive("final", 1) == to_wire_result(trains_model.parse(TO_MADRID), 1)


async def test_a_duplicate_final_is_resent_only_to_its_sender(peer_factory):
    sender, listener = await peer_factory(), await peer_factory()
    first = await sender.send_and_receive("final", 1, [{"text": TO_MADRID, "score": 0}])
    await sender.send_and_receive("final", 2, [TO_VALENCIA])
    await sender.socket.send(
        json.dumps({"nbest": [{"score": 0.0, "text": TO_MADRID}], "turn": 1, "type": "final"})
    )
    assert await sender.receive_pending() == [first]
    assert [reply["turn"] for reply in await listener.receive_pending()] == [1, 2]


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "final", "nbest": [TO_VALENCIA]},
        {"type": "partial", "nbest": [TO_MADRID]},
        {"type": "segment", "nbest": [TO_MADRID], "index": 0},
        {"type": "cancel"},
    ],
)
async def test_other_messages_for_a_closed_turn_are_stale(peer_factory, fields):
    peer = await peer_factory()
    await peer.send_and_receive("final", 1, [TO_MADRID])
    error = await peer.send_and_receive(turn=1, **fields)
    assert (error["code"], error["turn"], error["next_turn"]) == ("stale_turn", 1, 2)


async def test_only_recent_finals_are_stored(peer_factory):
    peer = await peer_factory()
    for turn in range(1, MAX_STORED_FINALS + 2):
        await peer.send_and_receive("final", turn, ["yes"])
    assert (await peer.send_and_receive("final", 1, ["yes"]))["code"] == "stale_turn"
    assert (await peer.send_and_receive("final", 2, ["yes"]))["type"] == "result"


async def test_cancel_is_broadcast_and_discards_the_turn(peer_factory):
    sender, listener = await peer_factory("d?results=finals"), await peer_factory("d?results=finals")
    await sender.send_message("segment", 1, [TO_MADRID], index=0)
    await sender.send_message("cancel", 1)
    assert (
        await sender.receive_pending()
        == await listener.receive_pending()
        == [{"type": "cancelled", "turn": 1}]
    )
    assert (await sender.send_and_receive("final", 2))["text"] == ""


async def test_context_is_confirmed_to_its_sender_and_applies_to_the_dialogue(
    peer_factory, trains_model, contexts
):
    manager, recogniser = await peer_factory(), await peer_factory()
    context = {"system": [{"intent": "request", "slots": [{"name": "origin"}]}]}
    assert await manager.send_and_receive("context", **context) == {"type": "context_set"}
    assert contexts == [context]
    assert await recogniser.send_and_receive("final", 1, ["madrid"]) == to_wire_result(
        trains_model.parse("madrid", context), 1
    )


async def test_ready_reports_the_open_and_next_turns(peer_factory):
    first = await peer_factory("d?results=all")
    assert (first.ready["type"], first.ready["model"], first.ready["next_turn"]) == ("ready", "trains", 1)
    await first.send_and_receive("partial", 4, [TO_MADRID])
    second = await peer_factory()
    assert (second.ready["open_turn"], second.ready["next_turn"]) == (4, 5)


async def test_queued_messages_are_processed_after_their_sender_disconnects(peer_factory):
    sender, listener = await peer_factory("d?results=none"), await peer_factory()
    turns = list(range(1, 201))
    for turn in turns:
        await sender.send_message("final", turn, ["yes"])
    await sender.socket.close()
    assert [(await listener.receive_message())["turn"] for _ in turns] == turns
