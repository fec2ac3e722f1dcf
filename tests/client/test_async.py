"""The asyncio client against a real server: calls, numbering, errors and subscriptions."""

import asyncio
import socket

import pytest
from msgspec.structs import asdict

from slu_client import (
    CancelledMessage,
    ClientError,
    ConnectError,
    Context,
    DisconnectedError,
    InvalidInputError,
    OverrunError,
    ServerError,
    connect,
    inbox,
)
from slu_protocol import Result
from slu_stream.server import serve
from tests.server.wire import PARTLY_UNDERSTOOD, TO_MADRID, TO_VALENCIA

OVERSIZED_NBEST = ["yes"] * 1000


async def test_final_equals_the_embedded_stream_result(url, trains_model):
    stream = trains_model.stream()
    stream.commit("what time are")
    expected = stream.finish("the trains to madrid")
    async with connect(url, tags=True) as dialogue:
        await dialogue.update("what")
        await dialogue.commit("what time are")
        await dialogue.update([{"text": "the trains to madrid"}])
        final = await dialogue.finish()
        assert (await dialogue.finish("yes")).turn == 2
    assert isinstance(final, Result)
    assert asdict(expected).items() <= asdict(final).items()
    assert (final.turn, final.final, final.tags) == (1, True, expected.tags)


async def test_both_clients_receive_confidence_and_unmatched_spans(url, client_factory, trains_model):
    expected = trains_model.parse(PARTLY_UNDERSTOOD)
    final = await (await client_factory(url)).finish(PARTLY_UNDERSTOOD)
    stored_final = await (await client_factory(url, after=0)).receive()
    for result in final, stored_final:
        assert (result.confidence, result.unmatched_spans) == (expected.confidence, expected.unmatched_spans)
    assert final.text[final.unmatched_spans[-1].start : final.unmatched_spans[-1].end].endswith("orchids")


async def test_iteration_ends_when_the_server_stops(trains_model):
    server = serve({"trains": trains_model})
    url = await server.__aenter__()
    async with (
        connect(url, results="none", reconnect=0) as sender,
        connect(sender.url, reconnect=0) as listener,
    ):
        await sender.update(TO_MADRID)
        await sender.finish(TO_VALENCIA)
        await server.__aexit__(None, None, None)
        assert [(result.text, result.final) async for result in listener] == [
            (TO_MADRID, False),
            (TO_VALENCIA, True),
        ]
        with pytest.raises(DisconnectedError):
            await listener.receive()
        with pytest.raises(DisconnectedError):
            await sender.finish("yes")


async def test_one_task_receives_while_others_send(url):
    async with connect(url, results="finals") as dialogue:
        receive_task = asyncio.create_task(dialogue.receive())
        finals = await asyncio.gather(dialogue.finish(TO_MADRID), dialogue.finish(TO_VALENCIA))
        assert [(result.turn, result.text) for result in finals] == [(1, TO_MADRID), (2, TO_VALENCIA)]
        assert await receive_task == finals[0]


async def test_two_connections_share_turn_numbering(url):
    async with connect(url, dialogue="a/b 北京") as first, connect(first.url) as second:
        assert second.ready.dialogue == "a/b 北京"
        await first.finish("yes")
        await second.receive()
        assert (await second.finish("no")).turn == 2


async def test_restarted_sender_supersedes_its_unfinished_turn(url):
    async with connect(url, results="finals") as manager:
        async with connect(manager.url) as recogniser:
            await recogniser.update(TO_MADRID)
        async with connect(manager.url) as recogniser:
            await recogniser.finish(TO_VALENCIA)
        finals = [await manager.receive(), await manager.receive()]
    assert [(result.text, result.reason) for result in finals] == [
        (TO_MADRID, "superseded"),
        (TO_VALENCIA, None),
    ]


async def test_sender_gets_stale_turn_after_a_listener_cancels(url):
    async with connect(url) as sender:
        await sender.commit(TO_MADRID)
        await sender.receive()
        async with connect(sender.url) as listener:
            await listener.cancel()
            assert await anext(listener.events()) == CancelledMessage(1)
        with pytest.raises(ServerError, match="stale_turn"):
            await sender.finish("tomorrow")
        final = await sender.finish("yes")
        assert (final.turn, final.text) == (2, "yes")


async def test_context_accepts_a_dict_or_a_struct(url, contexts):
    context = {"system": [{"intent": "request", "slots": [{"name": "origin"}]}]}
    async with connect(url) as dialogue:
        await dialogue.set_context(Context(system=None))
        await dialogue.set_context(context)
        assert contexts == [{"system": None}, context]


async def test_rejected_final_leaves_the_turn_open(url):
    async with connect(url) as dialogue:
        await dialogue.commit("what time are")
        with pytest.raises(ServerError) as raised:
            await dialogue.finish(OVERSIZED_NBEST)
        assert (raised.value.code, raised.value.turn, raised.value.final) == ("limit", 1, None)
        final = await dialogue.finish("the trains to madrid")
        assert (final.turn, final.text) == (1, TO_MADRID)


async def test_rejected_segment_raises_and_can_be_resent(url):
    async with connect(url) as dialogue:
        await dialogue.commit("what time")
        with pytest.raises(ServerError, match="limit"):
            await dialogue.commit(OVERSIZED_NBEST)
            await dialogue.finish("to madrid")
        await dialogue.commit("are the trains")
        assert (await dialogue.finish("to madrid")).text == TO_MADRID


async def test_rejected_update_raises_no_later_than_finish(url):
    async with connect(url) as dialogue:
        with pytest.raises(ServerError, match="limit") as raised:
            await dialogue.update(OVERSIZED_NBEST)
            await dialogue.finish(TO_MADRID)
        # Whether the final was sent depends on when the error arrived; either way it is sent only once.
        final = raised.value.final or await dialogue.finish(TO_MADRID)
        assert (final.turn, final.text) == (1, TO_MADRID)


async def test_cancel_discards_the_errors_of_its_turn(url):
    async with connect(url) as dialogue:
        await dialogue.commit(OVERSIZED_NBEST)
        await dialogue.cancel()
        assert (await dialogue.finish("yes")).turn == 2


@pytest.mark.parametrize("nbest", [7, [{"txt": "yes"}], [object()], "\ud800", "a" * 2**21], ids=range(5))
async def test_malformed_input_raises_immediately_and_is_not_sent(url, nbest):
    async with connect(url) as dialogue:
        with pytest.raises(InvalidInputError):
            await dialogue.commit(nbest)
        assert (await dialogue.finish("yes")).turn == 1


async def test_cancelled_finish_task_keeps_turn_numbering(url):
    async with connect(url) as dialogue:
        finish_task = asyncio.create_task(dialogue.finish(TO_MADRID))
        await asyncio.sleep(0)
        finish_task.cancel()
        final = await dialogue.finish(TO_VALENCIA)
        assert (final.turn, final.text) == (2, TO_VALENCIA)


async def test_inbox_overflow_reports_dropped_finals(url, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_UNREAD", 2)
    async with connect(url) as dialogue:
        for _ in range(5):
            await dialogue.finish("yes")
        with pytest.raises(OverrunError, match="dropped: 3"):
            await dialogue.receive()
        assert (await dialogue.receive()).turn == 4


async def test_results_none_allows_finish_but_not_receive(url):
    async with connect(f"{url}/v1/dialogues/d?results=none&format=json") as dialogue:
        assert (await dialogue.finish("yes")).final
        with pytest.raises(ClientError, match="results='none'"):
            await dialogue.receive()


async def test_connect_error_states_the_cause(url):
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))
        causes = {
            f"{url}?model=buses": "404: no model is named 'buses'",
            f"ws://127.0.0.1:{unused_socket.getsockname()[1]}": "cannot connect",
            url.replace("ws:", "http:"): "isn't a valid URI",
        }
        for invalid_url, cause in causes.items():
            with pytest.raises(ConnectError, match=cause):
                async with connect(invalid_url):
                    pass
