"""The dialogue context: what the host has set for one dialogue.

Invariants: `system`, `prompt` and `expect` last one turn, and the other keys last until they are changed.
Every change resets the decoder's cached form of the context.
"""

import time
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Any

import msgspec
from msgspec import UNSET

from slu_protocol import Context, Name, SystemFrame, Value
from slu_stream.errors import InputError, LimitError
from slu_stream.lexicon.entries import build_entry
from slu_stream.lexicon.linker import Lexicon, Linker

ContextChange = Context | Mapping[str, Any]

MAX_NAMES = 100_000
"""In all the lexicons of a dialogue."""
MAX_NAME_CHARACTERS = 5_000_000
_MAX_PROMPT_CHARACTERS = 1_000
"""Only the end of a longer prompt is read, since that is where its question is."""


class DialogueContext:
    """The validated context of one dialogue, with its lexicons indexed."""

    __slots__ = (
        "_clock",
        "allow",
        "decoder_cache",
        "expect",
        "lexicon_cache",
        "lexicons",
        "prompt",
        "question_cache",
        "system",
    )

    def __init__(self) -> None:
        self.system: list[SystemFrame] = []
        self.prompt = ""
        self.expect: list[str] = []
        self.allow: list[str] | None = None
        self.lexicons: dict[str, Lexicon] = {}
        self._clock: tuple[datetime, float] | None = None
        self.decoder_cache: Any = None
        """The decoder's compiled form of this context, or None after a change."""
        self.question_cache: Any = None
        """Likewise for the slots that `system` and `prompt` ask for."""
        self.lexicon_cache: Any = None
        """Like `decoder_cache`, for the lexicons alone, which are large and seldom change."""

    def merge_change(self, change: ContextChange, intents: Collection[str], linker: Linker) -> None:
        """Apply all of `change`, or raise InputError and apply none of it."""
        validated = _validate_change(change, intents)
        clock = self._clock if validated.now is UNSET else _parse_clock(validated.now)
        if validated.lexicons is not UNSET:
            self.lexicons = (
                self._merge_lexicons(validated.lexicons, linker) if validated.lexicons is not None else {}
            )
            self.lexicon_cache = None
        if validated.system is not UNSET:
            self.system = validated.system or []
        if validated.prompt is not UNSET:
            self.prompt = (validated.prompt or "")[-_MAX_PROMPT_CHARACTERS:]
        if validated.expect is not UNSET:
            self.expect = validated.expect or []
        if validated.allow is not UNSET:
            self.allow = validated.allow
        self._clock, self.decoder_cache, self.question_cache = clock, None, None

    def expire_turn_context(self) -> None:
        """Clear the keys that last one turn."""
        if self.system or self.expect or self.prompt:
            self.system, self.expect, self.prompt = [], [], ""
            self.decoder_cache = self.question_cache = None

    def get_now(self) -> datetime:
        """Return the speaker's local time to the minute: `now` advanced since it was set, or the
        machine's.
        """
        if self._clock is None:
            now = datetime.now()
        else:
            set_time, set_timestamp = self._clock
            now = set_time + timedelta(seconds=time.time() - set_timestamp)
        return now.replace(second=0, microsecond=0, tzinfo=None)

    def _merge_lexicons(
        self, changes: dict[str, list[Value | Name] | None], linker: Linker
    ) -> dict[str, Lexicon]:
        """Return the lexicons with `changes` applied. Raises LimitError past `MAX_NAMES` or
        `MAX_NAME_CHARACTERS`.
        """
        changed = {linker.resolve_lexicon_name(name): entries for name, entries in changes.items()}
        unchanged = {name: lexicon for name, lexicon in self.lexicons.items() if name not in changed}
        new_entries = {
            name: [
                build_entry(entry.value, *entry.say) if isinstance(entry, Name) else build_entry(entry)
                for entry in entries[: MAX_NAMES + 1]
            ]
            for name, entries in changed.items()
            if entries
        }
        names = [name for entries in new_entries.values() for entry in entries for name in entry.say]
        if (
            len(names) + sum(len(lexicon.phrases.keys) for lexicon in unchanged.values()) > MAX_NAMES
            or sum(map(len, names)) > MAX_NAME_CHARACTERS
        ):
            raise LimitError(
                f"a dialogue's lexicons may hold {MAX_NAMES:,} names, of {MAX_NAME_CHARACTERS:,} characters"
            )
        return unchanged | {name: linker.build_lexicon(entries) for name, entries in new_entries.items()}


def _validate_change(change: ContextChange, intents: Collection[str]) -> Context:
    """Convert `change` to a Context whose `expect` and `allow` name only these `intents`."""
    try:
        validated = msgspec.convert(msgspec.to_builtins(change), Context)
    except (msgspec.ValidationError, TypeError, RecursionError) as error:
        raise InputError(f"invalid context: {str(error).replace('$', 'context')}") from None
    for key, intent_names in (("expect", validated.expect), ("allow", validated.allow)):
        for intent in intent_names or ():
            if intent not in intents:
                raise InputError(
                    f"invalid context: `{key}` names {intent[:80]!r}, which is not one of the model's intents"
                )
    try:
        (validated.prompt or "").encode()
    except UnicodeEncodeError:
        raise InputError(
            "invalid context: `prompt` holds a lone surrogate, which is not valid Unicode"
        ) from None
    return validated


def _parse_clock(now: str | None) -> tuple[datetime, float] | None:
    """Return the time that `now` gives, with the current timestamp."""
    if now is None:
        return None
    try:
        parsed = datetime.fromisoformat(now)
    except ValueError:
        parsed = None
    if parsed is None or parsed.tzinfo is None or not 1000 <= parsed.year < 9000:
        raise InputError(
            f"invalid context: `now` must be like 2027-03-01T18:35:00+01:00, with a UTC offset, "
            f"not {now[:80]!r}"
        )
    return parsed, time.time()
