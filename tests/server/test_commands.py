"""The `serve` and `replay` commands."""

import asyncio
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import aiohttp
import pytest
from click.testing import CliRunner

from slu_client.harness.serving import Worker
from slu_stream import Model, SluError
from slu_stream.cli import main
from slu_stream.server import Settings, serve
from tests.server import wire
from tests.server.wire import TO_MADRID, TO_VALENCIA, to_wire_result

COMMAND = [sys.executable, "-m", "slu_stream"]


@contextmanager
def run_serve_process(model_path):
    with subprocess.Popen(
        [*COMMAND, "serve", model_path, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            first_log_line = server.stderr.readline()
            assert "ws://" in first_log_line, first_log_line + server.stderr.read()
            yield re.search(r"ws://[\d.:]+", first_log_line)[0]
        finally:
            server.terminate()
        assert ([json.loads(line)["event"] for line in server.stderr], server.wait()) == (["draining"], 0)


async def run_replay(url, corpus):
    pipe = subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*COMMAND, "replay", url, corpus, stdout=pipe, stderr=pipe)
    output, errors = await process.communicate()
    return process.returncode, [json.loads(line) for line in output.splitlines()], errors.decode()


def write_corpus(directory, *records):
    path = directory / "corpus.jsonl"
    path.write_text("".join(json.dumps({"frames": [], **record}) + "\n" for record in records))
    return path


async def test_replay_delivers_each_final_once_and_matches_parse(massive_model_path, shared_data):
    corpus = shared_data / "streams" / "en-dev.jsonl"
    model = Model.load(massive_model_path)
    records = map(json.loads, corpus.read_text().splitlines())
    expected = [to_wire_result(model.parse(record["nbest"]), turn) for turn, record in enumerate(records, 1)]
    with run_serve_process(massive_model_path) as url:
        async with wire.connect_peer(url, "call", max_queue=None) as listener:
            status, printed_finals, errors = await run_replay(f"{url}/v1/dialogues/call", corpus)
            received = await listener.receive_pending()
    assert (status, errors) == (0, "")
    assert [result for result in received if result["final"]] == printed_finals == expected
    assert len(received) > len(expected), "partials were sent too"


async def test_replay_accepts_a_server_url_and_scopes_a_context_to_its_record(
    url, trains_model, tmp_path, contexts
):
    context = {"system": [{"intent": "request", "slots": [{"name": "origin"}]}]}
    corpus = write_corpus(
        tmp_path,
        {"text": "madrid", "context": context},
        {"text": "madrid"},
        {"text": TO_MADRID, "nbest": [TO_VALENCIA], "partials": [{"nbest": ["how"]}]},
    )
    results = [
        trains_model.parse("madrid", context),
        trains_model.parse("madrid"),
        trains_model.parse(TO_VALENCIA),
    ]
    contexts.clear()
    assert await run_replay(url, corpus) == (
        0,
        [to_wire_result(result, turn) for turn, result in enumerate(results, 1)],
        "",
    )
    assert contexts == [context, {"system": None}]


async def test_replay_clears_only_what_a_record_set(url, tmp_path, contexts):
    context = {"allow": ["price"], "lexicons": {"cities": ["Quexford"]}, "now": "2026-03-01T09:00:00+01:00"}
    assert (await run_replay(url, write_corpus(tmp_path, {"text": "yes", "context": context})))[0] == 0
    assert contexts == [context, {"allow": None, "lexicons": {"cities": None}, "now": None}]


async def test_replay_reports_the_rejected_record(url, tmp_path):
    corpus = write_corpus(tmp_path, {"text": "yes"}, {"text": "yes", "nbest": ["yes"] * 1000})
    status, printed_finals, errors = await run_replay(url, corpus)
    assert (status, len(printed_finals)) == (1, 1)
    assert f"{corpus}, record 2: limit:" in errors
    assert "Traceback" not in errors


async def test_the_command_serves_the_inspector_and_rasa(trains_model_path):
    with Worker(trains_model_path, options=["--inspect", "--rasa-port", "0"]) as server:
        page_url = server.url.replace("ws", "http") + "/"
        serving_event = json.loads(server.log)
        assert serving_event["inspector"] == page_url
        assert "<title>slu-stream inspector" in (await wire.send_http_get(page_url, "/"))[1]
        async with aiohttp.request(
            "POST", f"{serving_event['rasa']}/model/parse", json={"text": TO_MADRID}
        ) as response:
            assert (await response.json())["intent"]["name"] == "timetable"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.slu", "--host", "0.0.0.0"], "without tokens"),
        (["a/m.slu", "b/m.slu"], "both be named 'm'"),
        (["absent.slu"], "absent.slu"),
        (["absent.slu", "--token-file", os.devnull], "holds no token"),
        (["absent.slu", "--tls-key", __file__], "needs --tls-cert"),
        (["absent.slu", "--tls-cert", __file__], "not a PEM certificate"),
    ],
)
def test_serve_reports_invalid_arguments(arguments, cause):
    outcome = CliRunner().invoke(main, ["serve", *arguments])
    assert outcome.exit_code == 1
    assert cause in outcome.stderr


def test_serve_rejects_a_nan_limit():
    outcome = CliRunner().invoke(main, ["serve", "absent.slu", "--turn-seconds", "nan"])
    assert outcome.exit_code == 1
    assert "--turn-seconds takes only numbers" in outcome.stderr


async def test_an_invalid_host_is_named_in_the_error(trains_model):
    with pytest.raises(SluError, match=r"cannot listen on 127\.0\.\.1"):
        await serve({"trains": trains_model}, "127.0..1", settings=Settings(tokens=["a"])).__aenter__()
