"""Resuming with `after`: replayed finals, `missed` ranges and turn numbering."""

import pytest

from slu_stream.server.state import finals
from tests.server import wire
from tests.server.wire import TO_MADRID, to_wire_result


async def send_finals(sender, turns):
    for turn in turns:
        assert (await sender.send_and_receive("final", turn, ["yes"]))["turn"] == turn


async def receive_turns(listener):
    """Return the pending messages: a final as its turn number, and a `missed` as its range."""
    return [
        message.get("turn") or (message["from"], message["to"])
        for message in await listener.receive_pending()
    ]


@pytest.mark.parametrize(("query", "expected"), [("", [4]), ("?after=0", [1, 2, 3, 4]), ("?after=2", [3, 4])])
async def test_a_listener_gets_the_finals_after_its_turn_and_then_live_ones(peer_factory, query, expected):
    sender = await peer_factory()
    await send_finals(sender, [1, 2, 3])
    listener = await peer_factory(f"d{query}")
    await send_finals(sender, [4])
    assert await receive_turns(listener) == expected


async def test_a_replayed_final_equals_the_live_one(peer_factory):
    query = "d?after=0&tags=1&alternatives=2&format=json"
    live_final = await (await peer_factory(query)).send_and_receive(
        "final", 1, [f"{TO_MADRID} tomorrow at six"]
    )
    assert live_final["tags"] and live_final["alternatives"]
    assert await (await peer_factory(query)).receive_pending() == [live_final]


async def test_skipped_and_cancelled_turns_are_not_missed(peer_factory):
    sender = await peer_factory()
    await send_finals(sender, [1])
    await sender.send_and_receive("cancel", 2)
    await send_finals(sender, [9])
    assert await receive_turns(await peer_factory("d?after=1")) == [9]


@pytest.mark.parametrize(
    ("limit", "size"), [("MAX_STORED_FINALS", 2), ("MAX_STORED_CHARACTERS", 2 * len("yes"))]
)
@pytest.mark.parametrize(("after", "expected"), [(1, [(2, 3), 4, 5]), (3, [4, 5]), (5, [])])
async def test_finals_evicted_by_size_are_reported_as_missed(
    peer_factory, monkeypatch, limit, size, after, expected
):
    monkeypatch.setattr(finals, limit, size)
    await send_finals(await peer_factory(), range(1, 6))
    assert await receive_turns(await peer_factory(f"d?after={after}")) == expected


async def test_finals_evicted_by_age_are_reported_as_missed(worker_factory):
    worker = await worker_factory(keep_seconds=0.04)
    sender = await worker.peer_factory()
    await send_finals(sender, [1, 2])
    async with wire.connect_peer(worker.url, "younger"):
        pass
    await wire.wait_until(lambda: wire.get_metric(worker, "dialogues") == 1)
    assert await receive_turns(await worker.peer_factory("d?after=0")) == [(1, 2)]


@pytest.mark.parametrize("listener_is_first", [True, False])
@pytest.mark.parametrize(
    ("after", "expected"), [(2, [(3, 4), 5, 6, 7]), (4, [5, 6, 7]), (6, [7]), (7, []), (20, [])]
)
async def test_a_new_worker_sends_each_final_once_in_either_reconnection_order(
    peer_factory, listener_is_first, after, expected
):
    listener = await peer_factory(f"d?after={after}") if listener_is_first else None
    await send_finals(await peer_factory(), [5, 6, 7])
    assert await receive_turns(listener or await peer_factory(f"d?after={after}")) == expected


async def test_next_turn_exceeds_every_listeners_after(peer_factory):
    listener = await peer_factory("d?after=7")
    sender = await peer_factory()
    await send_finals(sender, [sender.ready["next_turn"]])
    assert await receive_turns(listener) == [8]


async def test_a_sender_gets_results_for_turns_up_to_its_after(peer_factory):
    await send_finals(await peer_factory("d?after=7"), [6, 7])


async def test_the_epoch_differs_between_workers(worker_factory):
    old_worker, new_worker = await worker_factory(), await worker_factory()
    first_epoch, repeated_epoch, new_epoch = [
        (await worker.peer_factory()).ready["epoch"] for worker in (old_worker, old_worker, new_worker)
    ]
    assert first_epoch == repeated_epoch != new_epoch


async def test_ready_accounts_for_queued_messages(worker_factory):
    worker = await worker_factory(rate=20)
    async with wire.connect_peer(worker.url, "d?results=none") as sender:
        for turn in range(1, 46):
            await sender.send_message("final", turn, ["yes"])
    assert (await worker.peer_factory()).ready["next_turn"] == 46


async def test_a_turn_without_a_final_times_out_once(worker_factory, trains_model):
    worker = await worker_factory(turn_seconds=0.05)
    peer = await worker.peer_factory("d?results=finals")
    final = await peer.send_and_receive("partial", 1, [TO_MADRID])
    assert final == to_wire_result(trains_model.parse(TO_MADRID), 1, reason="timeout")
    assert (await peer.send_and_receive("final", 1))["code"] == "stale_turn"
    assert await (await worker.peer_factory("d?after=0")).receive_pending() == [final]
