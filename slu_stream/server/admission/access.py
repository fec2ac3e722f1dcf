"""Access control: the bind address, and the `Origin`, `Host` and token of a request."""

import ipaddress
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.typing import Subprotocol

from slu_protocol import SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX
from slu_stream.errors import SluError
from slu_stream.server.admission.connection_options import AdmissionError
from slu_stream.server.settings import Settings

PUBLIC_TENANT = "public"
"""The only tenant of a server without tokens."""

_TOKEN_PATTERN = re.compile(r"[A-Za-z0-9._~+/=-]+")
# DNS rebinding: a name's owner can resolve it to this machine, making their page same-origin with ours.
_LITERAL_HOST_PATTERN = re.compile(r"(localhost|[0-9]+(\.[0-9]+){3}|\[[0-9a-f:.]+\])(:[0-9]+)?")


class AccessControl:
    """Checks request headers against the tokens and origins in `Settings`."""

    def __init__(self, settings: Settings) -> None:
        if isinstance(settings.tokens, str):
            raise SluError("tokens must be a list, not a string: each character would become a token")
        if not all(map(_TOKEN_PATTERN.fullmatch, settings.tokens)):
            raise SluError("a token is one or more letters, digits or any of . _ ~ + / = -")
        # Digests are compared, so lookup time does not depend on the length of a token's correct prefix.
        self._token_digests = frozenset(map(_hash_token, settings.tokens))
        self._allowed_origins = frozenset(origin.lower().rstrip("/") for origin in settings.origins)
        self._serves_inspector = settings.inspect
        self._scheme = "https" if settings.tls else "http"

    def authenticate_request(self, headers: Headers, body_token: str | None = None) -> str:
        """Check the request's origin and token, and return its tenant, or raise `AdmissionError`.

        The tenant is a prefix of the token's SHA-256 digest, so it does not disclose the token.
        """
        # Any web page can connect to loopback; the `Origin` header identifies it.
        for origin in map(str.lower, headers.get_all("Origin")):
            if origin not in self._allowed_origins and origin != self._get_inspector_origin(headers):
                raise AdmissionError(
                    HTTPStatus.FORBIDDEN, f"Origin {origin!r} is not allowed; add it with --origin"
                )
        if not self._token_digests:
            return PUBLIC_TENANT
        for digest in map(_hash_token, _iter_request_tokens(headers, body_token)):
            if digest in self._token_digests:
                return digest[:16]
        raise AdmissionError(HTTPStatus.UNAUTHORIZED, "send a valid token, as `Authorization: Bearer TOKEN`")

    def validate_host(self, headers: Headers) -> None:
        """Raise `AdmissionError` unless `Host` is an IP address, `localhost` or the host of an allowed
        origin.

        A browser sends no `Origin` on a same-origin read, so only this check stops DNS rebinding.
        """
        host = _get_host_header(headers)
        if not self._get_inspector_origin(headers) and self._allowed_origins.isdisjoint(
            (f"http://{host}", f"https://{host}")
        ):
            raise AdmissionError(
                HTTPStatus.FORBIDDEN,
                "open the inspector by the server's address, or list its name with --origin",
            )

    def _get_inspector_origin(self, headers: Headers) -> str | None:
        """Return the inspector page's origin, or None if it is not served or `Host` is a DNS name."""
        host = _get_host_header(headers)
        return (
            f"{self._scheme}://{host}"
            if self._serves_inspector and _LITERAL_HOST_PATTERN.fullmatch(host)
            else None
        )


def select_subprotocol(offered: Sequence[Subprotocol]) -> Subprotocol | None:
    """Return the protocol's subprotocol if it is offered, else the one that carries a token.

    A browser disconnects unless one of its offers is selected, even if its token was the only offer.
    """
    if SUBPROTOCOL in offered:
        return Subprotocol(SUBPROTOCOL)
    return next(
        (subprotocol for subprotocol in offered if subprotocol.startswith(TOKEN_SUBPROTOCOL_PREFIX)), None
    )


def resolve_bind_address(host: str, settings: Settings) -> str:
    """Return the address to bind. Raise `SluError` if `host` is not loopback and there are no tokens."""
    if host == "localhost":
        return "127.0.0.1"
    if settings.tokens or _is_loopback(host):
        return host
    raise SluError(
        f"cannot listen on {host!r} without tokens: give --token-file or SLU_STREAM_TOKEN, "
        "or use a loopback address, such as 127.0.0.1"
    )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _get_host_header(headers: Headers) -> str:
    return ",".join(headers.get_all("Host")).lower()


def _iter_request_tokens(headers: Headers, body_token: str | None) -> Iterator[str]:
    """Yield the tokens in the body, the `Authorization` headers and the offered subprotocols."""
    if body_token:
        yield body_token
    for credentials in headers.get_all("Authorization"):
        scheme, _, token = credentials.partition(" ")
        if scheme.lower() == "bearer":
            yield token.strip()
    for subprotocol in map(str.strip, ",".join(headers.get_all("Sec-WebSocket-Protocol")).split(",")):
        if subprotocol.startswith(TOKEN_SUBPROTOCOL_PREFIX):
            yield subprotocol.removeprefix(TOKEN_SUBPROTOCOL_PREFIX)


def _hash_token(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
