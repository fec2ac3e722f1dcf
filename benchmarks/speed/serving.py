"""Measures a served model: the round-trip latency of a final through the SDK, and the worker's resident
memory.
"""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from statistics import median
from typing import Any

import msgspec
from websockets.asyncio.client import connect as connect_async
from websockets.sync.client import connect as connect_blocking

import slu_client
import slu_client.sync
from benchmarks.common import STREAMS_FILE, Record, read_records
from benchmarks.servers import ECHO_ARGUMENTS, build_worker_arguments, run_server
from benchmarks.speed.models import ModelCache
from benchmarks.speed.rows import TargetRow, check_limit, check_ratio
from benchmarks.speed.timing import Workload, build_call_workload, time_interleaved
from slu_protocol import NBest

_ECHO_CONNECT_OPTIONS: dict[str, Any] = {"proxy": None, "compression": None}


def measure_round_trip(models: ModelCache) -> Iterator[TargetRow]:
    """Compare each SDK with an echo, whose client sends the same messages pre-encoded and decodes nothing."""
    finals = [record["nbest"] for record in read_records(STREAMS_FILE)]
    encoded_messages = [
        msgspec.msgpack.encode({"type": "final", "turn": turn, "nbest": nbest})
        for turn, nbest in enumerate(finals, 1)
    ]
    for sdk_name, time_round_trips in (("asyncio", _time_asyncio), ("blocking", _time_blocking)):
        with (
            run_server(build_worker_arguments(models.ensure_model_file("crf"))) as worker,
            run_server(ECHO_ARGUMENTS) as echo,
        ):
            durations = time_round_trips(worker.url, finals, echo.url, encoded_messages)
        yield check_ratio(
            f"Round trip of a final, {sdk_name} SDK, against an echo", 2.5, *map(median, durations)
        )


def measure_resident_memory(models: ModelCache) -> Iterator[TargetRow]:
    """Measure a worker's resident size after replaying the streams, with a cold and then a warm compile
    cache.

    The first worker populates the cache for the second.
    """
    worker_arguments = build_worker_arguments(models.ensure_model_file("crf"))
    records = read_records(STREAMS_FILE)
    with tempfile.TemporaryDirectory() as cache_directory:
        for cache_state in ("cold", "warm"):
            with run_server(worker_arguments, NUMBA_CACHE_DIR=cache_directory) as worker:
                _replay_streams(worker.url, records)
                megabytes = worker.read_resident_bytes() / 1e6
            description = f"A served `massive` model, resident, started with a {cache_state} cache"
            yield check_limit(description, 250, megabytes, "MB", f"after {len(records):,} turns")


def _replay_streams(url: str, records: list[Record]) -> None:
    with slu_client.sync.connect(url) as dialogue:
        for record in records:
            for partial in record["partials"]:
                dialogue.update(partial["nbest"])
            dialogue.finish(record["nbest"])


def _time_blocking(
    worker_url: str, finals: list[NBest], echo_url: str, encoded_messages: list[bytes]
) -> list[list[float]]:
    """Return the round-trip times in microseconds of the blocking SDK and of the echo."""
    with (
        slu_client.sync.connect(worker_url) as dialogue,
        connect_blocking(echo_url, **_ECHO_CONNECT_OPTIONS) as socket,
    ):

        def echo_message(message: bytes) -> None:
            socket.send(message)
            socket.recv()

        return time_interleaved(
            build_call_workload(dialogue.finish, finals), build_call_workload(echo_message, encoded_messages)
        )


def _time_asyncio(
    worker_url: str, finals: list[NBest], echo_url: str, encoded_messages: list[bytes]
) -> list[list[float]]:
    """Return the round-trip times in microseconds of the asyncio SDK and of the echo."""
    with asyncio.Runner() as runner:
        run_until_complete, stack = runner.get_loop().run_until_complete, AsyncExitStack()
        dialogue = run_until_complete(stack.enter_async_context(slu_client.connect(worker_url)))
        socket = run_until_complete(
            stack.enter_async_context(connect_async(echo_url, **_ECHO_CONNECT_OPTIONS))
        )

        async def echo_message(message: bytes) -> None:
            await socket.send(message)
            await socket.recv()

        try:
            return time_interleaved(
                Workload(
                    finals, lambda nbest: [run_until_complete(_time_async_call(dialogue.finish, nbest))]
                ),
                Workload(
                    encoded_messages,
                    lambda message: [run_until_complete(_time_async_call(echo_message, message))],
                ),
            )
        finally:
            run_until_complete(stack.aclose())


async def _time_async_call(function: Callable[[Any], Awaitable[object]], argument: object) -> float:
    """Return the wall-clock microseconds of `await function(argument)`."""
    start_time = time.perf_counter_ns()
    await function(argument)
    return (time.perf_counter_ns() - start_time) / 1000
