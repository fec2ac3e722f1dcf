"""Rasa's `POST /model/parse`, on a separate port because websockets does not read request bodies."""

from typing import TYPE_CHECKING

from slu_stream.extras import require_extra
from slu_stream.server.sessions.registry import SessionRegistry
from slu_stream.server.sessions.session import Services

if TYPE_CHECKING:
    from slu_stream.server.rasa.http_server import HttpServer


def create_rasa_server(registry: SessionRegistry, services: Services) -> HttpServer:
    """Return the HTTP server for the Rasa port, or raise `MissingExtraError` without aiohttp."""
    with require_extra("rasa", "answering Rasa"):
        from slu_stream.server.rasa.endpoint import RasaEndpoint
        from slu_stream.server.rasa.http_server import HttpServer
    return HttpServer(RasaEndpoint(registry, services).handle_request, registry, services)
