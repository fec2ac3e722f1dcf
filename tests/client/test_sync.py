"""The blocking client. It shares its state machine with the asyncio one, so these tests cover its threads."""

import asyncio
import functools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from slu_client import CancelledMessage, ConnectError, DisconnectedError, ServerError
from slu_client.sync import connect
from tests.server.wire import TIMEOUT_SECONDS, TO_MADRID, TO_VALENCIA


def run_in_thread(test):
    """Run a blocking test in a thread, so that the event loop remains free to run the server."""

    @functools.wraps(test)
    async def run_test(**fixtures):
        await asyncio.to_thread(test, **fixtures)

    return run_test


@run_in_thread
def test_all_calls_work_and_close_stops_the_reader_thread(url, trains_model):
    with connect(url, results="finals") as dialogue:
        dialogue.set_context({"system": None})
        dialogue.update(TO_VALENCIA)
        dialogue.cancel()
        dialogue.commit(TO_MADRID)
        with pytest.raises(ServerError, match="limit"):
            dialogue.finish(["yes"] * 1000)
        final = dialogue.finish()
    assert (final.turn, final.frames) == (2, trains_model.parse(TO_MADRID).frames)
    assert list(dialogue.events()) == [CancelledMessage(1), final]
    with pytest.raises(DisconnectedError):
        dialogue.update("yes")
    assert "slu_client reader" not in [thread.name for thread in threading.enumerate()]


@run_in_thread
def test_alternatives_option_returns_alternatives(url, trains_model):
    with connect(url, alternatives=2) as dialogue:
        assert dialogue.finish("trains").alternatives == trains_model.parse("trains", None, 2).alternatives


@run_in_thread
def test_one_thread_receives_while_another_sends(url):
    with ThreadPoolExecutor() as pool:
        with connect(url, results="all") as dialogue:
            results_future = pool.submit(list, dialogue)
            for _ in range(200):
                dialogue.update(TO_MADRID)
            dialogue.finish()
        *partials, final = results_future.result(
            TIMEOUT_SECONDS
        )  # The server may drop a partial for a newer one.
        assert (final.final, final.text) == (True, TO_MADRID)
        assert not any(partial.final for partial in partials)


@run_in_thread
def test_receive_can_be_retried_after_a_timeout(url):
    with connect(url) as sender, connect(sender.url) as listener:
        with pytest.raises(TimeoutError):
            listener.receive(timeout=0)
        assert sender.finish(TO_MADRID) == listener.receive(TIMEOUT_SECONDS)


@run_in_thread
def test_rejected_handshake_states_the_cause(url):
    with pytest.raises(ConnectError, match="no model is named 'buses'"), connect(url, model="buses"):
        pass
