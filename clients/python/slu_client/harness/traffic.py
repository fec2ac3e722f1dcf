"""The load generator: runs concurrent dialogues for a fixed duration and measures the latency of finals."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from itertools import count, cycle, islice
from typing import Unpack

import msgspec

from slu_client.aio import Dialogue, connect
from slu_client.errors import ClientError, ServerError
from slu_client.harness.steps import Step
from slu_client.target import Options

GRACE_SECONDS = 15.0
_MAX_CONCURRENT_HANDSHAKES = 50
_PERCENTILES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "p99.9": 0.999, "max": 1.0}


class LoadReport(msgspec.Struct):
    """The totals of a run. Every call but `set_context` is an update; latency is that of `finish`."""

    dialogues: int
    seconds: float = 0.0
    updates: int = 0
    updates_per_second: float = 0.0
    finals: int = 0
    lost_finals: int = 0
    reconnections: int = 0
    errors: dict[str, int] = msgspec.field(default_factory=Counter)
    final_latency_ms: dict[str, float] = {}


async def run_load(
    url: str,
    turns: Sequence[Sequence[Step]],
    *,
    dialogues: int,
    rate: float,
    duration: float,
    **options: Unpack[Options],
) -> LoadReport:
    """Run `dialogues` dialogues that each cycle through `turns` from a different offset.

    Each sends `rate` updates per second. After `duration` seconds it ends its open turn, which may take up to
    `GRACE_SECONDS`.
    """
    if not turns or not all(any(step.call == "finish" for step in turn) for turn in turns):
        raise ValueError("turns must not be empty, and each turn must have a `finish` step")
    async with AsyncExitStack() as stack:
        connected: list[Dialogue] = []
        while batch_size := min(dialogues - len(connected), _MAX_CONCURRENT_HANDSHAKES):
            connected += await _connect_batch(stack, url, batch_size, options)
        return await _LoadRun(turns, rate, duration, connected).run_dialogues()


async def _connect_batch(
    stack: AsyncExitStack, url: str, batch_size: int, options: Options
) -> list[Dialogue]:
    tasks = [
        asyncio.create_task(stack.enter_async_context(connect(url, **options))) for _ in range(batch_size)
    ]
    await asyncio.gather(*tasks, return_exceptions=True)  # All must be on the stack before it unwinds.
    return [task.result() for task in tasks]


class _LoadRun:
    """The schedule and the measurements of one run."""

    def __init__(
        self, turns: Sequence[Sequence[Step]], rate: float, duration: float, dialogues: list[Dialogue]
    ) -> None:
        self._turns, self._rate, self._duration, self._dialogues = turns, rate, duration, dialogues
        self._report = LoadReport(len(dialogues))
        self._latencies_ms: list[float] = []
        self._start_time = time.monotonic()

    async def run_dialogues(self) -> LoadReport:
        await asyncio.gather(*map(self._run_dialogue, count(), self._dialogues))
        report = self._report
        report.seconds = round(time.monotonic() - self._start_time, 3)
        report.updates_per_second = round(report.updates / max(report.seconds, self._duration), 1)
        report.finals = len(self._latencies_ms)
        report.reconnections = sum(dialogue.reconnections for dialogue in self._dialogues)
        report.final_latency_ms = compute_percentiles(self._latencies_ms)
        return report

    async def _run_dialogue(self, dialogue_index: int, dialogue: Dialogue) -> None:
        discard_task = asyncio.create_task(_discard_results(dialogue))
        try:
            async with asyncio.timeout(self._duration + GRACE_SECONDS):
                await self._send_turns(dialogue, dialogue_index / len(self._dialogues))
        except (ClientError, TimeoutError) as error:
            self._report.errors[type(error).__name__] += 1
            self._report.lost_finals += 1
        finally:
            discard_task.cancel()

    async def _send_turns(self, dialogue: Dialogue, phase: float) -> None:
        """Send turns until the run ends. `phase`, in [0, 1), offsets the first turn and the send times."""
        end_time = self._start_time + self._duration
        send_times = (min(self._start_time + (tick + phase) / self._rate, end_time) for tick in count())
        for turn in islice(cycle(self._turns), int(phase * len(self._turns)), None):
            for step in turn:
                if step.call == "update" and time.monotonic() >= end_time:
                    continue
                if step.call != "set_context":
                    await asyncio.sleep(next(send_times) - time.monotonic())
                    self._report.updates += 1
                await self._execute_step(step, dialogue)
            if time.monotonic() >= end_time:
                return

    async def _execute_step(self, step: Step, dialogue: Dialogue) -> None:
        call_time = time.perf_counter()
        try:
            await step.call_method(dialogue)
        except ServerError as error:
            self._report.errors[error.code] += 1
            if step.call == "finish" and error.final is None:
                self._report.lost_finals += 1
                await dialogue.cancel()
                return
        if step.call == "finish":
            self._latencies_ms.append(1000 * (time.perf_counter() - call_time))


async def _discard_results(dialogue: Dialogue) -> None:
    with suppress(ClientError):  # The sending task gets the same error, and counts it.
        async for _ in dialogue.events():
            pass


def compute_percentiles(values: Sequence[float]) -> dict[str, float]:
    """Return nearest-rank percentiles, so that each is one of `values`."""
    sorted_values = sorted(values)
    ranks = {name: math.ceil(quantile * len(sorted_values)) for name, quantile in _PERCENTILES.items()}
    return {name: round(sorted_values[rank - 1], 3) for name, rank in ranks.items() if rank}
