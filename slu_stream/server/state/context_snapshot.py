"""Accumulates a dialogue's context changes, so that they can be replayed on a reloaded model."""

import time
from datetime import datetime, timedelta
from typing import Any

import msgspec
from msgspec import UNSET

from slu_protocol import Context
from slu_protocol.inputs import TURN_SCOPED_KEYS


class ContextSnapshot:
    """The current context in its wire form. `lexicon_bytes` is the packed size of its lexicons."""

    def __init__(self) -> None:
        self.lexicon_bytes = 0
        self._values: dict[str, Any] = {}
        self._now_set_time = 0.0
        # In MessagePack, a lexicon uses a tenth of the memory of its Python objects.
        self._packed_lexicons: dict[str, bytes] = {}

    def merge_change(self, change: Context) -> None:
        """Record a change that a stream has accepted."""
        changed_values = {
            key: value for key, value in msgspec.structs.asdict(change).items() if value is not UNSET
        }
        if "lexicons" in changed_values:
            self._merge_lexicons(changed_values.pop("lexicons"))
        if "now" in changed_values:
            self._now_set_time = time.time()
        self._values |= changed_values

    def expire_turn_context(self) -> None:
        """Remove the keys that apply to one turn only."""
        for key in TURN_SCOPED_KEYS:
            self._values.pop(key, None)

    def build_context(self) -> dict[str, Any]:
        """Return one change that gives a new stream this context."""
        lexicons = {name: msgspec.msgpack.decode(packed) for name, packed in self._packed_lexicons.items()}
        return self._values | {"lexicons": lexicons, "now": self._compute_current_time()}

    def _compute_current_time(self) -> str | None:
        """Return the context's `now`, advanced by the time elapsed since it was set."""
        if (original_now := self._values.get("now")) is None:
            return None
        elapsed = timedelta(seconds=time.time() - self._now_set_time)
        return (datetime.fromisoformat(original_now) + elapsed).isoformat()

    def _merge_lexicons(self, changes: dict[str, Any] | None) -> None:
        """Record `changes`. None removes all lexicons."""
        if changes is None:
            self._packed_lexicons.clear()
        for name, entries in (changes or {}).items():
            # Two names may refer to one lexicon, and the later overrides: preserve the order and the nulls.
            self._packed_lexicons.pop(name, None)
            self._packed_lexicons[name] = msgspec.msgpack.encode(entries)
        self.lexicon_bytes = sum(map(len, self._packed_lexicons.values()))
