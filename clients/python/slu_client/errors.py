"""The SDK's exceptions."""

from slu_protocol import ErrorMessage, MissedMessage, ResultMessage


class ClientError(Exception):
    """The base class of the SDK's exceptions."""


class ConnectError(ClientError, ConnectionError):
    """The server is unreachable, or rejected the handshake with the HTTP `status`."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class DisconnectedError(ClientError, ConnectionError):
    """The connection is closed, and the client will not reconnect."""


class InvalidInputError(ClientError, ValueError):
    """An n-best list or a context is malformed, and was not sent."""


class OverrunError(ClientError):
    """Finals were dropped because too many results were left unread."""


class MissedError(ClientError):
    """The server no longer stores the finals of turns `first` to `last`. Reading can continue."""

    def __init__(self, missed: MissedMessage) -> None:
        super().__init__(f"the server no longer has the finals of turns {missed.first} to {missed.last}")
        self.first, self.last = missed.first, missed.last


class ServerError(ClientError):
    """The server rejected a message. The connection and the open turn are unaffected.

    `final` is set when `finish` raises this for an earlier update although the turn itself succeeded.
    """

    def __init__(self, error_message: ErrorMessage) -> None:
        super().__init__(f"{error_message.code}: {error_message.message}")
        self.code = error_message.code
        self.turn = error_message.turn
        self.final: ResultMessage | None = None
