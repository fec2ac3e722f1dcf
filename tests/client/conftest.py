"""Fixtures of the SDK tests: servers, a fault-injecting relay, and both kinds of client."""

import asyncio
import operator
from contextlib import AsyncExitStack

import pytest

from slu_client import connect, sync
from slu_stream.server import Settings, serve
from tests.client.relay import start_relay
from tests.server.conftest import contexts, url
from tests.server.wire import TIMEOUT_SECONDS

__all__ = ["contexts", "url"]


@pytest.fixture
async def exit_stack():
    async with AsyncExitStack() as exit_stack:
        yield exit_stack


@pytest.fixture
def server_factory(exit_stack, trains_model):
    """Starts a server with the given settings and returns its URL."""
    return lambda **settings: exit_stack.enter_async_context(
        serve({"trains": trains_model}, settings=Settings(**settings))
    )


@pytest.fixture
async def relay(url, exit_stack):
    return await exit_stack.enter_async_context(start_relay(url))


class AwaitableDialogue:
    """Wraps either client, so that every method is awaitable and times out instead of hanging."""

    def __init__(self, dialogue, invoke):
        self._dialogue, self._invoke = dialogue, invoke

    def __getattr__(self, name):
        attribute = getattr(self._dialogue, name)
        if not callable(attribute):
            return attribute
        return lambda *arguments: asyncio.wait_for(self._invoke(attribute, *arguments), TIMEOUT_SECONDS)


@pytest.fixture(params=["async", "blocking"])
def client_factory(request, exit_stack):
    """Connects clients that last until the test ends. The test runs once with each kind of client."""

    async def connect_client(url, **options):
        options = {"dialogue": "d", "results": "finals"} | options
        if request.param == "async":
            dialogue = await exit_stack.enter_async_context(connect(url, **options))
            return AwaitableDialogue(dialogue, operator.call)
        connection = sync.connect(url, **options)
        dialogue = await asyncio.to_thread(connection.__enter__)
        exit_stack.push_async_callback(asyncio.to_thread, connection.__exit__, None, None, None)
        return AwaitableDialogue(dialogue, asyncio.to_thread)

    return connect_client
