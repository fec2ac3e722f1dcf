"""The wire messages. `protocol/README.md` specifies their semantics.

Class docstrings become the descriptions in `protocol/schema.json`, which must be regenerated when they
change.
"""

from typing import Annotated, Literal

import msgspec

from slu_protocol.inputs import Context, Hypothesis
from slu_protocol.results import Result, Tag
from slu_protocol.steps import Steps

PROTOCOL_VERSION = 1
DIALOGUES_PATH = f"/v{PROTOCOL_VERSION}/dialogues/"
MAX_ALTERNATIVES = 20
SUBPROTOCOL = f"slu.v{PROTOCOL_VERSION}"
TOKEN_SUBPROTOCOL_PREFIX = "bearer."
IDLE_CLOSE_CODE = 4408

Subscription = Literal["changes", "all", "finals", "none"]
Format = Literal["msgpack", "json"]
ErrorCode = Literal["bad_message", "bad_input", "limit", "bad_index", "stale_turn", "internal"]

# The upper bound is that of JavaScript's safe integers.
TurnNumber = Annotated[int, msgspec.Meta(ge=1, lt=2**53)]
SegmentIndex = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
WireNBest = str | list[str | Hypothesis]


class TurnMessage(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A client message about a turn.

    Unknown fields are rejected; otherwise a final with a misspelt `nbest` would silently lose its hypotheses.
    """

    turn: TurnNumber


class PartialMessage(TurnMessage, tag="partial"):
    """The current hypotheses of the open segment."""

    nbest: WireNBest
    index: SegmentIndex | None = None


class SegmentMessage(TurnMessage, tag="segment"):
    """Closes segment `index` with its last hypotheses; the turn continues."""

    nbest: WireNBest
    index: SegmentIndex


class FinalMessage(TurnMessage, tag="final"):
    """Ends the turn. Without `nbest`, the latest partial is used."""

    nbest: WireNBest | None = None
    index: SegmentIndex | None = None


class CancelMessage(TurnMessage, tag="cancel"):
    """Ends the turn without a final result."""


class ContextMessage(Context, tag="context"):
    """A context update, with the context's keys at the same level as `type`."""


class Limits(msgspec.Struct):
    """The server's maxima: bytes per message, hypotheses per n-best list, and the others per turn."""

    message_bytes: int
    hypotheses: int
    words: int
    characters: int
    segments: int


class ReadyMessage(msgspec.Struct, tag="ready", omit_defaults=True):
    """The first message on each connection. `open_turn` is the turn in progress, if there is one.

    `epoch` changes when the dialogue's state is lost, for example after failover to another worker.
    """

    protocol: int
    server: str
    dialogue: str
    model: str
    language: str
    limits: Limits
    next_turn: int
    open_turn: int | None = None
    epoch: str = ""


class ResultMessage(Result, tag="result", kw_only=True):
    """A result with its turn number. `reason` is set on a final that no `final` message requested."""

    turn: int
    final: bool
    reason: str | None = None
    # Clients have no tokeniser, so the tags are a field here: None unless the connection requested them.
    tags: list[Tag] | None = None  # type: ignore[assignment]
    explanation: Steps | None = None


class CancelledMessage(msgspec.Struct, tag="cancelled"):
    """The turn was cancelled, and will have no final result."""

    turn: int


class MissedMessage(msgspec.Struct, tag="missed"):
    """The server does not have the finals of this inclusive range of turns."""

    first: int = msgspec.field(name="from")
    last: int = msgspec.field(name="to")


class ContextSetMessage(msgspec.Struct, tag="context_set"):
    """Acknowledges that the sender's context update has been applied."""


class ErrorMessage(msgspec.Struct, tag="error", omit_defaults=True):
    """The connection's message number `seq`, counted from 1, was rejected.

    `next_turn` and `next_index` give the dialogue's position, so that the sender can resynchronise.
    """

    code: str
    message: str
    seq: int
    next_turn: int
    next_index: int
    turn: int | None = None


SpeechMessage = PartialMessage | SegmentMessage | FinalMessage
ClientMessage = SpeechMessage | CancelMessage | ContextMessage
ServerMessage = (
    ReadyMessage | ResultMessage | CancelledMessage | MissedMessage | ContextSetMessage | ErrorMessage
)
