"""The load generator, through `slu-stream replay` and `run_load`."""

import asyncio
import json

import pytest
from click.testing import CliRunner

from slu_client.harness import Voice, run_load, traffic
from slu_stream.cli import main
from tests.server.wire import PARTLY_UNDERSTOOD, TO_MADRID

TOKEN = "a-token-for-this-test"
CORPUS_RECORD = {"text": TO_MADRID, "partials": [{"nbest": ["what"]}, {"nbest": ["what time"]}]}


@pytest.fixture
def replay_command(tmp_path):
    def invoke_replay(url, options, record=CORPUS_RECORD):
        corpus = tmp_path / "corpus.jsonl"
        corpus.write_text(json.dumps({"frames": [], **record}))
        return asyncio.to_thread(CliRunner().invoke, main, ["replay", url, str(corpus), *options.split()])

    return invoke_replay


async def test_replay_prints_confidence_and_unmatched_spans(replay_command, url, trains_model):
    final = json.loads((await replay_command(url, "", {"text": PARTLY_UNDERSTOOD})).stdout)
    expected = trains_model.parse(PARTLY_UNDERSTOOD).to_dict()
    assert (final["confidence"], final["unmatched_spans"]) == (
        expected["confidence"],
        expected["unmatched_spans"],
    )


async def test_load_respects_its_rate_and_reports_latency(replay_command, server_factory):
    url = await server_factory(tokens=[TOKEN])
    cli_result = await replay_command(url, f"--dialogues 4 --rate 50 --duration 0.3 --token {TOKEN}")
    report = json.loads(cli_result.stdout)
    assert (cli_result.exit_code, report["dialogues"], report["lost_finals"], report["errors"]) == (
        0,
        4,
        0,
        {},
    )
    assert 4 <= report["finals"] <= report["updates"] <= 4 * (50 * 0.3 + 3)
    latency = report["final_latency_ms"]
    assert 0 < latency["p50"] <= latency["p90"] <= latency["p99"] <= latency["max"]


async def test_rejected_final_is_counted_and_fails_the_run(replay_command, url):
    cli_result = await replay_command(url, "--duration 0.1", {"text": "yes", "nbest": ["yes"] * 1000})
    report = json.loads(cli_result.stdout)
    assert (cli_result.exit_code, report["finals"]) == (1, 0)
    assert report["errors"]["limit"] == report["lost_finals"] > 0


@pytest.mark.parametrize(
    ("path", "options", "cause"),
    [
        ("", "--dialogues 2", "401"),
        ("/v1/dialogues/d", "--dialogues 2", "one dialogue"),
        ("", "--rate nan", "numbers"),
    ],
)
async def test_invalid_invocation_reports_the_cause(replay_command, server_factory, path, options, cause):
    cli_result = await replay_command(await server_factory(tokens=[TOKEN]) + path, options)
    assert (cli_result.exit_code, cli_result.stdout) == (1, "")
    assert cause in cli_result.stderr


async def test_load_terminates_when_the_server_is_unreachable(relay, monkeypatch):
    monkeypatch.setattr(traffic, "GRACE_SECONDS", 0.1)
    original_method = traffic._LoadRun.run_dialogues

    def disconnect_and_run(load_run):
        relay.drop_connections(next_server_url=None)
        return original_method(load_run)

    monkeypatch.setattr(traffic._LoadRun, original_method.__name__, disconnect_and_run)
    report = await run_load(relay.url, [Voice().say("yes")], dialogues=2, rate=100, duration=0.1)
    assert (report.finals, report.lost_finals, report.errors) == (0, 2, {"TimeoutError": 2})


def test_percentiles_use_nearest_rank():
    assert list(traffic.compute_percentiles(range(1000, 0, -1)).values()) == [500, 900, 990, 999, 1000]
    assert traffic.compute_percentiles([]) == {}
