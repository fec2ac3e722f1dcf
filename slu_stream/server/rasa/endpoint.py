"""The Rasa endpoint: routing, authentication, rate limiting and parsing of one request."""

import asyncio
import logging
import re
from collections import defaultdict
from http import HTTPStatus
from urllib.parse import unquote

import msgspec

from slu_stream.errors import LimitError
from slu_stream.graph.turn import MAX_CHARACTERS
from slu_stream.server.admission.access import AccessControl
from slu_stream.server.admission.connection_options import AdmissionError, select_model_name
from slu_stream.server.logs import log_event
from slu_stream.server.rasa.http_server import HttpRequest
from slu_stream.server.rasa.parse_data import JsonObject, build_parse_data
from slu_stream.server.sessions.registry import SessionRegistry
from slu_stream.server.sessions.scheduler import HEAVY_BYTES, TokenBucket
from slu_stream.server.sessions.session import Services

# Rasa appends /model/parse to its configured URL, so a model name can only be a prefix.
_PARSE_PATH_PATTERN = re.compile(r"(/(?P<model>[^/]+))?/model/parse")


class _ParseRequest(msgspec.Struct):
    """The JSON body of `POST /model/parse`. Other keys are ignored."""

    text: str
    token: str | None = None


class RasaEndpoint:
    """Handles Rasa's requests with the worker's tokens, rate limit and models."""

    def __init__(self, registry: SessionRegistry, services: Services) -> None:
        self._registry = registry
        self._services = services
        self._access_control = AccessControl(services.settings)
        self._buckets_by_tenant: dict[str, TokenBucket] = defaultdict(
            lambda: TokenBucket(services.settings.rate)
        )

    async def handle_request(self, request: HttpRequest) -> JsonObject:
        """Return the JSON content of the response, or raise `AdmissionError` or `InputError`."""
        if request.path == "/healthz":
            return {"status": "ok"}
        if not (route := _PARSE_PATH_PATTERN.fullmatch(request.path)):
            raise AdmissionError(HTTPStatus.NOT_FOUND, "no such path; use POST /model/parse")
        if request.method != "POST":
            raise AdmissionError(
                HTTPStatus.METHOD_NOT_ALLOWED, f"method {request.method} is not allowed; use POST"
            )
        parse_request = _decode_request_body(request.body)
        tenant = self._access_control.authenticate_request(request.headers, parse_request.token)
        requested_name = route["model"] and unquote(route["model"])
        model_name = select_model_name(requested_name, self._registry.models, "post to /NAME/model/parse")
        await self._wait_for_rate_limit(tenant, len(request.body))
        return await self._parse_text(
            model_name, parse_request.text, is_heavy=len(request.body) > HEAVY_BYTES
        )

    async def _wait_for_rate_limit(self, tenant: str, byte_count: int) -> None:
        """Charge the request to `tenant`, and wait out any debt.

        The limit is per tenant because Rasa opens a new connection for each text.
        """
        bucket = self._buckets_by_tenant[tenant]
        bucket.charge_message(byte_count)
        # Yield to the event loop even with no delay: a burst must not starve the dialogues.
        await asyncio.sleep(bucket.get_delay_seconds())

    async def _parse_text(self, model_name: str, text: str, is_heavy: bool) -> JsonObject:
        """Return the parse data of `text`, computed on a worker thread if `is_heavy`."""
        if len(text) > MAX_CHARACTERS:  # The model checks this too, but a button payload bypasses it.
            raise LimitError(f"the text is too long: the limit is {MAX_CHARACTERS:,} characters")
        settings, metrics, executor, _ = self._services
        model = self._registry.models[model_name]
        if is_heavy:
            parsed = await asyncio.get_running_loop().run_in_executor(executor, build_parse_data, model, text)
        else:
            parsed = build_parse_data(model, text)
        metrics.rasa_parses.inc()
        if settings.log_transcripts:
            log_event(logging.INFO, "rasa_parse", model=model_name, text=text)
        return parsed


def _decode_request_body(body: bytes) -> _ParseRequest:
    try:
        return msgspec.json.decode(body, type=_ParseRequest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise AdmissionError(
            HTTPStatus.BAD_REQUEST, f'send JSON such as {{"text": "hello"}}: {error}'
        ) from None
