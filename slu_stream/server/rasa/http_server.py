"""The Rasa port's HTTP server: aiohttp's low-level server under the worker's limits and timeouts.

aiohttp parses requests and writes responses. This module adds what aiohttp lacks: a connection limit, a
deadline for each request and each response, and JSON errors that never quote a header.

Invariants: an open connection has a deadline, except while its complete request is being processed. Every
error response closes its connection.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from http import HTTPStatus
from typing import NamedTuple, cast, override

import msgspec
from aiohttp import HttpVersion11, StreamReader, web
from aiohttp.http import HttpProcessingError
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeaderValue

from slu_stream.server.admission.connection_options import AdmissionError
from slu_stream.server.error_reporting import describe_error, record_refused_request
from slu_stream.server.limits import LISTEN_BACKLOG, MAX_FRAGMENTS, MAX_MESSAGE_BYTES
from slu_stream.server.listening import translate_bind_errors
from slu_stream.server.logs import aiohttp_logger
from slu_stream.server.sessions.registry import SessionRegistry
from slu_stream.server.sessions.session import Services

# The token is in the body, so bodies are read before authentication. To bound memory, only a few that are
# larger than `_SMALL_BODY_BYTES` are read at a time.
_SMALL_BODY_BYTES = 16 * 2**10
_MAX_CONCURRENT_LARGE_BODIES = 32
# How long a rejected connection stays open, so that its peer can receive the error response.
_LINGER_SECONDS = 1.0
_STATUS_BY_ERROR_CODE = {
    "limit": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "internal": HTTPStatus.INTERNAL_SERVER_ERROR,
}
_HEADERS_BY_STATUS = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.METHOD_NOT_ALLOWED: {"Allow": "POST"},
}


class HttpRequest(NamedTuple):
    """A complete request. `path` is percent-encoded, and has no query string."""

    method: str
    path: str
    headers: Headers
    body: bytes


class HttpServer:
    """Responds to each request with the JSON of `handler`'s result, or of the error that it raises."""

    def __init__(
        self,
        handler: Callable[[HttpRequest], Awaitable[object]],
        registry: SessionRegistry,
        services: Services,
    ) -> None:
        self._handler = handler
        self._registry = registry
        self._services = services
        self._large_body_semaphore = asyncio.Semaphore(_MAX_CONCURRENT_LARGE_BODIES)
        self._connections: set[_HttpConnection] = set()
        self._aiohttp_server = web.Server(self._handle_request, handler_cancellation=True)

    @property
    def is_busy(self) -> bool:
        """Whether any request is in flight."""
        return any(connection.has_request_in_flight for connection in self._connections)

    @asynccontextmanager
    async def open_port(self, host: str, port: int) -> AsyncIterator[asyncio.Server]:
        """Listen on `host` and `port`. On exit, abort every connection and cancel its request."""
        settings = self._services.settings
        with translate_bind_errors(host, port):
            server = await asyncio.get_running_loop().create_server(
                lambda: _HttpConnection(
                    self._aiohttp_server, self._connections, self._registry, self._services
                ),
                host,
                port,
                ssl=settings.tls,
                ssl_handshake_timeout=settings.write_seconds if settings.tls else None,
                backlog=LISTEN_BACKLOG,
            )
        try:
            yield server
        finally:
            server.close()
            server.abort_clients()
            await server.wait_closed()
            await self._aiohttp_server.shutdown(_LINGER_SECONDS)

    async def _handle_request(self, request: web.BaseRequest) -> web.Response:
        """Admit, read and process one request. aiohttp passes any exception to `handle_error`."""
        connection = cast(_HttpConnection, request.protocol)
        connection.has_request_in_flight = True
        if connection.exceeds_connection_limit:
            raise AdmissionError(HTTPStatus.SERVICE_UNAVAILABLE, "the server has too many connections")
        self._registry.validate_not_draining()
        headers = Headers(
            (name.decode(), value.decode("ascii", "backslashreplace")) for name, value in request.raw_headers
        )
        _validate_body_size(request.content_length or 0)
        await _send_continue_if_expected(request)
        body = await self._read_body(request.content)
        connection.cancel_deadline()
        content = await self._handler(HttpRequest(request.method, request.rel_url.raw_path, headers, body))
        return _build_json_response(HTTPStatus.OK, content)

    async def _read_body(self, reader: StreamReader) -> bytes:
        """Return the body, or raise `AdmissionError` if it has too many bytes or too many chunks."""
        body = bytearray()
        async with AsyncExitStack() as stack:
            for _ in range(MAX_FRAGMENTS):
                if reader.at_eof():
                    return bytes(body)
                chunk, _ends_http_chunk = await reader.readchunk()
                if len(body) <= _SMALL_BODY_BYTES < len(body) + len(chunk):
                    await stack.enter_async_context(self._large_body_semaphore)
                body += chunk
                _validate_body_size(len(body))
        raise AdmissionError(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a body must have fewer than {MAX_FRAGMENTS:,} chunks"
        )


class _HttpConnection(web.RequestHandler):
    """aiohttp's protocol for one connection, with deadlines and JSON errors.

    One deadline covers the idle time before a request, its head and its body; incoming bytes do not extend
    it. A second covers writing the response. The connection is in `open_connections` while it is open.
    """

    def __init__(
        self,
        aiohttp_server: web.Server,
        open_connections: set[_HttpConnection],
        registry: SessionRegistry,
        services: Services,
    ) -> None:
        super().__init__(
            aiohttp_server,
            loop=asyncio.get_running_loop(),
            logger=aiohttp_logger,
            access_log=None,  # type: ignore[arg-type]  # It would log query strings, which may hold a token.
            auto_decompress=False,
            read_bufsize=_SMALL_BODY_BYTES,
            lingering_time=0,  # aiohttp does not linger after malformed HTTP; `_discard_input` does.
        )
        self.has_request_in_flight = False
        """Whether a request's head has been received, and its response has not been written."""
        self.exceeds_connection_limit = False
        self._open_connections = open_connections
        self._registry = registry
        self._settings = services.settings
        self._metrics = services.metrics
        self._deadline_timer: asyncio.TimerHandle | None = None

    @override
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        # aiohttp clears `self.transport` when it starts to close it, but a stalled close must be aborted too.
        self._abort_transport = cast(asyncio.Transport, transport).abort
        self._open_connections.add(self)
        connection_count = self._registry.connection_count + len(self._open_connections)
        self.exceeds_connection_limit = connection_count > self._settings.max_connections
        timeout = _LINGER_SECONDS if self.exceeds_connection_limit else self._settings.write_seconds
        self._set_deadline(timeout, self._abort_transport)
        super().connection_made(transport)

    @override
    def connection_lost(self, exc: BaseException | None) -> None:
        self._open_connections.discard(self)
        self.cancel_deadline()
        super().connection_lost(exc)

    @override
    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.Response:
        """Return a JSON error in Rasa's format. aiohttp's version would log and echo a malformed header."""
        if isinstance(exc, ConnectionError):
            raise exc  # aiohttp treats it as a disconnection.
        # aiohttp omits `exc` only if the handler raised `TimeoutError`.
        error_status, error_message = _classify_error(exc if isinstance(exc, Exception) else TimeoutError())
        record_refused_request(error_status, self.peername, self._metrics)
        content = {
            "status": "failure",
            "reason": error_status.phrase,
            "message": error_message,
            "code": error_status.value,
        }
        response = _build_json_response(error_status, content)
        response.force_close()
        return response

    @override
    async def finish_response(
        self, request: web.BaseRequest, resp: web.StreamResponse, start_time: float | None
    ) -> tuple[web.StreamResponse, bool]:
        """Write the response under its deadline, then start the deadline of the next request."""
        self._set_deadline(self._settings.write_seconds, self._abort_stalled_reader)
        outcome = await super().finish_response(request, resp, start_time)
        self.has_request_in_flight = False
        self._set_deadline(self._settings.write_seconds, self._abort_transport)
        if resp.status != HTTPStatus.OK:
            await self._discard_input()
        return outcome

    def cancel_deadline(self) -> None:
        if self._deadline_timer:
            self._deadline_timer.cancel()
            self._deadline_timer = None

    def _set_deadline(self, timeout: float, on_expiry: Callable[[], None]) -> None:
        """Replace the current deadline with one in `timeout` seconds."""
        self.cancel_deadline()
        if self in self._open_connections:
            self._deadline_timer = asyncio.get_running_loop().call_later(timeout, on_expiry)

    def _abort_stalled_reader(self) -> None:
        self._metrics.stalled_readers.inc()
        self._abort_transport()

    async def _discard_input(self) -> None:
        """Discard input until the peer disconnects, which cancels this, or for `_LINGER_SECONDS`.

        Closing a socket with unread input resets the connection, and the peer would lose the response.
        """
        self.close()  # aiohttp now drops input without parsing it.
        if transport := self.transport:
            transport.resume_reading()
            if transport.can_write_eof():
                with suppress(OSError):  # The peer may have disconnected.
                    transport.write_eof()
            await asyncio.sleep(_LINGER_SECONDS)


async def _send_continue_if_expected(request: web.BaseRequest) -> None:
    """Respond to `Expect: 100-continue`, which aiohttp's low-level server leaves to the handler."""
    if request.version == HttpVersion11 and request.headers.get("Expect", "").lower() == "100-continue":
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")


def _validate_body_size(byte_count: int) -> None:
    if byte_count > MAX_MESSAGE_BYTES:
        raise AdmissionError(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a body has at most {MAX_MESSAGE_BYTES:,} bytes"
        )


def _classify_error(error: Exception) -> tuple[HTTPStatus, str]:
    """Return the status and the message that the client gets for `error`."""
    match error:
        case AdmissionError():
            return error.status, str(error)
        case HttpProcessingError() | web.RequestPayloadError() | InvalidHeaderValue():
            # The exception's text may quote a header, and so a token.
            return HTTPStatus.BAD_REQUEST, "the request is not well-formed HTTP"
    code, message = describe_error(error)
    return _STATUS_BY_ERROR_CODE.get(code, HTTPStatus.BAD_REQUEST), message


def _build_json_response(status: HTTPStatus, content: object) -> web.Response:
    # aiohttp's default `Server` header would disclose its version and Python's.
    headers = {"Server": "slu-stream"} | _HEADERS_BY_STATUS.get(status, {})
    body = msgspec.json.encode(content)
    return web.Response(status=status.value, body=body, content_type="application/json", headers=headers)
