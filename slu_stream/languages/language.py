"""The records that hold a language's data."""

import msgspec

from slu_stream.languages.value_grammar import ValueGrammar
from slu_stream.languages.word_classes import WordClasses


class Cues(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Domain-independent phrases that structure an utterance. A domain may replace any list by name."""

    negation: list[str] = []
    """Cancel the command that contains them: "don't"."""
    correction: list[str] = []
    """Retract the preceding words: "no", "I mean"."""
    conjunction: list[str] = []
    """Coordinate commands, or their objects: "and"."""
    exceptions: list[str] = []
    """Phrases inside which a cue has no effect: "don't forget"."""
    fillers: list[str] = []
    """Filled pauses, which may occur anywhere."""
    politeness: list[str] = []
    """Politeness markers, which may precede or follow a command."""
    grammar: list[str] = []
    """Function words: articles, pronouns, prepositions and auxiliaries."""


class Language(msgspec.Struct, frozen=True):
    """The data of one language. Every field but `code` has a default that suits an unknown language."""

    code: str
    spaced: bool = True
    """Whether it is written with spaces between words."""
    phonetic_substitutions: dict[str, str] = {}
    """Grapheme substitutions that make homophones equal, for linking misrecognised names."""
    numeral_words: frozenset[str] = frozenset()
    """Names that differ in one of these are never linked."""
    cues: Cues = Cues()
    word_classes: WordClasses = WordClasses()
    value_grammar: ValueGrammar | None = None
    """The patterns of its typed values, if it has any."""
    builtin_examples: dict[str, list[str]] = {}
    """The sentences of each built-in intent, such as "affirm"."""


def parse_word_set(text: str) -> frozenset[str]:
    """Return the set of whitespace-separated words in `text`."""
    return frozenset(text.split())


def parse_phrase_list(text: str) -> list[str]:
    """Return the comma-separated phrases in `text`, with whitespace normalised."""
    return [" ".join(phrase.split()) for phrase in text.split(",")]


def parse_phrase_groups(text: str) -> list[list[str]]:
    """Return the phrase list of each line of `text`."""
    return [parse_phrase_list(line) for line in text.strip().splitlines()]
