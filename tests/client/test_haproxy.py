"""Failover between two real workers behind HAProxy, with the configuration in `examples/`."""

import asyncio
import shutil
import socket
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from slu_client import connect
from slu_client.harness import Voice, Worker, play
from tests.client.relay import start_relay
from tests.server.wire import TO_MADRID, TO_VALENCIA, wait_until
from tests.support import prerequisites

CONFIGURATION_PATH = Path(__file__).parents[2] / "examples/haproxy/haproxy.cfg"
DIALOGUE_COUNT = 20
TEST_TIMEOUT_SECONDS = 120
QUEXFORD_CONTEXT = {"lexicons": {"cities": [{"value": "QXF", "say": ["quexford"]}]}}
SIMULATED_TURNS = [Voice(interval_ms=400).say(sentence) for sentence in (TO_MADRID, TO_VALENCIA)]


@pytest.fixture
def haproxy(tmp_path):
    executable = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")
    if not executable:
        prerequisites.skip_or_fail("haproxy is not installed")
    return lambda *worker_urls: run_haproxy(executable, tmp_path, worker_urls)


@contextmanager
def run_haproxy(executable, directory, worker_urls):
    """Run HAProxy in front of `worker_urls`; yield its URL and a function that reads its log."""
    with socket.create_server(("127.0.0.1", 0)) as listening_socket, (directory / "log").open("wb") as log:
        text = CONFIGURATION_PATH.read_text().replace("127.0.0.1:8765", f"fd@{listening_socket.fileno()}")
        for number, url in enumerate(worker_urls, 1):
            text = text.replace(f"127.0.0.1:880{number} ", f"{urlsplit(url).netloc} ")
        (directory / "haproxy.cfg").write_text(text)
        command = [executable, "-db", "-n", "1000", "-f", directory / "haproxy.cfg"]
        with subprocess.Popen(
            command, pass_fds=[listening_socket.fileno()], stdout=log, stderr=log
        ) as process:
            try:
                yield f"ws://127.0.0.1:{listening_socket.getsockname()[1]}", (directory / "log").read_text
            finally:
                process.kill()


class Call:
    """A recogniser and a dialogue manager, each with its own connection."""

    async def connect_clients(self, exit_stack, url, name):
        self.name, self.sent_finals = name, []
        self.sender = await exit_stack.enter_async_context(connect(url, dialogue=name, results="none"))
        self.listener = await exit_stack.enter_async_context(
            connect(url, dialogue=name, results="finals", tags=True)
        )
        await self.sender.set_context(QUEXFORD_CONTEXT)
        return self

    async def send_turns(self, stop_event):
        for turn_index in count():
            self.sent_finals += await play(self.sender, SIMULATED_TURNS[turn_index % 2], speed=8)
            if stop_event.is_set():
                return

    async def begin_turn(self):
        await self.sender.commit("how much is a ticket")
        await self.sender.update("to quexford")

    async def end_turn(self):
        self.sent_finals.append(final := await self.sender.finish())
        assert (final.text, final.frames[0].slots[0].value) == ("how much is a ticket to quexford", "QXF")

    async def assert_finals_received_once(self):
        self.sent_finals.append(await self.sender.finish("goodbye"))
        received_finals = [await self.listener.receive() for _ in self.sent_finals]
        assert [final.turn for final in received_finals] == list(range(1, len(received_finals) + 1))
        assert [(final.text, final.frames) for final in received_finals] == [
            (final.text, final.frames) for final in self.sent_finals
        ]

    async def is_hosted_by(self, url):
        """Return whether a new connection to `url` reaches the same dialogue state as both clients."""
        async with connect(url, dialogue=self.name) as probe:
            return probe.ready.epoch == self.sender.ready.epoch == self.listener.ready.epoch


async def test_dialogues_survive_a_worker_crash_and_restart(haproxy, trains_model_path, exit_stack):
    failing_worker, healthy_worker = (exit_stack.enter_context(Worker(trains_model_path)) for _ in range(2))
    url, read_log = exit_stack.enter_context(haproxy(failing_worker.url, healthy_worker.url))

    async def start_calls(prefix):
        return await asyncio.gather(
            *(Call().connect_clients(exit_stack, url, f"{prefix} {n}") for n in range(DIALOGUE_COUNT))
        )

    async with asyncio.timeout(TEST_TIMEOUT_SECONDS):
        busy_calls = await start_calls("busy")
        paused_calls = await start_calls("paused")
        stop_event = asyncio.Event()
        affected_calls = [
            call for call in busy_calls + paused_calls if await call.is_hosted_by(failing_worker.url)
        ]
        assert (
            {call in affected_calls for call in busy_calls}
            == {call in affected_calls for call in paused_calls}
            == {True, False}
        )
        busy_traffic = asyncio.gather(*(call.send_turns(stop_event) for call in busy_calls))
        await wait_until(lambda: busy_traffic.done() or all(call.sent_finals for call in busy_calls))
        await asyncio.gather(*(call.begin_turn() for call in paused_calls))

        failing_worker.kill()
        await asyncio.gather(*(call.end_turn() for call in paused_calls))
        await wait_until(
            lambda: all(call.sender.reconnections and call.listener.reconnections for call in affected_calls)
        )

        log_offset = len(read_log())
        restarted_worker = exit_stack.enter_context(
            Worker(trains_model_path, port=urlsplit(failing_worker.url).port)
        )
        # The worker's start-up may take longer than the polling timeout.
        restarted_url = await asyncio.to_thread(lambda: restarted_worker.url)
        await wait_until(lambda: "worker1 is UP" in read_log()[log_offset:])
        stop_event.set()
        await busy_traffic
        new_calls = await start_calls("newer")
        for call in busy_calls + paused_calls + new_calls:
            await call.assert_finals_received_once()
            assert await call.is_hosted_by(url), f"{call.name} is split between workers"
        assert any([await call.is_hosted_by(restarted_url) for call in new_calls])


async def test_handshake_delayed_past_worker_recovery_does_not_split_its_dialogue(
    haproxy, server_factory, exit_stack
):
    primary, fallback = [
        await exit_stack.enter_async_context(start_relay(await server_factory())) for _ in range(2)
    ]
    url, read_log = exit_stack.enter_context(haproxy(primary.url, fallback.url))
    primary_url = primary.server_url
    async with asyncio.timeout(TEST_TIMEOUT_SECONDS):
        primary.drop_connections(next_server_url=None)
        await wait_until(lambda: "worker1 is DOWN" in read_log())
        fallback.hold_handshakes()
        names = [f"call {n}" for n in range(8)]
        early_tasks = [asyncio.create_task(fetch_epoch(url, name)) for name in names]
        await wait_until(lambda: fallback.held_handshake_count == len(names))
        primary.server_url = primary_url
        await wait_until(lambda: "worker1 is UP" in read_log())
        late_tasks = [asyncio.create_task(fetch_epoch(url, name)) for name in names]
        await wait_until(
            lambda: sum(task.done() for task in late_tasks) + fallback.held_handshake_count == 2 * len(names)
        )
        assert any(task.done() for task in late_tasks), "no dialogue is routed to the primary worker"
        fallback.handshakes_released.set()
        assert await asyncio.gather(*early_tasks) == await asyncio.gather(*late_tasks)


async def fetch_epoch(url, name):
    """Return the epoch of dialogue `name`, retrying while the handshake gets HTTP 503."""
    while True:
        try:
            async with connect(url, dialogue=name) as dialogue:
                return dialogue.ready.epoch
        except ConnectionError as error:
            assert error.status == 503
