"""The websocket server: serves the HTTP routes, admits connections and passes messages to sessions."""

import asyncio
import logging
import socket
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.asyncio import server as websockets
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from slu_stream.server.admission.access import AccessControl, select_subprotocol
from slu_stream.server.admission.connection_options import (
    AdmissionError,
    ConnectionOptions,
    parse_connection_options,
)
from slu_stream.server.error_reporting import record_refused_request
from slu_stream.server.inspector import Inspector
from slu_stream.server.limits import LISTEN_BACKLOG, MAX_MESSAGE_BYTES
from slu_stream.server.listening import translate_bind_errors
from slu_stream.server.logs import log_event, websockets_logger
from slu_stream.server.metrics import Metrics
from slu_stream.server.sessions.participant import Participant
from slu_stream.server.sessions.registry import SessionRegistry
from slu_stream.server.sessions.session import DialogueSession
from slu_stream.server.settings import Settings
from slu_stream.server.websocket.fast_path import FastPathConnection
from slu_stream.server.websocket.transport import WebSocketTransport

_CLOSE_TIMEOUT_SECONDS = 2.0
_MESSAGES_BETWEEN_YIELDS = 16
_MAX_QUEUED_FRAMES = 4
# All frames of one read are parsed without yielding, and asyncio's default of 256 KiB can hold thousands.
_MAX_READ_BYTES = 16 * 2**10


class WebSocketServer:
    """Connects a websockets server to the session registry."""

    def __init__(self, registry: SessionRegistry, settings: Settings, metrics: Metrics) -> None:
        self._registry = registry
        self._settings = settings
        self._metrics = metrics
        self._access_control = AccessControl(settings)
        self._inspector = Inspector(registry, self._access_control) if settings.inspect else None

    async def open_port(self, host: str, port: int) -> websockets.Server:
        with translate_bind_errors(host, port):
            return await websockets.serve(
                self._handle_connection,
                host,
                port,
                create_connection=FastPathConnection,
                ssl=self._settings.tls,
                backlog=LISTEN_BACKLOG,
                process_request=self._process_request,
                select_subprotocol=lambda _, offered: select_subprotocol(offered),
                compression=None,
                max_size=MAX_MESSAGE_BYTES,
                max_queue=_MAX_QUEUED_FRAMES,
                ping_interval=None,  # A sender that never reads answers no pings.
                close_timeout=_CLOSE_TIMEOUT_SECONDS,
                server_header=None,
                logger=websockets_logger,
            )

    async def close_port(self, server: websockets.Server) -> None:
        """Close all connections, abort those that do not close in time, and stop every scheduler."""
        server.close()
        # The close timeout of websockets does not fire if the peer has stopped reading.
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), _CLOSE_TIMEOUT_SECONDS)
        server.server.abort_clients()
        for session in self._registry.sessions.values():
            session.scheduler.stop_processing()
        await server.wait_closed()

    def _process_request(self, connection: ServerConnection, request: Request) -> Response | None:
        """Return an HTTP response, or None to continue with the websocket handshake."""
        try:
            match request.path.partition("?")[0]:
                case "/healthz":
                    self._registry.validate_not_draining()
                    return connection.respond(HTTPStatus.OK, "ok\n")
                case "/metrics":
                    self._access_control.authenticate_request(request.headers)
                    return self._build_metrics_response(connection)
                case path if self._inspector and self._inspector.has_route(path):
                    return self._inspector.handle_request(path, request.headers)
            self._registry.validate_admission(self._parse_request(request))
        except AdmissionError as error:
            return self._refuse_request(connection, error)
        return None

    def _parse_request(self, request: Request) -> ConnectionOptions:
        """Authenticate `request` and return the options in its URL, or raise `AdmissionError`."""
        tenant = self._access_control.authenticate_request(request.headers)
        return parse_connection_options(request.path, self._registry.models, tenant, self._settings.inspect)

    def _build_metrics_response(self, connection: ServerConnection) -> Response:
        response = connection.respond(HTTPStatus.OK, generate_latest(self._metrics.registry).decode())
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = CONTENT_TYPE_LATEST
        return response

    def _refuse_request(self, connection: ServerConnection, error: AdmissionError) -> Response:
        record_refused_request(error.status, connection.remote_address, self._metrics)
        response = connection.respond(error.status, f"{error}\n")
        if error.status == HTTPStatus.UNAUTHORIZED:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response

    async def _handle_connection(self, connection: ServerConnection) -> None:
        """Add the connection to its session, and read its messages until it closes."""
        assert isinstance(connection, FastPathConnection) and connection.request is not None
        transport = WebSocketTransport(connection, self._settings.write_seconds, self._metrics)
        participant = Participant(self._parse_request(connection.request), transport)
        try:
            session = self._registry.add_participant(participant)
        except AdmissionError as error:  # The registry has changed since `_process_request` checked it.
            await connection.close(CloseCode.TRY_AGAIN_LATER, error.status.phrase)
            return
        log_event(
            logging.DEBUG,
            "joined",
            dialogue=participant.options.key.dialogue_id,
            peer=connection.remote_address,
        )
        try:
            _configure_transport(connection.transport)
            await _read_messages(connection, participant, session)
        finally:
            connection.fast_path_handler = None
            self._registry.remove_participant(participant)
            log_event(
                logging.DEBUG,
                "left",
                dialogue=participant.options.key.dialogue_id,
                code=connection.close_code,
            )


def _configure_transport(transport: asyncio.Transport) -> None:
    """Limit the size of each read, where the transport supports that, and enable TCP keepalive."""
    if hasattr(transport, "max_size"):
        transport.max_size = _MAX_READ_BYTES
    if peer_socket := transport.get_extra_info("socket"):
        with suppress(OSError):  # The peer may have disconnected.
            peer_socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)


async def _read_messages(
    connection: FastPathConnection, participant: Participant, session: DialogueSession
) -> None:
    """Pass the connection's messages to `session`, pausing while its queue is full."""
    connection.fast_path_handler = partial(session.receive_if_idle, participant)
    with suppress(ConnectionClosed):
        while True:
            session.receive_message(participant, await connection.receive_message())
            if session.scheduler.queue.is_full:
                await session.scheduler.wait_for_capacity()
            # `recv` does not yield while frames are waiting, so a burst would starve other connections.
            elif participant.message_count % _MESSAGES_BETWEEN_YIELDS == 0:
                await asyncio.sleep(0)
