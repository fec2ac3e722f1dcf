"""Validation of handshakes and of the bind address."""

from urllib.parse import urlsplit

import pytest

from slu_stream.errors import SluError
from slu_stream.server import Settings, serve
from slu_stream.server.admission.access import resolve_bind_address
from tests.server import wire
from tests.server.wire import get_handshake_rejection


async def test_healthz_responds_over_http(url):
    assert await wire.send_http_get(url, "/healthz") == (200, "ok\n")


@pytest.mark.parametrize(
    ("target", "status", "cause"),
    [
        ("/", 404, "/v1/dialogues/ID"),
        ("/v2/dialogues/d", 404, "/v1/dialogues/ID"),
        ("/v1/dialogues/d/e", 404, "/v1/dialogues/ID"),
        ("/v1/dialogues/", 400, "1 to 128 characters"),
        ("/v1/dialogues/" + "d" * 129, 400, "1 to 128 characters"),
        ("/v1/dialogues/a%0Ab", 400, "control characters"),
        ("/v1/dialogues/%ff", 400, "UTF-8"),
        ("/v1/dialogues/d?result=all", 400, "unknown URL parameter 'result'"),
        ("/v1/dialogues/d?results=some", 400, "changes, all, finals, none"),
        ("/v1/dialogues/d?format=xml", 400, "msgpack, json"),
        ("/v1/dialogues/d?tags", 400, "0, 1"),
        ("/v1/dialogues/d?tags=1&tags=0", 400, "twice"),
        ("/v1/dialogues/d?alternatives=21", 400, "from 0 to 20"),
        ("/v1/dialogues/d?alternatives=-1", 400, "from 0 to 20"),
        ("/v1/dialogues/d?alternatives=", 400, "from 0 to 20"),
        ("/v1/dialogues/d?after=-1", 400, "a turn's number"),
        ("/v1/dialogues/d?token=secret", 400, "unknown URL parameter 'token'"),
        ("/v1/dialogues/d?model=buses", 404, "choose from trains"),
    ],
)
async def test_an_invalid_url_is_rejected_with_its_cause(url, target, status, cause):
    actual_status, body = await get_handshake_rejection(url + target)
    assert actual_status == status
    assert cause in body


@pytest.mark.parametrize("origin", ["https://example.com", "http://localhost:3000", "null"])
async def test_any_origin_is_rejected_by_default(url, origin):
    assert (await get_handshake_rejection(f"{url}/v1/dialogues/d", origin=origin))[0] == 403


async def test_compression_is_not_negotiated(peer_factory):
    peer = await peer_factory(compression="deflate")
    assert "Sec-WebSocket-Extensions" not in peer.socket.response.headers


async def test_a_dialogue_is_bound_to_one_model(trains_model):
    async with (
        serve({"a": trains_model, "b": trains_model}) as url,
        wire.connect_peer(url, "d?model=b") as peer,
    ):
        assert peer.ready["model"] == "b"
        assert await get_handshake_rejection(f"{url}/v1/dialogues/d?model=a") == (
            409,
            "this dialogue uses the model 'b'\n",
        )
        assert (await get_handshake_rejection(f"{url}/v1/dialogues/e"))[0] == 400


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "example.com"])
def test_a_non_loopback_address_needs_tokens(host):
    with pytest.raises(SluError, match="without tokens"):
        resolve_bind_address(host, Settings())
    assert resolve_bind_address(host, Settings(tokens=["secret"])) == host


async def test_a_port_in_use_is_reported(url, trains_model):
    with pytest.raises(SluError, match="in use"):
        async with serve({"trains": trains_model}, "localhost", urlsplit(url).port):
            pass
