"""The Rasa port. Requests are made as Rasa makes them: with aiohttp, and with the token in the body."""

import asyncio
import gzip
import json
import logging
import re
import ssl
import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import aiohttp
import pytest
import trustme
import yaml

from slu_protocol import Frame, Result, Slot
from slu_stream.errors import SluError
from slu_stream.server import Settings, Worker
from slu_stream.server.limits import MAX_MESSAGE_BYTES
from slu_stream.server.rasa import endpoint, http_server
from slu_stream.server.rasa.parse_data import build_parse_data
from tests.server.wire import TIMEOUT_SECONDS, TO_MADRID, get_metric, wait_until
from tests.support import doc_pages

DOC_PAGE = "docs/integrations/rasa.md"
BODY = json.dumps({"text": TO_MADRID}).encode()
HEAD = b"POST /model/parse HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % len(BODY)
CHUNKED_HEAD = b"POST /model/parse HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n"


async def post_text(url, text=TO_MADRID, token=None, **options):
    body = {"token": token, "text": text, "message_id": "sender-1"}
    async with (
        aiohttp.ClientSession() as session,
        session.post(f"{url}/model/parse", json=body, **options) as response,
    ):
        return response.status, await response.json()


@asynccontextmanager
async def open_raw_connection(worker, request_bytes):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(worker.rasa_url).port)
    writer.write(request_bytes)
    try:
        yield reader, writer
    finally:
        writer.close()


async def read_statuses(reader):
    """Return the status of each response until the server closes the connection."""
    return list(
        map(int, re.findall(rb"HTTP/1\.[01] (\d+)", await asyncio.wait_for(reader.read(), TIMEOUT_SECONDS)))
    )


def build_stub_parse_data(*frames, **result_fields):
    """Return the parse data from a stub model that yields `frames`."""
    model = SimpleNamespace(parse=lambda text, **_: Result(text, list(frames), [], **result_fields))
    return build_parse_data(model, "some words")


def strip_confidences(content):
    return re.sub(r'("confidence\w*": )[\d.]+', r"\1", json.dumps(content, sort_keys=True))


async def test_the_documented_example_matches_the_response(worker_factory):
    nlu = yaml.safe_load(doc_pages.join_code_blocks(DOC_PAGE, "yaml"))["nlu"]
    assert f"--rasa-port {urlsplit(nlu['url']).port} --token {nlu['token']}" in doc_pages.join_code_blocks(
        DOC_PAGE, "sh"
    )
    worker = await worker_factory(rasa_port=0, tokens=[nlu["token"]])
    documented_request = json.loads(re.search(r"-d '(.*)'", doc_pages.join_code_blocks(DOC_PAGE, "sh"))[1])
    documented_response = json.loads(doc_pages.join_code_blocks(DOC_PAGE, "json"))
    status, content = await post_text(worker.rasa_url, **documented_request)
    del content["intent_ranking"][1:], documented_response["intent_ranking"][1:]
    assert (status, strip_confidences(content)) == (200, strip_confidences(documented_response))
    assert get_metric(worker, "rasa_parses_total") == 1


def test_no_intent_maps_to_the_fallback_intent(trains_model):
    content = build_parse_data(trains_model, "")
    assert (content["text"], content["entities"]) == ("", [])
    assert content["intent"] == {"name": "nlu_fallback", "confidence": 1.0}
    ranking = build_stub_parse_data(alternatives=[Frame("price", [Slot("a", 1)], 0.2)])["intent_ranking"]
    assert [intent["name"] for intent in ranking] == ["nlu_fallback", "price"]


def test_slots_with_a_value_become_entities():
    slots = [
        Slot("city:to", "Madrid", "madrid", 3, 9, 0.9),
        Slot("class", "second"),
        Slot("day", None, "someday", 10, 17),
        Slot("requested"),
        Slot("amount", 12, unit="EUR"),
    ]
    entities = build_stub_parse_data(Frame(None, slots))["entities"]
    assert {entity.pop("extractor") for entity in entities} == {"slu-stream"}
    assert entities == [
        {"entity": "city", "role": "to", "value": "Madrid", "start": 3, "end": 9, "confidence_entity": 0.9},
        {"entity": "class", "value": "second"},
        {"entity": "amount", "value": 12, "additional_info": {"unit": "EUR"}},
    ]


def test_a_retrieval_intent_is_in_the_response_selector():
    content = build_stub_parse_data(Frame("faq/hours", [], 0.8), alternatives=[Frame("faq/fees", [], 0.1)])
    assert content["intent_ranking"] == [content["intent"]] == [{"name": "faq", "confidence": 0.8}]
    assert content["response_selector"]["all_retrieval_intents"] == ["faq"]
    assert content["response_selector"]["faq"]["response"] == {
        "intent_response_key": "faq/hours",
        "utter_action": "utter_faq/hours",
        "confidence": 0.8,
    }


def test_no_intent_confidence_exceeds_that_of_the_result():
    content = build_stub_parse_data(
        Frame("price", [], 0.7),
        Frame("faq/hours", [], 0.9),
        alternatives=[Frame("book", [], 0.1)],
        confidence=0.4,
    )
    ranking = [(intent["name"], intent["confidence"]) for intent in content["intent_ranking"]]
    assert ranking == [("faq", 0.4), ("price", 0.4), ("book", 0.1)]
    assert content["response_selector"]["faq"]["response"]["confidence"] == 0.4


def test_the_highest_confidence_frame_gives_the_intent_and_all_frames_give_entities():
    shared_slot = Slot("city", "Madrid", "madrid", 0, 6)
    content = build_stub_parse_data(
        Frame("price", [shared_slot], 0.7), Frame("timetable", [shared_slot, Slot("day", 1)], 0.9)
    )
    assert [intent["name"] for intent in content["intent_ranking"]] == ["timetable", "price"]
    assert [entity["entity"] for entity in content["entities"]] == ["city", "day"]


@pytest.mark.parametrize(
    ("payload", "intent", "entities"),
    [
        ("/restart", {"name": "restart", "confidence": 1}, []),
        ('/buy@0.5{"item": ["tea", 2]}', {"name": "buy", "confidence": 0.5}, [("item", "tea"), ("item", 2)]),
        ("/buy{oops}", {"name": "buy", "confidence": 1}, []),
    ],
)
def test_a_button_payload_is_parsed_without_the_model(payload, intent, entities):
    content = build_parse_data(None, payload)
    assert (content["intent"], [(entity["entity"], entity["value"]) for entity in content["entities"]]) == (
        intent,
        entities,
    )


async def test_tokens_and_origins_are_checked_and_logs_omit_tokens_and_text(worker_factory, caplog):
    caplog.set_level(logging.DEBUG, "slu_stream.server")
    worker = await worker_factory(rasa_port=0, tokens=["s3cret"])
    url = worker.rasa_url
    assert (await post_text(url, token="s3cret"))[0] == 200
    assert (await post_text(url, headers={"Authorization": "Bearer s3cret"}))[0] == 200
    assert (await post_text(url, token="wrong"))[1]["code"] == 401
    assert (await post_text(url, params={"token": "s3cret"}))[0] == 401
    assert (await post_text(url, token="s3cret", headers={"Origin": "https://other.example"}))[0] == 403
    assert get_metric(worker, "refused_requests_total", status="401") == 2
    assert "request_refused" in caplog.text
    assert not re.search("s3cret|madrid", caplog.text)


async def test_the_port_serves_tls(worker_factory):
    authority = trustme.CA()
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.issue_cert("127.0.0.1").configure_cert(server)
    authority.configure_trust(client)
    url = (await worker_factory(rasa_port=0, tls=server)).rasa_url
    assert url.startswith("https://")
    assert [(await post_text(url, text, ssl=client))[0] for text in ("yes", None)] == [200, 400]


async def test_the_path_selects_a_model_and_follows_replace_model(trains_model):
    async with Worker({"en": trains_model, "es": trains_model}, settings=Settings(rasa_port=0)) as worker:
        url = worker.rasa_url
        assert [(await post_text(url + name))[0] for name in ("", "/en", "/fr")] == [400, 200, 404]
        worker.replace_model(
            "es", SimpleNamespace(parse=lambda text, **_: Result(text, [Frame("new", [])], []))
        )
        assert (await post_text(f"{url}/es"))[1]["intent"]["name"] == "new"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("yes " * 1500, 200),
        ("yes " * 2001, 413),
        ("/" + "a" * 200_000, 413),
        ("a" * MAX_MESSAGE_BYTES, 413),
        (7, 400),
    ],
    ids=["long", "words", "characters", "bytes", "number"],
)
async def test_texts_are_checked_for_size_and_type(worker_factory, text, status):
    assert (await post_text((await worker_factory(rasa_port=0)).rasa_url, text))[0] == status


@pytest.mark.parametrize(
    ("request_bytes", "expected"),
    [
        (HEAD + BODY + b"GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n", [200, 200]),
        (
            HEAD.replace(b"Host: x", b"Host: \xff\r\nExpect: 100-continue\r\nConnection: close") + BODY,
            [100, 200],
        ),
        (b"HEAD /model/parse HTTP/1.1\r\nHost: x\r\n\r\n", [405]),
        (b"GET / HTTP/1.0\r\n\r\n", [404]),
        (HEAD + b"\xff" * len(BODY), [400]),
        (b"hello\r\n\r\n", [400]),
        (b"GET / HTTP/1.1\r\nHost: " + b"x" * 100_000, [400]),
        (b"POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n" + b"1\r\na\r\n" * 5000, [413]),
    ],
    ids=["keep-alive", "continue", "method", "path", "not JSON", "not HTTP", "long head", "too many chunks"],
)
async def test_raw_requests_get_the_expected_statuses(worker_factory, request_bytes, expected):
    async with open_raw_connection(await worker_factory(rasa_port=0), request_bytes) as (reader, _):
        assert await read_statuses(reader) == expected


async def test_a_chunked_body_is_accepted_up_to_the_size_limit(worker_factory):
    worker = await worker_factory(rasa_port=0)
    head = CHUNKED_HEAD.replace(b"Host: x", b"Host: x\r\nConnection: close")
    for size, expected in [(MAX_MESSAGE_BYTES, 200), (MAX_MESSAGE_BYTES + 1, 413)]:
        async with open_raw_connection(
            worker, head + b"%x\r\n%s\r\n0\r\n\r\n" % (size, BODY.ljust(size))
        ) as (reader, _):
            assert await read_statuses(reader) == [expected]


async def test_a_compressed_body_is_not_decompressed(worker_factory):
    url = f"{(await worker_factory(rasa_port=0)).rasa_url}/model/parse"
    headers = {"Content-Encoding": "gzip"}
    async with aiohttp.request("POST", url, data=gzip.compress(BODY), headers=headers) as response:
        assert response.status == 400


async def test_malformed_http_gets_a_json_error_and_is_neither_logged_nor_echoed(worker_factory, caplog):
    caplog.set_level(logging.DEBUG)
    worker = await worker_factory(rasa_port=0, tokens=["s3cret"])
    assert (await post_text(worker.rasa_url, params={"token": "s3cret"}))[0] == 401
    # The trailing megabytes are unread when the response is sent, and must not cause a connection reset.
    request = b"GET / HTTP/1.1\r\nAuthorization: Bearer s3cret\x01\r\n\r\n" + b"a" * MAX_MESSAGE_BYTES
    async with open_raw_connection(worker, request) as (reader, _):
        response = await asyncio.wait_for(reader.read(), TIMEOUT_SECONDS)
    assert json.loads(response.partition(b"\r\n\r\n")[2]) == {
        "status": "failure",
        "reason": "Bad Request",
        "message": "the request is not well-formed HTTP",
        "code": 400,
    }
    assert get_metric(worker, "refused_requests_total", status="400") == 1
    assert "s3cret" not in caplog.text + response.decode()


async def test_an_internal_error_returns_500_without_logging_the_text(worker_factory, caplog):
    def raise_error(text, **_):
        raise RuntimeError(text)

    caplog.set_level(logging.DEBUG)
    worker = await worker_factory(rasa_port=0)
    worker.replace_model("trains", SimpleNamespace(parse=raise_error))
    status, error = await post_text(worker.rasa_url)
    assert status == error["code"] == 500
    assert "RuntimeError" in caplog.text
    assert "madrid" not in caplog.text + error["message"]


async def test_an_idle_keep_alive_connection_is_closed(worker_factory):
    async with open_raw_connection(await worker_factory(rasa_port=0, write_seconds=0.5), HEAD + BODY) as (
        reader,
        _,
    ):
        assert await read_statuses(reader) == [200]


async def test_incoming_bytes_do_not_extend_the_request_deadline(worker_factory):
    async with open_raw_connection(await worker_factory(rasa_port=0, write_seconds=0.2), CHUNKED_HEAD) as (
        reader,
        writer,
    ):

        def send_chunk_unless_closed():
            if reader.at_eof() or reader.exception():
                return True
            writer.write(b"1\r\n \r\n")
            return False

        await wait_until(send_chunk_unless_closed)


async def test_processing_time_does_not_count_towards_the_deadline(worker_factory, monkeypatch):
    monkeypatch.setattr(endpoint.TokenBucket, "get_delay_seconds", lambda _: 0.7)
    assert (await post_text((await worker_factory(rasa_port=0, write_seconds=0.5)).rasa_url))[0] == 200


async def test_an_idle_connection_over_the_limit_is_closed_early(worker_factory, monkeypatch):
    monkeypatch.setattr(http_server, "_LINGER_SECONDS", 0.05)
    worker = await worker_factory(rasa_port=0, max_connections=1, write_seconds=3600)
    await worker.peer_factory()
    async with open_raw_connection(worker, b"") as (reader, _):
        assert await read_statuses(reader) == []


async def test_shutdown_aborts_a_request_in_flight(trains_model):
    tasks_before = asyncio.all_tasks()
    worker = await Worker({"trains": trains_model}, settings=Settings(rasa_port=0)).__aenter__()
    async with open_raw_connection(worker, HEAD.replace(b"Host: x", b"Host: x\r\nExpect: 100-continue")) as (
        reader,
        _,
    ):
        assert b"100" in await reader.readline()
        await worker.__aexit__(None, None, None)
        assert await read_statuses(reader) == []
    await wait_until(lambda: asyncio.all_tasks() <= tasks_before)


@pytest.mark.parametrize("request_bytes", [b"", HEAD[:20], HEAD + BODY[:5]])
async def test_an_incomplete_request_times_out(worker_factory, request_bytes):
    async with open_raw_connection(await worker_factory(rasa_port=0, write_seconds=0.05), request_bytes) as (
        reader,
        _,
    ):
        assert await read_statuses(reader) == []


async def test_a_stalled_reader_is_disconnected(worker_factory):
    worker = await worker_factory(rasa_port=0, write_seconds=0.1, rate=1e9)
    body = json.dumps({"text": "/" + "a" * 190_000}).encode()
    async with open_raw_connection(worker, (HEAD.replace(b"%d" % len(BODY), b"%d" % len(body)) + body) * 40):
        await wait_until(lambda: get_metric(worker, "stalled_readers_total") == 1)


async def test_websockets_count_towards_max_connections(worker_factory):
    worker = await worker_factory(rasa_port=0, max_connections=2)
    await worker.peer_factory()
    async with open_raw_connection(worker, HEAD + BODY) as (reader, _):
        assert b"200" in await reader.readline()
        assert (await post_text(worker.rasa_url))[0] == 503


async def test_the_rate_limit_applies_per_token(worker_factory, monkeypatch):
    was_delayed = []

    async def record_delay(seconds):
        was_delayed.append(seconds > 0)

    monkeypatch.setattr(endpoint, "asyncio", SimpleNamespace(sleep=record_delay))
    monkeypatch.setattr(
        "slu_stream.server.sessions.scheduler.time", SimpleNamespace(monotonic=lambda: 1000.0)
    )
    url = (await worker_factory(rasa_port=0, rate=1, tokens=["a", "b"])).rasa_url
    assert [(await post_text(url, token=token))[0] for token in "aab"] == [200] * 3
    assert was_delayed == [False, True, False]


async def test_a_drain_waits_for_a_request_in_flight_and_rejects_new_ones(worker_factory):
    worker = await worker_factory(rasa_port=0)
    head = HEAD.replace(b"Host: x", b"Host: x\r\nExpect: 100-continue\r\nConnection: close")
    async with open_raw_connection(worker, head) as (reader, writer):
        assert b"100" in await reader.readline()
        drain_task = asyncio.create_task(worker.drain())
        assert (await post_text(worker.rasa_url))[0] == 503
        assert not drain_task.done()
        writer.write(BODY)
        assert await read_statuses(reader) == [200]
    await drain_task


async def test_a_port_in_use_and_a_missing_extra_are_reported(worker_factory, monkeypatch):
    port = urlsplit((await worker_factory(rasa_port=0)).rasa_url).port
    with pytest.raises(SluError, match=f"cannot listen on 127.0.0.1 port {port}"):
        await worker_factory(rasa_port=port)
    monkeypatch.setitem(sys.modules, "slu_stream.server.rasa.http_server", None)
    with pytest.raises(SluError, match="extra 'rasa'"):
        await worker_factory(rasa_port=0)
