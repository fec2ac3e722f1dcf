"""A Wyoming intent service, which Home Assistant uses as a conversation agent.

A transcript gives intents only if its result is confident and every frame passes validation. Rejections are
logged without the transcript's text.
"""

import asyncio
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version

from slu_protocol import Frame
from slu_stream.errors import InputError, LimitError
from slu_stream.extras import require_extra
from slu_stream.model import Model

with require_extra("wyoming"):
    from wyoming.asr import Transcript
    from wyoming.event import Event, async_read_event, async_write_event
    from wyoming.info import Attribution, Describe, Info, IntentModel, IntentProgram
    from wyoming.intent import Entity, Intent, IntentsStart, IntentsStop, NotRecognized, Recognize
    from wyoming.ping import Ping, Pong

MAX_EVENT_PART_BYTES = 65_536
"""The size limit for each of an event's header, data and payload."""

# Without a target slot, Home Assistant applies these intents to every matching device.
_BROADCAST_INTENTS = frozenset(
    f"Hass{action}"
    for action in ("TurnOn", "TurnOff", "Toggle", "LightSet", "SetPosition", "SetVolume", "FanSetSpeed")
)
_TARGET_SLOTS = frozenset({"name", "area", "floor"})
# The wyoming package does not validate its input, so JSON with the wrong structure raises any of these.
_MALFORMED_EVENT_ERRORS = (AttributeError, KeyError, RecursionError, TypeError, ValueError)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class IntentService:
    """Replies to a transcript with its intents, or with `not-recognized` if it is unsafe to act on them."""

    model: Model
    name: str = "slu-stream"
    min_confidence: float = 0.8
    """The threshold for `Result.confidence`."""
    whole_house: bool = False
    """Accept commands that have no `name`, `area` or `floor` slot."""
    responses: Mapping[str, str] = field(default_factory=dict)
    """The response text that Home Assistant speaks, by intent."""
    apology: str = "Sorry, I didn't understand that."
    """The response text of `not-recognized`."""
    idle_seconds: float = 60.0
    """The timeout for reading one event and writing its replies, after which the connection is closed."""

    def __post_init__(self) -> None:
        if unknown_intents := sorted(self.responses.keys() - set(self.model.data.schema.intents)):
            raise InputError(
                f"responses has the key {unknown_intents[0]!r}, which is not an intent of the model"
            )

    async def start_server(self, host: str, port: int) -> asyncio.Server:
        """Listen on `host` and `port`, and return the running server."""
        return await asyncio.get_running_loop().create_server(
            lambda: asyncio.StreamReaderProtocol(
                _BoundedReader(MAX_EVENT_PART_BYTES), self._serve_connection
            ),
            host,
            port,
        )

    def handle_event(self, event: Event) -> list[Event]:
        """Return the replies to `event`. Unknown event types get none, as the Wyoming protocol requires."""
        if Describe.is_type(event.type):
            return [self._build_info().event()]
        if Ping.is_type(event.type):
            return [Pong(Ping.from_event(event).text).event()]
        if Transcript.is_type(event.type) or Recognize.is_type(event.type):
            return self._recognise_intents(event.data.get("text"), event.data.get("language"))
        return []

    async def _serve_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Handle a connection's events until end of input, a timeout or a malformed event."""
        try:
            while await asyncio.wait_for(self._serve_next_event(reader, writer), self.idle_seconds):
                pass
        except (OSError, EOFError, *_MALFORMED_EVENT_ERRORS) as error:
            logger.warning("closed a connection: %r", error)
            writer.transport.abort()  # `close` would wait to flush to a peer that has stopped reading.
        except asyncio.CancelledError:
            pass  # On shutdown, asyncio would log a traceback for each cancelled connection.
        finally:
            writer.close()

    async def _serve_next_event(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
        """Read one event and write its replies. Return False if no event could be read."""
        if (event := await async_read_event(reader)) is None:
            return False
        for reply in self.handle_event(event):
            await async_write_event(reply, writer)
        return True

    def _recognise_intents(self, text: object, language: object) -> list[Event]:
        """Return the reply events for `text`: one intent, a list of intents, or `not-recognized`."""
        try:
            intents = [self._build_intent(frame).event() for frame in self._parse_frames(text, language)]
        except InputError as error:
            logger.info("not recognised: %s", error)
            return [NotRecognized(self.apology).event()]
        return intents if len(intents) == 1 else [IntentsStart().event(), *intents, IntentsStop().event()]

    def _parse_frames(self, text: object, language: object) -> list[Frame]:
        """Return the frames of `text`. Raise `InputError` if there are none, if the result's confidence is
        below `min_confidence`, or if `text` or `language` is invalid.
        """
        if not isinstance(text, str):
            raise InputError(f"the event's text must be a string, not {type(text).__name__}")
        if language not in (None, "", "*") and _get_primary_subtag(str(language)) != _get_primary_subtag(
            self.model.language
        ):
            raise InputError(f"the event's language is {language!r:.40}, expected {self.model.language!r}")
        result = self.model.parse(text)
        if not result.frames:
            raise InputError("the result has no frames")
        if (confidence := result.confidence or 0.0) < self.min_confidence:
            raise InputError(
                f"the result has confidence {confidence:.3f}, below min_confidence {self.min_confidence}"
            )
        return result.frames

    def _build_intent(self, frame: Frame) -> Intent:
        """Convert `frame` to a Wyoming intent. Raise `InputError` if it is unsafe to execute."""
        slot_names = {slot.name for slot in frame.slots}
        if frame.intent is None:
            raise InputError("a frame has no intent: the model was trained without intents")
        if any(slot.value is None for slot in frame.slots):
            raise InputError(f"{frame.intent} has a slot with no value")
        if len({(slot.name, slot.value) for slot in frame.slots}) > len(slot_names):
            raise InputError(
                f"{frame.intent} has two values for a slot"
            )  # Home Assistant would use the last.
        if frame.intent in _BROADCAST_INTENTS and not slot_names & _TARGET_SLOTS and not self.whole_house:
            raise InputError(f"{frame.intent} names no device, area or floor")
        entities = [Entity(slot.name, slot.value) for slot in frame.slots]
        return Intent(frame.intent, entities, self.responses.get(frame.intent))

    def _build_info(self) -> Info:
        artifact_fields = (
            self.name,
            Attribution(name="slu-stream", url=""),
            True,  # installed
            "Intents and slots from slu-stream",
            version("slu-stream"),
        )
        return Info(
            intent=[
                IntentProgram(*artifact_fields, models=[IntentModel(*artifact_fields, [self.model.language])])
            ]
        )


class _BoundedReader(asyncio.StreamReader):
    """Limits `readexactly`, because the wyoming package buffers any length that a header declares."""

    async def readexactly(self, n: int) -> bytes:
        if n > MAX_EVENT_PART_BYTES:
            raise LimitError(
                f"an event's data or payload has {n:,} bytes, over the limit of {MAX_EVENT_PART_BYTES:,}"
            )
        return await super().readexactly(n)


def _get_primary_subtag(language: str) -> str:
    """Return the primary language subtag in lower case: "en" for "en-GB" or "en_GB"."""
    return re.split("[-_]", language.lower())[0]
