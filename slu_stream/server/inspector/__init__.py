"""The inspector's HTTP routes: the page's static files, and an overview of the active dialogues."""

from heapq import nlargest
from http import HTTPStatus
from pathlib import Path

import msgspec
from websockets.datastructures import Headers
from websockets.http11 import Response

from slu_stream.server.admission.access import AccessControl
from slu_stream.server.sessions.registry import SessionRegistry

_OVERVIEW_PATH = "/inspector/overview.json"
_MAX_OVERVIEW_DIALOGUES = 100
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # Prevents a transcript from being parsed as markup.
)
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_SECURITY_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Connection": "close",
}


class Inspector:
    """Serves the inspector's routes.

    The overview needs a token. The static files do not: they hold no secret, and a browser cannot send a
    token for them.
    """

    def __init__(self, registry: SessionRegistry, access_control: AccessControl) -> None:
        self._registry = registry
        self._access_control = access_control
        self._static_files = _read_static_files(Path(__file__).with_name("page"), "/inspector/")
        self._static_files |= _read_static_files(_find_client_directory(), "/inspector/client/")
        self._static_files["/"] = self._static_files.pop("/inspector/index.html")

    def has_route(self, path: str) -> bool:
        return path in self._static_files or path == _OVERVIEW_PATH

    def handle_request(self, path: str, headers: Headers) -> Response:
        """Return the response for `path`, or raise `AdmissionError`."""
        self._access_control.validate_host(headers)
        if path == _OVERVIEW_PATH:
            return _build_response(
                "application/json", self._encode_overview(self._access_control.authenticate_request(headers))
            )
        return _build_response(*self._static_files[path])

    def _encode_overview(self, tenant: str) -> bytes:
        """Return JSON with the model names and the tenant's most recently active connected dialogues."""
        sessions = self._registry.sessions
        active_keys = (
            key for key, session in sessions.items() if key.tenant == tenant and session.connection_count
        )
        recent_keys = nlargest(
            _MAX_OVERVIEW_DIALOGUES, active_keys, key=lambda key: sessions[key].last_activity_time
        )
        dialogues = [{"id": key.dialogue_id, "model": sessions[key].model_name} for key in recent_keys]
        return msgspec.json.encode({"models": list(self._registry.models), "dialogues": dialogues})


def _find_client_directory() -> Path:
    """Return the JavaScript client's directory: inside the package in a wheel, beside it in a checkout."""
    package_directory = Path(__file__).parents[2]
    wheel_directory = package_directory / "clients" / "javascript"
    return (
        wheel_directory if wheel_directory.is_dir() else package_directory.parent / "clients" / "javascript"
    )


def _read_static_files(directory: Path, url_prefix: str) -> dict[str, tuple[str, bytes]]:
    """Return the content type and the bytes of each web file in `directory`, by URL path."""
    files = (file for file in directory.iterdir() if file.suffix in _CONTENT_TYPES)
    return {url_prefix + file.name: (_CONTENT_TYPES[file.suffix], file.read_bytes()) for file in files}


def _build_response(content_type: str, body: bytes) -> Response:
    content_headers = {"Content-Type": f"{content_type}; charset=utf-8", "Content-Length": str(len(body))}
    return Response(
        HTTPStatus.OK.value, HTTPStatus.OK.phrase, Headers(_RESPONSE_HEADERS | content_headers), body
    )
