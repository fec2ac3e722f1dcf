"""Invalid input, stalled readers, and limits on connections and memory."""

import logging

import pytest
from websockets.exceptions import ConnectionClosedError

from slu_stream.server import serve
from slu_stream.server.limits import MAX_FRAGMENTS, MAX_MESSAGE_BYTES
from slu_stream.server.websocket import server as websocket_server
from slu_stream.server.websocket import transport
from slu_stream.stream import Stream
from tests.server import wire
from tests.server.wire import TO_MADRID

# One long word makes a large result that is cheap to decode.
LARGE_NBEST = ["x" * 15_000]


async def test_invalid_messages_get_error_codes_and_change_no_state(peer_factory):
    sender, listener = await peer_factory("d?results=finals"), await peer_factory("d?results=finals")
    limits = sender.ready["limits"]
    await sender.send_message("partial", 1, [TO_MADRID])
    for payload in (b"\xc1", "{", '{"x": ' + "[" * 500_000):
        await sender.socket.send(payload)
    await sender.send_message("context", **{"k" * 100_000: 1})
    await sender.send_message("final", 1, [{"text": "a", "confidence": float("inf")}])
    await sender.send_message("final", 1, ["a"] * (limits["hypotheses"] + 1))
    await sender.send_message("final", 1, ["a " * (limits["words"] + 1)])
    await sender.send_message("final", 1, ["a" * (limits["characters"] + 1)])
    errors = await sender.receive_pending()
    assert [error["code"] for error in errors] == ["bad_message"] * 4 + ["bad_input"] + ["limit"] * 3
    assert [error["seq"] for error in errors] == list(range(2, 10))
    assert all(0 < len(error["message"]) <= 400 for error in errors)
    assert await listener.receive_pending() == []
    assert (await sender.send_and_receive("final", 1))["text"] == TO_MADRID


async def test_an_oversized_message_closes_only_its_connection(peer_factory):
    sender, other_peer = await peer_factory("d?results=all"), await peer_factory("d?results=finals")
    await sender.send_and_receive("partial", 1, [TO_MADRID])
    with pytest.raises(ConnectionClosedError) as closed:
        await sender.send_and_receive("partial", 1, ["a" * MAX_MESSAGE_BYTES])
    assert closed.value.rcvd.code == 1009
    assert (await other_peer.send_and_receive("final", 1))["text"] == TO_MADRID


async def test_an_internal_error_keeps_the_connection_open_and_logs_no_speech(
    peer_factory, caplog, monkeypatch
):
    def raise_error(self, nbest):
        raise RuntimeError(nbest)

    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(Stream, "update", raise_error)
    peer = await peer_factory("d?format=json")
    await peer.socket.send('{"type":"partial","turn":1,"nbest":"madrid"}')
    assert (await peer.receive_message())["code"] == "internal"
    assert (await peer.send_and_receive("final", 1, [TO_MADRID]))["final"]
    log_text = "".join(record.getMessage() for record in caplog.records if record.name != "websockets.client")
    assert "RuntimeError" in log_text
    assert "madrid" not in log_text


async def send_large_turns(sender, should_stop):
    """Send finals until `should_stop(turn)`. It takes many, since socket buffers hold some megabytes."""
    for turn in range(1, 5000):
        assert (await sender.send_and_receive("final", turn, LARGE_NBEST))["turn"] == turn
        if should_stop(turn):
            return
    pytest.fail("should_stop was still false after 4,999 turns")


@pytest.mark.parametrize(
    ("write_seconds", "max_unread_bytes"), [(3600, 2**16), (0.05, 2**30)], ids=["size", "deadline"]
)
async def test_a_stalled_reader_is_disconnected_and_blocks_no_other_connection(
    worker_factory, monkeypatch, write_seconds, max_unread_bytes
):
    monkeypatch.setattr(transport, "MAX_UNREAD_BYTES", max_unread_bytes)
    worker = await worker_factory(write_seconds=write_seconds, rate=1e6)
    stalled_peer, sender = await worker.peer_factory(), await worker.peer_factory()
    stalled_peer.socket.transport.pause_reading()
    await send_large_turns(sender, should_stop=lambda _: wire.get_metric(worker, "stalled_readers_total"))
    stalled_peer.socket.transport.resume_reading()
    with pytest.raises(ConnectionClosedError):
        await stalled_peer.receive_pending()
    assert await sender.receive_pending() == []


async def test_a_lagging_reader_loses_partials_but_no_final(peer_factory, monkeypatch):
    monkeypatch.setattr(transport, "LAGGING_BYTES", -1)
    peer = await peer_factory("d?results=all")
    await peer.send_message("partial", 1, [TO_MADRID])
    assert (await peer.send_and_receive("final", 1))["final"]


async def test_too_many_empty_fragments_abort_the_connection(peer_factory):
    peer = await peer_factory()
    first_frame, continuation_frame = b"\x02\x80\0\0\0\0", b"\x00\x80\0\0\0\0"
    peer.socket.transport.write(first_frame + continuation_frame * (MAX_FRAGMENTS + 1))
    with pytest.raises(ConnectionClosedError):
        await peer.receive_message()


async def test_a_fragmented_message_is_accepted(peer_factory):
    peer = await peer_factory()
    await peer.socket.send(['{"type": "final", ', '"turn": 1, "nbest": "yes"}'])
    assert (await peer.receive_message())["text"] == "yes"


async def test_a_stalled_reader_does_not_block_shutdown(trains_model, monkeypatch):
    monkeypatch.setattr(transport, "MAX_UNREAD_BYTES", 2**30)
    monkeypatch.setattr(websocket_server, "_CLOSE_TIMEOUT_SECONDS", 0.1)
    server_context = serve({"trains": trains_model})
    url = await server_context.__aenter__()
    async with wire.connect_peer(url) as stalled_peer, wire.connect_peer(url) as sender:
        stalled_peer.socket.transport.pause_reading()
        await send_large_turns(sender, should_stop=lambda turn: turn == 500)
        await server_context.__aexit__(None, None, None)
        await sender.socket.wait_closed()
        assert sender.socket.close_code == 1001
        stalled_peer.socket.transport.abort()


async def test_a_dialogue_outlives_its_connections(url):
    async with wire.connect_peer(url) as peer:
        final = await peer.send_and_receive("final", 1, [TO_MADRID])
    async with wire.connect_peer(url) as peer:
        assert peer.ready["next_turn"] == 2
        assert await peer.send_and_receive("final", 1, [TO_MADRID]) == final


async def test_vacant_dialogues_over_max_vacant_are_evicted(worker_factory):
    worker = await worker_factory(max_vacant=2)
    occupied = await worker.peer_factory("occupied")

    async def connect_and_get_epoch(name):
        async with wire.connect_peer(worker.url, name) as peer:
            epoch = peer.ready["epoch"]
        await wire.wait_until(lambda: wire.get_metric(worker, "connections") == 1)
        return epoch

    epoch_a, epoch_b, epoch_c = [await connect_and_get_epoch(name) for name in "abc"]
    assert [await connect_and_get_epoch("b"), await connect_and_get_epoch("c")] == [epoch_b, epoch_c]
    assert await connect_and_get_epoch("a") != epoch_a
    assert await connect_and_get_epoch("occupied") == occupied.ready["epoch"]


async def test_an_idle_dialogue_is_closed_and_then_evicted(worker_factory):
    worker = await worker_factory(idle_seconds=0.05, keep_seconds=0.05)
    peer = await worker.peer_factory()
    await peer.socket.wait_closed()
    assert peer.socket.close_code == 4408
    await wire.wait_until(lambda: wire.get_metric(worker, "dialogues") == 0)


async def test_connections_are_limited_per_worker_and_per_dialogue(worker_factory):
    worker = await worker_factory(max_connections=3, max_dialogue_connections=2)
    first, _ = await worker.peer_factory(), await worker.peer_factory()
    assert (await wire.get_handshake_rejection(f"{worker.url}/v1/dialogues/d"))[0] == 429
    await worker.peer_factory("e")
    assert (await wire.get_handshake_rejection(f"{worker.url}/v1/dialogues/f"))[0] == 503
    await first.socket.close()
    await wire.wait_until(lambda: wire.get_metric(worker, "connections") == 2)
    assert (await worker.peer_factory()).ready["next_turn"] == 1


async def test_a_ping_aborts_a_connection_whose_write_buffer_is_full(peer_factory, monkeypatch):
    monkeypatch.setattr("slu_stream.server.websocket.connection.MAX_UNREAD_BYTES", -1)
    peer = await peer_factory()
    await peer.socket.ping()
    with pytest.raises(ConnectionClosedError):
        await peer.receive_message()
