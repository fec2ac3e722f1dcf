"""Reconnection of both clients, to the same worker and to a new one: resending, backoff and credentials."""

import asyncio
import ssl
from datetime import datetime, timedelta

import pytest
import trustme
from tenacity import Retrying
from websockets.asyncio.server import serve

from slu_client import ConnectError, DisconnectedError, MissedError, ServerError, journal, retries, sync
from slu_client.harness import assert_frames
from slu_protocol import PROTOCOL_VERSION, Limits, ReadyMessage, encode_message
from tests.client.relay import start_relay
from tests.server.wire import TIMEOUT_SECONDS, TO_MADRID, TO_VALENCIA, wait_until

QUEXFORD_CONTEXT = {"lexicons": {"cities": [{"value": "QXF", "say": ["quexford"]}]}}
TO_QUEXFORD = "how much is a ticket to quexford"


async def receive_finals(listener, count):
    """Return the turn number and the text of each of the next `count` results."""
    return [(final.turn, final.text) for final in [await listener.receive() for _ in range(count)]]


async def test_listener_receives_finals_sent_while_disconnected(url, relay, client_factory):
    sender, listener = await client_factory(url), await client_factory(relay.url)
    await sender.finish("hello")
    assert await receive_finals(listener, 1) == [(1, "hello")]
    relay.drop_connections(next_server_url=None)
    await sender.finish("yes")
    await sender.finish("no")
    relay.server_url = url
    assert await receive_finals(listener, 2) == [(2, "yes"), (3, "no")]
    assert (await listener.finish("thanks")).turn == 4


@pytest.mark.parametrize("dropped_direction", ["up", "down"])
@pytest.mark.parametrize("worker", ["same", "new"])
async def test_in_flight_final_is_delivered_once(
    url, relay, client_factory, server_factory, dropped_direction, worker
):
    dialogue = await client_factory(relay.url)
    await dialogue.commit("what time are")
    await dialogue.set_context({})
    relay.dropped_direction = dropped_direction
    finish_task = asyncio.ensure_future(dialogue.finish("the trains to madrid"))
    await relay.data_dropped.wait()
    relay.drop_connections(next_server_url=url if worker == "same" else await server_factory())
    assert (await finish_task).text == TO_MADRID
    await dialogue.finish("yes")
    assert await receive_finals(dialogue, 2) == [(1, TO_MADRID), (2, "yes")]


@pytest.mark.parametrize("dropped_direction", ["up", "down"])
@pytest.mark.parametrize(("call", "arguments"), [("cancel", []), ("set_context", [QUEXFORD_CONTEXT])])
async def test_in_flight_cancel_and_set_context_complete(
    url, relay, client_factory, dropped_direction, call, arguments
):
    dialogue = await client_factory(relay.url)
    await dialogue.update("and")
    await dialogue.set_context({})
    relay.dropped_direction = dropped_direction
    call_task = asyncio.ensure_future(getattr(dialogue, call)(*arguments))
    await relay.data_dropped.wait()
    relay.drop_connections(next_server_url=url)
    await call_task
    final = await dialogue.finish(TO_QUEXFORD)
    expected = (2, None) if call == "cancel" else (1, "QXF")
    assert (final.turn, final.frames[0].slots[0].value) == expected


async def test_new_worker_receives_the_context_and_the_open_turn(relay, client_factory, server_factory):
    dialogue = await client_factory(relay.url)
    await dialogue.set_context(QUEXFORD_CONTEXT)
    await dialogue.commit("how much is")
    relay.drop_connections(next_server_url=None)
    await dialogue.commit("a ticket")
    await dialogue.update("to")
    await dialogue.update("to quexford")
    relay.server_url = await server_factory()
    final = await dialogue.finish()
    assert (final.turn, final.text) == (1, TO_QUEXFORD)
    assert_frames(final, ("price", {"destination": "QXF"}), other_slots=True)


async def test_lagging_listener_catches_up_on_a_new_worker(
    url, relay, client_factory, server_factory, exit_stack
):
    listener_relay = await exit_stack.enter_async_context(start_relay(url))
    sender, listener = await client_factory(relay.url), await client_factory(listener_relay.url)
    await sender.finish("hello")
    assert await receive_finals(listener, 1) == [(1, "hello")]
    listener_relay.drop_connections(next_server_url=None)
    await sender.set_context(QUEXFORD_CONTEXT)
    await sender.commit("how much is a ticket")
    await sender.update("to quexford")
    original = await sender.finish()
    await sender.set_context({"lexicons": None})
    await sender.update("and")
    await sender.cancel()
    listener_relay.server_url = await server_factory()
    relay.drop_connections(next_server_url=listener_relay.server_url)
    assert_frames(await sender.finish(TO_QUEXFORD), ("price", {"destination": None}), other_slots=True)
    assert await listener.receive() == original
    assert await receive_finals(listener, 1) == [(4, TO_QUEXFORD)]


async def test_context_is_restored_without_expired_keys_and_with_now_advanced(
    url, relay, client_factory, server_factory, contexts
):
    now = "2027-03-01T18:35:00+01:00"
    manager, recogniser = await client_factory(relay.url), await client_factory(url)
    await manager.set_context({"expect": ["price"], "prompt": "Yes?", "allow": ["price"], "now": now})
    await recogniser.finish("yes")
    await manager.receive()
    contexts.clear()
    relay.drop_connections(next_server_url=url)
    await manager.set_context({"allow": None})
    assert contexts == [{"allow": None}], "the context was resent to the same worker"
    contexts.clear()
    relay.drop_connections(next_server_url=await server_factory())
    await manager.set_context({})
    [restored_context] = filter(None, contexts)
    assert list(restored_context) == ["now"]
    assert datetime.fromisoformat(restored_context["now"]) - datetime.fromisoformat(now) > timedelta(0)


async def test_unexpired_prompt_is_restored_on_a_new_worker(relay, client_factory, server_factory, contexts):
    manager = await client_factory(relay.url)
    await manager.set_context({"prompt": "Where to?"})
    contexts.clear()
    relay.drop_connections(next_server_url=await server_factory())
    await manager.set_context({})
    assert list(filter(None, contexts)) == [{"prompt": "Where to?"}]


async def test_unrecoverable_finals_raise_missed_error(
    url, relay, client_factory, server_factory, exit_stack, monkeypatch
):
    monkeypatch.setattr(journal, "MAX_HISTORY_TURNS", 1)
    listener_relay = await exit_stack.enter_async_context(start_relay(url))
    sender, listener = await client_factory(relay.url), await client_factory(listener_relay.url)
    listener_relay.drop_connections(next_server_url=None)
    for text in ("hello", "yes", "no"):
        await sender.finish(text)
    listener_relay.server_url = await server_factory()
    relay.drop_connections(next_server_url=listener_relay.server_url)
    with pytest.raises(MissedError, match="turns 1 to 2"):
        await listener.receive()
    assert await receive_finals(listener, 1) == [(3, "no")]


async def test_rejected_segment_is_not_resent(relay, client_factory, server_factory):
    dialogue = await client_factory(relay.url)
    await dialogue.commit("what time are")
    with pytest.raises(ServerError, match="limit"):
        await dialogue.commit(["yes"] * 1000)
        await dialogue.set_context({})
    relay.drop_connections(next_server_url=await server_factory())
    assert (await dialogue.finish("the trains to madrid")).text == TO_MADRID


async def test_after_option_resumes_a_restarted_listener(url, client_factory):
    sender = await client_factory(url)
    await sender.finish(TO_MADRID)
    await sender.finish(TO_VALENCIA)
    assert await receive_finals(await client_factory(url, after=1), 1) == [(2, TO_VALENCIA)]


async def test_reconnect_timeout_raises_disconnected_error(relay, client_factory):
    dialogue = await client_factory(relay.url, reconnect=0.05)
    relay.drop_connections(next_server_url=None)
    with pytest.raises(DisconnectedError, match="was lost"):
        await dialogue.finish("yes")


async def test_non_retryable_status_stops_reconnection(relay, client_factory, server_factory):
    dialogue = await client_factory(relay.url)
    relay.drop_connections(next_server_url=await server_factory(tokens=["the-only-token-here"]))
    with pytest.raises(DisconnectedError, match="401"):
        await dialogue.receive()


async def test_idle_closure_does_not_reconnect(client_factory, server_factory):
    dialogue = await client_factory(await server_factory(idle_seconds=0.1))
    with pytest.raises(DisconnectedError, match="4408"):
        await dialogue.receive()
    assert dialogue.reconnections == 0


def test_first_attempt_is_immediate_and_delays_grow_with_jitter():
    delays = []
    for attempt in Retrying(sleep=delays.append, **retries.build_retry_options(60)):
        with attempt:
            assert len(delays) == attempt.retry_state.attempt_number - 1
            if len(delays) < 20:
                raise ConnectError("unreachable")
    for index, delay in enumerate(delays):
        max_delay = min(0.02 * 2**index, 1)
        assert max_delay / 2 <= delay <= max_delay
    assert len(set(delays)) == len(delays) == 20


async def test_short_lived_connections_back_off_until_the_deadline(client_factory, exit_stack):
    async def send_ready_and_close(socket):
        ready = ReadyMessage(PROTOCOL_VERSION, "mock", "d", "m", "en", Limits(*[1000] * 5), next_turn=1)
        await socket.send(encode_message(ready))

    server = await exit_stack.enter_async_context(serve(send_ready_and_close, "127.0.0.1", 0))
    dialogue = await client_factory(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", reconnect=0.3)
    with pytest.raises(DisconnectedError, match="was lost"):
        await dialogue.receive()
    assert 1 <= dialogue.reconnections <= 6  # The first five delays add up to at least 0.31 s.


async def test_stable_connection_resets_the_deadline(url, relay, client_factory, monkeypatch):
    monkeypatch.setattr(retries, "_STABLE_CONNECTION_SECONDS", 0.05)
    dialogue = await client_factory(relay.url, reconnect=0.05)
    relay.drop_connections(next_server_url=url)
    await wait_until(lambda: dialogue.reconnections == 1)
    await asyncio.sleep(0.2)
    relay.drop_connections(next_server_url=url)
    assert (await dialogue.finish("yes")).final
    assert dialogue.reconnections == 2


async def test_closing_the_blocking_client_interrupts_the_backoff(relay, monkeypatch):
    monkeypatch.setattr(retries, "_INITIAL_DELAY_SECONDS", 600)
    monkeypatch.setattr(retries, "_MAX_DELAY_SECONDS", 600)
    connection = sync.connect(relay.url)
    dialogue = await asyncio.to_thread(connection.__enter__)
    relay.drop_connections(next_server_url=None)
    await asyncio.sleep(0.1)
    await asyncio.wait_for(asyncio.to_thread(connection.__exit__, None, None, None), TIMEOUT_SECONDS)
    assert list(dialogue.events()) == []


async def test_token_is_sent_on_every_connection(relay, client_factory, server_factory):
    token = "a-token-for-this-test"
    relay.server_url = await server_factory(tokens=[token])
    for invalid_token in ("another-token", token + "\n"):
        with pytest.raises(ConnectError, match=r"401|line break") as raised:
            await client_factory(relay.url, token=invalid_token)
        assert invalid_token.strip() not in str(raised.value)
    dialogue = await client_factory(relay.url, token=token)
    relay.drop_connections(next_server_url=relay.server_url)
    assert (await dialogue.finish("yes")).turn == dialogue.reconnections == 1


async def test_tls_requires_a_trusted_certificate(client_factory, server_factory):
    authority = trustme.CA()
    server_context, client_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(server_context)
    authority.configure_trust(client_context)
    url = await server_factory(tls=server_context)
    with pytest.raises(ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
        await client_factory(url)
    assert (await (await client_factory(url, ssl=client_context)).finish("yes")).final
