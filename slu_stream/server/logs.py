"""Structured logging: each record has an event name and fields.

Invariant: no record holds a token, and none holds speech unless `Settings.log_transcripts` is set.
"""

import json
import logging
import traceback
from datetime import UTC, datetime

logger = logging.getLogger("slu_stream.server")


def log_event(level: int, event: str, **fields: object) -> None:
    """Log `event`. `fields` go in the record's `fields`, and in its message for other formatters."""
    if logger.isEnabledFor(level):
        logger.log(level, "%s %s", event, fields, extra={"event": event, "fields": fields})


def log_internal_error(error: BaseException) -> None:
    """Log the type and stack of `error`, but not its text, which may quote speech."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    log_event(logging.ERROR, "fault", error=type(error).__name__, stack=stack)


class JsonFormatter(logging.Formatter):
    """Formats a record as one JSON line with `time`, `level`, `event` and the record's fields."""

    def format(self, record: logging.LogRecord) -> str:
        base_fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": getattr(record, "event", None) or record.getMessage(),
        }
        return json.dumps(base_fields | getattr(record, "fields", {}), default=str)


def _filter_exception_record(record: logging.LogRecord) -> bool:
    """Drop a record that has an exception, and log that exception without its text.

    A failed handshake is not logged at all: its exception quotes headers, and the error is the peer's.
    """
    if record.exc_info and record.exc_info[1] and "handshake" not in record.getMessage():
        log_internal_error(record.exc_info[1])
    return not record.exc_info


def _create_library_logger(name: str) -> logging.Logger:
    """Return a logger for a network library, which emits neither debug records nor exception text.

    websockets logs every frame at DEBUG, which a host's root logger must not enable: frames hold speech.
    """
    library_logger = logger.getChild(name)
    library_logger.setLevel(logging.WARNING)
    library_logger.addFilter(_filter_exception_record)
    return library_logger


websockets_logger = _create_library_logger("websockets")
aiohttp_logger = _create_library_logger("aiohttp")
