"""Load test of one server worker with many dialogues, compared with a websockets echo server. Linux only.

Both servers receive the same messages. The load is open-loop: the send rate does not depend on the replies.
"""

import asyncio
import gc
import itertools
import resource
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

import click
import msgspec
import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast

import slu_stream
from benchmarks.common import (
    STREAMS_FILE,
    TRAINING_FILE,
    Record,
    get_data_path,
    print_table,
    read_records,
    report_progress,
)
from benchmarks.servers import ECHO_ARGUMENTS, ServerProcess, build_worker_arguments, run_server

UPDATES_PER_SECOND = 10
"""The send rate of each dialogue."""

_WARM_UP_SECONDS = 2.0
_FINALS_TIMEOUT_SECONDS = 20.0
_IDLE_BATCH_SIZE = 500
_IDLE_BATCH_COUNT = 6

Update = tuple[str, msgspec.Raw]
"""A message's type, and its n-best list encoded as MessagePack."""


class Reply(msgspec.Struct):
    """The fields of a result or of an echoed message that identify a final."""

    type: str
    turn: int = 0
    final: bool = False


class LoadMetrics(NamedTuple):
    """The measurements of one server. `median_ms` and `p99_ms` are the round-trip latency of finals."""

    updates_per_second: float
    finals_sent: int
    finals_delivered: int
    median_ms: float
    p99_ms: float
    cpu_us_per_update: float
    idle_kb_per_dialogue: float


class DialogueClient:
    """One simulated dialogue, which sends updates and receives replies on one connection."""

    def __init__(self, socket: ClientConnection, script: Iterator[Update]) -> None:
        self.turn = 1
        self.pending_finals: deque[tuple[int, float]] = deque()
        """The turn number and send time of each final that has no reply yet."""
        self.latencies: list[tuple[float, float]] = []
        """The send time and latency of each delivered final, in seconds."""
        self._socket = socket
        self._script = script

    def send_update(self) -> None:
        message_type, nbest = next(self._script)
        payload = msgspec.msgpack.encode({"type": message_type, "turn": self.turn, "nbest": nbest})
        if message_type == "final":
            self.pending_finals.append((self.turn, time.monotonic()))
            self.turn += 1
        broadcast((self._socket,), payload)  # Unlike `send`, it needs no task for each client.

    async def receive_replies(self) -> None:
        """Record the latency of each final until cancelled. Finals must arrive in turn order."""
        decode = msgspec.msgpack.Decoder(Reply).decode
        while True:
            reply = decode(await self._socket.recv(decode=False))
            if reply.final or reply.type == "final":
                turn, send_time = self.pending_finals.popleft()
                if turn != reply.turn:
                    raise click.ClickException(
                        f"received the final of turn {reply.turn}, expected turn {turn}"
                    )
                self.latencies.append((send_time, time.monotonic() - send_time))


@click.command("load")
@click.option("--model", type=click.Path(exists=True, path_type=Path), help="[default: train on MASSIVE en]")
@click.option("--dialogues", "dialogue_count", type=click.IntRange(1, 5000), default=500, show_default=True)
@click.option(
    "--seconds",
    type=click.FloatRange(3, 600),
    default=20,
    show_default=True,
    help="Duration for each server.",
)
def run_load_benchmark(model: Path | None, dialogue_count: int, seconds: float) -> None:
    """Load one worker on loopback with spoken commands, and compare it with a websockets echo server."""
    _, max_open_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_open_files, max_open_files))
    script = _build_script(read_records(STREAMS_FILE))
    with tempfile.TemporaryDirectory() as directory:
        worker_arguments = build_worker_arguments(model or _train_default_model(Path(directory)))
        worker_metrics, echo_metrics = (
            _benchmark_server(arguments, script, dialogue_count, seconds)
            for arguments in (worker_arguments, ECHO_ARGUMENTS)
        )
    header = ["Server", "Updates/s", "Finals", "Median ms", "p99 ms", "CPU µs/update", "Idle KB/dialogue"]
    print_table(header, [_format_row("slu-stream", worker_metrics), _format_row("echo", echo_metrics)])
    click.echo(
        f"\nCPU per update: {worker_metrics.cpu_us_per_update / echo_metrics.cpu_us_per_update:.2f} "
        "times the echo's"
    )
    if worker_metrics.finals_delivered != worker_metrics.finals_sent:
        raise click.ClickException(
            f"only {worker_metrics.finals_delivered} of {worker_metrics.finals_sent} finals were delivered"
        )


def _format_row(name: str, metrics: LoadMetrics) -> list[str | float]:
    rate, sent_count, delivered_count, *other_metrics = metrics
    return [name, f"{rate:,.0f}", f"{delivered_count:,} of {sent_count:,}", *other_metrics]


def _train_default_model(directory: Path) -> Path:
    report_progress(f"training on {TRAINING_FILE}")
    slu_stream.train(get_data_path(TRAINING_FILE)).save(directory / "en.slu")
    return directory / "en.slu"


def _build_script(records: list[Record]) -> list[Update]:
    """Return the partials and the final of each record, in order."""
    messages = (
        (message_type, update["nbest"])
        for record in records
        for message_type, updates in (("partial", record["partials"]), ("final", [record]))
        for update in updates
    )
    return [(message_type, msgspec.Raw(msgspec.msgpack.encode(nbest))) for message_type, nbest in messages]


def _benchmark_server(
    arguments: list[str], script: list[Update], dialogue_count: int, seconds: float
) -> LoadMetrics:
    """Start a server with the Python `arguments`, and return its metrics under load."""
    with run_server(arguments) as server:
        report_progress(f"{dialogue_count} dialogues for {seconds:g} s at {server.url}")
        gc.disable()  # The load generator's GC pauses would count as server latency.
        try:
            return asyncio.run(_measure_server(server, script, dialogue_count, seconds))
        finally:
            gc.enable()


async def _measure_server(
    server: ServerProcess, script: list[Update], dialogue_count: int, seconds: float
) -> LoadMetrics:
    """Warm the server up, apply the load for `seconds`, then measure the memory of idle dialogues."""
    async with AsyncExitStack() as stack:
        clients = await _open_dialogues(server, script, "load", dialogue_count, stack)
        await _send_updates(clients, _WARM_UP_SECONDS)
        start_time, start_cpu_seconds = time.monotonic(), server.read_cpu_seconds()
        update_count = await _send_updates(clients, seconds)
        rate = update_count / (time.monotonic() - start_time)
        await _await_finals(clients)
        cpu_us = (server.read_cpu_seconds() - start_cpu_seconds) / update_count * 1e6
        idle_kb = await _measure_idle_bytes(server, script, stack) / 1000
    latencies = [
        1000 * latency
        for client in clients
        for send_time, latency in client.latencies
        if send_time >= start_time
    ]
    median, p99 = np.percentile(latencies or [np.nan], [50, 99])
    finals_sent = len(latencies) + sum(len(client.pending_finals) for client in clients)
    return LoadMetrics(rate, finals_sent, len(latencies), median, p99, cpu_us, idle_kb)


async def _measure_idle_bytes(server: ServerProcess, script: list[Update], stack: AsyncExitStack) -> float:
    """Return the resident bytes that one more connected dialogue adds, after one second of updates.

    Only the last two batches count, because the first ones reuse memory that was freed after loading the
    model.
    """
    resident_sizes = []
    for batch_index in range(_IDLE_BATCH_COUNT):
        clients = await _open_dialogues(server, script, f"idle-{batch_index}", _IDLE_BATCH_SIZE, stack)
        await _send_updates(clients, 1)
        await _await_finals(clients)
        resident_sizes.append(server.read_resident_bytes())
    return (resident_sizes[-1] - resident_sizes[-3]) / (2 * _IDLE_BATCH_SIZE)


async def _open_dialogues(
    server: ServerProcess, script: list[Update], id_prefix: str, dialogue_count: int, stack: AsyncExitStack
) -> list[DialogueClient]:
    """Open `dialogue_count` dialogues, which cycle through `script` from evenly spaced offsets."""
    clients = []
    for dialogue_index in range(dialogue_count):
        url = f"{server.url}/v1/dialogues/{id_prefix}-{dialogue_index}"
        socket = await connect(url, proxy=None, compression=None, ping_interval=None)
        positions = itertools.count(dialogue_index * len(script) // dialogue_count)
        clients.append(DialogueClient(socket, (script[position % len(script)] for position in positions)))
        stack.callback(socket.transport.abort)
        stack.callback(asyncio.create_task(clients[-1].receive_replies()).cancel)
    return clients


async def _send_updates(clients: list[DialogueClient], seconds: float) -> int:
    """Send updates round-robin at a fixed rate for `seconds`, regardless of replies. Return the count."""
    rate = len(clients) * UPDATES_PER_SECOND
    start_time, sent_count, total_count = time.monotonic(), 0, int(seconds * rate)
    while sent_count < total_count:
        due_count = min(total_count, int((time.monotonic() - start_time) * rate))
        for update_index in range(sent_count, due_count):
            clients[update_index % len(clients)].send_update()
        sent_count = due_count
        await asyncio.sleep(0.001)
    return total_count


async def _await_finals(clients: list[DialogueClient]) -> None:
    """Wait until every pending final has a reply, or until the timeout."""
    deadline = time.monotonic() + _FINALS_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        await asyncio.sleep(0.05)
        if not any(client.pending_finals for client in clients):
            return
