"""A minimal client written from the protocol specification, shared test helpers, and sample utterances."""

import asyncio
import json
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import msgspec
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

TIMEOUT_SECONDS = 20  # After this long, a test fails instead of hanging.

TO_MADRID = "what time are the trains to madrid"
TO_VALENCIA = "how much is a ticket to valencia"
PARTLY_UNDERSTOOD = "😀 train times to seville, and water my orchids"


class Peer:
    """One websocket connection. `ready` is the `ready` message that it received."""

    def __init__(self, socket):
        self.socket = socket
        self.ready = None

    async def send_message(self, type, turn=None, nbest=None, **fields):
        common_fields = {"type": type, "turn": turn, "nbest": nbest}
        await self.socket.send(
            msgspec.msgpack.encode(
                {key: value for key, value in common_fields.items() if value is not None} | fields
            )
        )

    async def receive_message(self):
        payload = await asyncio.wait_for(self.socket.recv(), TIMEOUT_SECONDS)
        return json.loads(payload) if isinstance(payload, str) else msgspec.msgpack.decode(payload)

    async def send_and_receive(self, *arguments, **fields):
        await self.send_message(*arguments, **fields)
        return await self.receive_message()

    async def receive_pending(self):
        """Return all pending messages. The reply to an empty context marks their end."""
        await self.send_message("context")
        messages = []
        while (message := await self.receive_message())["type"] != "context_set":
            messages.append(message)
        return messages


@asynccontextmanager
async def connect_peer(server_url, target="d", **options):
    """Yield a `Peer` for `target`, which is a dialogue id with an optional query string."""
    async with connect(f"{server_url}/v1/dialogues/{target}", proxy=None, **options) as socket:
        peer = Peer(socket)
        peer.ready = await peer.receive_message()
        yield peer


async def get_handshake_rejection(url, **options):
    """Return the status and the body with which the server rejects a handshake."""
    with pytest.raises(InvalidStatus) as raised:
        await connect(url, proxy=None, **options)
    return raised.value.response.status_code, raised.value.response.body.decode()


async def send_http_get(url, path, *headers):
    """Return the status and the body of the response. `path` and `headers` are sent verbatim."""
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
    writer.write("\r\n".join([f"GET {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode())
    response_head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
    writer.close()
    return int(response_head.split()[1]), body


async def wait_until(condition):
    """Poll `condition()` until it is true. Fail the test after `TIMEOUT_SECONDS`."""
    for _ in range(TIMEOUT_SECONDS * 100):
        if condition():
            return
        await asyncio.sleep(0.01)
    pytest.fail(f"the condition was still false after {TIMEOUT_SECONDS} seconds")


def get_metric(worker, name, **labels):
    """Return the value of the sample `slu_<name>`, or 0 if it is absent."""
    return worker.metrics.registry.get_sample_value(f"slu_{name}", labels) or 0


def build_bearer_options(token):
    """Return the `connect` options that send `token` in an `Authorization` header."""
    return {"additional_headers": {"Authorization": f"Bearer {token}"}}


def to_wire_result(result, turn, **extra):
    """Return the `result` message expected for a library result: a final, unless `extra` overrides that."""
    return json.loads(
        json.dumps({"type": "result", "turn": turn, "final": True, **result.to_dict(), **extra})
    )
