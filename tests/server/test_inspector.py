"""The inspector's server side: explanations on the wire, static files, and access control."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import pytest
from jsonschema import validate
from msgspec import to_builtins

from slu_protocol.schema import build_json_schema
from slu_stream.server.limits import MAX_EXPLAINED_BYTES, MAX_EXPLAINED_CHARACTERS
from slu_stream.stream import Stream
from tests.server import wire
from tests.server.wire import TO_MADRID, build_bearer_options, to_wire_result

NBEST = ["trains to mad rid", "trains to madrid"]
EXPLAIN_TARGET = "d?explain=1&results=all"
OVERVIEW_PATH = "inspector/overview.json"


async def fetch_inspector_path(worker, path="", **headers):
    async with aiohttp.request("GET", worker.inspector_url + path, headers=headers) as response:
        return response.status, response.headers, await response.text()


async def test_a_subscriber_gets_explanations_of_another_connections_messages(worker_factory, trains_model):
    worker = await worker_factory(inspect=True)
    subscriber = await worker.peer_factory(EXPLAIN_TARGET)
    sender = await worker.peer_factory("d?results=finals")
    steps = to_builtins(trains_model.explain(NBEST).without_result())

    await sender.send_message("partial", 1, NBEST)
    partial = await subscriber.receive_message()
    validate(partial, build_json_schema())
    assert (partial["final"], partial["explanation"]) == (False, steps)
    await sender.send_message("partial", 2, "yes")
    assert (await subscriber.receive_message())["explanation"] == steps, "the final of the superseded turn"
    await sender.send_message("final", 2, NBEST)
    assert (await sender.receive_pending())[-1] == to_wire_result(trains_model.parse(NBEST), 2)
    assert (await subscriber.receive_pending())[-1] == to_wire_result(
        trains_model.parse(NBEST), 2, explanation=steps
    )


async def test_each_segment_is_aligned_from_its_start_node(worker_factory):
    peer = await (await worker_factory(inspect=True)).peer_factory(EXPLAIN_TARGET)
    await peer.send_and_receive("segment", 1, ["the trains", "trains"], index=0)
    rows = (await peer.send_and_receive("final", 1, ["to madrid", "to"]))["explanation"]["alignment"]
    assert [(row["start"], row["words"]) for row in rows] == [
        (0, ["the", "trains"]),
        (0, [None, "trains"]),
        (2, ["to", "madrid"]),
        (2, ["to", None]),
    ]


async def test_no_explanation_is_computed_without_a_subscriber(worker_factory, monkeypatch):
    worker = await worker_factory(inspect=True)
    sender = await worker.peer_factory()
    async with wire.connect_peer(worker.url, EXPLAIN_TARGET):
        pass
    await wire.wait_until(lambda: wire.get_metric(worker, "connections") == 1)
    monkeypatch.delattr(Stream, "explain")
    assert (await sender.send_and_receive("final", 1, TO_MADRID))["type"] == "result"


async def test_a_long_turn_gets_a_result_without_an_explanation(worker_factory):
    peer = await (await worker_factory(inspect=True)).peer_factory(EXPLAIN_TARGET)
    half_limit_nbest = ["a", {"text": "a" * (MAX_EXPLAINED_CHARACTERS // 2 + 1)}]
    replies = [
        await peer.send_and_receive("segment", 1, half_limit_nbest, index=0),
        await peer.send_and_receive("partial", 1, half_limit_nbest),
        await peer.send_and_receive("final", 1),
        await peer.send_and_receive("final", 2, ["a" * 100] * (MAX_EXPLAINED_BYTES // 100)),
        await peer.send_and_receive("final", 3, half_limit_nbest),
    ]
    assert {reply["type"] for reply in replies} == {"result"}
    assert ["explanation" in reply for reply in replies] == [True, False, False, False, True]


async def test_a_rejected_final_changes_no_state(worker_factory):
    peer = await (await worker_factory(inspect=True)).peer_factory(EXPLAIN_TARGET)
    await peer.send_and_receive("partial", 2, "yes")
    assert (await peer.send_and_receive("final", 2, ["no"] * 1000))["code"] == "limit"
    assert (await peer.send_and_receive("final", 2))["explanation"]["alignment"][0]["words"] == ["yes"]


async def test_the_inspector_is_disabled_by_default(url):
    for path in ("/", "/inspector/main.js", "/inspector/client/dialogue.js", f"/{OVERVIEW_PATH}"):
        assert (await wire.send_http_get(url, path))[0] == 404
    assert await wire.get_handshake_rejection(f"{url}/v1/dialogues/{EXPLAIN_TARGET}") == (
        400,
        "explain=1 needs a server that was started with --inspect\n",
    )
    assert (await wire.get_handshake_rejection(f"{url}/v1/dialogues/d", origin=url.replace("ws", "http")))[
        0
    ] == 403


async def test_static_files_need_no_token_and_allow_only_same_origin_resources(worker_factory):
    worker = await worker_factory(inspect=True, tokens=["a"])
    status, headers, page = await fetch_inspector_path(worker)
    assert status == 200
    assert set(re.findall(r"'[^']*'|\S*[:*]\S*", headers["Content-Security-Policy"])) == {
        "'none'",
        "'self'",
        "'script'",
    }
    for path in re.findall(r'(?:href|src)="(.*?)"', page):
        assert (await fetch_inspector_path(worker, path))[0] == 200
    client_path = Path(__file__).parents[2] / "clients/javascript/dialogue.js"
    assert (await fetch_inspector_path(worker, "inspector/client/dialogue.js"))[2] == client_path.read_text(
        "utf-8"
    )
    assert (await wire.send_http_get(worker.url, "/inspector/../__init__.py", "Authorization: Bearer a"))[
        0
    ] == 404


async def test_the_overview_lists_only_the_tenants_dialogues(worker_factory):
    worker = await worker_factory(inspect=True, tokens=["a", "b"])
    await worker.peer_factory("mine", **build_bearer_options("a"))
    await worker.peer_factory("theirs", **build_bearer_options("b"))
    assert (await fetch_inspector_path(worker, OVERVIEW_PATH))[0] == 401
    assert json.loads((await fetch_inspector_path(worker, OVERVIEW_PATH, Authorization="Bearer a"))[2]) == {
        "models": ["trains"],
        "dialogues": [{"id": "mine", "model": "trains"}],
    }


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("127.0.0.1:{}", "http://127.0.0.1:{}", 200),
        ("LocalHost:{}", "http://localhost:{}", 200),
        ("[::1]:{}", "http://[::1]:{}", 200),
        ("listed.example", "https://listed.example", 200),
        ("listed.example", None, 200),
        ("127.0.0.1:{}", "http://127.0.0.1:1", 403),
        ("127.0.0.1:{}", "https://127.0.0.1:{}", 403),
        ("127.0.0.1:{}", "null", 403),
        ("rebound.example:{}", "http://rebound.example:{}", 403),
        ("rebound.example:{}", None, 403),
        ("127.0.0.1.rebound.example:{}", "http://127.0.0.1.rebound.example:{}", 403),
    ],
)
async def test_origin_and_host_checks_prevent_dns_rebinding(worker_factory, host, origin, status):
    worker = await worker_factory(inspect=True, origins=["https://listed.example"])
    port = urlsplit(worker.url).port
    headers = {"Host": host.format(port)} | ({"Origin": origin.format(port)} if origin else {})
    assert (await fetch_inspector_path(worker, OVERVIEW_PATH, **headers))[0] == status
    if origin:  # /metrics has the same origin check as a dialogue.
        assert (await fetch_inspector_path(worker, "metrics", **headers))[0] == status


async def test_vacant_dialogues_do_not_count_towards_the_overview_limit(worker_factory, monkeypatch):
    monkeypatch.setattr("slu_stream.server.inspector._MAX_OVERVIEW_DIALOGUES", 1)
    worker = await worker_factory(inspect=True)
    await worker.peer_factory("live")
    await (await worker.peer_factory("ended")).socket.close()
    await wire.wait_until(lambda: wire.get_metric(worker, "connections") == 1)
    assert json.loads((await fetch_inspector_path(worker, OVERVIEW_PATH))[2])["dialogues"] == [
        {"id": "live", "model": "trains"}
    ]
