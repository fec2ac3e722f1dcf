"""Tokens, origins, tenant isolation, TLS, and what the logs may contain."""

import asyncio
import logging
import ssl
import subprocess

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidMessage

from slu_stream.cli.serve import _create_tls_context
from slu_stream.errors import SluError
from slu_stream.server import Settings, serve
from tests.server import wire
from tests.server.wire import TO_MADRID, build_bearer_options
from tests.support import prerequisites


@pytest.mark.parametrize(
    "options",
    [{}, build_bearer_options("wrong"), build_bearer_options(""), {"subprotocols": ["bearer.wrong"]}],
)
async def test_an_invalid_token_gets_401_without_disclosing_model_names(worker_factory, options):
    worker = await worker_factory(tokens=["valid"])
    status, body = await wire.get_handshake_rejection(f"{worker.url}/v1/dialogues/d?model=buses", **options)
    assert status == 401
    assert "trains" not in body


@pytest.mark.parametrize("offers", [["slu.v1", "bearer.valid"], ["bearer.valid"]])
async def test_a_browser_needs_an_allowed_origin_and_sends_its_token_as_a_subprotocol(worker_factory, offers):
    worker = await worker_factory(tokens=["valid"], origins=["https://app.example.com"])
    peer = await worker.peer_factory(origin="https://app.example.com", subprotocols=offers)
    assert peer.socket.subprotocol == offers[0]
    url = f"{worker.url}/v1/dialogues/d"
    assert (await wire.get_handshake_rejection(url, origin="https://example.com", subprotocols=offers))[
        0
    ] == 403


async def test_dialogues_are_isolated_by_token(worker_factory):
    worker = await worker_factory(tokens=["ours", "theirs"])
    sender = await worker.peer_factory(**build_bearer_options("ours"))
    listener = await worker.peer_factory(subprotocols=["bearer.ours"])
    final = await sender.send_and_receive("final", 1, [TO_MADRID])
    other_tenant = await worker.peer_factory("d?after=0", **build_bearer_options("theirs"))
    assert (other_tenant.ready["next_turn"], await other_tenant.receive_pending()) == (1, [])
    await other_tenant.send_and_receive("final", 2, ["yes"])
    assert await listener.receive_pending() == [final]


@pytest.mark.parametrize("tokens", ["secret", [""], ["two words"]])
async def test_invalid_tokens_prevent_startup(worker_factory, tokens):
    with pytest.raises(SluError, match="token"):
        await worker_factory(tokens=tokens)


async def test_metrics_need_a_token_and_healthz_does_not(worker_factory):
    worker = await worker_factory(tokens=["valid"])
    assert (await wire.send_http_get(worker.url, "/healthz"))[0] == 200
    assert (await wire.send_http_get(worker.url, "/metrics"))[0] == 401
    assert (await wire.send_http_get(worker.url, "/metrics", "Authorization: Bearer valid"))[0] == 200


@pytest.mark.parametrize("log_transcripts", [False, True])
async def test_logs_omit_tokens_and_contain_speech_only_with_log_transcripts(
    worker_factory, caplog, log_transcripts
):
    caplog.set_level(logging.DEBUG)
    worker = await worker_factory(tokens=["s3cret"], log_transcripts=log_transcripts)
    await (await worker.peer_factory(**build_bearer_options("s3cret"))).send_and_receive(
        "final", 1, [TO_MADRID]
    )
    await wire.get_handshake_rejection(f"{worker.url}/v1/dialogues/d?token=s3cret")
    await wire.get_handshake_rejection(
        f"{worker.url}/v1/dialogues/d", additional_headers={"Sec-WebSocket-Protocol": "bearer.s3cret, ("}
    )
    server_records = [record for record in caplog.records if record.name != "websockets.client"]
    log_text = "".join(map(logging.Formatter().format, server_records))
    assert "joined" in log_text
    assert "s3cret" not in log_text
    assert ("madrid" in log_text) == log_transcripts


def test_tls_is_served_from_a_certificate_and_its_key(trains_model, tmp_path):
    prerequisites.require_program("openssl")
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)

    async def run_client():
        async with serve(
            {"trains": trains_model}, settings=Settings(tls=_create_tls_context(certificate, key))
        ) as url:
            async with wire.connect_peer(url, ssl=ssl.create_default_context(cafile=certificate)) as peer:
                assert (await peer.send_and_receive("final", 1, [TO_MADRID]))["text"] == TO_MADRID
            with pytest.raises((InvalidMessage, OSError)):
                await connect(f"{url.replace('wss:', 'ws:')}/v1/dialogues/d", proxy=None)

    asyncio.run(run_client())
