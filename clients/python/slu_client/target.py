"""The URL and options of a connection, for both the asyncio and the blocking client."""

from collections.abc import Iterator
from contextlib import contextmanager
from ssl import SSLContext
from typing import Any, TypedDict
from urllib.parse import parse_qsl, quote, urlencode, urlsplit
from uuid import uuid4

from websockets.exceptions import InvalidStatus, WebSocketException

from slu_client.errors import ConnectError
from slu_protocol import DIALOGUES_PATH, Subscription

READY_TIMEOUT_SECONDS = 10.0
DEFAULT_RECONNECT_SECONDS = 120.0
_SOCKET_OPTIONS: dict[str, Any] = {
    "compression": None,
    "max_size": None,  # A long turn's result can exceed the size limit of the messages that produced it.
    "proxy": None,  # Transcripts must not go through a web proxy from the environment.
    "close_timeout": 2,  # A dead connection is not replaced until it has closed.
}


class Options(TypedDict, total=False):
    """The keyword arguments of `connect`, documented in `docs/sdk.md`."""

    dialogue: str | None
    model: str | None
    results: Subscription | None
    tags: bool
    alternatives: int | None
    after: int | None
    token: str | None
    ssl: SSLContext | None
    reconnect: float


class ConnectionTarget:
    """A URL merged with options, which take precedence. Without a dialogue id, a random one is generated."""

    def __init__(self, url: str, options: Options) -> None:
        if unknown_options := options.keys() - Options.__optional_keys__:
            raise TypeError(f"connect() has no option {min(unknown_options)!r}")
        with translate_connect_errors(url):
            self._url_parts = urlsplit(url)
            self._query = dict(parse_qsl(self._url_parts.query, keep_blank_values=True)) | _build_query(
                options
            )
            self.after = int(self._query.pop("after")) if "after" in self._query else None
        dialogue = options.get("dialogue")
        if dialogue is not None or self._url_parts.path in ("", "/"):
            quoted_id = quote(uuid4().hex if dialogue is None else dialogue, safe="")
            self._url_parts = self._url_parts._replace(path=DIALOGUES_PATH + quoted_id)
        self.stores_results = self._query.get("results") != "none"
        if not self.stores_results:
            self._query["results"] = "finals"  # `finish` still returns its final.
        self.socket_options = _build_socket_options(options)
        self.reconnect_timeout = options.get("reconnect", DEFAULT_RECONNECT_SECONDS)

    @property
    def dialogue_url(self) -> str:
        """The URL by which other clients join the dialogue."""
        return self._build_url({"model": self._query["model"]} if "model" in self._query else {})

    def build_socket_url(self, after: int | None) -> str:
        """Return the URL with this connection's query parameters."""
        return self._build_url(self._query if after is None else {**self._query, "after": str(after)})

    def _build_url(self, query: dict[str, str]) -> str:
        return self._url_parts._replace(query=urlencode(query)).geturl()


def _build_query(options: Options) -> dict[str, str]:
    query = {name: options.get(name) for name in ("model", "results", "alternatives", "after")}
    query["tags"] = "1" if options.get("tags") else None
    return {name: str(value) for name, value in query.items() if value is not None}


def _build_socket_options(options: Options) -> dict[str, Any]:
    socket_options = dict(_SOCKET_OPTIONS)
    if token := options.get("token"):
        if not (token.isascii() and token.isprintable()):  # The error from websockets would leak it.
            raise ConnectError("a token must be printable ASCII, with no line break")
        socket_options["additional_headers"] = {"Authorization": f"Bearer {token}"}
    if ssl_context := options.get("ssl"):
        socket_options["ssl"] = ssl_context
    return socket_options


@contextmanager
def translate_connect_errors(url: str) -> Iterator[None]:
    """Convert any connection failure into a `ConnectError` that states the cause."""
    try:
        yield
    except InvalidStatus as error:
        status = error.response.status_code
        cause = error.response.body.decode(errors="replace").strip()
        raise ConnectError(f"{url} was refused with HTTP {status}: {cause}", status) from None
    except (OSError, ValueError, WebSocketException) as error:
        raise ConnectError(f"cannot connect to {url}: {str(error) or 'timed out'}") from error
