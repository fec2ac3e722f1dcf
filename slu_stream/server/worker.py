"""The server's lifecycle in an event loop: start, reload, drain and stop."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from os import PathLike
from typing import TYPE_CHECKING, Self

from slu_stream.errors import SluError
from slu_stream.model import Model
from slu_stream.server.admission.access import resolve_bind_address
from slu_stream.server.jetstream import open_publisher
from slu_stream.server.listening import build_server_url
from slu_stream.server.logs import log_event
from slu_stream.server.metrics import Metrics
from slu_stream.server.rasa import create_rasa_server
from slu_stream.server.sessions.registry import SessionRegistry
from slu_stream.server.sessions.session import Services
from slu_stream.server.settings import Settings
from slu_stream.server.websocket.server import WebSocketServer

if TYPE_CHECKING:
    from slu_stream.server.rasa.http_server import HttpServer

# More than one, so that one dialogue's two-second job does not delay another's long utterance.
_HEAVY_JOB_THREAD_COUNT = 8
_DRAIN_POLL_SECONDS = 0.02


class Worker:
    """Serves named models in the running event loop, as an async context manager."""

    url: str
    inspector_url: str | None = None
    rasa_url: str | None = None
    _registry: SessionRegistry
    _rasa_server: HttpServer | None = None

    def __init__(
        self,
        models: Mapping[str, Model],
        host: str = "127.0.0.1",
        port: int = 0,
        settings: Settings | None = None,
    ) -> None:
        if not models:
            raise SluError("models is empty; a worker needs at least one model")
        self.metrics = Metrics()
        self._initial_models = dict(models)
        self._settings = settings or Settings()
        self._bind_address = resolve_bind_address(host, self._settings), port
        self._exit_stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            for model in self._initial_models.values():
                await self._warm_up_explanations(model)
            services = await self._start_services(stack)
            self._create_registry(services)
            await self._start_websocket_server(stack)
            await self._start_rasa_server(stack, services)
            stack.callback(asyncio.create_task(self._run_timeout_loop()).cancel)
            self._exit_stack = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._exit_stack.aclose()

    def replace_model(self, name: str, model: Model) -> None:
        """Serve `model` as `name`. Open turns finish on the old model, and contexts are preserved."""
        self._registry.replace_model(name, model)

    async def reload(self, name: str, path: str | PathLike[str]) -> bool:
        """Load `path` on a thread and serve it as `name`. Return whether that succeeded.

        On failure, log the cause and keep the old model.
        """
        try:
            model = await asyncio.to_thread(Model.load, path)
            await self._warm_up_explanations(model)
        except Exception as error:
            self.metrics.reloads.labels("failed").inc()
            log_event(logging.ERROR, "reload_failed", model=name, cause=str(error))
            return False
        self.replace_model(name, model)
        self.metrics.reloads.labels("done").inc()
        log_event(logging.INFO, "reloaded", model=name)
        return True

    async def drain(self) -> None:
        """Refuse new connections, and close each dialogue when its open turn ends.

        Return when all are closed and no Rasa request is in flight, or after `drain_seconds`.
        """
        self._registry.start_draining()
        log_event(logging.INFO, "draining", connections=self._registry.connection_count)
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.drain_seconds):
                while self._has_work():  # noqa: ASYNC110 - thousands of sessions would each need an event
                    await asyncio.sleep(_DRAIN_POLL_SECONDS)

    def _has_work(self) -> bool:
        if self._rasa_server and self._rasa_server.is_busy:
            return True
        return any(
            session.connection_count or session.scheduler.is_busy
            for session in self._registry.sessions.values()
        )

    async def _warm_up_explanations(self, model: Model) -> None:
        """With `inspect`, load the explanation kernels, which loading a model omits."""
        if self._settings.inspect:
            await asyncio.to_thread(model.explain, "a")

    async def _start_services(self, stack: AsyncExitStack) -> Services:
        url = self._settings.nats_url
        publish_final = await stack.enter_async_context(open_publisher(url, self.metrics)) if url else None
        executor = ThreadPoolExecutor(_HEAVY_JOB_THREAD_COUNT, "slu-stream")
        stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        return Services(self._settings, self.metrics, executor, publish_final)

    def _create_registry(self, services: Services) -> None:
        self._registry = registry = SessionRegistry(self._initial_models, services)
        self._initial_models.clear()  # Otherwise a replaced model would stay in memory.
        self.metrics.connections.set_function(lambda: registry.connection_count)
        self.metrics.dialogues.set_function(lambda: len(registry.sessions))

    async def _start_websocket_server(self, stack: AsyncExitStack) -> None:
        websocket_server = WebSocketServer(self._registry, self._settings, self.metrics)
        server = await websocket_server.open_port(*self._bind_address)
        stack.push_async_callback(websocket_server.close_port, server)
        self.url = build_server_url(server.sockets, "ws", self._settings)
        if self._settings.inspect:
            self.inspector_url = build_server_url(server.sockets, "http", self._settings) + "/"

    async def _start_rasa_server(self, stack: AsyncExitStack, services: Services) -> None:
        if (port := self._settings.rasa_port) is not None:
            self._rasa_server = create_rasa_server(self._registry, services)
            server = await stack.enter_async_context(self._rasa_server.open_port(self._bind_address[0], port))
            self.rasa_url = build_server_url(server.sockets, "http", self._settings)

    async def _run_timeout_loop(self) -> None:
        """Enforce timeouts periodically. One sweep costs less than rescheduling a timer on every partial."""
        settings = self._settings
        interval = min(1.0, min(settings.turn_seconds, settings.keep_seconds, settings.idle_seconds) / 4)
        while True:
            await asyncio.sleep(interval)
            self._registry.enforce_timeouts(time.monotonic())


@asynccontextmanager
async def serve(
    models: Mapping[str, Model], host: str = "127.0.0.1", port: int = 0, settings: Settings | None = None
) -> AsyncIterator[str]:
    """Run a `Worker`, and yield its URL. Port 0 selects a free port."""
    async with Worker(models, host, port, settings) as worker:
        yield worker.url
