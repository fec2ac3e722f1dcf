from contextlib import AsyncExitStack

import pytest
from msgspec import to_builtins

from slu_stream.server import Settings, Worker, serve
from slu_stream.stream import Stream
from tests.server import wire


@pytest.fixture
async def url(trains_model):
    async with serve({"trains": trains_model}) as url:
        yield url


@pytest.fixture
async def peer_factory(url):
    """A function that connects a `Peer` to the `url` server, for the duration of the test."""
    async with AsyncExitStack() as stack:
        yield lambda target="d", **options: stack.enter_async_context(
            wire.connect_peer(url, target, **options)
        )


@pytest.fixture
async def worker_factory(trains_model):
    """A function that starts a worker with the given settings. Each worker gets its own `peer_factory`."""
    async with AsyncExitStack() as stack:

        async def start_worker(**settings):
            worker = Worker({"trains": trains_model}, settings=Settings(**settings))
            await stack.enter_async_context(worker)
            worker.peer_factory = lambda target="d", **options: stack.enter_async_context(
                wire.connect_peer(worker.url, target, **options)
            )
            return worker

        yield start_worker


@pytest.fixture
def contexts(monkeypatch):
    """Every context that a stream has accepted, since results do not necessarily reflect it."""
    accepted_contexts, set_context = [], Stream.set_context

    def record_context(stream, context):
        set_context(stream, context)
        accepted_contexts.append(to_builtins(context))

    monkeypatch.setattr(Stream, "set_context", record_context)
    return accepted_contexts
