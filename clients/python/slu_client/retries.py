"""The reconnection policy: which errors are retried, the backoff between attempts, and the deadline.

A lost connection starts a series of attempts, the first without delay. An attempt connects and then reads
until the connection closes. It counts as a success only if the connection was stable; otherwise a server that
accepts and closes at once would reset the backoff and the deadline, and the client would spin.
"""

import time
from typing import Any

from tenacity import retry_if_exception, stop_after_delay, wait_exponential, wait_random_exponential
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from slu_client.errors import ConnectError
from slu_protocol import IDLE_CLOSE_CODE

_INITIAL_DELAY_SECONDS = 0.02
_MAX_DELAY_SECONDS = 1.0
_STABLE_CONNECTION_SECONDS = 1.0
_PERMANENT_CLOSE_CODES = (CloseCode.POLICY_VIOLATION, CloseCode.MESSAGE_TOO_BIG, IDLE_CLOSE_CODE)
_RETRYABLE_4XX_STATUSES = (408, 429)


def build_retry_options(timeout: float) -> dict[str, Any]:
    """Return the arguments of tenacity's `Retrying` or `AsyncRetrying` for a series of `timeout` seconds."""
    # Half of each delay is fixed and half is random, so that clients of a failed server do not reconnect
    # in step.
    half_delay = {"multiplier": _INITIAL_DELAY_SECONDS / 2, "max": _MAX_DELAY_SECONDS / 2}
    return {
        "retry": retry_if_exception(is_retryable),
        "wait": wait_exponential(**half_delay) + wait_random_exponential(**half_delay),
        "stop": stop_after_delay(timeout),
        "reraise": True,
    }


def should_reconnect(error: Exception, timeout: float) -> bool:
    """Return whether a connection that closed with `error` starts a series of attempts."""
    return timeout > 0 and is_retryable(error)


def is_stable_connection(connect_time: float) -> bool:
    """Return whether a connection opened at `connect_time` (monotonic) has lasted long enough to succeed."""
    return time.monotonic() - connect_time > _STABLE_CONNECTION_SECONDS


def is_retryable(error: BaseException) -> bool:
    """Return False for an error that another attempt would only repeat."""
    if isinstance(error, ConnectionClosed):
        return error.rcvd is None or error.rcvd.code not in _PERMANENT_CLOSE_CODES
    if isinstance(error, ConnectError):
        return error.status is None or error.status >= 500 or error.status in _RETRYABLE_4XX_STATUSES
    return False
