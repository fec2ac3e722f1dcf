"""Snapshots of the context that one client has set, from which a new worker's context is restored.

Snapshots share unchanged values, so differences are detected by identity.
"""

import time
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from msgspec import to_builtins

from slu_protocol import ContextMessage
from slu_protocol.inputs import TURN_SCOPED_KEYS


class _Clock(NamedTuple):
    """The context's `now`: it was `initial_value` at the Unix time `set_time`, and advances in real time."""

    initial_value: datetime
    set_time: float

    def format_current_time(self) -> str:
        return (self.initial_value + timedelta(seconds=time.time() - self.set_time)).isoformat()


class ContextSnapshot(NamedTuple):
    """An immutable context, so that each journalled turn can hold its own without copying."""

    keys: Mapping[str, Any] = {}
    lexicons: Mapping[str, Any] = {}

    def merge_message(self, message: ContextMessage) -> ContextSnapshot:
        """Return the snapshot after `message` is applied."""
        change = to_builtins(message)
        del change["type"]
        if change.get("now") is not None:
            change["now"] = _Clock(datetime.fromisoformat(change["now"]), time.time())
        lexicons = change.pop("lexicons", {})
        return ContextSnapshot(
            _merge_keys(self.keys, change), {} if lexicons is None else _merge_keys(self.lexicons, lexicons)
        )

    def expire_turn_context(self) -> ContextSnapshot:
        """Return the snapshot without the keys that expire at a final."""
        if not self.keys:
            return self
        return self._replace(keys=_merge_keys(self.keys, dict.fromkeys(TURN_SCOPED_KEYS)))

    def iter_diff_messages(self, previous: ContextSnapshot) -> Iterator[dict[str, Any]]:
        """Yield the context messages that turn `previous` into this snapshot.

        Each key and lexicon has its own message, since together they may exceed the message size limit.
        """
        for key, value in _diff_keys(previous.keys, self.keys):
            yield {
                "type": "context",
                key: value.format_current_time() if isinstance(value, _Clock) else value,
            }
        for name, entries in _diff_keys(previous.lexicons, self.lexicons):
            yield {"type": "context", "lexicons": {name: entries}}


def _merge_keys(current: Mapping[str, Any], change: Mapping[str, Any]) -> dict[str, Any]:
    """Return `current` updated with `change`, in which None deletes a key."""
    return {key: value for key, value in {**current, **change}.items() if value is not None}


def _diff_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Return the (key, new value) pairs that differ; a deleted key has None."""
    return [(key, new.get(key)) for key in {**old, **new} if new.get(key) is not old.get(key)]
