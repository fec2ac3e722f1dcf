"""Scheduling under load: heavy jobs, coalesced partials, backpressure and the rate limit."""

import asyncio
import threading

import pytest

from slu_stream.server.limits import MAX_QUEUED_MESSAGES
from slu_stream.server.sessions import scheduler
from slu_stream.stream import Stream
from tests.server import wire
from tests.server.wire import TO_MADRID, TO_VALENCIA, get_metric

LARGE_CONTEXT = {"lexicons": {"cities": [f"town {index}" for index in range(2000)] + ["Quexford"]}}


@pytest.fixture
async def blocked_worker(worker_factory, monkeypatch):
    """A worker whose dialogue `d` is blocked on a large context until `release` is called."""
    entered, released, set_context = threading.Event(), threading.Event(), Stream.set_context

    def set_context_when_released(stream, context):
        if context.lexicons:
            entered.set()
            assert released.wait(wire.TIMEOUT_SECONDS)
        set_context(stream, context)

    monkeypatch.setattr(Stream, "set_context", set_context_when_released)
    worker = await worker_factory()
    worker.sender, worker.release = await worker.peer_factory("d?results=all"), released.set
    await worker.sender.send_message("context", **LARGE_CONTEXT)
    await wire.wait_until(entered.is_set)
    yield worker
    released.set()


async def release_after_messages(blocked_worker, message_count):
    """Unblock the worker once it has read `message_count` more messages, and return the replies."""
    await wire.wait_until(lambda: get_metric(blocked_worker, "messages_total") == 1 + message_count)
    blocked_worker.release()
    assert await blocked_worker.sender.receive_message() == {"type": "context_set"}
    return await blocked_worker.sender.receive_pending()


async def test_a_heavy_job_preserves_order_and_blocks_no_other_dialogue(blocked_worker):
    await blocked_worker.sender.send_message("final", 1, ["what time are the trains to quexford"])
    other_peer = await blocked_worker.peer_factory("other")
    assert (await other_peer.send_and_receive("final", 1, [TO_MADRID]))["final"]
    [final] = await release_after_messages(blocked_worker, 2)
    assert final["frames"][0]["slots"][0]["value"] == "Quexford"


async def test_only_the_newest_queued_partial_is_decoded(blocked_worker):
    await blocked_worker.sender.send_message("segment", 1, ["well"], index=0)
    for index in range(500):
        await blocked_worker.sender.send_message("partial", 1, [f"train {index}"])
    await blocked_worker.sender.send_message("final", 1)
    texts = [result["text"] for result in await release_after_messages(blocked_worker, 502)]
    assert texts == ["well", "well train 499", "well train 499"]
    assert get_metric(blocked_worker, "dropped_partials_total") == 499


async def test_a_rejected_partial_does_not_supersede_a_valid_one(blocked_worker):
    await blocked_worker.sender.send_message("partial", 1, [TO_VALENCIA])
    await blocked_worker.sender.send_message("partial", 1, [{"text": "a", "score": float("nan")}])
    await blocked_worker.sender.send_message("final", 1)
    partial, error, final = await release_after_messages(blocked_worker, 3)
    assert (partial["text"], error["code"], final["text"]) == (TO_VALENCIA, "bad_input", TO_VALENCIA)


async def test_a_full_queue_applies_backpressure_and_loses_no_final(blocked_worker):
    turns = list(range(1, 301))
    for turn in turns:
        await blocked_worker.sender.send_message("final", turn, ["yes"])
    other_peer = await blocked_worker.peer_factory("other")
    assert (await other_peer.send_and_receive("final", 1, [TO_MADRID]))["final"]
    assert [
        result["turn"] for result in await release_after_messages(blocked_worker, MAX_QUEUED_MESSAGES + 1)
    ] == turns


async def test_a_flood_does_not_starve_another_dialogue(worker_factory):
    worker = await worker_factory(rate=1e9)
    flooding_peer, other_peer = await worker.peer_factory("flood?results=none"), await worker.peer_factory()
    for turn in range(1, 2001):
        await flooding_peer.send_message("final", turn, ["yes"])
    await other_peer.send_and_receive("final", 1, [TO_MADRID])
    assert get_metric(worker, "finals_total", reason="asked") < 1000


async def test_the_rate_limit_drops_partials_and_only_delays_other_messages(worker_factory, monkeypatch):
    worker = await worker_factory()
    peer = await worker.peer_factory("d?results=all")
    with monkeypatch.context() as patch:
        patch.setattr(scheduler.TokenBucket, "get_delay_seconds", lambda _: 0.001)
        for turn in (1, 2):
            await peer.send_message("segment", turn, ["well"], index=0)
            for text in ("what", "what time", TO_MADRID):
                await peer.send_message("partial", turn, [text])
                await asyncio.sleep(0.005)
            await peer.send_message("final", turn)
        await wire.wait_until(lambda: get_metric(worker, "messages_total") == 10)
    assert [result["text"] for result in await peer.receive_pending()] == [
        "well",
        *[f"well {TO_MADRID}"] * 2,
    ] * 2


def test_a_token_bucket_allows_a_burst_and_then_enforces_its_rate(monkeypatch):
    monkeypatch.setattr(scheduler.time, "monotonic", lambda: 1000.0)
    bucket = scheduler.TokenBucket(rate=100)
    bucket.charge_message(199 * 4096)
    assert bucket.get_delay_seconds() == 0
    bucket.charge_message(49 * 4096)
    assert bucket.get_delay_seconds() == 0.5
