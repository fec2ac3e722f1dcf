"""The inputs: a recogniser's hypotheses and a dialogue manager's context."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from slu_protocol.results import Slot, Value


class Hypothesis(msgspec.Struct, omit_defaults=True, gc=False):
    """An entry of an n-best list. `score` is a log score of any scale; `confidence` is a probability."""

    text: str
    score: float | None = None
    confidence: float | None = None


NBest = str | Sequence[str | Hypothesis | Mapping[str, Any]]
"""A single transcript, or hypotheses with the best first."""


class SystemFrame(msgspec.Struct):
    """A frame of the system's last utterance."""

    intent: str | None
    slots: list[Slot] = []


class Name(msgspec.Struct, forbid_unknown_fields=True):
    """A lexicon entry: a canonical `value`, and its synonyms in `say`."""

    value: Value
    say: list[str] = []


TURN_SCOPED_KEYS = ("system", "expect", "prompt")
"""The keys of `Context` that expire after the next final."""


class Context(msgspec.Struct, forbid_unknown_fields=True):
    """An update to a dialogue's context: an omitted key is unchanged, and None clears a key."""

    system: list[SystemFrame] | UnsetType | None = UNSET
    """The frames of the system's last utterance. Expires after the next final."""
    expect: list[str] | UnsetType | None = UNSET
    """Intents whose prior is raised. Expires after the next final."""
    allow: list[str] | UnsetType | None = UNSET
    """The only intents to return."""
    lexicons: dict[str, list[Value | Name] | None] | UnsetType | None = UNSET
    """Entries added to the domain's lexicons for this dialogue only. Merged by lexicon name."""
    now: str | UnsetType | None = UNSET
    """ISO 8601 with a UTC offset, for relative dates. Advances with the clock."""
    prompt: str | UnsetType | None = UNSET
    """The system's last utterance, which selects the requested slot. Expires after the next final."""
