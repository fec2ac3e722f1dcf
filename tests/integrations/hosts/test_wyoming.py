"""Tests of the Wyoming intent service, of its command, and of docs/integrations/home-assistant.md."""

import asyncio
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.intent import Entity, Intent, IntentsStart, IntentsStop, NotRecognized, Recognize
from wyoming.ping import Ping, Pong

from slu_stream import Frame, Result, Slot
from slu_stream.cli import main
from slu_stream.integrations.wyoming import MAX_EVENT_PART_BYTES, IntentService
from tests.support import doc_pages

LOOPBACK = "127.0.0.1"
VIGO_INTENT = Intent("timetable", [Entity("destination", "Vigo")])
KITCHEN_SLOT = Slot("area", "kitchen", confidence=0.9)


@asynccontextmanager
async def run_service(model, **options):
    async with await IntentService(model, **options).start_server(LOOPBACK, 0) as server:
        yield server.sockets[0].getsockname()[1]


@pytest.fixture
async def port(trains_model):
    async with run_service(trains_model, name="trains") as port:
        yield port


async def exchange_events(port, *events):
    """Send `events` and then a ping. Return the replies that precede the pong."""
    async with asyncio.timeout(10), AsyncTcpClient(LOOPBACK, port) as client:
        for event in [*events, Ping("done").event()]:
            await client.write_event(event)
        replies = []
        while not Pong.is_type((reply := await client.read_event()).type):
            replies.append(reply)
    assert Pong.from_event(reply).text == "done"
    return replies


def build_transcript(text, language="en"):
    """Return a transcript event with the fields that Home Assistant sends."""
    return Transcript(text, {"conversation_id": "01J", "device_id": "a1"}, language).event()


def get_reply_types(frames, confidence=0.9, **options):
    """Return the types of the reply events when a stub model parses a transcript into `frames`."""
    model = SimpleNamespace(
        language="en",
        parse=lambda text: Result(text, frames, [], confidence=confidence),
        data=SimpleNamespace(schema=SimpleNamespace(intents=[])),
    )
    return [event.type for event in IntentService(model, **options).handle_event(build_transcript("words"))]


async def test_describe_returns_installed_intent_program(port):
    (reply,) = await exchange_events(port, Describe().event())
    (program,) = Info.from_event(reply).intent
    (model,) = program.models
    assert (program.name, program.installed, model.installed, model.languages) == (
        "trains",
        True,
        True,
        ["en"],
    )


@pytest.mark.parametrize(
    "event",
    [
        build_transcript("train times to vigo"),
        build_transcript("train times to vigo", "en-GB"),
        build_transcript("train times to vigo", None),
        Recognize("train times to vigo").event(),
    ],
)
async def test_transcript_returns_intent(port, event):
    (reply,) = await exchange_events(port, event)
    assert Intent.from_event(reply) == VIGO_INTENT


async def test_numeric_slot_value_keeps_its_type(port):
    (reply,) = await exchange_events(port, build_transcript("book me two tickets to seville"))
    assert Entity("passengers", 2) in Intent.from_event(reply).entities


async def test_multiple_commands_return_delimited_intent_list(port):
    first, *intents, last = await exchange_events(
        port, build_transcript("train times to vigo and how long does it take")
    )
    assert IntentsStart.is_type(first.type) and IntentsStop.is_type(last.type)
    assert list(map(Intent.from_event, intents)) == [VIGO_INTENT, Intent("duration")]


@pytest.mark.parametrize(
    "data",
    [
        {"text": "order me a pizza"},
        {"text": ""},
        {"text": "train times to vigo", "language": "de"},
        {"text": "book it " * 1500},
        {"text": ["train times to vigo"]},
        {"text": None},
        {},
    ],
    ids=lambda data: str(data)[:40],
)
async def test_rejected_transcript_returns_not_recognized_and_keeps_connection_open(port, data):
    rejection, reply = await exchange_events(
        port, Event("transcript", data), build_transcript("train times to vigo")
    )
    assert NotRecognized.is_type(rejection.type) and NotRecognized.from_event(rejection).text
    assert Intent.from_event(reply) == VIGO_INTENT


async def test_verb_of_another_domain_or_unknown_area_returns_not_recognized(small_model):
    texts = ["unlock the back door", "close the back door", "turn off the attic lights"]
    async with run_service(small_model("house"), whole_house=True) as port:
        reply, *rejections = await exchange_events(port, *map(build_transcript, texts))
    assert Intent.from_event(reply) == Intent("HassTurnOff", [Entity("name", "Back Door")])
    assert [rejection.type for rejection in rejections] == ["not-recognized"] * 2


async def test_unknown_events_are_ignored(port):
    assert await exchange_events(port, Event("audio-chunk", {"rate": 16000}, b"\0" * 2048)) == []


@pytest.mark.parametrize(
    "invalid_frame",
    [
        Frame("HassLightSet", [KITCHEN_SLOT, Slot("brightness", text="bright")], 0.9),
        Frame("HassTurnOff", [KITCHEN_SLOT, Slot("area", "hall")], 0.9),
        Frame("HassTurnOff", [Slot("domain", "light")], 0.9),
        Frame(None, [KITCHEN_SLOT], 0.9),
    ],
)
def test_one_invalid_frame_rejects_entire_transcript(invalid_frame):
    valid_frame = Frame("HassTurnOn", [KITCHEN_SLOT], 0.9)
    assert get_reply_types([valid_frame]) == ["intent"]
    assert (
        get_reply_types([invalid_frame])
        == get_reply_types([valid_frame, invalid_frame])
        == ["not-recognized"]
    )


@pytest.mark.parametrize(
    ("confidence", "expected"), [(0.8, "intent"), (0.79, "not-recognized"), (None, "not-recognized")]
)
def test_result_confidence_gates_confident_frames(confidence, expected):
    assert get_reply_types([Frame("HassTurnOff", [KITCHEN_SLOT], 0.99)], confidence) == [expected]


def test_options_relax_frame_validation():
    assert get_reply_types([Frame("HassTurnOff", [KITCHEN_SLOT], 0.5)], 0.5, min_confidence=0.5) == ["intent"]
    assert get_reply_types([Frame("HassTurnOff", [Slot("domain", "light")], 0.9)], whole_house=True) == [
        "intent"
    ]


async def send_and_read_until_closed(port, payload):
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    try:
        writer.write(payload)
        with suppress(ConnectionResetError):
            return await asyncio.wait_for(reader.read(), 10)
        return b""
    finally:
        writer.close()


@pytest.mark.parametrize(
    "payload",
    [
        b"GET / HTTP/1.1\r\n",
        b"\xff\xfe\n",
        b"[]\n",
        b"{}\n",
        b"[" * 50_000 + b"\n",
        b" " * (MAX_EVENT_PART_BYTES + 1),
        b'{"type": "transcript", "data": 7}\n',
        b'{"type": "transcript", "data_length": "7"}\n',
        b'{"type": "transcript", "data_length": 1}\n7',
        b'{"type": "transcript", "data_length": 1000000000}\n',
        b'{"type": "transcript", "payload_length": 1000000000}\n',
        b'{"type": "ping", "data": {"text": "\\ud800"}}\n',
    ],
    ids=lambda payload: repr(payload[:50]),
)
async def test_malformed_or_oversized_event_closes_only_its_connection(port, payload, caplog):
    assert await send_and_read_until_closed(port, payload) == b""
    (reply,) = await exchange_events(port, build_transcript("train times to vigo"))
    assert Intent.from_event(reply) == VIGO_INTENT
    assert not [record for record in caplog.records if record.exc_info]


async def test_incomplete_event_times_out(trains_model):
    async with run_service(trains_model, idle_seconds=0.01) as port:
        assert await send_and_read_until_closed(port, b'{"type": "transcript", "data_length": 100}\n{') == b""


@pytest.mark.parametrize(
    ("response_option", "expected_message"), [("Done.", "INTENT=TEXT"), ("dance=Done.", "'dance'")]
)
def test_cli_rejects_invalid_say_option(trains_model_path, response_option, expected_message):
    result = CliRunner().invoke(
        main, ["wyoming", str(trains_model_path), "--say", response_option], catch_exceptions=False
    )
    assert result.exit_code != 0 and expected_message in result.stderr


def test_documented_example_prints_documented_output(tmp_path, monkeypatch, capsys):
    sentences, commands, program, output = (
        doc_pages.join_code_blocks("docs/integrations/home-assistant.md", language)
        for language in ("yaml", "sh", "python", "text")
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sentences/en").mkdir(parents=True)
    (tmp_path / "sentences/en/lights.yaml").write_text(sentences)
    train_arguments, serve_arguments = (shlex.split(line)[1:] for line in commands.splitlines())
    training_result = CliRunner().invoke(main, train_arguments, catch_exceptions=False)
    assert training_result.exit_code == 0, training_result.stderr

    command = [sys.executable, "-m", "slu_stream", *serve_arguments, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as service:
        try:
            startup_line = service.stderr.readline()
            assert startup_line.startswith(f"listening on {LOOPBACK} port ")
            exec(program.replace("10500", startup_line.split()[-1]), {})
        finally:
            service.send_signal(signal.SIGINT)
        log = service.stderr.read()
    assert capsys.readouterr().out == output
    assert "HassTurnOff names no device, area or floor" in log and "lights" not in log
    assert service.returncode == 130


def test_cli_rejects_nan_min_confidence():
    result = CliRunner().invoke(main, ["wyoming", "absent.slu", "--min-confidence", "nan"])
    assert result.exit_code == 1 and "only numbers" in result.stderr


async def test_cli_reports_port_in_use(port, trains_model_path):
    arguments = ["wyoming", str(trains_model_path), "--port", str(port)]
    result = await asyncio.to_thread(CliRunner().invoke, main, arguments)
    assert result.exit_code == 1 and f"cannot listen on {LOOPBACK} port {port}" in result.stderr


def test_shutdown_with_open_connection_logs_nothing(trains_model, caplog):
    async def stop_with_open_connection():
        server = await IntentService(trains_model).start_server(LOOPBACK, 0)
        peer.connect(server.sockets[0].getsockname())
        peer.sendall(b'{"type": "ping"}\n')
        assert b"pong" in await asyncio.to_thread(peer.recv, 100)
        server.close()

    with socket.socket() as peer, asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(stop_with_open_connection())
    assert caplog.text == ""
