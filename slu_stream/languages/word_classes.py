"""The closed classes of words that tell a request from a near miss, such as a question about it."""

from typing import Literal, get_args

import msgspec

MarkerKind = Literal[
    "how_to",
    "question",
    "condition",
    "exception",
    "cancellation",
    "quotation",
    "past",
    "report",
    "deferral",
    "relative_change",
]
MARKER_KINDS: tuple[MarkerKind, ...] = get_args(MarkerKind)

INITIAL_PREFIX = "^"
"""A phrase with this prefix matches only at the start of a clause."""
NUMBER_PLACEHOLDER = "#"
"""In a phrase, any one numeral. In a relative change or a target, also a slot with a numeric type."""


class WordClasses(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A language's phrase lists and inflection rules. Where phrases overlap, the longest applies."""

    courtesies: list[str] = []
    """Phrases that add nothing to a request: "good morning", "right away"."""
    request_openers: list[str] = []
    """Phrases that make a request of what follows, whatever their own form: "would you mind"."""
    markers: dict[MarkerKind, list[str]] = {}
    """The phrases that signal each kind of near miss."""
    target_phrases: list[str] = []
    """Phrases that make a change absolute: "lower it to 18"."""
    synonyms: list[list[str]] = []
    """Groups of verbs and prepositions that are interchangeable in a request."""
    answer_padding: list[str] = []
    """Phrases that only accompany an answer: "let's say", "would be fine"."""
    non_answers: list[str] = []
    """Phrases that decline to answer: "I don't know"."""
    affirmations: list[str] = []
    denials: list[str] = []
    """With `affirmations`, the replies that may precede a request: "yes, but…"."""
    reply_padding: list[str] = []
    """Phrases that add nothing to one of those: "it is"."""
    additives: list[str] = []
    """Words that make a request a further one: "another"."""
    dangling_words: list[str] = []
    """Words that seldom end a turn."""
    determiners: list[str] = []
    function_words: list[str] = []
    """In addition to the cues' `grammar`."""
    remark_openers: list[str] = []
    """The first words of a statement that may accompany a request: "it's freezing"."""
    remark_verbs: list[str] = []
    """Without punctuation, a statement is complete only if it has one of these."""
    request_suffixes: list[str] = []
    """The inflections that a word may have in a request: "turning"."""
    report_suffixes: list[str] = []
    """The inflections that make a statement of a verb: "turned"."""
    stem_substitutions: dict[str, str] = {}
    """Replacements that make the variants of a stem equal."""
