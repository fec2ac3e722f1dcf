"""The record of a language's order words."""

from typing import Literal

import msgspec

WordRole = Literal[
    "neutral",  # adds nothing to an item: "on it", "a side of"
    "same_day",  # a time phrase that does not defer an order: "tonight"
    "opener",  # makes a request of what follows: "I'll go with"
    "conjunction",  # may start an item, and continues a negation: "and"
    "disjunction",  # continues a negation: "or"
    "addition",  # may start an item, and ends a negation: "also"
    "link",  # attaches a modifier, and ends a negation: "with", "but"
    "negation",  # "hold the"
    "increase",  # "extra"
    "decrease",  # "easy on"
    "correction",  # "I mean"
    "indefinite",  # an article, which may start an item
    "definite",  # an article, which may refer to an earlier item
    "remainder",  # the rest of an earlier item's quantity: "the other"
    "unsupported",  # a construction that frames of items cannot express: "instead of", "half"
]


class OrderWords(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Phrases in addition to the language's cues and word classes, which they override."""

    phrases: dict[WordRole, list[str]] = {}
    quantities: dict[str, int] = {}
    """The value of each phrase that is no numeral: "a dozen"."""
    destination_words: list[str] = []
    """A slot after one of these applies to a whole request, and not to one item: "to {list}"."""
    suffixes: list[dict[str, str]] = []
    """Stemming steps for number and gender. Each replaces at most one suffix."""
