"""The SDK for a slu-stream server: `connect` for asyncio, and `sync.connect` for blocking code."""

from slu_client import sync
from slu_client.aio import Dialogue, connect
from slu_client.errors import (
    ClientError,
    ConnectError,
    DisconnectedError,
    InvalidInputError,
    MissedError,
    OverrunError,
    ServerError,
)
from slu_protocol import (
    CancelledMessage,
    Context,
    DialogueState,
    Frame,
    Hypothesis,
    MissedMessage,
    Name,
    ResultMessage,
    Slot,
    Span,
)

__all__ = [
    "CancelledMessage",
    "ClientError",
    "ConnectError",
    "Context",
    "Dialogue",
    "DialogueState",
    "DisconnectedError",
    "Frame",
    "Hypothesis",
    "InvalidInputError",
    "MissedError",
    "MissedMessage",
    "Name",
    "OverrunError",
    "ResultMessage",
    "ServerError",
    "Slot",
    "Span",
    "connect",
    "sync",
]
