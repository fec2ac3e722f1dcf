"""Metrics, model reloads, draining and signals."""

import asyncio
import json
import os
import shutil
import signal
import sys

import pytest
from prometheus_client.parser import text_string_to_metric_families

import slu_stream
from tests.server import wire
from tests.server.wire import TO_MADRID, build_bearer_options, to_wire_result

TO_QUEXFORD = "what time are the trains to quexford"
OTHER_DOMAIN = """
intents:
  travel: {templates: ["what time are the trains to {city}", "go to {city}"]}
  affirm: {examples: ["yes", "yes please"]}
slots:
  city: {lexicon: cities}
lexicons:
  cities: [madrid, paris, rome]
"""


@pytest.fixture(scope="module")
def other_model(tmp_path_factory):
    domain = tmp_path_factory.mktemp("other") / "domain.yaml"
    domain.write_text(OTHER_DOMAIN)
    return slu_stream.train(domain=domain)


def get_intent(final):
    return final["frames"][0]["intent"]


async def test_metrics_count_messages_finals_and_errors(worker_factory):
    worker = await worker_factory()
    peer = await worker.peer_factory()
    await peer.send_and_receive("final", 1, [TO_MADRID])
    await peer.send_and_receive("partial", 1, ["late"])
    families = text_string_to_metric_families((await wire.send_http_get(worker.url, "/metrics"))[1])
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }
    assert samples["slu_messages_total",] == 2
    assert samples["slu_connections",] == samples["slu_final_seconds_count",] == 1
    assert samples["slu_finals_total", "asked"] == samples["slu_errors_total", "stale_turn"] == 1


async def test_an_open_turn_ends_on_the_old_model_and_the_context_moves_to_the_new_one(
    worker_factory, other_model
):
    worker = await worker_factory()
    peer = await worker.peer_factory("d?results=finals")
    context = {"lexicons": {"cities": [{"value": "QX", "say": ["quexford"]}]}, "now": "2026-03-01T09:00:00Z"}
    await peer.send_and_receive("context", **context, expect=["timetable"])
    await peer.send_message("partial", 1, [TO_QUEXFORD])
    await peer.receive_pending()
    worker.replace_model("trains", other_model)
    assert get_intent(await peer.send_and_receive("final", 1)) == "timetable"
    final = await peer.send_and_receive("final", 2, [TO_QUEXFORD])
    assert final == to_wire_result(other_model.parse(TO_QUEXFORD, context), 2)
    assert final["frames"][0]["slots"][0]["value"] == "QX"


async def test_a_dialogue_stays_on_the_old_model_while_the_new_one_rejects_its_context(
    worker_factory, other_model
):
    worker = await worker_factory()
    peer = await worker.peer_factory()
    await peer.send_and_receive("context", allow=["timetable"])
    worker.replace_model("trains", other_model)
    assert get_intent(await peer.send_and_receive("final", 1, [TO_MADRID])) == "timetable"
    await peer.send_and_receive("context", allow=None)
    assert get_intent(await peer.send_and_receive("final", 2, [TO_MADRID])) == "travel"


async def test_a_drain_rejects_new_connections_and_lets_an_open_turn_finish(worker_factory):
    worker = await worker_factory(drain_seconds=wire.TIMEOUT_SECONDS)
    active_peer, idle_peer = await worker.peer_factory("d?results=all"), await worker.peer_factory("idle")
    await active_peer.send_and_receive("partial", 1, [TO_MADRID])
    drain_task = asyncio.create_task(worker.drain())
    await idle_peer.socket.wait_closed()
    assert (await wire.send_http_get(worker.url, "/healthz"))[0] == 503
    assert (await wire.get_handshake_rejection(f"{worker.url}/v1/dialogues/new"))[0] == 503
    assert not drain_task.done()
    assert (await active_peer.send_and_receive("final", 1))["text"] == TO_MADRID
    await drain_task
    assert active_peer.socket.close_code == idle_peer.socket.close_code == 1001


async def test_a_drain_times_out_on_an_unfinished_turn(worker_factory):
    worker = await worker_factory(drain_seconds=0.05)
    await (await worker.peer_factory("d?results=all")).send_and_receive("partial", 1, [TO_MADRID])
    await asyncio.wait_for(worker.drain(), wire.TIMEOUT_SECONDS)
    assert wire.get_metric(worker, "connections") == 1


@pytest.fixture
async def process(trains_model_path, tmp_path):
    shutil.copy(trains_model_path, tmp_path / "trains.slu")
    (tmp_path / "tokens").write_text("# the call centre\nfrom-file\n")
    process = await asyncio.create_subprocess_exec(
        *[sys.executable, "-m", "slu_stream", "serve", "trains.slu", "--token-file", "tokens"],
        cwd=tmp_path,
        env=os.environ | {"SLU_STREAM_PORT": "0", "SLU_STREAM_TOKEN": "one two"},
        stderr=asyncio.subprocess.PIPE,
    )
    yield process
    if process.returncode is None:
        process.kill()
    await process.communicate()


async def read_log_event(process, after_signal=None):
    if after_signal:
        process.send_signal(after_signal)
    return json.loads(await process.stderr.readline())


async def test_the_process_reads_its_environment_reloads_and_drains(process, tmp_path, other_model):
    url = (await read_log_event(process))["url"]
    assert (await wire.send_http_get(url, "/metrics"))[0] == 401
    assert (await wire.send_http_get(url, "/metrics", "Authorization: Bearer from-file"))[0] == 200
    async with wire.connect_peer(url, "d?results=all", **build_bearer_options("two")) as peer:
        (tmp_path / "trains.slu").write_bytes(b"not a model")
        assert (await read_log_event(process, signal.SIGHUP))["event"] == "reload_failed"
        assert get_intent(await peer.send_and_receive("final", 1, [TO_MADRID])) == "timetable"

        other_model.save(tmp_path / "trains.slu")
        assert (await read_log_event(process, signal.SIGHUP))["event"] == "reloaded"
        await peer.send_and_receive("partial", 2, [TO_MADRID])
        assert (await read_log_event(process, signal.SIGTERM))["event"] == "draining"
        assert get_intent(await peer.send_and_receive("final", 2)) == "travel"
        assert (await process.stderr.read(), await process.wait()) == (b"", 0)
