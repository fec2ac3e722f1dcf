"""Publishing finals to a real NATS JetStream server."""

import json
import re
import shutil
import subprocess

import nats
import pytest

from slu_stream.errors import SluError
from slu_stream.server import jetstream
from tests.server import wire
from tests.server.wire import TO_MADRID, build_bearer_options, get_metric
from tests.support import prerequisites


class Broker:
    """A nats-server process that keeps its port and its data across restarts."""

    def __init__(self, program, store_directory):
        self._command = [program, "--addr", "127.0.0.1", "--jetstream", "--store_dir", store_directory]
        self._port = "-1"  # Selects a free port.

    def start_process(self):
        self._process = subprocess.Popen(
            [*self._command, "--port", self._port], stderr=subprocess.PIPE, text=True
        )
        listening_line = next(line for line in self._process.stderr if "client connections" in line)
        self._port = re.search(r"127\.0\.0\.1:(\d+)", listening_line)[1]
        self.url = f"nats://127.0.0.1:{self._port}"

    def stop_process(self):
        self._process.terminate()
        self._process.communicate()

    async def fetch_stored_finals(self):
        async with await nats.connect(self.url) as client:
            streams = client.jetstream()
            count = (await streams.stream_info("SLU_FINALS")).state.messages
            messages = [await streams.get_msg("SLU_FINALS", sequence) for sequence in range(1, count + 1)]
        return [(message.subject, json.loads(message.data)) for message in messages]


@pytest.fixture
def broker(tmp_path):
    if not (program := shutil.which("nats-server") or shutil.which("nats-server", path="/usr/sbin")):
        prerequisites.skip_or_fail("nats-server is not installed")
    broker = Broker(program, tmp_path)
    broker.start_process()
    yield broker
    broker.stop_process()


def count_published(worker):
    return sum(
        get_metric(worker, "nats_finals_total", outcome=outcome) for outcome in ("stored", "duplicate")
    )


async def test_a_final_sent_to_two_workers_is_stored_once(broker, worker_factory):
    old_worker = await worker_factory(nats_url=broker.url)
    new_worker = await worker_factory(nats_url=broker.url)
    first = await (await old_worker.peer_factory("call.7%20*")).send_and_receive("final", 1, [TO_MADRID])
    await wire.wait_until(lambda: count_published(old_worker) == 1)
    sender = await new_worker.peer_factory("call.7%20*")
    await sender.send_and_receive("final", 1, [TO_MADRID])
    second = await sender.send_and_receive("final", 2, ["yes"])
    await wire.wait_until(lambda: count_published(new_worker) == 2)
    subject = "slu.finals.public.call%2E7%20%2A"
    assert await broker.fetch_stored_finals() == [(subject, first), (subject, second)]


async def test_two_tokens_do_not_share_a_subject(broker, worker_factory):
    worker = await worker_factory(nats_url=broker.url, tokens=["ours", "theirs"])
    for token in ("ours", "theirs"):
        await (await worker.peer_factory(**build_bearer_options(token))).send_and_receive("final", 1, ["yes"])
    await wire.wait_until(lambda: count_published(worker) == 2)
    assert len({subject for subject, _ in await broker.fetch_stored_finals()}) == 2


async def test_finals_are_queued_in_order_while_the_broker_is_down(broker, worker_factory):
    worker = await worker_factory(nats_url=broker.url)
    sender = await worker.peer_factory()
    broker.stop_process()
    finals = [await sender.send_and_receive("final", turn, ["yes"]) for turn in (1, 2, 3)]
    broker.start_process()
    await wire.wait_until(lambda: count_published(worker) == 3)
    assert [final for _, final in await broker.fetch_stored_finals()] == finals


async def test_an_unreachable_broker_is_reported_without_its_password(broker, worker_factory, monkeypatch):
    monkeypatch.setattr(jetstream, "_TIMEOUT_SECONDS", 0.1)
    broker.stop_process()
    with pytest.raises(SluError, match="cannot use JetStream") as raised:
        await worker_factory(nats_url=broker.url.replace("//", "//user:s3cret@"))
    assert "s3cret" not in str(raised.value)
    broker.start_process()
