"""Helpers for listening ports: error messages for a failed bind, and the port's URL."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from socket import socket

from slu_stream.errors import SluError
from slu_stream.server.settings import Settings


@contextmanager
def translate_bind_errors(host: str, port: int) -> Iterator[None]:
    """Convert a failure to bind `host` and `port` into a `SluError` that names them."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise SluError(f"cannot listen on {host} port {port}: {cause}") from None
    except UnicodeError:
        raise SluError(f"cannot listen on {host}: it is not a valid IP address or hostname") from None


def build_server_url(sockets: Iterable[socket], base_scheme: str, settings: Settings) -> str:
    """Return the URL of the first socket. With TLS, `base_scheme` gets an `s`."""
    host, port = next(iter(sockets)).getsockname()[:2]
    scheme = f"{base_scheme}s" if settings.tls else base_scheme
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
