"""Maps exceptions to the error codes and messages that clients get, and records refused requests."""

import logging
from http import HTTPStatus

from slu_protocol import ErrorCode, MessageError
from slu_stream.errors import InputError, LimitError
from slu_stream.server.logs import log_event, log_internal_error
from slu_stream.server.metrics import Metrics
from slu_stream.server.state.dialogue import MessageRejectedError

# An error message may quote the sender's input, which can be a megabyte long.
_MAX_ERROR_CHARACTERS = 400


def describe_error(error: Exception) -> tuple[ErrorCode, str]:
    """Return the error code and message for the client. An internal error is logged, and not disclosed."""
    code = _get_error_code(error)
    if code != "internal":
        return code, str(error)[:_MAX_ERROR_CHARACTERS]
    log_internal_error(error)
    return code, "internal error while processing this message; see the server's log"


def record_refused_request(status: HTTPStatus, peer: object, metrics: Metrics) -> None:
    """Count and log a refused HTTP request."""
    metrics.refused_requests.labels(status.value).inc()
    log_event(logging.DEBUG, "request_refused", status=status.value, peer=peer)


def _get_error_code(error: Exception) -> ErrorCode:
    match error:
        case MessageRejectedError():
            return error.code
        case MessageError():
            return "bad_message"
        case LimitError():
            return "limit"
        case InputError():
            return "bad_input"
    return "internal"
