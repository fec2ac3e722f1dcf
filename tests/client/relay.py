"""A TCP relay on loopback that injects the failures of a network or a load balancer."""

import asyncio
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    """Forwards new connections to `server_url`, or closes them if it is None.

    Bytes that travel in `dropped_direction` ("up" is to the server, "down" from it) are discarded.
    """

    def __init__(self, server_url):
        self.server_url = server_url
        self.url = None
        self.dropped_direction = None
        self.data_dropped = asyncio.Event()
        self.held_handshake_count = 0
        self.handshakes_released = None
        self._writers = []

    def hold_handshakes(self):
        """Delay each websocket handshake until `handshakes_released` is set."""
        self.handshakes_released = asyncio.Event()

    def drop_connections(self, next_server_url):
        """Abort all connections, and forward later ones to `next_server_url`."""
        self.server_url, self.dropped_direction = next_server_url, None
        while self._writers:
            self._writers.pop().transport.abort()

    async def handle_connection(self, reader, writer):
        self._writers.append(writer)
        with suppress(OSError):
            if self.server_url:
                port = urlsplit(self.server_url).port
                server_reader, server_writer = await asyncio.open_connection("127.0.0.1", port)
                self._writers.append(server_writer)
                await asyncio.gather(
                    self._forward_data(reader, server_writer, "up"),
                    self._forward_data(server_reader, writer, "down"),
                )
        writer.close()

    async def _forward_data(self, reader, writer, direction):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if self.handshakes_released and data.startswith(b"GET /v1/"):
                    self.held_handshake_count += 1
                    await self.handshakes_released.wait()
                if self.dropped_direction == direction:
                    self.data_dropped.set()
                else:
                    writer.write(data)
        writer.close()


@asynccontextmanager
async def start_relay(server_url):
    relay = Relay(server_url)
    async with await asyncio.start_server(relay.handle_connection, "127.0.0.1", 0) as server:
        relay.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield relay
        finally:
            relay.drop_connections(None)
